"""What the name of a file or folder tells about whose work it is."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from kit.tutor import catalog

MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*")
CANVAS = re.compile(
    r"(?P<name>[^_\s]+)_(?:LATE_|late_)?"
    r"(?!20[23]\d[01]\d[0-3]\d_)"  # photo_20260302_101500_1.jpg is a date and a time.
    r"(?P<number>\d+)_(?P<upload>[1-9]\d{2,}|[1-9]\d?(?=_\d\d_))_.+"
)
BLACKBOARD = re.compile(r"(?P<head>(?P<title>.+)_[^_]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:[_.].*)?")

EXTENSIONS = re.compile(r"(\.(ipynb|py)( ?\(\d+\))?)?\.[a-z][a-z0-9]{0,6}$|\.7z$", re.I)
COPY_MARKS = re.compile(r"^copy of |( ?\((\d{1,3}|restored.*)\)|-copy\d+| - copy| copy( \d+)?)+$", re.I)
VERSION = re.compile(r"(?<=\w)[ _-]+((v|version|lesson|week)[ _-]?\d+|draft|final)$", re.I)
WORD = re.compile(r"[^\W\d_]+")

# Words that the kit or Jupyter puts in names, that students use for their work, and teachers for a class.
GIVEN_WORDS = {"untitled", "my", "lesson", "lessons", "notebooks"}
WORK_WORDS = {*GIVEN_WORDS, *WORD.findall(" ".join(catalog.lessons()))} | set(
    WORD.findall("""
    notebook nb homework hw work assignment task exercise exercises answer answers solution solutions code
    submission upload project python jupyter colab kit flower banana tactic jumps week part mine main helpers
    test scratch draft final old older new newer latest first second third last fixed done real attempt try
    version v copy of backup restored packed archive ipynb img scan screenshot x
    monday tuesday wednesday thursday friday
    """)
)
_NUMBERED = r"([ _-]?\d{1,2}[a-z]?|[ _-][a-z])"
_GROUPS = "class(es|room)?|period|group|section|year|grade"
GROUP_NAME = re.compile(rf"({_GROUPS}){_NUMBERED}", re.I)
CLASS_NAME = re.compile(
    rf"({_GROUPS}|students|submissions|hand[ _-]?ins|downloads?){_NUMBERED}?",
    re.I,
)
BATCH_NAME = re.compile(rf"(week|lesson|day){_NUMBERED}|late|(mon|tues|wednes|thurs|fri)day", re.I)


@dataclass(frozen=True)
class Owner:
    """`number` tells apart two people of one name. Later files and later attempts have larger values."""

    name: str
    number: str = ""
    handed_in: float = 0
    attempt: float = 0


def from_school_system(name: str, beside: Iterable[str] = ()) -> Owner | None:
    """The student in a name that Moodle, Blackboard or Canvas made. `beside` are its folder's other names."""
    if match := MOODLE.fullmatch(name):
        if match["name"] == "Participant":  # Anonymous marking: the number is all there is.
            return Owner(f"Participant {match['number']}", match["number"])
        return Owner(match["name"], match["number"])
    if match := BLACKBOARD.fullmatch(name):
        # The title and the username may both hold "_". The classmates' files show where the title ends.
        titles = {match["title"]} | {other["title"] for other in map(BLACKBOARD.fullmatch, beside) if other}
        title = min((title for title in titles if match["head"].startswith(title + "_")), key=len)
        return Owner(match["head"].removeprefix(title + "_"), attempt=_timestamp(match["time"]))
    if (
        (match := CANVAS.fullmatch(name))
        and WORD.search(match["name"])
        and not _only(WORK_WORDS, match["name"])
    ):
        # Canvas numbers uploads in order, and its zips give every file the time of the download.
        return Owner(match["name"], match["number"], handed_in=float(match["upload"][:15]))
    return None


def stem(file_name: str) -> str:
    """`Zofia (1).ipynb.json` without its extensions: `Zofia (1)`."""
    return EXTENSIONS.sub("", file_name) or file_name


def person(name: str) -> str:
    """`Zofia_03_jump_chains (1)` without the lesson and the marks of a copy: `Zofia`. May be empty."""
    name = COPY_MARKS.sub("", name)
    if _lesson_name().search(name):
        name = re.sub(r"^[ _-]+|[ _-]+$", "", _lesson_name().sub("", name))
        return "" if len(name) < 3 and name.isdigit() else name
    return name.strip()


def lesson_in(name: str) -> str | None:
    """The lesson that a file is named after."""
    match = _lesson_name().search(name)
    return _lessons()[match.lastindex - 1] if match and match.lastindex else None


def starts_with_lesson(name: str) -> bool:
    return bool(_lesson_name().match(name))


def is_given(name: str) -> bool:
    """Whether the kit or Jupyter chose this name, so that it tells nothing about the student."""
    return not person(name) or _only(GIVEN_WORDS, person(name))


def names_the_work(name: str) -> bool:
    """Whether this is what a student would call a piece of work, such as `homework 2 final`."""
    return not person(name) or _only(WORK_WORDS, person(name))


def names_a_class(name: str) -> bool:
    return bool(CLASS_NAME.fullmatch(person(name)))


def names_a_group(name: str) -> bool:
    """Whether this names one class among others, such as `period 2`, so that no student is in two."""
    return bool(GROUP_NAME.fullmatch(name))


def names_a_batch(name: str) -> bool:
    """Whether this names one round of collecting, such as `week 2`, so that a student may be in several."""
    return bool(BATCH_NAME.fullmatch(name) or _lesson_name().fullmatch(name))


def without_version(name: str) -> str:
    return VERSION.sub("", name)


def unaccented(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def alphabetical(name: str) -> tuple[str, str]:
    """A sort key that puts Émile beside Emma, and student 2 before student 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), unaccented(name).casefold()), name


def words(name: str) -> set[str]:
    return set(WORD.findall(name.casefold()))


def _lessons() -> tuple[str, ...]:
    """The course's, and those of a teacher's own exercises."""
    return tuple(dict.fromkeys([*catalog.lessons(), *(one.lesson for one in catalog.added())]))


def _lesson_name() -> re.Pattern[str]:
    return _any_of(_lessons())


@cache
def _any_of(lessons: tuple[str, ...]) -> re.Pattern[str]:
    # A teacher's lesson may be a plain word, which must not be found inside somebody's name.
    spelled = [re.escape(lesson).replace("_", "[ _-]") for lesson in lessons]
    whole = [f"({name})" if name[0].isdigit() else f"(?<![a-z])({name})(?![a-z])" for name in spelled]
    return re.compile("|".join(whole), re.I)


def _only(known: set[str], name: str) -> bool:
    return bool(found := words(name)) and found <= known


def _timestamp(text: str) -> float:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").timestamp()
    except (ValueError, OverflowError, OSError):
        return 0
