"""`kit grade --watch`: keeps the results current while learners save."""

import hashlib
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kit.classroom import saves
from kit.classroom.collect.contents import Contents, Shelf
from kit.classroom.collect.hand_ins import Collection
from kit.classroom.collect.students import HandIn
from kit.classroom.collect.tree import File
from kit.classroom.errors import GradingError
from kit.classroom.grade import Run, Say
from kit.classroom.options import Options
from kit.classroom.reports.class_report import Live, Stuck
from kit.classroom.results import Result
from kit.classroom.run.student import Grader
from kit.classroom.run.workers import Workers, cores
from kit.language import _

PATIENCE = 1  # Seconds that one student's slow code may hold back the news of the others.


class LiveShelf(Shelf):
    """Reads a file again only if it has changed. One that is half written stands as it was last read."""

    def __init__(self, last: "LiveShelf | None" = None) -> None:
        super().__init__()
        self._before = last._seen if last else {}
        self._seen: dict[str, tuple[bytes, Contents, list[str]]] = {}

    def _read(self, file: File) -> Contents:
        digest, contents, cells = self._before.get(file.where, (b"", Contents(problem="?"), []))
        if (now := _version(file)) != digest:
            fresh = super()._read(file)
            if not fresh.problem or contents.problem:
                contents, cells = fresh, self._seen.pop(file.where, (b"", fresh, []))[2]
        self._seen[file.where] = now, contents, cells
        return contents

    def version(self, file: File) -> bytes:
        self.contents(file)  # Read now, so that a later save can't change it under the grader.
        return self._seen[file.where][0]

    def cells(self, file: File) -> list[str]:
        if file.where not in self._seen:
            self._seen[file.where] = b"", Contents(), super().cells(file)
        return self._seen[file.where][2]


@dataclass
class Desk:
    """One student in mid-lesson."""

    grader: Grader
    graded: object = None  # The versions of the files that were last given to the grader.
    pending: Future[Result] | None = None
    result: Result | None = None
    since: dict[str, float] = field(default_factory=dict)

    def take(self, result: Result) -> None:
        """The clock of an exercise starts when it first fails, and again when something else newly passes."""
        before = self.result.every_mark if self.result else {}
        marks, now = result.every_mark, time.time()
        passes = [name for name, mark in marks.items() if mark.status == "passed"]
        if any(name not in before or before[name].status != "passed" for name in passes):
            self.since.clear()
        self.since = {
            name: self.since.get(name, now if self.result else min(mark.saved or now, now))
            for name, mark in marks.items()
            if mark.is_failing and mark.code
        }
        self.result = result

    def stuck(self) -> Iterator[Stuck]:
        """On the first exercise that fails in the notebook that was saved last."""
        if self.result:
            marks = self.result.every_mark
            latest = max((mark.saved for mark in marks.values() if mark.status != "unsolved"), default=0)
            for name in [name for name in self.since if marks[name].saved == latest][:1]:
                yield Stuck(self.result.student, name, marks[name], self.since[name])


class Watcher:
    def __init__(self, run: Run, workers: Workers, pool: ThreadPoolExecutor, scratch: Path) -> None:
        self._run, self._workers, self._pool, self._scratch = run, workers, pool, scratch
        self._desks: dict[str, Desk] = {}
        self._shelf = LiveShelf()
        self._found: Collection | None = None
        self._unpacked: list[Path] = []
        self._news_since: float | None = None
        self._versions: dict[str, object] = {}
        self._said = ""

    def step(self, *, has_changed: bool) -> None:
        if has_changed or self._found is None:
            self._unpacked.append(Path(tempfile.mkdtemp(dir=self._scratch)))
            self._shelf = LiveShelf(self._shelf)
            self._found = self._run.collect(self._unpacked[-1], self._shelf)
            self._versions = {one.student: self._versions_of(one) for one in self._found.hand_ins}
            self._desks = {name: self._desks.get(name) or self._new_desk() for name in self._versions}
            self._news_since = self._news_since or time.monotonic()
        for hand_in in self._found.hand_ins:
            desk = self._desks[hand_in.student]
            if desk.pending and desk.pending.done():
                desk.take(desk.pending.result())
                desk.pending, self._news_since = None, self._news_since or time.monotonic()
            if not desk.pending and desk.graded != self._versions[hand_in.student]:
                desk.graded = self._versions[hand_in.student]
                desk.pending = self._pool.submit(desk.grader.grade, hand_in, self._shelf)
        is_busy = any(desk.pending for desk in self._desks.values())
        while self._unpacked[1:] and not is_busy:
            shutil.rmtree(self._unpacked.pop(0), ignore_errors=True)
        if self._news_since and (not is_busy or time.monotonic() - self._news_since > PATIENCE):
            self._publish(self._found)

    def _new_desk(self) -> Desk:
        return Desk(Grader(self._run.exercises, self._workers))

    def _versions_of(self, hand_in: HandIn) -> object:
        return [(file.where, self._shelf.version(file)) for file in hand_in.files + hand_in.shared]

    def _publish(self, found: Collection) -> None:
        results = [desk.result for desk in self._desks.values() if desk.result]
        stuck = sorted(
            (one for desk in self._desks.values() for one in desk.stuck()), key=lambda one: one.since
        )
        try:
            self._run.publish(found, results, Live(uuid.uuid4().hex, stuck))
        except (GradingError, PermissionError) as error:  # Excel may have grades.csv open for a while.
            self._say(str(error))
        else:
            self._news_since = None
            self._say(_("Students: {count}. Stuck: {stuck}.", count=len(results), stuck=len(stuck)))

    def _say(self, text: str) -> None:
        if text != self._said:
            self._run.say(f"{time.strftime('%H:%M:%S')} {text}")
        self._said = text


def watch_class(options: Options, say: Say, stop: threading.Event | None = None) -> None:
    run = Run(options, say)
    say(_("Open {file}. It keeps itself current. Press Ctrl+C to stop.", file=options.out / "report.html"))
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="kit-grade-", ignore_cleanup_errors=True) as scratch,
        run.workers(run.exercises) as workers,
        # More than one a core, so that a few endless loops don't keep everybody else waiting.
        ThreadPoolExecutor(options.jobs or max(4, cores())) as pool,
    ):
        try:
            watcher = Watcher(run, workers, pool, Path(scratch))
            for has_changed in saves.follow(options.paths, options.out, stop or threading.Event()):
                watcher.step(has_changed=has_changed)
        finally:
            workers.cancel.set()
            pool.shutdown(cancel_futures=True)


def _version(file: File) -> bytes:
    with suppress(OSError):
        if file.path and not file.problem and file.path.stat().st_size < 2**21:
            return hashlib.sha256(file.path.read_bytes()).digest()
    return repr((file.modified, file.problem)).encode()
