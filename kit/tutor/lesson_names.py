"""Which lesson a learner's file is a copy of."""

import re
from collections.abc import Collection
from functools import cache

from kit.tutor import catalog
from kit.tutor.lessons import of_the_course

HOUSE_RULES = "12_house_rules"  # There, a function with a rule's name is meant to differ from the rule.

# What programs and people add to the name of a later copy.
_MARKS = re.compile(
    r"^(copy of|kopia|kopie souboru) "
    r"|( ?\((\d{1,3}|restored[ \d]*)\)|-copy\d+| ([-\u2013\u2014] )?(copy|kopi[ae])( \d+)?"
    r"|[ _-]+((v|version)[ _-]?\d+|final|fixed|new|poprawione|oprava))+$",
    re.IGNORECASE,
)  # not text


def known() -> tuple[str, ...]:
    """The course's lessons, then a teacher's own."""
    return tuple(dict.fromkeys([*of_the_course(), *(exercise.lesson for exercise in catalog.added())]))


def pattern() -> re.Pattern[str]:
    """Finds any lesson's name, however it is cased and spaced. Group n is the n-th of `known`."""
    return _pattern(known())


def lesson_in(name: str) -> str | None:
    """The lesson that a file is named after: "03_jump_chains" for "Zofia 03 Jump Chains (1).ipynb"."""
    match = pattern().search(name)
    return known()[match.lastindex - 1] if match and match.lastindex else None


def without_marks(stem: str) -> str:
    """Gives `Zofia` for `Zofia v2 (1)`."""
    return _MARKS.sub("", stem)


def is_set_aside(file_name: str) -> bool:
    """Whether words were added to a lesson's name, as in "03_jump_chains OLD" or "Ben's 03_jump_chains"."""
    stem = without_marks(re.sub(r"(?i)\.(ipynb|py)\b.*", "", file_name.rpartition("/")[2]))
    return bool(lesson_in(stem) and re.search(r"[^\W\d_]", pattern().sub("", stem)))


def answers_among(functions: Collection[str], file_name: str) -> set[str]:
    """Which of one notebook's functions are answers to exercises, and not house rules."""
    lessons = {name: exercise.lesson for name, exercise in catalog.everything().items()}
    present = {lessons[name] for name in functions if name in lessons}
    lesson = lesson_in(file_name)
    if lesson is None and HOUSE_RULES in present:
        # Renamed, it is known by its exercises, unless it has all of another lesson's: then it is a merger.
        unfinished = {one.lesson for name, one in catalog.exercises().items() if name not in functions}
        lesson = None if present - unfinished - {HOUSE_RULES} else HOUSE_RULES
    return {
        name for name in functions if name in lessons and (lesson != HOUSE_RULES or lessons[name] == lesson)
    }


@cache
def _pattern(lessons: tuple[str, ...]) -> re.Pattern[str]:
    # A teacher's lesson may be a plain word, which must not be found inside somebody's name.
    spelled = [re.escape(lesson).replace("_", "[ _-]") for lesson in lessons]
    whole = [f"({name})" if name[0].isdigit() else f"(?<![a-z])({name})(?![a-z])" for name in spelled]
    return re.compile("|".join(whole), re.IGNORECASE)
