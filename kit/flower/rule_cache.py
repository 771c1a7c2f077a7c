"""Remembers where the kit's own rules let an insect go, since long games ask the same again and again."""

from collections.abc import Iterable
from functools import cache, partial

from kit.flower.actions import Move
from kit.flower.bots.bitboards import BIT, IN_SIGHT, Bits, Table, bits_of
from kit.flower.rules import CELLS, Cell, jump_targets, step_targets


@cache
def _moves_to(start: Cell, ends: frozenset[Cell]) -> tuple[Move, ...]:
    return tuple(Move(start, end) for end in sorted(ends))


def _ask_the_rules(start: Cell, in_sight: Bits) -> tuple[Move, ...]:
    occupied = {start, *(cell for cell in CELLS if BIT[cell] & in_sight)}
    return _moves_to(start, frozenset(step_targets(start, occupied) | jump_targets(start, occupied)))


_ANSWERS = {start: (IN_SIGHT[BIT[start]], Table(partial(_ask_the_rules, start))) for start in CELLS}


def standard_moves(starts: Iterable[Cell], occupied: Iterable[Cell]) -> list[Move]:
    """The steps and jump chains of the insects on `starts`."""
    bits = bits_of(occupied)
    moves: list[Move] = []
    for start in starts:
        in_sight, answers = _ANSWERS[start]
        moves += answers[bits & in_sight]
    return moves
