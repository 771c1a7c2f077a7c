"""The lesson view: no key or tap damages a lesson, and the browser's own buttons work."""

import json
import re
import string
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import servers
from browser.lesson_view import SMALL_LAPTOP, LessonPage, check_behind_a_syntax_error
from browser.pages import PANEL, opened
from browser.person import PHONE
from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSON = NOTEBOOKS / "03_jump_chains.ipynb"
PARTS = json.loads(LESSON.read_bytes())["metadata"]["kit"]["parts"]
CELLS = f"{PANEL}.content.widgets.map(({{model}}) => [model.id, model.type, model.sharedModel.source])"
OFF_THE_BOARD = """\
def single_jumps(start, occupied):
    r, c = start
    return {(r + 2 * dr, c + 2 * dc) for dr, dc in DIRECTIONS if (r + dr, c + dc) in occupied}"""


@pytest.fixture(scope="module")
def open_lesson(chromium, server):
    @contextmanager
    def open_it(path=LESSON, **screen):
        beside = [NOTEBOOKS / "04_scoring.ipynb"]
        with opened(chromium, server("lab"), path, run=False, beside=beside, **screen) as notebook:
            yield LessonPage(notebook.page, notebook.file)

    return open_it


@pytest.fixture(scope="module")
def shared(open_lesson):
    with open_lesson(viewport=SMALL_LAPTOP["viewport"]) as lesson:
        yield lesson


@pytest.fixture
def lesson(shared):
    """One page for most tests, since loading Jupyter is slow. Each starts at the top of part 1."""
    shared.person.click(shared.page.locator(".kit-front .kit-parts button").first)
    return shared


def select(lesson, start):
    """By the arrow keys, so that nothing is run."""
    for _ in PARTS[0]["cells"]:
        if not lesson.selected["source"].startswith(start):
            lesson.page.keyboard.press("ArrowDown")
    assert lesson.selected["source"].startswith(start)
    return lesson.with_id(lesson.selected["id"])


def choose(lesson, label):
    lesson.person.click(lesson.page.locator(".kit-front .kit-menu > summary"))
    lesson.person.click(lesson.page.locator(".kit-front .kit-menu").get_by_role("button", name=label))


def accessibility_faults(page):
    page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa']})")
    assert found["passes"]
    return [(fault["id"], node["html"]) for fault in found["violations"] for node in fault["nodes"]]


def test_no_key_or_gesture_changes_the_text_or_a_check(lesson):
    page, before = lesson.page, lesson.page.evaluate(CELLS)
    chords = ["Shift+M", "Control+Shift+ArrowDown", "Control+Shift+Minus", "Alt+Enter", "Alt+w", "Control+x"]
    keys = [*string.ascii_lowercase, "d", "d", "1", "Enter", "z", "Backspace", "Delete", *chords]
    for start in ("## Part 1", "kit.check("):
        cell = select(lesson, start)
        for key in keys:
            page.keyboard.press(key)
        lesson.person.double_click(cell, at=(0.5, 0.3))
        for key in keys:
            page.keyboard.press(key)
        x, y = lesson.person.find(cell, at=(0.01, 0.9))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - 200, steps=5)
        page.mouse.up()
        lesson.person.click(cell, button="right")
        expect(page.locator(".lm-Menu")).to_have_count(0)
    assert page.evaluate(CELLS) == before
    expect(page.locator(".jp-MarkdownCell:not(.jp-mod-rendered)")).to_have_count(0)


def test_typing_on_a_selected_answer_replaces_its_placeholder_in_any_alphabet(lesson):
    select(lesson, "def single_jumps")
    lesson.page.keyboard.type("return 1  # ")
    screen = lesson.page.context.new_cdp_session(lesson.page)
    option, shift_option, alt_gr = 1, 9, 3
    for letter, key, held in [
        ("ą", "A", option),
        ("Ą", "A", shift_option),
        ("ł", "L", option),
        ("ż", "Z", alt_gr),
    ]:
        event = {"key": letter, "code": f"Key{key}", "windowsVirtualKeyCode": ord(key), "modifiers": held}
        screen.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **event})
        lesson.page.keyboard.insert_text(letter)
    assert lesson.selected["cell_type"] == "code"
    assert lesson.selected["source"].endswith('"""\n    return 1  # ąĄłż')


