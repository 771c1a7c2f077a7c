"""Lesson 12: the stretch task."""

from typing import Any

from kit import flower
from kit.course.cases import tiles
from kit.course.exercises.lesson_12_house_rules import GARDEN
from kit.flower.contracts import CELL_SET
from kit.flower.rules import Cell, Flowers
from kit.language import _
from kit.learner_code.forms import literal
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake
from kit.view.svg import Picture


def winning_tiles(insects: set[Cell], occupied: set[Cell], flowers: Flowers, points: Function) -> set[Cell]:
    """The free cells where one more insect from the hand would score, by the rule points."""
    found: set[Cell] = set()
    if len(insects) == 5:
        return found
    for cell in flower.place_targets(occupied):
        if points(insects | {cell}, flowers) > 0:
            found.add(cell)
    return found


def _four_corners(insects: set[Cell], flowers: Flowers) -> int:
    return int({(0, 0), (0, 4), (3, 0), (3, 4)} <= insects)


# By the text that a learner can paste.
_RULES: dict[Function, str] = {
    flower.round_points: "flower.round_points",
    _four_corners: "lambda insects, flowers: int({(0, 0), (0, 4), (3, 0), (3, 4)} <= insects)",  # not text
}


def _cases() -> list[Arguments]:
    poppies = {cell for cell in GARDEN if GARDEN[cell] == "poppy"}
    patterns = [*tiles.COLUMN_LINES, *tiles.ROW_LINES, poppies, {(0, 0), (0, 4), (3, 0), (3, 4)}]
    cases = []
    for pattern in patterns:
        for gap in min(pattern), max(pattern):
            mine, spare = pattern - {gap}, sorted(tiles.BOARD - pattern)[3::5]
            five = {*mine, *spare[: 5 - len(mine)]}
            for insects, occupied in (mine, mine), (mine, pattern), (five, five):
                cases += [(insects, occupied, GARDEN, rule) for rule in _RULES if not rule(insects, GARDEN)]
    return tiles.by_size(cases)


def _paste(case: Arguments) -> str:
    sets = ", ".join(map(literal, case[:2]))
    return f"winning_tiles({sets}, flower.sample_flowers(), {_RULES[case[3]]})"  # not text


def _draw(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    marks = tiles.differences(expected, actual)
    caption = _("By this rule, only the four corners score.") if case[3] is _four_corners else ""
    shown = {cell: GARDEN[cell] for cell in case[1] | expected}
    return flower.draw(case[0], occupied=case[1], flowers=shown, marks=marks, caption=caption)


EXERCISES = [
    Exercise(winning_tiles, lesson="12_house_rules", extra=True,
        cases=_cases,
        form=CELL_SET,
        picture=_draw,
        paste=_paste,
        hints=[
            _("Try each free cell in your head. flower.place_targets(occupied) gives you the free cells."),
            _("points is a function. points(insects | {cell}, flowers) scores the insects with one more."),
            _("With 5 insects on the board, the hand is empty. If not, keep each cell that scores."),
        ],
        gaps=["len(insects) == 5", "points(insects | {cell}, flowers) > 0"],
        mistakes=[
            Mistake("taken-tile", _("Landing on a taken tile"),
                _("Your function counts a tile that is taken. An insect can only land on a free one."),
                lambda insects, occupied, *rest: winning_tiles(insects, insects, *rest)),
            Mistake("sixth-insect", _("Placing a sixth insect"),
                _("All five insects are on the board here, so there is none left to place."),
                lambda insects, occupied, flowers, points: {
                    cell for cell in tiles.BOARD - occupied if points(insects | {cell}, flowers)}),
            Mistake("usual-rules-only", _("Ignoring the rule that is given"),
                _("Your function always scores by the usual rules. Ask its parameter points."),
                lambda *case: winning_tiles(case[0], case[1], case[2], flower.round_points)),
        ]),
]  # fmt: skip
