"""Lesson 00: the warm-up on if and loops, and the stretch task."""

from functools import partial
from itertools import product
from typing import Any

from kit.course.cases.tiles import differences
from kit.flower.display.picture import draw
from kit.flower.rules import COLS
from kit.language import _
from kit.learner_code.forms import Form, or_none, whole_number
from kit.tutor.exercise import Arguments, Exercise, Mistake
from kit.view.svg import Picture

_extra = partial(Exercise, lesson="00_play", extra=True)


def higher_score(mine: int, theirs: int) -> int:
    """The higher of two scores."""
    if mine > theirs:
        return mine
    return theirs


def total_points(rounds: list[int]) -> int:
    """The points of all the rounds, added up."""
    total = 0
    for points in rounds:
        total = total + points
    return total


def landing_column(start: int, over: int) -> int | None:
    """The column where a jump lands, or None if that is off the board."""
    step = over - start
    landing = over + step
    if landing < 0 or landing > 4:
        return None
    return landing


def _draw_landing(case: Arguments, expected: int | None, actual: Any) -> Picture:
    start, over = ((0, col) for col in case)
    right, yours = ({(0, col)} if col is not None else set() for col in (expected, actual))
    return draw(({start}, {over}), start=start, marks=differences(right, ... if actual is ... else yours))


EXERCISES = [
    _extra(higher_score,
        cases=[(3, 1), (1, 3), (2, 2), *product((0, 4, 9), repeat=2)],
        hints=[
            _("There are two cases: my score is higher, or it is not."),
            _("Begin with if mine > theirs: and indent the next line further."),
            _("Under the if, return mine. After the if, return theirs."),
        ],
        gaps=["mine > theirs"],
        mistakes=[
            Mistake("lower", _("Returning the lower score"),
                _("Your function returns the lower score. Look at which way your < or > points."),
                lambda mine, theirs: min(mine, theirs)),
            Mistake("always-one-side", _("Always returning the same player's score"),
                _("Your function always returns the same player's score. Either of the two can be higher."),
                [lambda mine, theirs: mine, lambda mine, theirs: theirs]),
        ]),
    _extra(total_points,
        cases=[(list(rounds),) for count in (2, 3, 1, 0) for rounds in product((1, 3, 2), repeat=count)],
        hints=[
            _("Keep the sum in a variable. What is it before the first round?"),
            _("Loop with for points in rounds: and add points to your variable each time."),
            _("Start with total = 0. In the loop, write total = total + points. Return after the loop."),
        ],
        gaps=["0", "total + points"],
        mistakes=[
            Mistake("first-only", _("Counting only the first round"),
                _("Your function counts only the first round. If your return is in the loop, move it out."),
                [lambda rounds: sum(rounds[:1]), lambda rounds: rounds[0] if rounds else None]),
            Mistake("last-only", _("Counting only the last round"),
                _("Your function counts only the last round. Each round must be added to the total so far."),
                lambda rounds: sum(rounds[-1:])),
            Mistake("counts-rounds", _("Counting rounds instead of points"),
                _("Your function counts the rounds. It should add up their points."),
                lambda rounds: len(rounds)),
        ]),
    _extra(landing_column,
        cases=[(col, col + step) for step in (1, -1) for col in range(COLS) if 0 <= col + step < COLS],
        form=Form(_("a column's number, or None"), or_none(whole_number)),
        picture=_draw_landing,
        hints=[
            _("A jump can go left or right. What is over - start in each case?"),
            _("The insect lands one more step in the same direction."),
            _("Work out the landing first. If it is below 0 or above 4, return None. If not, return it."),
        ],
        gaps=["over + step", "landing < 0 or landing > 4"],
        mistakes=[
            Mistake("off-board", _("Landing off the board"),
                _("Your function lets the insect land off the board. The columns are 0 to 4."),
                [lambda start, over, fits=fits: 2 * over - start if 2 * over - start in fits else None
                 for fits in (range(-1, 6), range(6), range(-1, 5))]),
            Mistake("right-only", _("Jumping only to the right"),
                _("Your function always jumps to the right. The other insect may be on the left."),
                [lambda start, over: start + 2 if start < 3 else None,
                 lambda start, over: over + 1 if over < 4 else None]),
        ]),
]  # fmt: skip
