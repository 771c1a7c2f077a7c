"""Sitting at a Tactic Flower board in tests, with or without a browser."""

import json

from kit import flower
from kit.flower.display.table import middle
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


def click(board, *cells):
    for cell in cells:
        board.press(*middle(cell))


def push(board, label):
    (button,) = [button for button in board._panel.buttons.children if button.description == label]
    assert "kit-gone" not in button._dom_classes
    button.click()


def frames_of(board):
    """A list that grows by the commands of each frame that the board sends."""
    frames = []
    board._surface.manager.send = lambda _, buffers: frames.append(json.loads(buffers[0]))
    return frames
