"""Blue Banana in a real notebook. The players here know only what the page shows."""

import re

from browser.person import PHONE
from browser.playing import play_race
from playwright.sync_api import expect

from kit import banana
from kit.banana.display.layout import layout_for, middle_of
from kit.banana.display.results import button_box
from kit.banana.players import NOTEBOOK_KEYS, TARGETS

QUICK = """from kit import banana
from kit.banana import session
session.BEAT = session.DOUBLE = 0
session.Session.hold_result = lambda *arguments: None"""
# On a busy machine even an easy bot would be quicker than the test's hand.
DOZING_BOTS = f"""{QUICK}
from dataclasses import replace
session.LEVELS["easy"] = replace(session.LEVELS["easy"], read=10_000)"""
SPOTS = {target: layout_for(1, 1).pads[0].spot(target) for target in TARGETS}
NEXT = middle_of(button_box(layout_for(1, 1)))


def test_a_whole_game_by_clicks_on_a_learners_rule(run_cells):
    rule = "def award_tokens(all_cards, all_tokens):\n    return [3, 0, 0]"
    table = "table = banana.play(bots=['easy', 'easy'], using=[award_tokens], seed=1)\ntable"
    notebook = run_cells([DOZING_BOTS, rule, table])
    board = notebook.board(2)
    expect(board.root).to_contain_text("Running on your award_tokens")
    assert board.root.bounding_box()["height"] < 520
    assert board.canvas.evaluate("canvas => canvas.width / canvas.clientWidth") >= 2
    board.click(*SPOTS["banana"])
    play_race(board, lambda target: board.click(*SPOTS[target]), lambda: board.click(*NEXT))
    assert notebook.value("(table.state.phase, table.state.tokens)") == ("over", (3, 0, 0))


def test_a_whole_game_by_touch_on_a_phone_in_notebook_7(open_notebook):
    phone = {"has_touch": True, "viewport": {"width": 400, "height": 800}}
    board = open_notebook([DOZING_BOTS, "banana.play(seed=2, animate=False)"], app="notebook", **phone).board(
        1
    )
    box = board.canvas.bounding_box()
    assert box["width"] > 290
    assert box["x"] + box["width"] <= 400
    board.tap(*SPOTS["banana"])
    play_race(board, lambda target: board.tap(*SPOTS[target]), lambda: board.tap(*NEXT))


def test_three_people_race_on_one_phone(open_notebook):
    table = """from kit.banana.display.widget import BananaTable
from kit.banana.players import seat_players
seats = seat_players(3, [], for_players=True)
BananaTable(session.Session(banana.Game.deal(3, seed=1), seats, for_players=True))"""
    board = open_notebook([f"{QUICK}\n{table}"], app="voila", **PHONE).board()
    expect(board.root).to_have_attribute("data-scene", "400 540")
    pads, tops = layout_for(3, 0, upright=True).pads, banana.Game.deal(3, seed=1).tops
    board.tap(*pads[2].spot("banana"))
    expect(board.message).to_contain_text("Go!")
    board.touch(pads[0].spot(0), pads[1].spot(4), pads[2].spot(3))  # the last two are side by side
    expect(board.text).to_contain_text(re.compile(r"(1 grabbed.*){3}", re.DOTALL))
    board.tap(*pads[1].spot("banana"))
    expect(board.message).to_contain_text("Player 2 takes the blue banana")
    for player, pile in enumerate([0, 4, 3], start=1):
        expect(board.text).to_contain_text(re.compile(f"Player {player}: had.*\n  {' '.join(tops[pile])}:"))


def test_a_whole_game_by_arrows_and_enter_with_no_trap(run_cells):
    notebook = run_cells([DOZING_BOTS, "banana.play(seed=3, animate=False)"])
    board, press = notebook.board(1), notebook.page.keyboard.press
    at = (0, 0)

    def reach(target):
        nonlocal at
        row, col = divmod(TARGETS.index(target), 3)
        down, right = row - at[0], col - at[1]
        for key in ["Down"] * down + ["Up"] * -down + ["Right"] * right + ["Left"] * -right:
            press(f"Arrow{key}")
        press("Enter")
        at = row, col

    def go_on():
        nonlocal at
        press("Enter", delay=20)
        at = (0, 0)

    board.canvas.focus()
    go_on()
    play_race(board, reach, go_on)
    press("Tab")
    expect(board.button("Play again")).to_be_focused()


