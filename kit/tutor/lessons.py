"""The course's lessons and their parts, and which of them `--lesson` or a file's name stands for.

A solved notebook says what its lesson is made of. `kit build` copies that into the course's lessons.json.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import resources
from pathlib import PurePath

from kit import games, prose
from kit.errors import CommandError
from kit.language import _, translations
from kit.tutor import catalog

TABLE = "lessons.json"

# The ids of the parts that are wanted of each lesson. No ids at all means the whole lesson.
Choice = Mapping[str, Collection[str]]

HOUSE_RULES = "12_house_rules"  # There, a function with a rule's name is meant to differ from the rule.

# What programs and people add to the name of a later copy.
_MARKS = re.compile(
    r"^(copy of|kopia|kopie souboru) "
    r"|( ?\((\d{1,3}|restored[ \d]*)\)|-copy\d+| ([-\u2013\u2014] )?(copy|kopi[ae])( \d+)?"
    r"|[ _-]+((v|version)[ _-]?\d+|final|fixed|new|poprawione|oprava))+$",
    re.IGNORECASE,
)  # not text


@dataclass(frozen=True)
class Part:
    """What a class does in one period.

    id         such as "3.1", for part 1 of lesson 03
    cells      the ids of the cells that a learner gets, in order
    setup      the id of the cell that is run first, so that the part can start in a fresh kernel
    builds_on  the ids of the cells of earlier parts that must be run too
    exercises  the functions to write that earn a mark
    steps      those that earn none: small steps and extras
    stretch    those under the heading "Stretch", for the quick
    skills     what learners can do afterward, such as "build a set in a loop"
    notes      for the teacher, in Markdown
    minutes    an estimate of how long it takes
    headings   the minute at which each is reached, by the same estimate
    prediction the first one, with its code and its answer, in Markdown
    examples   the code of the part's own functions that a first hint names
    """

    id: str
    title: str
    cells: list[str]
    setup: str | None
    builds_on: list[str]
    exercises: list[str]
    steps: list[str]
    stretch: list[str]
    skills: list[str]
    notes: str
    minutes: int
    headings: dict[str, int] = field(default_factory=dict)
    prediction: str = ""
    examples: str = ""

    @property
    def tasks(self) -> list[str]:
        """Every function that learners write in this part."""
        return self.exercises + self.steps + self.stretch


@dataclass(frozen=True)
class Lesson:
    """A lesson has the name of its notebook, such as "03_jump_chains". A teacher's own may have no parts."""

    name: str
    title: str
    parts: list[Part] = field(default_factory=list)


@cache
def of_the_course() -> dict[str, Lesson]:
    """The lessons by name, in order, in English."""
    found = {}
    for course in dict.fromkeys(game.course for game in games.GAMES):
        for row in json.loads((resources.files(course) / TABLE).read_bytes()):
            found[row["name"]] = Lesson(row["name"], row["title"], [Part(**part) for part in row["parts"]])
    return found


def translated(lesson: Lesson) -> Lesson:
    """The catalog of the lessons has each text as it stands in the notebook: as a heading, or as a list."""
    say, parts = translations("lessons").gettext, []
    for number, part in enumerate(lesson.parts, 1):
        heading = say(f"## Part {number} · {part.title}")  # not text
        skills = prose.in_markdown("\n".join(f"- {skill}" for skill in part.skills), say)
        said = replace(
            part,
            title=heading.partition(" · ")[2],
            skills=[line[2:] for line in skills.splitlines()],
            notes=prose.in_markdown(part.notes, say),
            headings={say(one): minute for one, minute in part.headings.items()},
            prediction=prose.in_markdown(part.prediction, say),
            examples=prose.in_code(part.examples, say),
        )
        parts.append(said)
    return Lesson(lesson.name, translations().gettext(lesson.title), parts)


def parts_of(name: str) -> list[Part]:
    lesson = of_the_course().get(name)
    return lesson.parts if lesson else []


def title(name: str) -> str:
    """Such as "03 Jump chains". A teacher's own lesson goes by its notebook's name."""
    if name not in of_the_course():
        return name
    return f"{name.partition('_')[0]} {translations().gettext(of_the_course()[name].title)}"


