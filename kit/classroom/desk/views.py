"""What the desk shows, as HTML. Jinja escapes every name and all code."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from kit.authoring.materials import pages as materials
from kit.classroom.desk.classes import Class
from kit.classroom.markbook import standing
from kit.classroom.markbook.book import TERM, Override
from kit.classroom.reports import pages
from kit.classroom.reports.class_report import commonest_mistakes
from kit.classroom.tournament.entries import table_of
from kit.classroom.tournament.referee import Tournament
from kit.errors import CommandError
from kit.tutor import catalog, lessons
from kit.tutor.lessons import Lesson, Part

REGIONS = ("classes", "work", "back", "news", "marks", "term", "contest")


class Choice(NamedTuple):
    """Work that can be set: `words` as for `--lesson`, and `link` from the site's first page."""

    words: str
    title: str
    link: str


@dataclass
class Contest:
    tournament: Tournament
    without_bot: Mapping[str, str]
    hide_names: bool
    files: dict[str, bytes] = field(default_factory=dict)  # Once it is over.


@dataclass
class View:
    current: Class
    classes: Sequence[Class]
    lessons: Mapping[str, Sequence[str]]  # Those of the site, each with its parts' ids.
    files: Sequence[str] = ()
    contest: Contest | None = None
    error: str = ""
    has_begun: bool = False
    is_busy: bool = False
    done: int = 0
    total: int = 0

    @property
    def has_results(self) -> bool:
        """Not while the hand-ins may have been marked for the wrong part."""
        is_in_question = self.current.grading.work.is_chosen and self.current.suggestion()
        return bool(self.files) and not self.is_busy and not is_in_question

    def facts(self) -> dict[str, bool]:
        return {
            "has_results": self.has_results,
            "is_unsaved": not all(one.is_downloaded for one in self.classes),
        }

    def regions(self) -> dict[str, str]:
        grading, contest = self.current.grading, self.contest
        results = grading.results()
        started = [name for name in grading.work.exercises if any(one.has_started([name]) for one in results)]
        values = {
            "results": results,
            "shown": grading.work.exercises if grading.work.is_chosen else started,
            "waiting": {one.learner for one in grading.found.hand_ins if not grading.is_ready(one)},
            "term": [standing.progress_of(grading.book, one) for one in standing.in_order(grading.book)],
            "possible": len(standing.what_was_set(grading.book)),
            "mistakes": commonest_mistakes(results),
            "to_print": [(part, materials.has_worksheet(lesson, part)) for lesson, part in self._parts_set()],
            "choices": dict(self._choices()),
            "table": table_of(contest.tournament.field, contest.tournament.rounds) if contest else [],
        }
        return {name: self._render(name, **values) for name in REGIONS}

    def learner(self, key: str) -> str:
        grading = self.current.grading
        own = grading.book.overrides.get(key, {})
        return self._render(
            "learner",
            result=standing.result_of(grading.book, grading.book.register.learners[key], grading.work),
            own=own.get(grading.work.name, Override()),
            for_the_term=own.get(TERM, Override()),
        )

    def mistake(self, number: int) -> str:
        results = self.current.grading.results()
        present = [one for one in results if not one.is_absent]
        return self._render("mistake", mistakes=commonest_mistakes(results), at=number, count=len(present))

    def lessons_set(self) -> Mapping[str, Collection[str]]:
        """A markbook may name a teacher's own lesson which this site doesn't have."""
        work = self.current.grading.work
        try:
            return materials.choose([work.name]) if work.is_chosen else dict.fromkeys(self.lessons, ())
        except CommandError:
            return {}

    def _parts_set(self) -> list[tuple[Lesson, Part]]:
        return materials.parts_in(self.lessons_set()) if self.current.grading.work.is_chosen else []

    def _choices(self) -> Iterator[tuple[str, list[Choice]]]:
        known = {name: lessons.translated(lesson) for name, lesson in lessons.of_the_course().items()}
        for lesson, part_ids in self.lessons.items():
            link, title = f"lab/index.html?path={quote(lesson)}.ipynb", lessons.title(lesson)
            parts = [part for part in known[lesson].parts if part.id in part_ids] if lesson in known else []
            choices = [
                Choice(part.id, f"{part.id} {part.title}", f"{link}&part={part.id.partition('.')[2]}")
                for part in parts
            ]
            if any(exercise.lesson == lesson for exercise in catalog.everything().values()):
                words = lessons.number_of(lesson) if parts else lesson
                yield title, [*choices, Choice(words, title, link)]

    def _render(self, name: str, **values: object) -> str:
        grading = self.current.grading
        known = {"view": self, "grading": grading, "book": grading.book, "work": grading.work}
        return pages.render(f"{name}.html", "classroom/desk/templates/", **known, **values).decode()
