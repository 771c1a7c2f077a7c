"""The rules a second time, in the form that searches fastest: a set of cells is one integer, a bit a cell.

The bots' search runs on this. A property test holds it to the same answers as rules.py.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeVar

from kit.flower.rules import CELLS, COLS, INSECTS_EACH, ROWS, Cell, neighbors

Bits = int
Gap = tuple[Bits, Bits, int]  # a pattern's last tile, the insects that could be spared for it, the points
Value = TypeVar("Value")

BIT = {cell: 1 << number for number, cell in enumerate(CELLS)}
TILES = tuple(BIT.values())


def bits_of(cells: Iterable[Cell]) -> Bits:
    return sum(map(BIT.__getitem__, cells))


def split(bits: Bits) -> tuple[Bits, ...]:
    """One single bit for each cell in the set."""
    return tuple([tile for tile in TILES if tile & bits])


class Table(dict[Bits, Value]):
    """A look-up table that works out each entry when it is first asked for."""

    def __init__(self, work_out: Callable[[Bits], Value]) -> None:
        self.work_out = work_out

    def __missing__(self, key: Bits) -> Value:
        value = self[key] = self.work_out(key)
        return value


# Moving

NEIGHBORS = {BIT[cell]: bits_of(neighbors(cell)) for cell in CELLS}
CAN_JUMP_LEFT = bits_of((row, col) for row, col in CELLS if col >= 2)
CAN_JUMP_RIGHT = bits_of((row, col) for row, col in CELLS if col < COLS - 2)
BOARD = bits_of(CELLS)


def targets(start: Bits, occupied: Bits) -> Bits:
    """Where the insect on `start` can step or jump to. Shifting by 1 goes right, by COLS down."""
    free = BOARD & ~occupied & ~start
    reached, stops = 0, start
    while stops:
        landings = (
            ((stops & CAN_JUMP_RIGHT) << 1 & occupied) << 1
            | ((stops & CAN_JUMP_LEFT) >> 1 & occupied) >> 1
            | (stops << COLS & occupied) << COLS
            | (stops >> COLS & occupied) >> COLS
        )
        stops = landings & free & ~reached
        reached |= stops
    return reached | NEIGHBORS[start] & free


def _targets_table(start: Bits) -> Table[tuple[Bits, ...]]:
    return Table(lambda occupied: SPLIT[targets(start, occupied)])


def _in_sight(start: Cell) -> Bits:
    """The tiles that matter to a move: the neighbors, a chain's possible stops, and the tiles between."""
    stops = {(row, col) for row, col in CELLS if (row - start[0]) % 2 == (col - start[1]) % 2 == 0}
    between = {cell for cell in CELLS if len(neighbors(cell) & stops) == 2}
    return bits_of(neighbors(start) | stops - {start} | between)


SPLIT = Table(split)
TARGETS = {tile: _targets_table(tile) for tile in TILES}
IN_SIGHT = {BIT[cell]: _in_sight(cell) for cell in CELLS}


def withdrawals(insects: Bits, withdraw: str) -> list[Bits]:
    """What can be left on the board after withdrawing, most insects first."""
    if withdraw == "all":
        return [0] if insects else []
    tiles = SPLIT[insects]
    return [sum(kept) for count in reversed(range(len(tiles))) for kept in combinations(tiles, count)]


# Scoring


class Pattern(NamedTuple):
    """`size` insects on `tiles` score `points`. A flower that is not all found has fewer tiles than that."""

    tiles: Bits
    size: int
    points: int


COLUMNS = [Pattern(bits_of(c for c in CELLS if c[1] == col), ROWS, 1) for col in range(COLS)]
FULL_ROWS = [Pattern(bits_of(c for c in CELLS if c[0] == row), COLS, 2) for row in range(ROWS)]


def patterns(known: Mapping[Cell, str]) -> list[Pattern]:
    """Every way to score with these flowers known, most points first."""
    kinds = sorted(set(known.values()))
    beds = [Pattern(bits_of(cell for cell in known if known[cell] == kind), 4, 3) for kind in kinds]
    return beds + FULL_ROWS + COLUMNS


# Worth by the number of insects that a pattern lacks, while the opponent is not on it. Tuned by self-play.
WORTH = (0, 14, 3, 1, 0, 0)
UNFOUND_WORTH = (0, 24, 3, 0, 0, 0)  # for a flower whose last tiles nobody can block, not knowing them
HAND_WORTH = (0, 18, 23, 27, 31, 35)  # by insects in hand: even one can block or fill any tile
# Worth is written in tally marks, a field of bits for each pattern, so that one `&` and one count of bits
# add up all the open patterns at once.
FIELD = 24


@dataclass(slots=True)
class Side:
    """All that follows from one player's insects alone, wherever the opponent's are."""

    insects: Bits
    in_hand: int
    points: int  # what these insects score
    missing: int  # the fewest actions that could complete a pattern
    gaps: tuple[Gap, ...]  # most points first
    hopes: int  # tally marks for the patterns that these insects have begun
    leaves: int  # the marks that these insects leave to the opponent

    def moves(self, theirs: Bits) -> list[Bits]:
        """Where the insects stand after each possible placing and moving."""
        insects = self.insects
        occupied = insects | theirs
        after = [
            insects ^ start | end
            for start in SPLIT[insects]
            for end in TARGETS[start][occupied & IN_SIGHT[start]]
        ]
        if self.in_hand:
            after += [insects | tile for tile in TILES if not tile & occupied]
        return after

    def can_become(self, after: Bits, theirs: Bits) -> bool:
        """Is this action, found beside other insects of the opponent's, possible beside these too?"""
        start, end = self.insects & ~after, after & ~self.insects
        return end in TARGETS[start][(self.insects | theirs) & IN_SIGHT[start]] if start else not end & theirs

    def points_in_one(self, theirs: Bits) -> int:
        """The most points that placing or moving one insect completes."""
        occupied = self.insects | theirs
        for gap, spare, points in self.gaps:
            if not gap & theirs:
                if self.in_hand:
                    return points
                for start in SPLIT[spare]:
                    if gap in TARGETS[start][occupied & IN_SIGHT[start]]:
                        return points
        return 0


def sides(known: Mapping[Cell, str]) -> Table[Side]:
    """A table from any set of insects to its Side, for one state of knowledge."""
    fields = []
    for field, (tiles, size, points) in enumerate(patterns(known)):
        worth = WORTH if tiles.bit_count() == size else UNFOUND_WORTH
        fields.append((tiles, size, points, [_tally(marks, field) for marks in worth], _tally(FIELD, field)))
    hands = [_tally(marks, len(fields)) for marks in HAND_WORTH]
    everything = _tally(FIELD * len(fields) + max(HAND_WORTH), 0)

    def side(insects: Bits) -> Side:
        in_hand = max(0, INSECTS_EACH - insects.bit_count())
        hopes, leaves = hands[in_hand], everything
        best, fewest, gaps = 0, 4, []
        for tiles, size, points, worth, blocked in fields:
            if held := insects & tiles:
                missing = size - held.bit_count()
                hopes |= worth[missing]
                leaves ^= blocked
                if missing < fewest:
                    fewest = missing
                if missing == 0:
                    best = best or points
                elif missing == 1 and held != tiles:
                    gaps.append((tiles ^ held, insects ^ held, points))
        return Side(insects, in_hand, best, fewest, tuple(gaps), hopes, leaves)

    return Table(side)


def _tally(marks: int, field: int) -> int:
    return ((1 << marks) - 1) << FIELD * field
