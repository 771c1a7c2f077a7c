"""What the teacher can do at the desk. static/desk.js sends each form here, and shows what comes back."""

import asyncio
import io
import json
import re
import time
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from kit.authoring.materials import pages as materials
from kit.classroom.collect.hand_ins import collect
from kit.classroom.desk import views
from kit.classroom.desk.classes import Class
from kit.classroom.markbook import standing
from kit.classroom.markbook.book import FILE, TERM, Markbook
from kit.classroom.reports import feedback
from kit.classroom.results import Mark
from kit.classroom.run import checker
from kit.classroom.run.box import Box, Purpose
from kit.classroom.run.jobs import Checked, Job
from kit.classroom.tournament import entries, pages
from kit.classroom.tournament.players import FOR_BOTS
from kit.classroom.tournament.referee import Tournament
from kit.errors import CommandError
from kit.flower.bots.contest import ENTRY
from kit.language import _
from kit.tutor import catalog

FORMAT = 1  # Of what a browser keeps.
SECONDS_AN_EXERCISE = 25
WORKSHEETS_SEED = 1  # A worksheet and its answers are opened apart, perhaps on different days.
SHEETS = (".csv", ".tsv", ".xlsx")


class Desk:
    """`show` gets the page's news: `regions` or a `dialog` as HTML, a `file`, the `state` to keep."""

    def __init__(
        self,
        show: Callable[..., None],
        new_box: Callable[[Purpose, int], Box],
        lanes: int,
        lessons: Mapping[str, Sequence[str]],
        own_files: Sequence[Path] = (),
    ) -> None:
        for file in own_files:
            catalog.add_exercises_from(file)
        self._show, self._new_box, self._lanes = show, new_box, lanes
        self._for_grading = checker.for_grading([], own_files, SECONDS_AN_EXERCISE)
        self.box: Box | None = None
        self._classes = [Class(_("My class"))]
        self._view = views.View(self._classes[0], self._classes, lessons)
        self._files: dict[str, bytes] | None = None
        self._one_at_a_time = asyncio.Lock()
        self._stuck_at: list[str] = []  # After each reload in mid-run, the job that was next.
        self._next_news = 0.0

    @property
    def _class(self) -> Class:
        return self._view.current

    async def act(self, action: str, values: Mapping[str, str], paths: Sequence[Path] = ()) -> None:
        """Looking is done at once, and each change waits for the one before."""
        try:
            if look := getattr(self, f"look_{action}", None):
                return look(**values)  # type: ignore[no-any-return]
            async with self._one_at_a_time:
                self._view.error = ""
                await getattr(self, f"do_{action}")(*([list(paths)] if paths else []), **values)
        except CommandError as error:
            self._view.error = str(error)
        self._tell()

    async def do_begin(self, paths: list[Path] | None = None, kept: str = "") -> None:
        """`paths` are those of the last drop, with which a run goes on after a reload."""
        state = json.loads(kept) if kept else None
        if state and state["format"] > FORMAT:
            raise CommandError(_("This markbook was written by a newer kit. Update the kit to open it."))
        if state:
            self._classes[:] = map(Class.from_json, state["classes"])
            self._view.current = self._classes[state["current"]]
        self._view.has_begun = True
        self._warming = asyncio.ensure_future(self._box_for(self._for_grading).open())
        if state and state["is_busy"] and paths:
            self._stuck_at = state["stuck_at"] or [""]
            await self.do_drop(paths)
        else:
            self._make_files()

    async def do_drop(self, paths: list[Path]) -> None:
        sheets = [path for path in paths if path.suffix.lower() in SHEETS]
        books = {path: book for path in paths if (book := _markbook_in(path))}
        if len(sheets) > 1:
            raise CommandError(_("Drop one week at a time: one download, with at most one sheet."))
        for path, book in books.items():
            self._open(Class(_class_name(path), Markbook.from_bytes(book)))
        hand_ins = [path for path in paths if path not in sheets and path not in books]
        self._class.take(hand_ins, (sheets[0].name, sheets[0].read_bytes()) if sheets else None)
        await self._grade()

    async def do_choose(self, work: str) -> None:
        self._class.choose(work)
        await self._grade()

    async def do_confirm(self) -> None:
        self._class.drop.is_confirmed = True

    async def do_column(self, column: str) -> None:
        self._class.drop.sheet, self._class.drop.column = self._class.last_sheet, column
        await self._grade()

    async def do_due(self, due: str) -> None:
        self._class.grading.set_due(due)
        self._changed()

    async def do_answer(self, doubt: str, answer: str = "", name: str = "") -> None:
        if not (answer or name.strip()):
            raise CommandError(_("Choose an answer, or type a name."))
        if not self._class.answer(doubt, answer or name):
            raise CommandError(_("Your answer is noted. Drop those hand-ins again, and they are marked."))
        await self._grade()

    async def do_mark(self, learner: str, mark: str = "", comment: str = "", term: str = "") -> None:
        grading = self._class.grading
        if grading.work in grading.book.assignments:
            grading.book.set_mark(learner, grading.work.name, float(mark) if mark else None, comment)
        grading.book.set_mark(learner, TERM, None, term)
        self._changed()

    async def do_remove(self, name: str) -> None:
        self._class.grading.book.remove(name)
        self._changed()

    async def do_class(self, number: str) -> None:
        self._view.current = self._classes[int(number)]
        self._make_files()

    async def do_new_class(self, name: str) -> None:
        self._open(Class(name.strip()))
        self._make_files()

    async def do_download(self, what: str) -> None:
        """`what` is a file of the results, a folder of them, or nothing for them all."""
        files = self._files or self._make_files()
        if what in files:
            self._show(file=(Path(what).name, files[what]))
        else:
            chosen = {name: content for name, content in files.items() if name.startswith(what)}
            self._show(file=(f"{self._class.name} - {what.strip('/') or 'results'}.zip", _zipped(chosen)))
        self._class.is_downloaded |= what in ("", FILE)

    async def do_open(self, folder: str, learner: str) -> None:
        book = self._class.grading.book
        name = feedback.file_names(one.name for one in book.learners)[book.register.learners[learner].name]
        self._show(page=(self._files or self._make_files())[f"{folder}/{name}"])

    async def do_tournament(self, paths: list[Path], hide_names: str = "") -> None:
        found = collect(paths, [ENTRY], self._class.grading.book.register)
        field, without_bot = entries.students(found)
        if not field:
            raise CommandError(
                _("Nobody handed in a function called my_bot. It is the extra task of lesson 09.")
            )
        without_bot |= {doubt.where: doubt.question for doubt in found.doubts}
        tournament = Tournament(field + entries.yardsticks(["easy"] if len(field) < 2 else []), seed=1)
        self._view.contest = contest = views.Contest(tournament, without_bot, bool(hide_names))
        self._tell()
        try:
            results = await tournament.play(self._box_for(FOR_BOTS), without_bot, self._tell)
        except CommandError:
            self._view.contest = None
            raise
        contest.files = pages.files(results, hide_names=contest.hide_names)

    def look_contest(self, what: str) -> None:
        files = self._view.contest.files if self._view.contest else {}
        if what == "page":
            self._show(page=files[pages.PROJECTOR])
        else:
            self._show(file=(f"{self._class.name} - tournament.zip", _zipped(files)))

    def look_material(self, name: str) -> None:
        """`name` is such as "3.1/plan.html"."""
        choice = dict.fromkeys(materials.course(), (name.partition("/")[0],))
        self._show(page=materials.for_parts(choice, WORKSHEETS_SEED)[name])

    def look_printable(self, what: str) -> None:
        """The tests are new each time, and their keys come in the same zip."""
        if what == "games":
            self._show(file=("games.zip", _zipped(materials.games_to_print())))
        elif what == "curriculum":
            self._show(page=materials.curriculum()["curriculum.html"])
        else:
            names = [learner.name for learner in standing.in_order(self._class.grading.book)]
            files = materials.tests(self._view.lessons_set(), names, materials.secret_seed())
            if not files:
                raise CommandError(_("This work has no test on paper."))
            self._show(file=(f"{self._class.name} - tests.zip", _zipped(files)))

    def look_learner(self, learner: str) -> None:
        self._show(dialog=self._view.learner(learner))

    def look_mistake(self, number: str) -> None:
        self._show(dialog=self._view.mistake(int(number)))

    def _open(self, opened: Class) -> None:
        """A class that was never used gives way, and none is ever replaced."""
        self._classes[:] = [one for one in self._classes if one.grading.book.learners]
        names = [one.name for one in self._classes]
        if opened.name in names:
            opened.name = f"{opened.name} ({len(names) + 1})"
        self._classes.append(opened)
        self._view.current = opened

    def _box_for(self, purpose: Purpose) -> Box:
        """The page has one frame, which a new box takes over."""
        if not self.box or self.box.purpose is not purpose:
            self.box = self._new_box(purpose, self._lanes)
        return self.box

    async def _grade(self) -> None:
        current, view = self._class, self._view
        view.is_busy, view.done, view.total = True, 0, 0
        try:
            self._tell()
            jobs = current.collect()
            found = current.grading.found
            found.refuse_if_empty([path.name for path in current.drop.paths])
            view.total = len(jobs)
            current.is_downloaded &= not (current.drop.paths or found.new)
            await self._check(jobs)
            current.grading.add()
            current.drop.is_filed = True
        finally:
            view.is_busy = False
            self._stuck_at = []
        self._make_files()

    async def _check(self, jobs: list[Job]) -> None:
        """After a reload, jobs run one by one. One that has brought the page down twice is left out."""
        box, book = self._box_for(self._for_grading), self._class.grading.book

        async def check(job: Job) -> None:
            book.checked[job.key] = await checker.check(box, job)
            self._view.done += 1
            if time.monotonic() > self._next_news:
                self._class.grading.add()
                self._tell()

        self._class.grading.add()
        self._tell()
        if not self._stuck_at:
            await asyncio.gather(*map(check, jobs))
            return
        for job in jobs:
            if self._stuck_at.count(job.key) > 1:
                mark = Mark("unmarked", _("The page closed twice while this code was running."))
                book.checked[job.key] = Checked(dict.fromkeys(job.exercises, mark))
                continue
            self._stuck_at.append(job.key)
            self._class.grading.add()
            self._tell()
            await check(job)

    def _changed(self) -> None:
        self._class.is_downloaded = False
        self._make_files()

    def _make_files(self) -> dict[str, bytes]:
        """This also brings the remarks up to date. It takes a moment, so the marks are shown first."""
        self._files = None
        if not self._class.grading.book.learners:
            return {}
        self._tell()
        self._files = self._class.grading.files()
        return self._files

    def _tell(self) -> None:
        began = time.monotonic()
        state = {
            "format": FORMAT,
            "classes": [one.as_json() for one in self._classes],
            "current": self._classes.index(self._class),
            "is_busy": self._view.is_busy,
            "stuck_at": self._stuck_at,
        }
        self._view.files = list(self._files or ())
        news = {"regions": self._view.regions(), **self._view.facts()}
        # What could not be opened is not written over.
        self._show(**news, state=json.dumps(state) if self._view.has_begun else "")
        self._next_news = time.monotonic() + 5 * (time.monotonic() - began)


def _markbook_in(path: Path) -> bytes:
    """A markbook comes alone, or in the results that the desk gave."""
    if path.suffix.lower() == ".json":
        return path.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if {FILE, "markbook.csv"} <= set(archive.namelist()):
                return archive.read(FILE)
    return b""


def _class_name(path: Path) -> str:
    return re.sub(r"( - results|^markbook)( ?\(\d+\))?$", "", path.stem) or _("My class")


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
