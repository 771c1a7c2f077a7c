"""What the name of a file or folder tells about whose work it is."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from kit.tutor.catalog import LESSONS

MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*")
CANVAS = re.compile(
    r"(?P<name>[^_\s]+)_(?:LATE_|late_)?"
    r"(?!20[23]\d[01]\d[0-3]\d_)"  # photo_20260302_101500_1.jpg is a date and a time.
    r"(?P<number>\d+)_(?P<upload>[1-9]\d{2,}|[1-9]\d?(?=_\d\d_))_.+"
)
BLACKBOARD = re.compile(r"(?P<head>(?P<title>.+)_[^_]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:[_.].*)?")

EXTENSIONS = re.compile(r"(\.(ipynb|py))?( ?\(\d+\))?\.[a-z][a-z0-9]{0,6}$|\.7z$", re.I)
COPY_MARKS = re.compile(r"^copy of |( ?\((\d{1,3}|restored.*)\)|-copy\d+| - copy| copy( \d+)?)+$", re.I)
LESSON_NAME = re.compile("|".join(lesson.replace("_", "[ _-]") for lesson in LESSONS), re.I)
WORD = re.compile(r"[^\W\d_]+")

# Words that the kit or Jupyter puts in names, that students use for their work, and teachers for a class.
GIVEN_WORDS = {"untitled", "my", "lesson", "lessons", "notebooks"}
WORK_WORDS = {*GIVEN_WORDS, *WORD.findall(" ".join(LESSONS))} | set(
    WORD.findall("""
    notebook nb homework hw work assignment task exercise exercises answer answers solution solutions code
    submission upload project python jupyter colab kit flower banana tactic jumps week part mine main helpers
    test scratch draft final old older new newer latest first second third last fixed done real attempt try
    version v copy of backup restored packed archive ipynb img scan screenshot x
    monday tuesday wednesday thursday friday
    """)
)
CLASS_NAME = re.compile(
    r"(class(es|room)?|period|group|section|year|grade|students|submissions|hand[ _-]?ins|downloads?)"
    r"([ _-]?\d{1,2}[a-z]?|[ _-][a-z])?",
    re.I,
)


@dataclass(frozen=True)
class Owner:
    """`number` tells apart two people of one name. `handed_in` is the time that the school's system noted."""

    name: str
    number: str = ""
    handed_in: float | None = None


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
        return Owner(match["head"].removeprefix(title + "_"), handed_in=_timestamp(match["time"]))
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
    if LESSON_NAME.search(name):
        name = re.sub(r"^[ _-]+|[ _-]+$", "", LESSON_NAME.sub("", name))
        return "" if len(name) < 3 and name.isdigit() else name
    return name.strip()


def lesson_in(name: str) -> str | None:
    """The lesson that a file is named after."""
    match = LESSON_NAME.search(name)
    return re.sub("[ -]", "_", match[0].lower()) if match else None


def starts_with_lesson(name: str) -> bool:
    return bool(LESSON_NAME.match(name))


def is_given(name: str) -> bool:
    """Whether the kit or Jupyter chose this name, so that it tells nothing about the student."""
    return not person(name) or _only(GIVEN_WORDS, person(name))


def names_the_work(name: str) -> bool:
    """Whether this is what a student would call a piece of work, such as `homework 2 final`."""
    return not person(name) or _only(WORK_WORDS, person(name))


def names_a_class(name: str) -> bool:
    return bool(CLASS_NAME.fullmatch(person(name)))


def unaccented(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))


def alphabetical(name: str) -> tuple[str, str]:
    """A sort key that puts Émile beside Emma, and student 2 before student 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), unaccented(name).casefold()), name


def words(name: str) -> set[str]:
    return set(WORD.findall(name.casefold()))


def _only(known: set[str], name: str) -> bool:
    return bool(found := words(name)) and found <= known


def _timestamp(text: str) -> float | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").timestamp()
    except (ValueError, OverflowError, OSError):
        return None
