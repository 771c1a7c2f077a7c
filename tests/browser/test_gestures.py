"""Boards do what the hand meant. The tests of each screen share one notebook."""

import pytest
from browser.pages import PANEL, opened
from browser.person import PHONE, PHONE_SIDEWAYS
from flower_table import COLUMN_WIN
from playwright.sync_api import expect

from kit.banana.display.layout import layout_for, middle_of
from kit.banana.display.results import button_box
from kit.flower.display.table import middle

PAD = layout_for(2, 0).pads[0]  # the first person's piles
CELLS = [
    "from kit import banana, flower\nfrom kit.banana import session" + "\n" * 20 + "session.BEAT = 0",
    "board = flower.play(seed=1, animate=False)\nboard",
    "after = 1",
    "table = banana.play(2, [], seed=1, animate=False)\ntable",
    "last = 1",
]
FLOWER, BANANA = 1, 3
GRABS = "[len(grabs) for grabs in table.state.grabs]"


@pytest.fixture(scope="module")
def notebook(chromium, server):
    with opened(chromium, server("lab"), CELLS) as notebook:
        yield notebook


def fresh(notebook, cell):
    notebook.run_cell(cell)
    return notebook.board(cell)


def racing(notebook, press="click"):
    table = fresh(notebook, BANANA)
    getattr(table, press)(*PAD.spot("banana"))
    expect(table.message).to_contain_text("Go!")
    return table


def scrolled(notebook):
    return notebook.page.evaluate(f"{PANEL}.content.outerNode.scrollTop")


@pytest.mark.parametrize(("cell", "hidden"), [((0, 0), "bottom"), ((3, 4), "top")])
def test_a_click_on_a_half_hidden_board_plays_the_tile_under_it(notebook, cell, hidden):
    board = fresh(notebook, FLOWER)
    top = {"bottom": 520, "top": -150}[hidden]
    notebook.page.evaluate(f"by => {PANEL}.content.outerNode.scrollBy(0, by)", board.box()["y"] - top)
    notebook.person.find(*board.spot(*middle(cell)))
    before = board.box()["y"]
    assert before < 100 or before + board.box()["height"] > 768
    board.click(*middle(cell))
    expect(board.message).to_contain_text(f"lands on {cell}")
    assert board.box()["y"] == before


def test_a_double_click_is_one_action(notebook):
    board, twice = fresh(notebook, FLOWER), notebook.person.double_click
    board.click(*middle((0, 0)))
    board.click(*middle((3, 3)))
    twice(*board.spot(*middle((0, 0))), shake=6)
    expect(board.message).to_contain_text("can go to")
    twice(board.button("Withdraw"), between=lambda: expect(board.message).to_contain_text("2 actions"))
    assert notebook.value("[len(side) for side in board.state.round.insects]") == [0, 1]
    twice(board.root.get_by_label("Board as text"))
    expect(board.root.get_by_label("Board as text")).to_be_checked()

    board = fresh(notebook, FLOWER)
    notebook.value(f"[board.apply(flower.Place(cell)) for cell in {COLUMN_WIN}]")
    expect(board.button("Next round")).to_be_enabled()
    twice(board.button("Next round"), between=lambda: expect(board.button("Pass")).to_be_visible())
    assert notebook.value("board.message").startswith("New tiles. The loser starts.")


def test_a_double_click_grabs_one_card_and_leaves_the_results_on_show(notebook):
    table, twice = racing(notebook), notebook.person.double_click
    twice(*table.spot(*PAD.spot(0)), between=lambda: expect(table.message).to_contain_text("grabs"))
    assert notebook.value(GRABS) == [1, 0]
    notebook.value(
        "[table.apply(a) for a in [banana.TakeBanana(0), banana.Reveal()] * 7 + [banana.TakeBanana(0)]]"
    )
    expect(table.button("Results")).to_be_enabled()
    results = table.spot(*middle_of(button_box(layout_for(2, 0))))
    twice(*results, between=lambda: expect(table.button("Play again")).to_be_visible())
    assert notebook.value("table.session.stage") == "winners"


@pytest.mark.parametrize("button", ["right", "middle"])
def test_only_the_main_button_plays(notebook, button):
    notebook.person.click(*fresh(notebook, FLOWER).spot(*middle((2, 2))), button=button)
    assert notebook.value("len(board.state.round.occupied)") == 0
    expect(notebook.page.locator(".lm-Menu")).to_have_count(int(button == "right"))
    notebook.page.keyboard.press("Escape")


