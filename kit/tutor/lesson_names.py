"""Which lesson is meant by a file's name, or by a word on the command line."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePath

from kit.tutor import catalog


def known() -> tuple[str, ...]:
    """The course's lessons, then a teacher's own."""
    return tuple(dict.fromkeys([*catalog.lessons(), *(exercise.lesson for exercise in catalog.added())]))


def pattern() -> re.Pattern[str]:
    """Finds any lesson's name, however it is cased and spaced. Group n is the n-th of `known`."""
    return _pattern(known())


def lesson_in(name: str) -> str | None:
    """The lesson that a file is named after: "03_jump_chains" for "Zofia 03 Jump Chains (1).ipynb"."""
    match = pattern().search(name)
    return known()[match.lastindex - 1] if match and match.lastindex else None


def meant_by(word: str, lessons: Iterable[str]) -> list[str]:
    """Those of the lessons that a word stands for: 3, 03, jump_chains, 03_jump_chains or a path to it."""
    stem = PurePath(word.strip()).stem
    return [
        lesson
        for lesson in lessons
        if stem == lesson or (lesson[:2].isdigit() and (stem == lesson[3:] or stem.zfill(2) == lesson[:2]))
    ]


@cache
def _pattern(lessons: tuple[str, ...]) -> re.Pattern[str]:
    spellings = ("[ _-]?".join(map(re.escape, lesson.split("_"))) for lesson in lessons)
    return re.compile("|".join(f"({spelling})" for spelling in spellings), re.IGNORECASE)