def test_two_peoples_keys_leave_the_cells_untouched(run_cells):
    cells = [QUICK, "table = banana.play(2, [], seed=4, keys=['qweasdzxc', 'rtyfghvbm'])\ntable", "# last"]
    notebook = run_cells(cells)
    board, keyboard = notebook.board(1), notebook.page.keyboard
    board.push("Start")
    expect(board.message).to_contain_text("Go!")
    for key in "addxzbm":  # each of these would edit a notebook
        keyboard.press(key)
    for _ in range(10):  # a held key
        keyboard.down("r")
    keyboard.up("r")
    keyboard.press("g")
    expect(board.message).to_contain_text("Player 2 takes the blue banana")
    grabs = notebook.value("[len(v.right + v.wrong) for v in table.state.verdict]")
    assert grabs[0] == 5
    assert notebook.value("len(table.state.piles[0])") == 11
    assert notebook.sources() == cells

    notebook.person.click(notebook.cell(2).locator(".jp-InputPrompt"))  # the table has lost the focus
    for key in "".join(NOTEBOOK_KEYS):
        keyboard.press(key)
        keyboard.press(key)
    assert notebook.sources() == cells
    assert notebook.page.locator(".jp-CodeCell").count() == 3


def test_a_race_survives_a_reload_and_stops_when_its_cell_runs_again(open_notebook):
    setup = f"{QUICK}\ntables = []"
    notebook = open_notebook([setup, "tables.append(banana.play(2, [], seed=5, animate=False))\ntables[-1]"])
    board = notebook.board(1)
    board.push("Start")
    expect(board.message).to_contain_text("Go!")
    first = layout_for(2, 0).pads[0]
    board.click(*first.spot(0))
    expect(board.message).to_contain_text("Player 1 grabs")
    notebook.reload()
    board = notebook.board(1)
    expect(board.text).to_contain_text("The cards are covered")
    board.push("Resume")
    expect(board.message).to_contain_text("Go!")
    board.click(*first.spot(1))
    expect(board.text).to_contain_text("2 grabbed")

    notebook.type_into(1, "tables.append(banana.play(0, ['hard', 'hard'], seed=5))\ntables[-1]")
    notebook.run_cell(1)
    board = notebook.board(1)
    expect(board.message).to_contain_text("watch the bots")
    board.push("Start")
    expect(board.text).to_contain_text("grabbed")
    notebook.run_cell(1)
    stopped = notebook.value("repr(tables[1].state)")
    board = notebook.board(1)
    expect(board.message).to_contain_text("watch the bots")
    board.push("Start")
    expect(board.text).to_contain_text(re.compile(r"[2-9] grabbed|judged"))  # the old bots had as long
    assert notebook.value("repr(tables[1].state)") == stopped


def test_actions_are_announced_and_axe_finds_nothing(run_cells):
    table = "banana.play(bots=['easy', 'easy'], seed=6, using={'cards_after': lambda *counts: None})"
    notebook = run_cells([DOZING_BOTS, table])
    board = notebook.board(1)
    live = board.root.locator("[aria-live]").first
    board.push("Start")
    expect(live).to_contain_text("Tasks:")
    board.click(*SPOTS[0])
    expect(board.text).to_contain_text("grabbed")
    expect(live).to_contain_text(re.compile("grabs?: "))
    board.click(*SPOTS["banana"])
    expect(board.notice).to_contain_text("Your cards_after returned nothing")
    notebook.person.click(board.root.get_by_label("Board as text"))
    for theme in ("JupyterLab Dark", "JupyterLab Light"):  # light last, since tests share the server
        notebook.command("apputils:change-theme", theme=theme)
        expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)
        assert board.accessibility_faults() == []
    board.push("Use the kit's rule")
    expect(live).to_contain_text("You take the blue banana")