def test_a_failed_check_shows_the_code_the_sentence_and_the_picture_whatever_help_is_open(lesson):
    code = select(lesson, "def single_jumps").locator(".jp-InputArea-editor")
    lesson.write(OFF_THE_BOARD)
    lesson.press_on()
    check = lesson.press_on()
    sentence = check.locator(".kit-sentence").first
    expect(sentence).to_contain_text("off the board")
    assert lesson.unseen(code, sentence, check.locator(".kit-drawn")) == []
    for label in ("Hint 1", "Step through it"):
        lesson.person.click(check.get_by_role("button", name=label))
        lesson.page.wait_for_timeout(600)
        assert lesson.unseen(code, sentence, check.locator(".kit-drawn:visible, .kit-picture:visible")) == []
    expect(lesson.page.locator(".kit-parts [title='single_jumps: not yet.']")).to_be_visible()
    assert accessibility_faults(lesson.page) == []

    # The check's own button must not judge the older code.
    lesson.person.click(code)
    lesson.write("def single_jumps(start, occupied):\n    return start.oops")
    lesson.person.double_click(check.locator(".kit-run"))
    expect(check.locator(".kit-facts")).to_contain_text("start.oops")


def test_a_learners_own_cell_stays_short_shows_that_it_runs_and_can_be_had_back(lesson):
    page, before = lesson.page, lesson.page.evaluate(CELLS)
    choose(lesson, "Add a cell")
    expect(page.locator(".jp-mod-active .cm-content")).to_be_focused()
    page.keyboard.insert_text("import time\nprint('again\\n' * 5000)\nwhile True: time.sleep(0.1)")
    cell = lesson.with_id(lesson.selected["id"])
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("again")
    assert lesson.unseen(cell.locator(".jp-OutputArea")) == []
    lesson.person.click(page.locator(".kit-stop"))
    expect(page.locator(".kit-stop")).to_be_hidden()
    with_mine = page.evaluate(CELLS)
    page.keyboard.press("ArrowUp")
    lesson.person.click(cell.get_by_role("button", name="Remove this cell"))
    assert page.evaluate(CELLS) == before
    lesson.person.click(page.get_by_role("button", name="Bring it back"))
    assert page.evaluate(CELLS) == with_mine


def test_a_check_that_waits_behind_an_error_answers(lesson):
    check = check_behind_a_syntax_error(lesson, "single_jumps")
    expect(check.locator(".kit-sentence")).to_contain_text("needs a colon")
    expect(lesson.page.locator(".kit-stop")).to_be_hidden()


def test_stop_clears_a_cell_that_only_seems_to_run(lesson):
    check = select(lesson, "kit.check(")
    lesson.page.evaluate(f"({PANEL}).content.activeCell.model.executionState = 'running'")
    lesson.person.click(check.get_by_role("button", name="Stop"))
    expect(check.get_by_role("button", name="Run this cell")).to_be_visible()


def test_a_mark_in_the_bar_leads_to_its_task(lesson):
    lesson.person.click(lesson.page.locator(".kit-front [aria-current=step] [title^=single_jumps]"))
    assert "def single_jumps" in lesson.selected["source"]
    assert lesson.unseen(lesson.with_id(lesson.selected["id"]).locator(".jp-InputArea-editor")) == []


def test_the_next_lesson_is_the_first_that_the_text_names(open_lesson):
    with open_lesson(NOTEBOOKS / "02_movement.ipynb", **SMALL_LAPTOP) as lesson:
        lesson.person.click(lesson.page.locator(".kit-parts button").last)
        expect(lesson.page.locator(".kit-ending-card .kit-main")).to_contain_text("Next lesson: 03")


def test_one_click_leads_to_jupyterlab_and_one_back_which_mends_a_raw_answer(lesson):
    page, before = lesson.page, lesson.page.evaluate(CELLS)
    select(lesson, "def single_jumps")
    expect(page.locator("#jp-MainMenu")).to_be_hidden()
    lesson.person.click(page.get_by_role("button", name="JupyterLab"))
    expect(page.locator("#jp-MainMenu")).to_be_visible()
    expect(lesson.with_id(PARTS[-1]["cells"][0])).to_be_visible()
    page.keyboard.press("r")
    page.wait_for_function(f"{PANEL}.content.activeCell.model.type === 'raw'")
    lesson.person.click(page.get_by_role("button", name="Lesson view"))
    expect(lesson.with_id(PARTS[-1]["cells"][0])).to_be_hidden()
    assert page.evaluate(CELLS) == before


