"""Rounds and the board's pictures as data for board.js, which knows no rule of the game."""

from functools import cache
from string import ascii_lowercase

from kit.classroom.reports.pages import data_uri
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.bots.records import Record
from kit.flower.display import art
from kit.flower.game import Round
from kit.flower.highlights import winning_cells
from kit.flower.rules import CELLS, COLS, FLOWERS
from kit.view.scene import Group, Scene
from kit.view.svg import Picture

LETTERS = {cell: ascii_lowercase[cell[0] * COLS + cell[1]] for cell in CELLS}


def replay_of(record: Record) -> dict[str, object]:
    """A tile is a letter, row by row. Each action is its seat's number, then the tiles that it touches."""
    positions = record.positions()
    return {
        "flowers": "".join(str(FLOWERS.index(record.start.flowers[cell])) for cell in sorted(CELLS)),
        "actions": " ".join(map(written, positions, record.actions)),
        "winner": None if record.winner is None else record.names.index(record.winner),
        "points": record.points,
        "pattern": "".join(sorted(LETTERS[cell] for cell in winning_cells(positions[-1]))),
    }


def written(before: Round, action: Action) -> str:
    match action:
        case Place(cell):
            tiles = LETTERS[cell]
        case Move(start, end):
            tiles = "".join(LETTERS[stop] for stop in before.route(start, end) or [start, end])
        case Withdraw():
            tiles = "-"
        case Pass():
            tiles = "."
    return f"{before.player}{tiles}"


@cache
def pictures() -> dict[str, str]:
    """By their class in the style sheet."""
    shapes = {"back": art.tile(None)}
    shapes |= {f"flower-{number}": art.tile(name) for number, name in enumerate(FLOWERS)}
    shapes |= {f"insect-{seat}": (art.insect(seat, 0, 0, scale=1.5),) for seat in (0, 1)}
    return {name: data_uri(Picture(Scene(96, 96, (Group(one, 48, 48),))).svg) for name, one in shapes.items()}