def test_a_table_says_where_the_keys_are_and_gets_them_back_for_nothing(notebook):
    table, keys = fresh(notebook, BANANA), notebook.page.keyboard
    reminder = table.root.get_by_text("Click here to use")
    expect(reminder).to_be_visible()
    notebook.person.click(reminder)
    expect(reminder).to_be_hidden()
    keys.press("Enter")
    expect(table.message).to_contain_text("Go!")
    notebook.person.click(table.root.get_by_label("True colors"))
    keys.press("q")
    expect(table.message).to_contain_text("Player 1 grabs")

    notebook.person.click(notebook.cell_as_it_lies(BANANA).locator(".cm-line").last)
    expect(table.text).to_contain_text("The cards are covered")
    table.click(*PAD.spot(1))
    expect(table.message).to_contain_text("Press Resume first")
    keys.press("Enter")
    expect(table.message).to_contain_text("Go!")
    keys.press("8")
    assert notebook.value(GRABS) == [1, 1]
    assert notebook.sources() == CELLS


def test_a_board_does_not_take_back_keys_that_have_moved_on(notebook):
    """A board asks for the keys a moment after a click, and on a busy machine that moment is long."""
    board = fresh(notebook, FLOWER)
    leave = """board => {
        const cell = board.closest(".jp-Cell");
        window.cellKeptKeys = new Promise((tell) => board.addEventListener("change", () => {
            cell.focus({preventScroll: true});
            setTimeout(() => tell(document.activeElement === cell));
        }, {once: true}));
    }"""
    board.root.evaluate(leave)
    notebook.person.click(board.root.get_by_label("Board as text"))
    assert notebook.page.evaluate("cellKeptKeys") is True


def test_a_race_that_a_cell_started_takes_a_harmless_first_click(notebook):
    table = fresh(notebook, BANANA)
    notebook.value("table.apply(banana.Reveal())")
    table.click(*PAD.spot(0))
    expect(table.message).to_contain_text("grabbed nothing")
    assert notebook.value(GRABS) == [0, 0]


def test_shift_enter_on_a_board_goes_on_to_the_next_cell_and_keeps_the_game(notebook):
    board = fresh(notebook, FLOWER)
    board.click(*middle((1, 1)))
    notebook.page.keyboard.press("Shift+Enter")
    notebook.page.wait_for_function(f"{PANEL}.content.activeCellIndex === {FLOWER + 1}")
    assert notebook.value("len(board.state.round.occupied)") == 1


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_a_phone_shows_whole_boards_and_a_swipe_only_scrolls(open_notebook, app):
    notebook = open_notebook(CELLS, app=app, **PHONE)
    if app == "lab":
        notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
    board, person = fresh(notebook, FLOWER), notebook.person
    person.find(*board.spot(*middle((2, 2))))
    before = scrolled(notebook)
    person.swipe(*board.spot(*middle((2, 2))))
    notebook.page.wait_for_function(f"{PANEL}.content.outerNode.scrollTop > {before + 50}")
    person.swipe(*board.spot(*middle((2, 2))), by=(60, 0))
    assert notebook.value("len(board.state.round.occupied)") == 0

    table = racing(notebook, "tap")
    person.tap(*table.spot(*PAD.spot(0)), times=2)
    table.tap(*PAD.spot("banana"))
    expect(table.message).to_contain_text("takes the blue banana")
    assert notebook.value("[len(v.right + v.wrong) for v in table.state.verdict]") == [1, 0]
    expect(table.root.locator(".kit-note", has_text="wanted")).to_be_visible()

    for screen in (PHONE, PHONE_SIDEWAYS):
        notebook.page.set_viewport_size(window := screen["viewport"])
        room = f"{PANEL}.content.outerNode.clientHeight"
        fits = f"c => c.offsetHeight <= {room} && c.getBoundingClientRect().right <= innerWidth"
        notebook.page.wait_for_function(fits, arg=table.canvas.element_handle())
        person.tap(switch := table.root.locator(".kit-full-screen"))
        expect(table.canvas).to_be_in_viewport(ratio=0.99)
        assert table.box()["width"] > min(0.95 * window["width"], 1.25 * window["height"])
        person.tap(switch)
        expect(table.button("Full screen")).to_be_visible()
