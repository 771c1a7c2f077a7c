"""Lesson 12: House rules."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from kit import flower
from kit.course.shared import tiles
from kit.course.shared.patterns import fours_of_a_kind
from kit.course.shared.tiles import COLUMN_LINES, DIAGONAL_LINES, ROW_LINES
from kit.flower.contracts import CELL_SET
from kit.flower.layouts import sample_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers, round_points
from kit.language import _, ngettext
from kit.learner_code.forms import NUMBER, Form, fraction, literal
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake
from kit.view.svg import Picture

# --- What several exercises use ---

_GARDEN = sample_flowers()

# --- diagonal_points ---


def diagonal_points(insects: set[Cell], flowers: Flowers) -> int:
    """The points as round_points gives them, but with 2 for four on a diagonal."""
    points = round_points(insects, flowers)
    for top, slant in [(0, 1), (1, 1), (3, -1), (4, -1)]:
        if all((row, top + slant * row) in insects for row in range(4)):
            return max(points, 2)
    return points


def _garden_with(alike: set[Cell]) -> Flowers:
    """A deal in which these four tiles are the daisies."""
    others = iter(FLOWERS[1:] * 4)
    return {cell: FLOWERS[0] if cell in alike else next(others) for cell in CELLS}


def _diagonal_cases() -> Iterator[Arguments]:
    alike = map(set, fours_of_a_kind(_GARDEN))
    # Diagonals that bend, or go round the edge of the board.
    bent = [
        {(row, (top + sum(slants[:row])) % COLS) for row in range(ROWS)}
        for top in range(COLS)
        for slants in product((1, -1), repeat=3)
    ]
    shapes = [set(), *DIAGONAL_LINES, *COLUMN_LINES, *ROW_LINES, *alike, *bent]
    for diagonal in DIAGONAL_LINES:
        threes = [set(three) for three in combinations(sorted(diagonal), 3)]
        spare = sorted(set(CELLS) - diagonal)
        shapes += threes + [cells | {cell} for cells in [diagonal, *threes] for cell in spare]
    yield from ((insects, _GARDEN) for insects in sorted(shapes, key=len))
    yield from ((diagonal, _garden_with(diagonal)) for diagonal in DIAGONAL_LINES)
    # Three of the diagonal and a fifth insect are four of a kind.
    for diagonal in DIAGONAL_LINES:
        fifth = min(set(CELLS) - diagonal)
        yield diagonal | {fifth}, _garden_with(diagonal - {max(diagonal)} | {fifth})


def _draw_points(case: Arguments, expected: int, actual: Any) -> Picture:
    insects, flowers = case
    marks = {cell: "pattern" for diagonal in DIAGONAL_LINES if diagonal <= insects for cell in diagonal}
    caption = ngettext("This is worth {n} point.", "This is worth {n} points.", expected)
    return flower.draw(
        insects, flowers={cell: flowers[cell] for cell in insects}, marks=marks, caption=caption
    )


def _paste_points(case: Arguments) -> str:
    insects, flowers = case
    deal = "flower.sample_flowers()" if flowers == _GARDEN else literal(flowers)
    return f"diagonal_points({literal(insects)}, {deal})"


def _scoring(*numbers: int, combine: Function = max) -> Function:
    """A `diagonal_points` that knows these diagonals, and combines the usual points with theirs."""
    return lambda insects, flowers: combine(
        round_points(insects, flowers), 2 * any(DIAGONAL_LINES[number] <= insects for number in numbers)
    )


DIAGONAL_POINTS = Exercise(
    diagonal_points,
    cases=_diagonal_cases,
    form=NUMBER,
    paste=_paste_points,
    picture=_draw_points,
    hints=[
        _(
            "three_points has the right shape: "
            "get the usual points first, and then look for your own pattern."
        ),
        _("There are only four diagonals, so you may simply write them out as four lists of tiles."),
        _(
            "For each diagonal, ask whether all of its tiles are in insects. If so, return the larger "
            "of 2 and the usual points. After the loop, return the usual points."
        ),
    ],
    gaps=["top + slant * row", "max(points, 2)"],
    mistakes=[
        Mistake(
            "one-direction",
            _("Finding diagonals in one direction only"),
            _("Your function knows diagonals that slope one way. Two more slope the other way."),
            [_scoring(0, 1), _scoring(2, 3)],
        ),
        Mistake(
            "misses-a-diagonal",
            _("Missing some of the four diagonals"),
            _(
                "Your function misses a diagonal. "
                "The board is wider than it is high, so each direction has two."
            ),
            [_scoring(*known) for known in [(0,), (0, 2), (0, 3), (1, 2), *combinations(range(4), 3)]],
        ),
        Mistake(
            "diagonal-first",
            _("Letting a diagonal beat four flowers"),
            _(
                "Your function gives 2 for a diagonal even when the insects are worth more. "
                "The higher counts."
            ),
            _scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal or usual),
        ),
        Mistake(
            "points-added",
            _("Adding the points of two patterns"),
            _("Your function adds two patterns together. Only the higher counts."),
            _scoring(0, 1, 2, 3, combine=lambda usual, diagonal: usual + diagonal),
        ),
        Mistake(
            "diagonals-only",
            _("Dropping the usual ways to win"),
            _("With your function, only diagonals win. Columns, rows and four flowers still count."),
            [
                _scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal),
                _scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal and max(usual, diagonal)),
            ],
        ),
        Mistake(
            "fifth-insect",
            _("Letting a fifth insect spoil the diagonal"),
            _("Your function misses a diagonal when there is a fifth insect. That one spoils nothing."),
            lambda insects, flowers: max(round_points(insects, flowers), 2 * (insects in DIAGONAL_LINES)),
        ),
    ],
)

# --- starter_share ---


def starter_share(winners: list[int | None]) -> float:
    """The share of the rounds that player 0 won, with a draw counting half."""
    wins = winners.count(0)
    draws = winners.count(None)
    return (wins + draws / 2) / len(winners)


STARTER_SHARE = Exercise(
    starter_share,
    cases=lambda: [
        *((list(winners),) for n in range(1, 5) for winners in product((0, 1, None), repeat=n)),
        ([0, None, 1, 0, 0, None, 1] * 10,),
    ],
    form=Form(_("a number from 0 to 1"), fraction),
    hints=[
        _("Count two things: the rounds that player 0 won, and the draws."),
        _("winners.count(0) counts the starter's wins. It can count None too."),
        _(
            "Add the wins and half of the draws. "
            "Put that sum in parentheses, and divide by the number of rounds."
        ),
    ],
    gaps=["winners.count([[None]])", "wins + draws / 2"],
    mistakes=[
        Mistake(
            "draws-are-losses",
            _("Giving nothing for a draw"),
            _("Your function gives the starter nothing for a draw. It counts as half a win."),
            lambda winners: winners.count(0) / len(winners),
        ),
        Mistake(
            "draws-are-wins",
            _("Counting a draw as a win"),
            _("Your function counts a draw as a whole win. In an if, None and 0 both count as False."),
            lambda winners: 1 - winners.count(1) / len(winners),
        ),
        Mistake(
            "other-player",
            _("Measuring the second player"),
            _("Your function gives the other player's share. The starter has won where the list says 0."),
            lambda winners: 1 - starter_share(winners),
        ),
        Mistake(
            "not-a-share",
            _("Not dividing the whole score by the rounds"),
            _("Your function doesn't divide the whole score by the number of rounds. / comes before +."),
            [
                lambda winners: starter_share(winners) * len(winners),
                lambda winners: winners.count(0) + winners.count(None) / 2 / len(winners),
            ],
        ),
        Mistake(
            "percent",
            _("Answering in percent"),
            _("Your answer is in percent. A share runs from 0 to 1."),
            lambda winners: 100 * starter_share(winners),
        ),
    ],
)

# --- winning_tiles ---


def winning_tiles(insects: set[Cell], occupied: set[Cell], flowers: Flowers, points: Function) -> set[Cell]:
    """The free tiles where one more insect from the hand would score, by the rule points."""
    found: set[Cell] = set()
    if len(insects) == 5:
        return found
    for cell in flower.place_targets(occupied):
        if points(insects | {cell}, flowers) > 0:
            found.add(cell)
    return found


def _four_corners(insects: set[Cell], flowers: Flowers) -> int:
    return int({(0, 0), (0, 4), (3, 0), (3, 4)} <= insects)


# The rules that the cases score by, each with the text that a learner can paste for it.
_RULES: dict[Function, str] = {
    flower.round_points: "flower.round_points",
    _four_corners: "lambda insects, flowers: int({(0, 0), (0, 4), (3, 0), (3, 4)} <= insects)",  # not text
}


def _one_tile_short() -> list[Arguments]:
    poppies = {cell for cell in _GARDEN if _GARDEN[cell] == "poppy"}
    patterns = [*COLUMN_LINES, *ROW_LINES, poppies, {(0, 0), (0, 4), (3, 0), (3, 4)}]
    cases = []
    for pattern in patterns:
        for gap in min(pattern), max(pattern):
            mine = pattern - {gap}
            spare = sorted(tiles.BOARD - pattern)[3::5]
            five = {*mine, *spare[: 5 - len(mine)]}
            # The gap is free, it is taken, or the hand is empty.
            for insects, occupied in (mine, mine), (mine, pattern), (five, five):
                cases += [(insects, occupied, _GARDEN, rule) for rule in _RULES if not rule(insects, _GARDEN)]
    return tiles.by_size(cases)


def _paste_tiles(case: Arguments) -> str:
    sets = ", ".join(map(literal, case[:2]))
    return f"winning_tiles({sets}, flower.sample_flowers(), {_RULES[case[3]]})"  # not text


def _draw_tiles(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    insects, occupied, flowers, rule = case
    marks = tiles.differences(expected, actual)
    caption = _("By this rule, only the four corners score.") if rule is _four_corners else ""
    shown = {cell: flowers[cell] for cell in occupied | expected}
    return flower.draw(insects, occupied=occupied, flowers=shown, marks=marks, caption=caption)


WINNING_TILES = Exercise(
    winning_tiles,
    extra=True,
    cases=_one_tile_short,
    form=CELL_SET,
    paste=_paste_tiles,
    picture=_draw_tiles,
    hints=[
        _("Try each free tile in your head. flower.place_targets(occupied) gives you the free tiles."),
        _("points is a function. points(insects | {cell}, flowers) scores the insects with one more."),
        _("With 5 insects on the board, the hand is empty. If not, keep each tile that scores."),
    ],
    gaps=["len(insects) == 5", "points(insects | {cell}, flowers) > 0"],
    mistakes=[
        Mistake(
            "taken-tile",
            _("Landing on a taken tile"),
            _("Your function counts a tile that is taken. An insect can only land on a free one."),
            lambda insects, occupied, *rest: winning_tiles(insects, insects, *rest),
        ),
        Mistake(
            "sixth-insect",
            _("Placing a sixth insect"),
            _("All five insects are on the board here, so there is none left to place."),
            lambda insects, occupied, flowers, points: {
                cell for cell in tiles.BOARD - occupied if points(insects | {cell}, flowers)
            },
        ),
        Mistake(
            "usual-rules-only",
            _("Ignoring the rule that is given"),
            _("Your function always scores by the usual rules. Ask its parameter points."),
            lambda *case: winning_tiles(case[0], case[1], case[2], flower.round_points),
        ),
    ],
)
