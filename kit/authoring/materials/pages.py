"""The pages, as {file name: bytes}. The desk makes them in a browser, so nothing here touches a file."""

import hashlib
import re
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from random import Random

from kit import games, language, templating
from kit.authoring.materials import figures, programs, questions, sheets
from kit.banana.cards import color_word, deal_box, name_of
from kit.banana.game import PLAYERS
from kit.banana.rules import MAX_TOKENS, TRUE_COLOR, flip
from kit.course import paper
from kit.flower import rules as flower_rules
from kit.learner_code.forms import brief
from kit.tutor import catalog, lessons
from kit.tutor.exercise import Exercise
from kit.tutor.lessons import Choice, Lesson, Part

Files = dict[str, bytes]

GENERATOR = "flower-banana-materials"  # In every page, so that the command writes over no other file.
LAST_WITH_WORKSHEETS = "07_judging"
VERSIONS = 4  # of a test, where there is no class list


def course() -> dict[str, Lesson]:
    """The lessons, and then a teacher's own. Their exercises of one notebook make one part."""
    found = {name: lessons.translated(lesson) for name, lesson in lessons.of_the_course().items()}
    for name in dict.fromkeys(exercise.lesson for exercise in catalog.added()):
        own = [exercise.name for exercise in catalog.added() if exercise.lesson == name]
        part = Part(re.sub(r"[^\w-]", "_", name) or "_", "", [], None, [], own, [], [], [], "", 0)
        lesson = found.get(name, Lesson(name, name))
        found[name] = Lesson(name, lesson.title, [*lesson.parts, part])
    return found


def choose(given: Collection[str]) -> Choice:
    """What options such as ["3.1", "4"] name."""
    known = course()
    return lessons.choose(given, known, lambda name: known[name].parts)


def parts_in(choice: Choice) -> list[tuple[Lesson, Part]]:
    chosen = [
        (lesson, part) for lesson in course().values() if lesson.name in choice for part in lesson.parts
    ]
    return [(lesson, part) for lesson, part in chosen if part.id in (choice[lesson.name] or [part.id])]


def for_parts(choice: Choice, seed: int) -> Files:
    """The plan, the worksheet and its answers. The later lessons have only plans."""
    files: Files = {}
    for lesson, part in parts_in(choice):
        files |= _for_part(lesson, part, seed)
    return files


def has_worksheet(lesson: Lesson, part: Part) -> bool:
    if part.cells:
        return lesson.name <= LAST_WITH_WORKSHEETS
    return any(map(questions.by_hand, sheets.tasks_of(part)))  # This part is a teacher's own.


def _for_part(lesson: Lesson, part: Part, seed: int) -> Files:
    side = sheets.worksheet(part, seed) if has_worksheet(lesson, part) else None
    values = {"lesson": lesson, "part": part, "side": side, "version": _version(seed)}
    pages = {
        "plan": _page(
            "plan",
            tasks=[catalog.find(name) for name in part.steps + part.exercises + part.stretch],
            expected=sheets.mistakes_to_expect(part),
            notes=part.notes.split("\n\n") if part.notes else [],
            examples=_moves(),
            **values,
        )
    }
    if side:
        pages |= {name: _page(name, **values) for name in ("worksheet", "answers")}
    return {f"{part.id}/{name}.html": page for name, page in pages.items()}


def tests(chosen: Collection[str], names: Sequence[str], seed: int) -> Files:
    """Papers and a key for each of these lessons, and for each game whose rules one of them teaches."""
    files: Files = {}
    for word, (title, sides) in _tests_on(chosen).items():
        if papers := sheets.papers(word, sides, names or [""] * VERSIONS, seed):
            values = {"title": title, "papers": papers, "seed": seed, "version": _version(seed)}
            files |= {f"{word}-{name}.html": _page(name, **values) for name in ("papers", "key")}
    return files


def _tests_on(chosen: Collection[str]) -> dict[str, tuple[str, list[list[Exercise]]]]:
    """Each test's title, and the exercises for each side of its sheet."""
    found = {}
    for name, lesson in course().items():
        if name in chosen:
            word = lessons.number_of(name) if lesson.parts[0].cells else lesson.parts[0].id
            parts = [part for part in lesson.parts if part.id != paper.FIRST_PART]
            found[word] = lessons.title(name), [[task for part in parts for task in sheets.tasks_of(part)]]
    for game in games.GAMES:
        rules = [rule for rule in catalog.exercises().values() if rule.name in game.rule_names]
        if any(rule.lesson in chosen for rule in rules):
            half = (len(rules) + 1) // 2
            found[game.package.rpartition(".")[2]] = game.title, [rules[:half], rules[half:]]
    return found


def games_to_print() -> Files:
    piles, tasks = deal_box(Random(0))
    deck = sorted(min(card, flip(card)) for pile in (*piles, tasks) for card in pile)
    values = {"deck": deck, "flip": flip, "tokens": max(PLAYERS) * MAX_TOKENS, "examples": _moves()}
    names = ("flower", "flower-rules", "banana", "banana-rules")
    return {f"games/{name}.html": _page(name, **values) for name in names}


def _moves() -> Iterator[tuple[str, figures.Board | None]]:
    """The pictures on the page of rules, with their captions."""
    for caption, name, case in paper.MOVES:
        rule = catalog.find(name)
        yield caption, figures.of_answer(rule.solution(*case), figures.of_call(rule, case).board).board


def curriculum() -> Files:
    rows = [(lesson, part) for lesson in course().values() for part in lesson.parts if part.cells]

    def meets(part: Part, standard: paper.Standard) -> bool:
        return bool({part.id, part.id.partition(".")[0]} & set(standard.parts.split()))

    return {"curriculum.html": _page("curriculum", rows=rows, meets=meets)}


def index(present: Iterable[str]) -> Files:
    """Links to those of the pages that are there."""
    present = sorted(present)
    titles = {word: title for word, (title, _sides) in _tests_on(course()).items()}
    folders = dict.fromkeys(name.rpartition("/")[0] for name in present if name.endswith("-key.html"))
    values = {"present": set(present), "lessons": course().values(), "titles": titles, "folders": folders}
    return {"index.html": _page("index", **values)}


def secret_seed() -> int:
    """The kit is public, so a fixed seed would let anybody make the key of a test."""
    return secrets.randbelow(10**12)


def _version(seed: int) -> str:
    """What pairs a sheet with its key. It doesn't give the seed away, with which anybody can make the key."""
    return hashlib.sha256(str(seed).encode()).hexdigest()[:4].upper()


_TOOLS: Mapping[str, object] = {
    "paper": paper,
    "purpose": programs.purpose,
    "glossary": programs.glossary,
    "solution": programs.worked_answer,
    "brief": brief,
    "name_of": name_of,
    "color_word": color_word,
    "TRUE_COLOR": TRUE_COLOR,
    "FLOWERS": flower_rules.FLOWERS,
    "INSECTS": figures.INSECTS,
}


def _page(name: str, **values: object) -> bytes:
    folder = "authoring/materials/templates"
    body = templating.render(f"{folder}/{name}.html", **_TOOLS, **values)
    title = re.search(r"<h1>(.*?)</h1>", body, re.DOTALL)
    frame = {"art": figures.art_in(body), "language": language.spoken(), "generator": GENERATOR}
    return templating.render(f"{folder}/page.html", body=body, title=title and title[1], **frame).encode()
