"""How a round asks the rules. Long games ask the same again and again, so the answers are remembered.

Every answer comes from rules.py, or from a learner's function in its place: no rule is written here.
To be looked up quickly, a set of cells is one integer in this module, with a bit for each cell.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter

from kit.flower import rules
from kit.flower.actions import MOVING, Move, Place
from kit.flower.layouts import Cells, Insects, guesses
from kit.flower.rules import CELLS, Cell, Flowers
from kit.learner_code.rulebook import Rules

BIT = {cell: 1 << number for number, cell in enumerate(CELLS)}
# Each half of the board has about a thousand ways to be occupied, where the whole has a million.
TOP = (1 << len(CELLS) // 2) - 1
BOTTOM = TOP << len(CELLS) // 2
_PLACES = {cell: Place(cell) for cell in CELLS}


class UsualAnswers:
    """What the kit's own rules say about any position. All rounds share what is remembered."""

    def places(self, insects: Insects) -> Sequence[Place]:
        occupied = _side(insects[0]).bits | _side(insects[1]).bits
        return _places(TOP, occupied & TOP) + _places(BOTTOM, occupied & BOTTOM)

    def moves(self, mine: Cells, others: Cells) -> list[Move]:
        side = _side(mine)
        occupied = side.bits | _side(others).bits
        found: list[Move] = []
        for moves in side.moves:
            found += moves[occupied & moves.in_sight]
        return found

    def can_place(self, cell: Cell, insects: Insects) -> bool:
        occupied = _side(insects[0]).bits | _side(insects[1]).bits
        return cell in _free(TOP, occupied & TOP) or cell in _free(BOTTOM, occupied & BOTTOM)

    def can_move(self, start: Cell, end: Cell, insects: Insects) -> bool:
        occupied = _side(insects[0]).bits | _side(insects[1]).bits
        moves = _moves_from(start)
        for move in moves[occupied & moves.in_sight]:  # noqa: SIM110 (`any` would double the time)
            if move.end == end:
                return True
        return False

    def targets(self, start: Cell, insects: Insects) -> set[Cell]:
        occupied = set(insects[0] | insects[1])
        return rules.step_targets(start, occupied) | rules.jump_targets(start, occupied)

    def points(self, mine: Cells, flowers: Flowers) -> int:
        """Most turns end with no pattern, which takes one look at the flowers to see."""
        side = _side(mine)
        if side.has_line or (side.kinds and _four_flowers(side.kinds(flowers))):
            return rules.round_points(set(mine), flowers)
        return 0


USUAL = UsualAnswers()


class LearnersAnswers(UsualAnswers):
    """What a learner's rules say about one position. They are slow, so each question is put only once."""

    def __init__(self, theirs: Rules) -> None:
        self._rules = theirs
        self._free: set[Cell] | None = None
        self._targets: dict[Cell, set[Cell]] = {}

    def places(self, insects: Insects) -> Sequence[Place]:
        return [_PLACES[cell] for cell in sorted(self._place_targets(insects))]

    def moves(self, mine: Cells, others: Cells) -> list[Move]:
        if not self._rules.changed(*MOVING):
            return super().moves(mine, others)
        return [
            Move(start, end) for start in sorted(mine) for end in sorted(self.targets(start, (mine, others)))
        ]

    def can_place(self, cell: Cell, insects: Insects) -> bool:
        return cell in self._place_targets(insects)

    def can_move(self, start: Cell, end: Cell, insects: Insects) -> bool:
        if not self._rules.changed(*MOVING):
            return super().can_move(start, end, insects)
        # A step needs no answer from a jump rule that may be unwritten.
        if start not in self._targets and end in self._rules.step_targets(start, insects[0] | insects[1]):
            return True
        return end in self.targets(start, insects)

    def targets(self, start: Cell, insects: Insects) -> set[Cell]:
        if start not in self._targets:
            occupied = insects[0] | insects[1]
            steps = self._rules.step_targets(start, occupied)
            self._targets[start] = {*steps, *self._rules.jump_targets(start, occupied)}
        return self._targets[start]

    def points(self, mine: Cells, flowers: Flowers) -> int:
        """A learner's rule meets only real flowers. Unknown tiles score what holds for every guess."""
        if not self._rules.changed("round_points"):
            return super().points(mine, flowers)
        found = []
        for guess in guesses(flowers, mine):
            found.append(self._rules.round_points(mine, guess))
            if not found[-1]:
                break
        return int(min(found))

    def _place_targets(self, insects: Insects) -> set[Cell]:
        if self._free is None:
            self._free = self._rules.place_targets(insects[0] | insects[1])
        return self._free


class Moves(dict[int, tuple[Move, ...]]):
    """The moves from one cell, by which of the tiles `in_sight` are occupied."""

    def __init__(self, start: Cell) -> None:
        self.start = start
        matter, stops = rules.step_targets(start, {start}), [start]
        # The list grows, until it has every tile on which some chain could stop.
        for stop in stops:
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


_moves_from = cache(Moves)


@cache
def _moves_to(start: Cell, ends: Cells) -> tuple[Move, ...]:
    return tuple(Move(start, end) for end in sorted(ends))


@cache
def _free(half: int, occupied: int) -> set[Cell]:
    return rules.place_targets(_cells(occupied)) & _cells(half)


@cache
def _places(half: int, occupied: int) -> tuple[Place, ...]:
    return tuple(_PLACES[cell] for cell in sorted(_free(half, occupied)))


@dataclass(frozen=True, slots=True)
class _Side:
    """What follows from one player's insects alone."""

    bits: int
    moves: tuple[Moves, ...]
    has_line: bool
    kinds: Callable[[Flowers], tuple[str, ...]] | None  # the flowers beneath, if there are several


@cache  # There are about 22,000 sets of up to five cells.
def _side(insects: Cells) -> _Side:
    has_line = rules.full_row(set(insects)) or rules.full_column(set(insects))
    kinds = itemgetter(*insects) if len(insects) > 1 else None
    return _Side(
        sum(BIT[cell] for cell in insects), tuple(map(_moves_from, sorted(insects))), has_line, kinds
    )


@cache
def shared(insects: Cells) -> Cells:
    """One object for all equal sets, which every later look-up then finds without comparing cells."""
    return insects


@lru_cache(maxsize=8192)
def _four_flowers(kinds: tuple[str, ...]) -> bool:
    flowers = dict(zip(CELLS, kinds, strict=False))
    return rules.four_flowers(set(flowers), flowers)


def _cells(bits: int) -> set[Cell]:
    return {cell for cell in CELLS if BIT[cell] & bits}
