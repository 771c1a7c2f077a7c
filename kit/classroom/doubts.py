"""Signs that the teacher gave the wrong lesson or roster, so that an upload would spoil real marks."""

from collections.abc import Iterable, Sequence

from kit.classroom.collect.hand_ins import Collection
from kit.classroom.results import Result
from kit.classroom.roster.roster import Roster
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog
from kit.tutor.lessons import of_the_course


def without_answers(results: Sequence[Result]) -> list[str]:
    """Those who answered nothing that counts, if they are most of the class. A few such are ordinary."""
    readable = [result for result in results if result.is_readable and result.marks]
    blank = [one.student for one in readable if all(m.status == "unsolved" for m in one.marks.values())]
    return blank if 2 * len(blank) > len(readable) else []


def about_lessons(found: Collection, results: Sequence[Result], counted: Sequence[str], chosen: bool) -> str:
    """What to tell the teacher if the lessons that count are not those that came in."""
    if blank := without_answers(results):
        doubt = _(
            "Hand-ins with no answer to any exercise that counts: {count} of {all}.",
            count=len(blank),
            all=len(results),
        )
        answered = [name for one in found.hand_ins if one.name in blank for name in one.answered]
        there = _lessons(answered) - _lessons(counted)
        guess = _("Did you mean --lesson {numbers}?", numbers=_numbers(there))
        return f"{doubt} {guess}" if there else doubt
    started = _lessons(counted) & {lesson for result in results for lesson in result.started}
    if not chosen and 0 < len(started) < len(_lessons(counted)):
        return _(
            "Marks are out of the whole course. To count only what came in, add: --lesson {numbers}",
            numbers=_numbers(started),
        )
    return ""


def refuse_zeros(doubt: str, roster: Roster, results: Sequence[Result], chosen: bool) -> None:
    """Nobody has answered, or a school system would get one lesson's marks as a share of the whole course."""
    nobody_answered = len(without_answers(results)) == sum(result.is_readable for result in results)
    if doubt and (nobody_answered or (roster.system and not chosen)):
        raise CommandError(doubt + "\n" + _("Nothing was written, so that no wrong marks get uploaded."))


def _lessons(exercises: Iterable[str]) -> set[str]:
    return {exercise.lesson for exercise in map(catalog.find, exercises) if not exercise.extra}


def _numbers(lessons: set[str]) -> str:
    return ",".join(lesson[:2] if lesson in of_the_course() else lesson for lesson in sorted(lessons))
