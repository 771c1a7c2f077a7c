"""Remembers what rules.py has answered, since long games ask the same again and again. It holds no rule.

A set of cells is one integer here, a bit a cell, so that the part of a board that matters is quickly cut out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter

from kit.flower import rules
from kit.flower.actions import Move, Place, Withdraw
from kit.flower.rules import CELLS, Cell, Flowers

Cells = frozenset[Cell]

BIT = {cell: 1 << number for number, cell in enumerate(CELLS)}
TOP = (1 << len(CELLS) // 2) - 1
BOTTOM = TOP << len(CELLS) // 2


def _cells(bits: int) -> set[Cell]:
    return {cell for cell in CELLS if BIT[cell] & bits}


class Moves(dict[int, tuple[Move, ...]]):
    """The moves from one cell, by which of the tiles `in_sight` are occupied."""

    def __init__(self, start: Cell) -> None:
        self.start = start
        matter, stops = rules.step_targets(start, {start}), [start]
        for stop in stops:  # The list grows: every tile on which some chain could stop.
            for over in CELLS:
                for landing in rules.single_jumps(stop, {over}):
                    matter |= {over, landing}
                    if landing not in stops:
                        stops.append(landing)
        self.in_sight = sum(BIT[cell] for cell in matter - {start})

    def __missing__(self, bits: int) -> tuple[Move, ...]:
        start, occupied = self.start, _cells(bits) | {self.start}
        ends = rules.step_targets(start, occupied) | rules.jump_targets(start, occupied)
        moves = self[bits] = _moves_to(start, frozenset(ends))
        return moves


moves_from = cache(Moves)


@cache
def _moves_to(start: Cell, ends: Cells) -> tuple[Move, ...]:
    return tuple(Move(start, end) for end in sorted(ends))


@cache
def _places(half: int, bits: int) -> tuple[Place, ...]:
    return tuple(Place(cell) for cell in sorted(rules.place_targets(_cells(bits)) & _cells(half)))


@dataclass(frozen=True, slots=True)
class Side:
    """What follows from one player's insects alone."""

    insects: Cells  # One shared object, which later look-ups find at once.
    bits: int
    moves: tuple[Moves, ...]
    withdrawal: Withdraw
    has_line: bool
    kinds: Callable[[Flowers], tuple[str, ...]] | None  # the flowers beneath, if there are several


@cache  # There are about 22,000 sets of up to five cells.
def side(insects: Cells) -> Side:
    has_line = rules.full_row(set(insects)) or rules.full_column(set(insects))
    moves = tuple(map(moves_from, sorted(insects)))
    kinds = itemgetter(*insects) if len(insects) > 1 else None
    return Side(
        insects, sum(map(BIT.__getitem__, insects)), moves, Withdraw.unchecked(insects), has_line, kinds
    )


def places(occupied: int) -> tuple[Place, ...]:
    return _places(TOP, occupied & TOP) + _places(BOTTOM, occupied & BOTTOM)


def can_move(start: Cell, end: Cell, occupied: int) -> bool:
    moves = moves_from(start)
    for move in moves[occupied & moves.in_sight]:  # noqa: SIM110 (`any` would double the time)
        if move.end == end:
            return True
    return False


@lru_cache(maxsize=8192)
def _four_flowers(kinds: tuple[str, ...]) -> bool:
    flowers = dict(zip(CELLS, kinds, strict=False))
    return rules.four_flowers(set(flowers), flowers)


def round_points(mine: Side, flowers: Flowers) -> int:
    """Most turns end with no pattern, which takes one look at the flowers to see."""
    if mine.has_line or (mine.kinds and _four_flowers(mine.kinds(flowers))):
        return rules.round_points(set(mine.insects), flowers)
    return 0
