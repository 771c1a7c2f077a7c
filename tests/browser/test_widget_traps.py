"""The ways in which a canvas widget is known to go wrong in Jupyter. The tests share one notebook."""

from pathlib import Path

import pytest
from browser.pages import opened
from browser.servers import wait_for
from playwright.sync_api import expect

from kit.flower.display.table import middle

CELLS = [
    "from ipywidgets.widgets.widget import _instances as widgets\nfrom kit import flower\nboards = []",
    "left = flower.play(seed=1)\nboards.append(left)\nleft",
    """def step_targets(start, occupied):
    print("stepping from", start)
    while True:
        pass

right = flower.play(seed=2, using=[step_targets], animate=False)
right""",
    "last = 1",
]
LEFT, RIGHT = 1, 2


@pytest.fixture(scope="module")
def notebook(chromium, server):
    with opened(chromium, server("lab"), CELLS) as notebook:
        yield notebook


def fresh(notebook, cell):
    notebook.run_cell(cell)
    return notebook.board(cell)


def click(board, *cells):
    for cell in cells:
        board.click(*middle(cell))


def settled(notebook, name):
    """The kernel answers after all that it sent before, so by then the last frame is on the page."""
    wait_for(lambda: notebook.value(f"{name}.session._animation is None"))


def test_run_all_leaves_the_focus_alone(notebook):
    notebook.run_all()
    notebook.value("last")
    assert not notebook.page.evaluate("Boolean(document.activeElement.closest('.kit-board'))")


def test_a_reload_in_mid_game_brings_back_the_same_pixels_and_a_live_board(notebook):
    board = fresh(notebook, LEFT)
    click(board, (0, 0), (0, 1), (2, 3), (1, 2), (0, 0), (2, 2), (0, 1))
    expect(board.message).to_contain_text("The firebug on (0, 1) can go")
    settled(notebook, "left")
    patched = board.image()
    notebook.reload()
    board = notebook.board(LEFT)
    assert board.difference_from(patched) < 0.0005  # so repainting only what changed left no trace
    click(board, (1, 1))
    expect(board.message).to_contain_text("A firebug steps from (0, 1) to (1, 1)")
    expect(board.canvas).to_have_attribute("role", "application")


def test_a_cell_run_three_times_leaves_one_board_and_no_timer(notebook):
    fresh(notebook, LEFT)
    before = notebook.value("len(widgets)")
    for _ in range(3):
        notebook.value("left.session.later(1000, print) and None")
        board = fresh(notebook, LEFT)
    assert notebook.value("[(b.comm is None, len(b.session._timers)) for b in boards[-4:]]") == [
        (1, 0)
    ] * 3 + [(0, 0)]
    assert notebook.value("len(widgets)") == before
    expect(notebook.cell(LEFT).locator("canvas")).to_have_count(1)
    click(board, (3, 4))
    expect(board.message).to_contain_text("lands on (3, 4)")


def test_two_boards_keep_to_themselves_even_when_one_canvas_breaks(notebook):
    right = fresh(notebook, RIGHT)
    untouched = right.image()
    left = fresh(notebook, LEFT)
    click(left, (2, 2))
    expect(left.message).to_contain_text("lands on (2, 2)")
    settled(notebook, "left")
    assert right.image() == untouched
    notebook.value("left._surface.canvas.fill_circle(0, 0, -1)")  # an error in the browser
    click(notebook.board(RIGHT), (0, 0))
    expect(right.message).to_contain_text("lands on (0, 0)")
    assert right.image() != untouched
    assert notebook.value("[set(b.state.round.occupied) for b in (left, right)]") == [{(2, 2)}, {(0, 0)}]


def test_an_endless_loop_behind_a_click_is_stopped_and_told(notebook):
    board = fresh(notebook, RIGHT)
    click(board, (0, 0), (3, 4), (0, 0))
    expect(board.notice).to_contain_text("Your step_targets")
    expect(board.notice).to_contain_text("stepping from (0, 0)")
    click(board, (2, 2))
    expect(board.message).to_contain_text("lands on (2, 2)")
    assert notebook.value("last") == 1


@pytest.mark.parametrize("control", [".kit-message", "button:text('Undo')", "input[type=checkbox]"])
def test_keys_after_a_click_on_the_panel_do_not_edit_the_notebook(notebook, control):
    notebook.person.click(fresh(notebook, LEFT).root.locator(control).first)
    notebook.page.keyboard.type("addxb")
    notebook.value("last")
    assert notebook.sources() == CELLS


def test_a_held_key_acts_once(notebook):
    board = fresh(notebook, LEFT)
    click(board, (0, 0), (0, 1), (0, 2))
    for _ in range(3):
        notebook.page.keyboard.down("u")
    notebook.page.keyboard.up("u")
    click(board, (3, 3))
    expect(board.text).to_contain_text("(3, 3)")
    assert notebook.value("len(left.state.round.occupied)") == 3


def test_the_wheel_scrolls_the_notebook_and_ctrl_s_saves_it(notebook):
    board = fresh(notebook, LEFT)
    click(board, (0, 0))
    top = board.canvas.bounding_box()["y"]
    notebook.page.mouse.wheel(0, 150)
    moved = "([canvas, top]) => canvas.getBoundingClientRect().top < top - 50"
    notebook.page.wait_for_function(moved, arg=[board.canvas.element_handle(), top])
    with notebook.page.expect_request(lambda request: request.method == "PUT" and "contents" in request.url):
        notebook.page.keyboard.press("ControlOrMeta+s")


def test_a_board_whose_cell_was_deleted_is_closed_when_any_cell_runs(notebook):
    fresh(notebook, RIGHT)
    notebook.cell(RIGHT)
    notebook.command("notebook:delete-cell")
    notebook.run_cell(LEFT)
    notebook.command("notebook:undo-cell-action")
    assert notebook.value("right.comm is None")


def test_a_solution_that_has_not_been_run_shows_pictures(open_notebook):
    lesson = Path(__file__).parents[2] / "notebooks" / "solutions" / "00_play.ipynb"
    saved = open_notebook(lesson, run=False)
    output = saved.output(
        next(n for n, source in enumerate(saved.sources()) if "\nflower.play(" in f"\n{source}")
    )
    picture = output.get_by_alt_text("Tactic Flower, round 1")
    saved.page.wait_for_function("image => image.naturalWidth > 0", arg=picture.element_handle())
    expect(output).not_to_contain_text("widget")
