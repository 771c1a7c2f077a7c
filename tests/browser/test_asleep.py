"""A widget without its kernel shows its picture, and says how to wake it."""

import pytest
from browser.pages import KERNEL
from playwright.sync_api import expect

from kit.flower.display.table import middle

CELLS = [
    "from kit import banana, flower\nflower.play(seed=1)",
    "flower.watch_search(flower.Round.deal(seed=1).apply(flower.Place((0, 0))), (0, 0))",
    "banana.play(seed=1)",
]


def expect_asleep(notebook, picture):
    for index in range(len(CELLS)):
        output = notebook.output(index)
        expect(output.get_by_text("Run the cell")).to_be_visible()
        expect(output.locator(picture).locator("visible=true")).to_have_count(1)
        expect(output).not_to_contain_text("widget", use_inner_text=True)
        expect(output).not_to_contain_text("Butterflies to play.", use_inner_text=True)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_after_a_restart_and_after_reopening(open_notebook, app):
    notebook = open_notebook(CELLS, app=app)
    for index in (0, 2):
        notebook.board(index)
        expect(notebook.output(index).locator(".kit-still")).to_be_hidden()

    notebook.page.evaluate(f"{KERNEL}.restart()")
    expect_asleep(notebook, "img, canvas")

    notebook.reload()
    expect(notebook.output(0)).to_contain_text("model not found")  # Jupyter has given up, out of sight
    expect_asleep(notebook, "img")

    notebook.run_cell(0)
    board = notebook.board(0)
    board.click(*middle((1, 2)))
    expect(board.message).to_contain_text("lands on (1, 2)")
    expect(notebook.output(0).locator(".kit-still")).to_be_hidden()

    notebook.page.evaluate(f"{KERNEL}.shutdown()")
    expect(notebook.output(0).get_by_text("Run the cell")).to_be_visible()
