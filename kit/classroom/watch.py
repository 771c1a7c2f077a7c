"""`kit grade --watch`: notices learners' saves, on network drives too, and keeps the results current."""

import os
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil
import watchfiles

from kit.classroom import Say
from kit.classroom.collect.files import Shelf
from kit.classroom.collect.hand_in import HandIn
from kit.classroom.collect.hand_ins import Collection
from kit.classroom.collect.reader import HIDDEN, MAX_FOLDER_DEPTH
from kit.classroom.grade import Grading
from kit.classroom.options import Options
from kit.classroom.reports.class_report import Live, Stuck
from kit.classroom.results import Result
from kit.classroom.run import grader
from kit.errors import CommandError
from kit.language import _

PATIENCE = 1  # Seconds that one student's slow code may hold back the news of the others.
NETWORK = ("nfs", "cifs", "smb", "afp", "9p", "fuse", "webdav", "davfs", "ceph", "lustre", "vbox", "virtiofs")
TICK_SECONDS = 0.15
POLL_SECONDS = 1


@dataclass
class LiveStudent:
    """One student in mid-lesson."""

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
    def __init__(self, run: Grading, workers: grader.Grader, pool: ThreadPoolExecutor) -> None:
        self._run, self._workers, self._pool = run, workers, pool
        self._students: dict[str, LiveStudent] = {}
        self._shelf = Shelf()
        self._found: Collection | None = None
        self._news_since: float | None = None
        self._versions: dict[str, object] = {}
        self._said = ""

    def step(self, *, has_changed: bool) -> None:
        if has_changed or self._found is None:
            self._found = self._run.collect(self._shelf)
            self._versions = {
                one.name: ([job.key for job in one.jobs], one.lost) for one in self._found.hand_ins
            }
            self._students = {name: self._students.get(name) or LiveStudent() for name in self._versions}
            self._news_since = self._news_since or time.monotonic()
        for hand_in in {one.name: one for one in self._found.hand_ins}.values():
            student = self._students[hand_in.name]
            if student.pending and student.pending.done():
                student.take(student.pending.result())
                student.pending, self._news_since = None, self._news_since or time.monotonic()
            if not student.pending and student.graded != self._versions[hand_in.name]:
                student.graded = self._versions[hand_in.name]
                student.pending = self._pool.submit(self._grade, hand_in)
        is_busy = any(student.pending for student in self._students.values())
        if self._news_since and (not is_busy or time.monotonic() - self._news_since > PATIENCE):
            self._publish(self._found)

    def _grade(self, hand_in: HandIn) -> Result:
        checked = {job.key: result for job, result in self._workers.check(hand_in.jobs)}
        return self._run.results([hand_in], checked)[0]

    def _publish(self, found: Collection) -> None:
        results = [student.result for student in self._students.values() if student.result]
        stuck = sorted(
            (one for student in self._students.values() for one in student.stuck()), key=lambda one: one.since
        )
        try:
            self._run.publish(found, results, Live(uuid.uuid4().hex, stuck))
        except (CommandError, PermissionError) as error:  # Excel may have grades.csv open for a while.
            self._say(str(error))
        else:
            self._news_since = None
            self._say(_("Students: {count}. Stuck: {stuck}.", count=len(results), stuck=len(stuck)))

    def _say(self, text: str) -> None:
        if text != self._said:
            self._run.say(f"{time.strftime('%H:%M:%S')} {text}")
        self._said = text


def watch_class(options: Options, say: Say, stop: threading.Event | None = None) -> None:
    run = Grading(options, say)
    say(_("Open {file}. It keeps itself current. Press Ctrl+C to stop.", file=options.out / "report.html"))
    with (
        suppress(KeyboardInterrupt),
        ThreadPoolExecutor(8) as pool,
        # More than one a core, so that a few endless loops don't keep everybody else waiting.
        grader.open_grader(
            replace(options, jobs=options.jobs or max(4, grader.cores())), run.exercises, say
        ) as workers,
    ):
        run.protection = workers.protection
        watcher = Watcher(run, workers, pool)
        for has_changed in follow_saves(options.paths, options.out, stop or threading.Event()):
            watcher.step(has_changed=has_changed)


def follow_saves(paths: Sequence[Path], out: Path, stop: threading.Event) -> Iterator[bool]:
    """Several times a second: has anything changed in these paths, apart from the results in `out`?"""
    paths, out = [path.resolve() for path in paths], out.resolve()
    is_polled = os.environ.get("WATCHFILES_FORCE_POLLING") == "1" or is_on_a_network(paths)
    return (_poll if is_polled else _listen)(paths, out, stop)


def _listen(paths: Sequence[Path], out: Path, stop: threading.Event) -> Iterator[bool]:
    def matters(change: watchfiles.Change, name: str) -> bool:
        steps = [Path(name).relative_to(path).parts for path in paths if Path(name).is_relative_to(path)]
        return not Path(name).is_relative_to(out) and any(
            not any(map(HIDDEN.fullmatch, its)) for its in steps
        )

    changes = watchfiles.watch(
        *{path if path.is_dir() else path.parent for path in paths},
        watch_filter=matters,
        debounce=500,
        rust_timeout=round(1000 * TICK_SECONDS),
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    return map(bool, changes)


def _poll(paths: Sequence[Path], out: Path, stop: threading.Event) -> Iterator[bool]:
    """watchfiles' own polling misses a save in the same second as the last, or from a clock that is slow."""
    seen, when = set(_stamps(paths, out)), time.monotonic()
    while not stop.wait(TICK_SECONDS):
        before = seen
        if time.monotonic() - when >= POLL_SECONDS:
            seen, when = set(_stamps(paths, out)), time.monotonic()
        yield seen != before


def _stamps(paths: Sequence[Path], out: Path, depth: int = 0) -> Iterator[tuple[Path, int, int]]:
    for path in paths:
        with suppress(OSError):  # The path may be gone by now, or somebody else's.
            status = path.lstat()
            if path.is_symlink() or not path.is_dir() or depth > MAX_FOLDER_DEPTH:
                yield path, status.st_mtime_ns, status.st_size
            else:
                yield path, 0, 0  # A folder's own date also changes with its hidden files.
                inside = [one for one in path.iterdir() if one != out and not HIDDEN.fullmatch(one.name)]
                yield from _stamps(inside, out, depth + 1)


def is_on_a_network(paths: Sequence[Path]) -> bool:
    """There the system does not hear of what other computers save, so the folders must be polled."""
    mounts = []
    with suppress(psutil.Error, OSError):
        mounts = psutil.disk_partitions(all=True)
    remote = [
        Path(one.mountpoint)
        for one in mounts
        if one.fstype.lower().startswith(NETWORK) or "remote" in one.opts.split(",")
    ]
    return any(
        str(path).startswith("\\\\")
        or any(path.is_relative_to(one) or one.is_relative_to(path) for one in remote)
        for path in paths
    )
