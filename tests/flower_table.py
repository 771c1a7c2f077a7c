"""Sitting at a Tactic Flower board in tests, with or without a browser."""

import json
from unittest.mock import patch

from kit import flower
from kit.flower.display.opening import open_game
from kit.flower.display.widget import FlowerBoard
from kit.flower.session import Session
from kit.view.clock import SimulatedClock

# Each column has four different flowers, except that the daisies are at (0, 0), (1, 1), (2, 2), (3, 3).
LAYOUT = {(row, col): flower.FLOWERS[(col - row) % 5] for row, col in flower.CELLS}

# Whoever starts fills column 0, while the other side puts three insects in column 1.
COLUMN_WIN = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1), (3, 0)]


def board_at(
    butterflies=(), firebugs=(), *, using=(), opponent=None, layout=LAYOUT, withdraw="all", **options
):
    position = flower.Round(layout, (butterflies, firebugs), withdraw=withdraw)
    match = flower.Match(1, using=using, position=position)
    return FlowerBoard(Session(match, opponent, seed=1, clock=SimulatedClock(), **options))


def players_board(opponent=None, *, teach=False, **options):
    """The games page's board, with a clock that the test moves."""
    with patch("kit.view.session.notebook_clock", SimulatedClock):
        return open_game({"opponent": opponent, "teach": teach}, **options)


def click(board, *cells):
    for cell in cells:
        board.press(*board._at.middle(cell))


def push(board, label):
    buttons(board)[label].click()


def buttons(board):
    """Those that can be seen, by label."""
    return {
        each.description: each
        for each in board._panel.buttons.children
        if "kit-gone" not in each._dom_classes
    }


def frames_of(board):
    """A list that grows by the commands of each frame that the board sends."""
    frames = []
    board._surface.manager.send = lambda _, buffers: frames.append(json.loads(buffers[0]))
    return frames