def number_of(name: str) -> str:
    """The lesson 03_jump_chains has the number "3". One that begins with no digit goes by its name."""
    if not name[:1].isdigit():
        return name
    return re.sub(r"^0(?=\d)", "", name.partition("_")[0])


def meant_by(word: str, names: Iterable[str]) -> list[str]:
    """Those of the lessons that a word stands for: 3, 03, jump_chains, 03_jump_chains or a path to it."""
    word = re.sub(r"(?i)\.ipynb$", "", PurePath(word.strip()).name)
    return [name for name in names if word in _spellings(name)]


def _spellings(name: str) -> set[str]:
    if not name[:1].isdigit():
        return {name}
    digits, _underscore, words = name.partition("_")
    return {name, number_of(name), digits, words} - {""}


def choose(
    given: Collection[str], names: Collection[str], parts_in: Callable[[str], list[Part]] = parts_of
) -> Choice:
    """The lessons and parts that options such as ["3.1", "4,scoring"] name. With no options, all lessons."""
    if not given:
        return dict.fromkeys(names, ())
    whole: set[str] = set()
    parts: dict[str, set[str]] = {}
    for word in ",".join(given).split(","):
        lesson_word, _dot, part_number = word.strip().rpartition(".")
        if named := meant_by(word, names):
            whole.update(named)
        elif named := meant_by(lesson_word, names):
            # A teacher's own lesson may have the same number as one of the course's.
            name = next(filter(parts_in, named), named[0])
            parts.setdefault(name, set()).add(_part_id(name, part_number, parts_in(name)))
        else:
            message = _("There is no lesson {name!r}. The lessons are: {known}.")
            raise CommandError(message.format(name=word, known=", ".join(names)))
    return {name: () if name in whole else sorted(parts[name]) for name in names if name in {*whole, *parts}}


def _part_id(lesson: str, number: str, parts: list[Part]) -> str:
    wanted, known = f"{number_of(lesson)}.{number}", [part.id for part in parts]
    if not known:
        raise CommandError(_("The kit knows no parts of {lesson}. Name the whole lesson.", lesson=lesson))
    if wanted not in known:
        message = _("There is no part {part}. The parts of {lesson} are: {known}.")
        raise CommandError(message.format(part=wanted, lesson=lesson, known=", ".join(known)))
    return wanted


# Which lesson a learner's file is a copy of


def lesson_in(name: str) -> str | None:
    """The lesson that a file is named after: "03_jump_chains" for "Zofia 03 Jump Chains (1).ipynb"."""
    match = name_pattern().search(name)
    return _known()[match.lastindex - 1] if match and match.lastindex else None


def without_marks(stem: str) -> str:
    """Gives `Zofia` for `Zofia v2 (1)`."""
    return _MARKS.sub("", stem)


def is_set_aside(file_name: str) -> bool:
    """Whether words were added to a lesson's name, as in "03_jump_chains OLD" or "Ben's 03_jump_chains"."""
    stem = without_marks(re.sub(r"(?i)\.(ipynb|py)\b.*", "", file_name.rpartition("/")[2]))
    return bool(lesson_in(stem) and re.search(r"[^\W\d_]", name_pattern().sub("", stem)))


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


def _known() -> tuple[str, ...]:
    """The course's lessons, then a teacher's own."""
    return tuple(dict.fromkeys([*of_the_course(), *(exercise.lesson for exercise in catalog.added())]))


def name_pattern() -> re.Pattern[str]:
    """Finds any lesson's name, however it is cased and spaced. Each lesson has a group, in order."""
    return _pattern(_known())


@cache
def _pattern(lessons: tuple[str, ...]) -> re.Pattern[str]:
    # A teacher's lesson may be a plain word, which must not be found inside somebody's name.
    spelled = [re.escape(lesson).replace("_", "[ _-]") for lesson in lessons]
    whole = [f"({name})" if name[0].isdigit() else f"(?<![a-z])({name})(?![a-z])" for name in spelled]
    return re.compile("|".join(whole), re.IGNORECASE)
