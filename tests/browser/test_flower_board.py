"""Whole matches of Tactic Flower: by mouse, by touch and by keyboard."""

import re

from browser.person import PHONE
from browser.playing import play_match
from playwright.sync_api import expect

from kit import flower
from kit.flower.display.arrangement import UPRIGHT
from kit.flower.display.table import BANNER, middle
from kit.flower.first_game import STEPS

GAME = "from kit import flower\nboard = flower.play(seed=1)\nboard"
FIRST_GAME = """from kit.flower.display.opening import open_game
open_game({"opponent": "easy", "teach": True})"""


def test_a_match_by_mouse_on_a_small_laptop_in_both_themes(open_notebook):
    notebook = open_notebook([GAME], viewport={"width": 1366, "height": 660})  # 768, less the browser's bars
    board = notebook.board(0)
    room = notebook.page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer").bounding_box()
    assert board.root.bounding_box()["height"] <= room["height"]
    play_match(board, lambda cell: board.click(*middle(cell)), lambda: board.push("Next round"))
    assert notebook.value("board.state.results") == ((0, 1), (1, 1), (0, 1))

    notebook.person.click(board.root.get_by_label("Board as text"))
    board.root.get_by_label("Against").select_option("hard bot")
    board.push("New match")
    expect(board.text).to_contain_text("round 1")
    board.click(*middle((1, 1)))
    expect(board.message).to_contain_text("A firebug lands")
    notebook.value("board.session.faults.update(neighbors='A notice'), board.refresh()")
    expect(board.notice).to_be_visible()
    assert board.accessibility_faults() == []
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(notebook.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)
        assert board.accessibility_faults() == []
    finally:
        notebook.command("apputils:change-theme", theme="JupyterLab Light")


def test_a_match_by_touch_on_a_narrow_sharp_screen(open_notebook):
    screen = {"viewport": {"width": 400, "height": 800}, "has_touch": True, "device_scale_factor": 2}
    notebook = open_notebook([GAME], **screen, reduced_motion="reduce")
    notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
    board = notebook.board(0)
    expect(board.root.get_by_label("Animation")).not_to_be_checked()
    box = board.canvas.bounding_box()
    assert box["x"] + box["width"] <= 400
    assert box["width"] * 96 / 640 >= 40  # a tile is big enough for a finger
    assert board.root.evaluate("board => board.scrollWidth <= board.clientWidth")

    def tap_the_banner():
        expect(board.button("Next round")).to_be_enabled()
        board.tap(BANNER.x + 200, BANNER.y + 16)

    play_match(board, lambda cell: board.tap(*middle(cell)), tap_the_banner)
    notebook.person.tap(board.button("Undo"))
    expect(board.message).to_contain_text("Undone")
    assert notebook.value("board.session.animated") is False


def test_a_match_by_keyboard_in_notebook_7(open_notebook):
    notebook = open_notebook([GAME, "after = 1"], app="notebook")
    board, keys = notebook.board(0), notebook.page.keyboard
    assert board.canvas.evaluate("canvas => canvas.width") == 2 * board.canvas.bounding_box()["width"]
    notebook.cell(0).focus()
    for _ in range(20):
        if not board.canvas.evaluate("canvas => canvas === document.activeElement"):
            keys.press("Tab")
    expect(board.canvas).to_be_focused()
    expect(board.canvas).to_have_css("outline-style", "solid")

    plain = board.image()
    keys.press("ArrowUp")
    expect(board.root.get_by_role("status").filter(has_text="(0, 0): a face-down tile")).to_have_count(1)
    assert board.image() != plain  # the cursor

    visited = [(0, 0)]

    def choose(cell):
        down, right = cell[0] - visited[-1][0], cell[1] - visited[-1][1]
        for key, times in {"Down": down, "Up": -down, "Right": right, "Left": -right}.items():
            for _ in range(times):
                keys.press(f"Arrow{key}")
        keys.press("Enter")
        visited.append(cell)

    def go_on():
        expect(board.button("Next round")).to_be_enabled()
        keys.press("Enter")
        keys.press("Enter")  # which only brings the cursor back
        visited.append((0, 0))

    live = board.root.get_by_role("status").first.element_handle()
    play_match(board, choose, go_on)
    assert live.evaluate("region => region.isConnected && region.ariaLive") == "polite"
    assert re.search("jumps from .* win the match", live.text_content(), re.DOTALL)

    keys.press("Tab")
    expect(board.button("Undo")).to_be_focused()
    keys.type("addx")  # commands, had the notebook heard them; letters are the game's, from any control
    expect(board.canvas).to_be_focused()
    keys.press("Escape")
    expect(board.button("Undo")).to_be_focused()
    keys.press("Enter")
    expect(board.message).to_contain_text("Undone")
    expect(board.canvas).to_be_focused()
    keys.press("Shift+Tab")
    assert not board.root.evaluate("board => board.contains(document.activeElement)")
    assert notebook.sources() == [GAME, "after = 1"]


def test_the_first_game_is_dragged_through_on_a_phone_with_its_words_in_view(open_notebook):
    board = open_notebook([FIRST_GAME], app="voila", **PHONE, reduced_motion="reduce").board()
    expect(board.root).to_have_attribute("data-scene", f"{UPRIGHT.width} {UPRIGHT.height}")
    undo = board.button("Undo").bounding_box()
    for step in STEPS:
        expect(board.message).to_contain_text(step.task)
        expect(board.message).to_be_in_viewport(ratio=0.99)
        match step.action:
            case flower.Place(cell):
                board.drag(UPRIGHT.hand_slot(0, 0), UPRIGHT.middle(cell), finger=True)
            case flower.Move(start, end):
                board.drag(UPRIGHT.middle(start), UPRIGHT.middle(end), finger=True)
            case action:
                board.push(type(action).__name__)
        if step.outcome:
            expect(board.message).to_have_text(step.outcome)
            board.push("Start the match" if step is STEPS[-1] else "Next")
    expect(board.message).to_contain_text("The match begins.")
    assert board.button("Undo").bounding_box() == undo
