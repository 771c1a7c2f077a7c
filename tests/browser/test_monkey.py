"""Seeded gestures in any order. KIT_TEST_MONKEY says how many in each game, and KIT_TEST_SEED which."""

import os
import re
from math import dist
from random import Random

import pytest
from browser.servers import wait_for
from playwright.sync_api import expect

from kit import flower
from kit.banana.display.layout import layout_for
from kit.flower.display.table import middle

STEPS, SEED = int(os.environ.get("KIT_TEST_MONKEY", 24)), int(os.environ.get("KIT_TEST_SEED", 1))

PAD = layout_for(2, 0).pads[0]  # the first person's piles
SETUP = """from kit import banana, flower
from kit.banana import session
from kit.view.svg import Picture
session.BEAT, heard = 0, []

def watched(board):
    gesture = board._gesture
    board._gesture = lambda callback: (heard.append(1), gesture(callback))
    return board"""
DRAGGABLE = "[(b.x + b.width / 2, b.y + b.height / 2) for b in (d.box for d in board.scene().drags)]"
LAST_GRAB_MATCHES = "banana.matches(board.state.grabs[0][-1], board.state.tasks)"

# The largest share of any small square in which the canvas plainly differs from the scene's SVG.
MISMATCH = """async (canvas, svg) => {
    const image = new Image(), {width, height} = canvas, side = 40;
    image.src = "data:image/svg+xml," + encodeURIComponent(svg);
    await image.decode();
    const [want, have] = [image, canvas].map((source) => {
        const pen = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
        pen.drawImage(source, 0, 0, width, height);
        return pen.getImageData(0, 0, width, height).data;
    });
    const squares = new Uint16Array(width * height / side);
    for (let n = 0; n < width * height; n++) {
        const apart = (shade) => Math.abs(want[4 * n + shade] - have[4 * n + shade]) > 100;
        const square = (n / width / side | 0) * width + (n % width / side | 0);
        if (apart(0) || apart(1) || apart(2)) squares[square]++;
    }
    return Math.max(...squares) / side ** 2;
}"""

GAMES = {
    "flower": (
        "flower.play(seed=1)",
        [middle(cell) for cell in flower.CELLS],
        "u u w p Enter ArrowDown ArrowRight",
        "len(board.state.round.view().history)",
    ),
    "banana": (
        "banana.play(2, [], seed=1)",
        [*map(PAD.spot, PAD.places), PAD.spot("banana"), (530, 437)],
        "q w e 7 8 i Enter ArrowDown",
        "sum(map(len, board.state.grabs))",
    ),
}


def expect_picture_of_state(notebook, board, game):
    wait_for(lambda: notebook.value("not board.session._timers"))
    svg, text, message = notebook.value("Picture(board.scene()).svg, repr(board), board.session.message")
    expect(board.text).to_have_text(text)
    expect(board.message).to_have_text(message)
    assert any(board.canvas.evaluate(MISMATCH, svg) < 0.08 for _ in range(5))  # a frame may be on its way
    if game == "flower":
        shown = [re.findall(rf"\((\d), (\d)\): a {insect}", text) for insect in ("butterfly", "firebug")]
        insects = notebook.value("[sorted(side) for side in board.state.round.insects]")
        assert [[(int(row), int(col)) for row, col in side] for side in shown] == insects
    elif "Pile" in text:
        tops = notebook.value("[' '.join(top or ['empty']) for top in board.state.tops]")
        assert re.findall(r"Pile \d: (.*)", text) == tops
    expect(board.notice).to_have_count(0)
    expect(board.root.locator(".kit-drag")).to_have_count(0)
    return svg


@pytest.mark.parametrize("game", GAMES)
def test_no_gesture_acts_twice_and_the_picture_keeps_up(open_notebook, game):
    call, spots, keys, actions = GAMES[game]
    cells = [SETUP, f"board = watched({call})\nboard"]
    notebook, dice, errors = open_notebook(cells), Random(SEED), []
    notebook.page.on("pageerror", lambda error: "blob:" in (error.stack or "") and errors.append(error))
    board, person = notebook.board(1), notebook.person
    board.click(*spots[4])
    pictures = [expect_picture_of_state(notebook, board, game)]
    kinds = ["click", "double", "key"] * 5 + ["drag"] * 4 + ["right", "reload"] + ["button"] * 3
    for step in range(STEPS):
        if step % len(kinds) == 0:
            dice.shuffle(kinds)
        kind, spot = kinds[step % len(kinds)], board.spot(*dice.choice(spots))
        before = notebook.value(f"heard.clear() or {actions}")
        label, times = "", 0 if kind in ("reload", "right") else 1
        if kind == "reload":
            notebook.reload()
            board = notebook.board(1)
            person.click(board.message)
        elif kind == "key":
            notebook.page.keyboard.press(label := dice.choice(keys.split()))
        elif kind == "right":
            person.click(*spot, button="right")
            notebook.page.locator(".lm-Menu").press("Escape")
            person.click(board.message)
        elif kind == "drag":
            # An insect is lifted and dropped, which is one action at most. Anything else is only pressed.
            insects = notebook.value(DRAGGABLE)
            start = dice.choice(insects or spots)
            board.drag(start, dice.choice([end for end in spots if dist(start, end) > 50]))
            times = 2 if insects else 1
        elif kind == "button":
            label = dice.choice(board.root.get_by_role("button").all_inner_texts())
            push = dice.choice([person.click, person.double_click])
            push(board.button(label))
            times = 2 if (label, push) == ("Undo", person.double_click) else 1  # Undo is meant to repeat.
        else:
            (person.click if kind == "click" else person.double_click)(*spot)
        wait_for(lambda times=times: notebook.value("len(heard)") >= times)
        pictures.append(expect_picture_of_state(notebook, board, game))
        count, after = notebook.value(f"len(heard), {actions}")
        assert count == times, (step, kind, label)
        if (game, kind, after) == ("banana", "double", before + 2):
            assert notebook.value(LAST_GRAB_MATCHES), "A second press may take only a card that is wanted."
        elif label not in ("u", "Undo", "Back to the last game"):
            assert after <= before + min(times, 1), (step, kind, label)
    assert len(set(pictures)) > STEPS / 8
    other = next(picture for picture in pictures if picture != pictures[-1])
    assert board.canvas.evaluate(MISMATCH, other) > 0.08  # so the comparison can tell pictures apart
    assert (errors, notebook.sources()) == ([], cells)
