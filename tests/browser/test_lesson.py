"""A learner's way through lesson 03, in the notebook that they are given."""

from pathlib import Path

from playwright.sync_api import expect

from kit.flower.display.table import middle

LESSON = Path(__file__).parents[2] / "notebooks" / "03_jump_chains.ipynb"

SINGLE_JUMPS = """\
def single_jumps(start, occupied):
    r, c = start
    ends = [(r + 2 * dr, c + 2 * dc) for dr, dc in DIRECTIONS if (r + dr, c + dc) in occupied]
    return {end for end in ends if in_bounds(end) and end not in occupied}"""

ONE_JUMP_ONLY = """\
def jump_targets(start, occupied):
    return single_jumps(start, occupied)"""

JUMP_TARGETS = """\
def jump_targets(start, occupied):
    found = {start}
    for _ in range(6):
        for cell in list(found):
            found |= single_jumps(cell, occupied)
    return found - {start}"""


def test_a_learner_solves_jump_targets_and_jumps_twice_on_it(open_notebook):
    lesson = open_notebook(LESSON, run=False)
    sources = lesson.sources()

    def cell_with(text):
        (index,) = [index for index, source in enumerate(sources) if source.startswith(text)]
        return index

    def answer(name, source):
        lesson.type_into(cell_with(f"def {name}("), source)
        lesson.page.keyboard.press("Shift+Enter")
        lesson.page.keyboard.press("Shift+Enter")  # the check is the next cell
        return lesson.output(cell_with(f"kit.check({name})"))

    def pick_up_the_butterfly():
        index = cell_with("flower.play(using=[jump_targets]")
        lesson.run_cell(index)
        board = lesson.board(index)
        board.click(*middle((0, 0)))
        return board

    expect(pick_up_the_butterfly().notice).to_contain_text("jump_targets")

    expect(answer("single_jumps", SINGLE_JUMPS)).to_contain_text("passed")
    expect(answer("jump_targets", ONE_JUMP_ONLY)).to_contain_text("one jump")
    expect(pick_up_the_butterfly().message).to_contain_text("can go to (0, 2), (1, 0).")

    expect(answer("jump_targets", JUMP_TARGETS)).to_contain_text("passed")
    board = pick_up_the_butterfly()
    expect(board.message).to_contain_text("can go to (0, 2), (0, 4), (1, 0), (2, 2), (2, 4).")
    board.click(*middle((2, 2)))
    expect(board.message).to_contain_text("jumps from (0, 0) by way of (0, 2) to (2, 2)")
    expect(board.notice).to_have_count(0)