def test_print_lays_out_the_whole_part_and_nothing_else(lesson):
    page = lesson.page
    page.evaluate("() => { window.print = () => (window.printed = (window.printed ?? 0) + 1) }")
    choose(lesson, "Print")
    lesson.command("apputils:print")
    assert page.evaluate("printed") == 2
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) in range(3, 10)


def test_links_back_and_a_reload_keep_the_place(lesson):
    page = lesson.page
    lesson.person.click(page.locator(".kit-parts button").last)
    page.wait_for_url(f"**?part={PARTS[-1]['id']}")
    link = page.locator(".kit-front .jp-MarkdownOutput a", has_text="04")
    with page.context.expect_page() as tab:
        lesson.person.click(link, button="middle")
    tab.value.wait_for_url("**/tree/*/04_scoring.ipynb*", wait_until="commit")
    tab.value.close()
    lesson.person.double_click(link)
    page.wait_for_url("**/04_scoring.ipynb?part=4.1")
    expect(page.locator(".kit-lesson")).to_have_count(1)
    for part in (PARTS[-1], PARTS[0]):
        page.go_back()
        expect(page.locator(".kit-front [aria-current=step]")).to_contain_text(part["title"])

    lesson.person.click(page.locator(".kit-parts button").nth(1))
    lesson.go_down_to("import kit")
    lesson.save()
    for query, part in [("", PARTS[1]), (f"?part={PARTS[2]['id']}", PARTS[2])]:
        page.goto(page.url.partition("?")[0] + query)
        lesson.wait_until_ready()
        assert lesson.part == part["title"]


def test_on_a_phone_in_the_dark(open_lesson):
    with open_lesson(**PHONE, reduced_motion="reduce") as lesson:
        page, tap = lesson.page, lesson.person.tap
        bar = page.locator(".kit-lesson-bar")
        assert lesson.unseen(bar.locator("button:visible, summary:visible")) == []
        text = lesson.with_id(PARTS[0]["cells"][0])
        assert text.bounding_box()["width"] > 350
        tap(text, times=2)
        expect(text).to_have_class(re.compile("jp-mod-rendered"))

        lesson.go_down_to("flower.play(")
        board = lesson.press_on()
        expect(board.locator(".kit-board[data-ready]")).to_be_visible()
        undo = board.get_by_role("button", name="Undo")
        assert lesson.unseen(board.locator("canvas, .kit-message"), undo) == []
        place = undo.bounding_box()
        for label in ("Withdraw", "Pass", "Undo"):
            said = board.locator(".kit-panel").inner_text()
            tap(board.get_by_role("button", name=label))
            expect(board.locator(".kit-panel")).not_to_have_text(said, use_inner_text=True)
            assert undo.bounding_box() == place

        try:
            choose(lesson, "Light or dark")
            expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
            expect(page.locator("#jupyterlab-splash")).to_have_count(0)
            assert accessibility_faults(page) == []
        finally:
            lesson.command("apputils:change-theme", theme="JupyterLab Light")


def test_a_notebook_that_is_no_lesson_is_left_alone(open_notebook):
    page = open_notebook(["1 + 1"], run=False).page
    expect(page.locator("#jp-MainMenu")).to_be_visible()
    expect(page.locator(".kit-lesson-bar, .kit-run")).to_have_count(0)


def test_a_server_started_as_the_hub_does_speaks_the_kits_language(tmp_path, monkeypatch):
    hub = (NOTEBOOKS.parent / "hub" / "jupyterhub_config.py").read_text(encoding="utf-8")
    monkeypatch.setenv("KIT_LANGUAGE", "pl")
    monkeypatch.setitem(servers.APPS, "hub", ["jupyterlab", re.search(r"--\S+jpserver[^\"]+", hub)[0]])
    with servers.Server(tmp_path, "hub") as server:
        monkeypatch.setattr(server, "url", f"{server.url}/lab")
        texts = json.loads(server._ask("GET", "translations/default"))["data"]
    assert texts["kit"]["Add a cell"] == ["Dodaj komórkę"]
    assert texts["jupyterlab"][""]["language"].startswith("pl")
