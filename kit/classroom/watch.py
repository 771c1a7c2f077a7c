"""`kit grade --watch`: notices learners' saves, on network drives too, and keeps the results current."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil
import watchfiles

from kit.classroom import Say
from kit.classroom.collect.hand_in import HandIn
from kit.classroom.collect.reader import HIDDEN, MAX_FOLDER_DEPTH
from kit.classroom.grade import Options, begin, publish
from kit.classroom.grading import Grading
from kit.classroom.markbook.book import Markbook
from kit.classroom.markbook.standing import Result
from kit.classroom.out_folder import DRAFT, OutFolder
from kit.classroom.reports.class_report import Stuck
from kit.classroom.run.grader import Grader, cores, open_grader
from kit.classroom.run.jobs import Checked
from kit.errors import CommandError
from kit.language import _

PATIENCE = 1  # Seconds that one student's slow code may hold back the news of the others.
PERIOD = 45 * 60
NETWORK = ("nfs", "cifs", "smb", "afp", "9p", "fuse", "webdav", "davfs", "ceph", "lustre", "vbox", "virtiofs")
TICK_SECONDS = 0.15
POLL_SECONDS = 1
BEAT_SECONDS = 2


@dataclass
class Clocks:
    """An exercise's clock starts when it first fails, and again when the student passes something new."""

    last: Result | None = None
    since: dict[str, float] = field(default_factory=dict)

    def stuck(self, result: Result) -> Stuck | None:
        """On the first exercise that fails, in the last saved notebook that has one."""
        before, marks, now = self.last.every_mark if self.last else {}, result.every_mark, time.time()
        failing = [name for name, mark in marks.items() if mark.is_failing and mark.code]
        passes = [name for name, mark in marks.items() if mark.status == "passed"]
        if self.last is None:
            saves = {name: min(marks[name].saved, now) for name in failing}
            self.since = {name: saved if now - saved < PERIOD else 0 for name, saved in saves.items()}
        elif any(name not in before or before[name].status != "passed" for name in passes):
            self.since = {}
        # An answer from an earlier period gets a clock once it is worked on.
        untouched = [
            name for name in self.since if name not in before or before[name].code == marks[name].code
        ]
        self.since = {name: self.since.get(name) or (0 if name in untouched else now) for name in failing}
        self.last = result
        name = max(failing, key=lambda name: marks[name].saved, default=None)
        return Stuck(result.student, name, marks[name], self.since[name]) if name else None


class Watcher:
    """The markbook gains each student's last save only, so every step starts from it as it was opened."""

    def __init__(self, grading: Grading, options: Options, out: OutFolder, grader: Grader, say: Say) -> None:
        self._grading, self._options, self._out, self._grader, self._tell = grading, options, out, grader, say
        self._opened = grading.book.to_bytes()
        self._checked = dict(grading.book.checked)
        self._running: dict[str, Future[Checked]] = {}
        self._hand_ins: list[HandIn] | None = None
        self._ready: dict[tuple[str, str], HandIn] = {}
        self._clocks: dict[str, Clocks] = {}
        self._news_since: float | None = None
        self._version = self._said = ""
        self._beat = 0.0

    def step(self, *, has_changed: bool) -> None:
        if has_changed or self._hand_ins is None:
            self._collect()
        for key in [key for key, future in self._running.items() if future.done()]:
            self._checked[key] = self._running.pop(key).result()
            self._news_since = self._news_since or time.monotonic()
        if self._news_since and (not self._running or time.monotonic() - self._news_since > PATIENCE):
            self._publish()
        if time.time() - self._beat > BEAT_SECONDS:
            self._signal()

    def end(self) -> None:
        """Leave an ordinary report."""
        if self._version:
            self._enter_the_marks()
            publish(self._grading, self._options, self._out)

    def _collect(self) -> None:
        grading, options = self._grading, self._options
        self._hand_ins = self._hand_ins or []
        grading.book = replace(Markbook.from_bytes(self._opened), checked=self._checked)
        try:
            jobs = grading.collect(options.paths, options.layout, avoid=[options.out])
        except CommandError as error:  # Such as a zip that is still being copied.
            if not self._version:
                raise
            self._say(str(error))
            return
        self._running |= {job.key: self._grader.submit(job) for job in jobs if job.key not in self._running}
        self._hand_ins, self._news_since = grading.found.hand_ins, self._news_since or time.monotonic()

    def _enter_the_marks(self) -> None:
        grading = self._grading
        grading.book = replace(Markbook.from_bytes(self._opened), checked=self._checked)
        shown = []
        for one in self._hand_ins or []:  # While a save is being checked, the one before it stands.
            if grading.is_ready(one):
                self._ready[one.name, one.download] = one
            if last := self._ready.get((one.name, one.download)):
                shown.append(replace(last, learner=one.learner))
        grading.add(shown)

    def _publish(self) -> None:
        grading = self._grading
        self._enter_the_marks()
        results = [result for result in grading.results() if not result.is_absent]
        found = [self._clocks.setdefault(one.student, Clocks()).stuck(one) for one in results]
        stuck = sorted(filter(None, found), key=lambda one: (not one.since, one.since))
        try:
            page = publish(grading, self._options, self._out, stuck)["report.html"]
        except CommandError as error:  # Excel may have grades.csv open for a while.
            self._say(str(error))
            return
        self._write("live-page.js", "kitPage", page.decode())
        self._version, self._news_since = hashlib.sha256(page).hexdigest(), None
        self._signal()
        self._say(_("Students: {count}. Stuck: {stuck}.", count=len(results), stuck=len(stuck)))

    def _signal(self) -> None:
        self._beat = time.time()
        self._write("live.js", "kitLive", {"beat": self._beat, "version": self._version})

    def _write(self, name: str, variable: str, value: object) -> None:
        """The scripts lie with the drafts, so they go when the run ends, and that tells the page."""
        folder = self._out.path / DRAFT
        script = f"window.{variable} = {json.dumps(value)};"  # not text
        (folder / "script").write_text(script, encoding="ascii")
        with suppress(PermissionError):  # On Windows, a browser may be reading it.
            (folder / "script").replace(folder / name)

    def _say(self, text: str) -> None:
        if text != self._said:
            self._tell(f"{time.strftime('%H:%M:%S')} {text}")
        self._said = text


def watch_class(options: Options, say: Say, stop: threading.Event | None = None) -> None:
    if not options.paths:
        raise CommandError(_("--watch needs the folder that learners save into."))
    # More than one a core, so that a few endless loops don't keep everybody else waiting.
    options = replace(options, jobs=options.jobs or max(4, cores()))
    with begin(options, say) as (grading, out), open_grader(options, grading.work.exercises, say) as grader:
        say(
            _("Open {file}. It keeps itself current. Press Ctrl+C to stop.", file=options.out / "report.html")
        )
        grading.protection = grader.protection
        watcher = Watcher(grading, options, out, grader, say)
        with suppress(KeyboardInterrupt):
            for has_changed in follow_saves(options.paths, options.out, stop or threading.Event()):
                watcher.step(has_changed=has_changed)
        watcher.end()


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
