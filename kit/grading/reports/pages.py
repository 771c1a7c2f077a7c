"""The class report and the feedback pages. Jinja escapes every value that they show."""

import html
import os
import re
import statistics
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

import jinja2

from kit.grading.collect import names
from kit.grading.results import Result, Verdict
from kit.tutor import catalog, checker

SIGNS = {"passed": "✓", "failed": "✗", "error": "!", "timeout": "∞", "unsolved": "–"}  # noqa: RUF001
WORDS = {
    "passed": "passed",
    "failed": "wrong answer",
    "error": "error",
    "timeout": "never finishes",
    "unsolved": "not written",
}
GENERATOR = b'<meta name="generator" content="kit grade">'
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)


@dataclass
class Common:
    """A named mistake, who made it and where, and a case that shows it."""

    summary: str
    example: Verdict
    is_kits_example: bool = False  # A student's own case may quote their code, and so their name.
    exercises: dict[str, None] = field(default_factory=dict)
    students: dict[str, None] = field(default_factory=dict)

    @property
    def is_wide(self) -> bool:
        """Whether its picture needs two of the report's three columns."""
        found = re.search(r" width='(\d{1,4})'", self.example.svg)
        return found is not None and int(found[1]) > 500


class Pages:
    """Writes each feedback page as its result comes in, and the class report at the end."""

    def __init__(self, out: Path, students: Iterable[str], exercises: Sequence[str], *, chosen: bool) -> None:
        """Unless the teacher has `chosen` the lessons, a page shows only those that were started."""
        self._out, self._chosen = out, chosen
        self._file_names = _file_names(students)
        self._mistakes: dict[tuple[str, str], Common] = {}
        self._lessons: dict[str, list[str]] = {}
        for name in exercises:
            self._lessons.setdefault(catalog.find(name).lesson, []).append(name)
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(SIGNS=SIGNS, WORDS=WORDS)
        self._templates.filters.update(
            data_uri=_data_uri,
            description=_description,
            unbreakable=_unbreakable,
            lesson_title=catalog.title,
        )

    def add(self, result: Result) -> None:
        page = self._out / "feedback" / self._file_names[result.student]
        self._write("feedback.html", page, self._to_show(result.started), result=result)
        for exercise, verdict in result.verdicts.items():
            if summary := verdict.mistake and checker.summary_of(exercise, verdict.mistake):
                # Mistakes such as printing for returning are one lesson to teach, wherever they were made.
                is_own = any(known.id == verdict.mistake for known in catalog.find(exercise).mistakes)
                key = (exercise if is_own else "", verdict.mistake)
                common = self._mistakes.setdefault(key, Common(summary, verdict))
                common.exercises[exercise] = common.students[result.student] = None

    def finish(
        self,
        results: Sequence[Result],
        notes: Sequence[tuple[str, str]],
        protection: str,
        *,
        hide_names: bool,
    ) -> None:
        for (exercise, mistake), common in self._mistakes.items():
            if exercise and (report := checker.example_of(exercise, mistake)) is not None:
                svg = getattr(report.picture, "svg", "")
                common.example = Verdict(report.status, report.message, mistake, report.details, svg)
                common.is_kits_example = True
        lessons = self._to_show({lesson for result in results for lesson in result.started}) or self._lessons
        mistakes = sorted(self._mistakes.values(), key=_urgency, reverse=True)
        shown = [name for its_exercises in lessons.values() for name in its_exercises]
        self._write(
            "report.html",
            self._out / "report.html",
            lessons,
            shown=shown,
            results=results,
            # Without names the rows change places too, or the alphabet would give the students away.
            by_score=sorted(results, key=lambda r: (-r.total, [r.verdicts[name].status for name in shown])),
            median=statistics.median(result.total for result in results),
            counts={name: Counter(result.verdicts[name].status for result in results) for name in shown},
            mistakes=mistakes,
            unfolded=sum(filled <= 6 for filled in accumulate(1 + common.is_wide for common in mistakes)),
            pages=self._file_names,
            notes=notes,
            protection=protection,
            hide_names=hide_names,
        )
        self._remove_old_feedback()

    def _to_show(self, started: set[str]) -> dict[str, list[str]]:
        return {lesson: its for lesson, its in self._lessons.items() if self._chosen or lesson in started}

    def _write(self, template: str, path: Path, lessons: dict[str, list[str]], **values: object) -> None:
        untouched = [lesson for lesson in self._lessons if lesson not in lessons]
        text = self._templates.get_template(template).generate(lessons=lessons, untouched=untouched, **values)
        with path.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(text)

    def _remove_old_feedback(self) -> None:
        """Pages from an earlier run would pass for this one's. The teacher's own files are left alone."""
        current = {names.unaccented(name).casefold() for name in self._file_names.values()}
        for page in (self._out / "feedback").glob("*.html"):
            if names.unaccented(page.name).casefold() not in current and GENERATOR in page.read_bytes()[:300]:
                page.unlink()


def _file_names(students: Iterable[str]) -> dict[str, str]:
    """A name for each page that every file system accepts, and tells from the others."""
    chosen: dict[str, str] = {}
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r"[^\w ()-]", "_", student)[:50].strip(" -") or "_"
        try:
            os.fsencode(stem)
        except UnicodeEncodeError:
            stem = re.sub(r"[^ -~]", "_", names.unaccented(stem))
        if WINDOWS_DEVICE.fullmatch(stem):
            stem += "_"
        name, copy = stem, 1
        while (plain := names.unaccented(name).casefold()) in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(plain)
        chosen[student] = f"{name}.html"
    return chosen


def _urgency(common: Common) -> tuple[bool, int]:
    """Building on a wrong answer is nothing to teach again: that answer's own mistake is."""
    return common.example.mistake != "earlier-exercise", len(common.students)


def _unbreakable(code: str) -> list[str]:
    return re.findall(r"(?:\([^()]{0,30}\)|[^,])+,? ?|,", code)


def _data_uri(svg: str) -> str:
    """As the source of an `<img>`, a picture can run no script and is no part of the page's markup."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def _description(svg: str) -> str:
    found = re.search(r"<desc>([^<]*)</desc>", svg)
    return html.unescape(found[1]) if found else "The failing case"
