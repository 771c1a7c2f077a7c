"""Lesson 04: the steps before full_column and four_flowers, and the stretch task."""

from dataclasses import replace
from typing import Any

from kit import flower
from kit.course.cases import tiles
from kit.course.exercises.lesson_04_scoring import FOUR_FLOWERS, ROUND_POINTS
from kit.flower.rules import COLS, Cell, Flowers
from kit.language import _
from kit.learner_code.forms import Form, members, word
from kit.tutor.exercise import Arguments, Exercise, Mistake
from kit.view.svg import Picture


def count_in_column(insects: set[Cell], column: int) -> int:
    """How many of the insects stand in this column."""
    columns = [col for row, col in insects]
    return columns.count(column)


def flowers_under(insects: set[Cell], flowers: Flowers) -> list[str]:
    """A list with the flower under each insect."""
    return [flowers[cell] for cell in insects]


def rainbow_points(insects: set[Cell], flowers: Flowers) -> int:
    """The points as round_points gives them, but with 2 for five different flowers."""
    kinds = {flowers[cell] for cell in insects}
    if len(kinds) == 5:
        return 2
    return flower.round_points(insects, flowers)


def _draw_column(case: Arguments, expected: int, actual: Any) -> Picture:
    marks = dict.fromkeys(tiles.COLUMN_LINES[case[1]], "pattern")
    return flower.draw(case[0], marks=marks, caption=tiles.verdict(expected, actual))


def _draw_flowers(case: Arguments, expected: Any, actual: Any) -> Picture:
    caption = tiles.verdict(expected, actual) if isinstance(expected, int) else ""
    return flower.draw(case[0], flowers=flower.visible_flowers(*case), caption=caption)


def _rainbow_cases() -> list[Arguments]:
    """Besides the usual patterns: each column with each fifth insect, some of which make a rainbow."""
    garden = flower.sample_flowers()
    columns = [(line | {cell}, garden) for line in tiles.COLUMN_LINES for cell in garden]
    return tiles.by_size([*(case for case, points in ROUND_POINTS.examples[::3]), *columns])


def _is_rainbow(insects: set[Cell], flowers: Flowers) -> bool:
    return len(set(flowers_under(insects, flowers))) == 5


EXERCISES = [
    Exercise(count_in_column, lesson="04_scoring", extra=True,
        cases=lambda: tiles.by_size(
            (cells, column)
            for cells in [{(1, 2)}, set(), *tiles.COLUMN_LINES, *(c for start, c in tiles.crowds(20, most=5))]
            for column in range(COLS)),
        smaller=tiles.one_insect_fewer,
        picture=_draw_column,
        hints=[
            _("A cell is (row, col). Only its second number matters here."),
            _("[col for row, col in insects] is a list of every insect's column."),
            _("Use .count on that list, to see how often column is in it."),
        ],
        gaps=["col", "columns.count([[column]])"],
        mistakes=[
            Mistake("counts-a-row", _("Counting a row instead of a column"),
                _("Your function counts the insects in a row. The column is a cell's second number."),
                lambda insects, column: sum(cell[0] == column for cell in insects)),
            Mistake("at-most-one", _("Never counting more than one"),
                _("Your function never counts more than 1. It should count every insect in the column."),
                lambda insects, column: min(count_in_column(insects, column), 1)),
        ]),
    replace(FOUR_FLOWERS, solution=flowers_under, extra=True,
        cases=lambda: [case for case, wins in FOUR_FLOWERS.examples[1::7]],
        form=Form(_("a list of flower names"), lambda answer: sorted(map(word, members(answer)))),
        picture=_draw_flowers,
        hints=[
            _("flowers[cell] is the name of the flower on one cell."),
            _("The birthday example turns guests into months. You turn cells into flowers."),
            _("In square brackets, write flowers[cell] and then a loop over insects. Return that list."),
        ],
        gaps=["flowers[cell]", "insects"],
        mistakes=[
            Mistake("repeats-dropped", _("Listing each kind only once"),
                _("Your answer has each kind only once. A set drops the repeats, so use a list."),
                lambda *case: set(flowers_under(*case))),
            Mistake("whole-garden", _("Listing all 20 flowers"),
                _("Your list has all 20 flowers. Loop over the insects, not over the whole board."),
                lambda insects, flowers: list(flowers.values())),
        ]),
    replace(ROUND_POINTS, solution=rainbow_points, extra=True,
        cases=_rainbow_cases,
        picture=_draw_flowers,
        hints=[
            _("A set holds each kind only once. How big is the set of flowers under a rainbow?"),
            _("A rainbow beats a column. It can never have four of a kind."),
            _("Return 2 for a rainbow. For everything else, return what flower.round_points says."),
        ],
        gaps=["flowers[cell]", "len(kinds) == 5"],
        mistakes=[
            Mistake("usual-wins-dropped", _("Dropping the usual ways to win"),
                _("Your function scores only rainbows. The usual patterns still count."),
                lambda *case: 2 * _is_rainbow(*case)),
            Mistake("column-first", _("Letting a column beat a rainbow"),
                _("These insects make a column and a rainbow. Only the higher one counts."),
                lambda *case: flower.round_points(*case) or 2 * _is_rainbow(*case)),
            Mistake("small-rainbow", _("Scoring a rainbow of fewer than five"),
                _("Your function scores a rainbow with fewer than five insects. It takes all five."),
                [lambda insects, flowers, least=least: (
                    2 if least <= len(insects) == len(set(flowers_under(insects, flowers)))
                    else flower.round_points(insects, flowers)) for least in (0, 4)]),
        ]),
]  # fmt: skip
