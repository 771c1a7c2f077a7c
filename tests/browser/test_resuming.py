"""Coming back to a lesson, its help in the answer's own cell, and its predictions."""

from playwright.sync_api import expect

import kit
from kit.authoring import lesson_files

LESSON = lesson_files.shipped_folder() / "03_jump_chains.ipynb"
WRONG = "def single_jumps(start, occupied):\n    return {(start[0], start[1] + 2)}"


def index_of(notebook, text):
    return next(at for at, source in enumerate(notebook.sources()) if text in source)


def test_gaps_and_shuffled_lines_happen_in_the_answer_of_a_fresh_kernel(open_notebook):
    notebook = open_notebook(LESSON, run=False)
    keyboard, click = notebook.page.keyboard, notebook.person.click
    at, check = index_of(notebook, "def single_jumps("), index_of(notebook, "kit.check(single_jumps)")
    notebook.type_into(at, WRONG)
    notebook.run_cell(check)
    answer, report = notebook.cell_as_it_lies(at), notebook.cell_as_it_lies(check)
    expect(report).to_contain_text("from the cells above: kit")

    for label in ("Hint 1", "Hint 2", "Hint 3", "Fill the gaps"):
        expect(report.get_by_role("button", name="Solution")).to_have_count(0)
        click(report.get_by_role("button", name=label))
        for sight in (answer.locator(".cm-content"), report.locator(".kit-sentence:visible, .kit-drawn")):
            for one in sight.all():
                expect(one).to_be_in_viewport(ratio=0.99)
    click(report.get_by_role("button", name="Put it in my cell"))
    expect(answer).to_contain_text("___")
    keyboard.type("mine")
    expect(answer).to_be_in_viewport(ratio=0.99)
    gaps = str(kit.gaps("single_jumps")).replace("___", "mine", 1)
    assert notebook.sources()[at] == gaps
    click(answer.get_by_role("button", name="Back to my own code"))
    assert notebook.sources()[at] == WRONG
    click(answer.get_by_role("button", name="Back to the help"))
    assert notebook.sources()[at] == gaps

    click(report.get_by_role("button", name="Shuffled lines"))
    click(report.get_by_role("button", name="Put it in my cell"))
    lines = answer.locator(".kit-puzzle li")
    expect(lines.first).to_be_focused()
    before = lines.all_text_contents()
    lines.first.drag_to(lines.nth(2), target_position={"x": 40, "y": 24})
    assert lines.all_text_contents()[:3] == [before[1], before[2], before[0]]
    notebook.reload()
    lines = notebook.cell(at).locator(".kit-puzzle li")
    expect(lines).to_have_count(len(before))
    solution = [line for line in str(kit.solution("single_jumps")).splitlines() if line in before]
    for place, line in enumerate(solution):
        now = lines.all_text_contents().index(line, place)
        click(lines.nth(now))
        for _ in range(now - place):
            keyboard.press("ArrowUp")
    keyboard.press("Shift+Enter")
    keyboard.press("Shift+Enter")
    expect(notebook.cell_as_it_lies(check)).to_contain_text("passed!")
    expect(lines).to_have_count(0)
    click(notebook.cell(at).get_by_role("button", name="Back to my own code"))
    assert notebook.sources()[at] == WRONG


def test_a_prediction_is_written_down_before_its_answer_shows(open_notebook):
    notebook = open_notebook(LESSON, run=False)
    page, code = notebook.page, index_of(notebook, "def three_tiles_away")
    notebook.run_cell(code)
    printed, answer = notebook.output(code), notebook.cell_as_it_lies(code + 1).locator("details")
    expect(printed).to_contain_text("(3, 1)")
    expect(printed).to_be_hidden()
    expect(answer).to_be_hidden()
    notebook.select(code - 1)
    page.keyboard.press("Shift+Enter")
    expect(printed).to_be_hidden()
    expect(page.get_by_placeholder("Write a guess first")).to_be_focused()
    page.keyboard.type("d d <two>")
    page.keyboard.press("Shift+Enter")
    expect(printed).to_be_visible()
    expect(answer).to_be_visible()
    notebook.reload()
    expect(notebook.cell(code - 1).locator(".kit-guess")).to_have_text("My guess:d d <two>")
    expect(notebook.output(code)).to_be_visible()
