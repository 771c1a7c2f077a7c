"""Gets the verdicts on one student's notebooks out of a worker, and starts another if it dies."""

import contextlib
import json
import pickle
import re
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kit import games
from kit.grading.reports.pictures import vetted
from kit.grading.results import STATUSES, Verdict
from kit.grading.run.process import Limits, Stopped, Watched
from kit.grading.run.sandbox import Sandbox
from kit.tutor import catalog
from kit.tutor.checker import summary_of

MAX_SKIPPED = 6  # Statements of one notebook that may each bring down a worker.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class GradingError(Exception):
    """Something that stops the whole run, and is no student's fault."""


@dataclass
class Task:
    """A notebook, and the exercises that are still to be checked in it."""

    name: str
    cells: list[str]
    exercises: list[str]
    skip: dict[int, str] = field(default_factory=dict)  # Top-level statements, each with what it did.


@dataclass(frozen=True)
class Runner:
    scratch: Path
    sandbox: Sandbox
    limits: Limits
    exercise_files: Sequence[Path] = ()
    cancel: threading.Event = field(default_factory=threading.Event)

    def run(self, tasks: list[Task], modules: Mapping[str, bytes]) -> dict[str, Verdict]:
        """A verdict on every exercise of `tasks`. `modules` are the student's own .py files."""
        verdicts: dict[str, Verdict] = {}
        while waiting := [task for task in tasks if task.exercises]:
            with tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as name:
                folder = Path(name)
                self._prepare(folder, waiting, modules)
                arguments = ["-m", "kit.grading.run.worker"]
                worker = Watched(arguments, folder, self.sandbox, self.limits, self.cancel)
                with contextlib.closing(worker):
                    _follow(worker, waiting, verdicts)
        return verdicts

    def _prepare(self, folder: Path, tasks: list[Task], modules: Mapping[str, bytes]) -> None:
        teachers = {
            f"exercises-{n}/{path.name}": path.read_bytes() for n, path in enumerate(self.exercise_files)
        }
        for name, source in {**modules, **teachers}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(source)
        for name in {name for task in tasks for name in task.exercises}.intersection(games.rule_names()):
            (folder / f"{name}.cases").write_bytes(_pickled_examples(name))
        job = {
            "limits": asdict(self.limits),
            "exercise_files": list(teachers),
            "notebooks": [{"cells": t.cells, "exercises": t.exercises, "skip": list(t.skip)} for t in tasks],
        }
        (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")


@cache
def _pickled_examples(rule: str) -> bytes:
    """Built once for the class: it would take a third of each student's time."""
    return pickle.dumps(catalog.find(rule).examples)


def _follow(worker: Watched, tasks: list[Task], verdicts: dict[str, Verdict]) -> None:
    """Collect verdicts until the worker is done or stopped. A stop is charged to the step in hand."""
    try:
        worker.receive()
    except Stopped as stop:
        raise GradingError(
            f"The checker could not start: before any student's code, it {stop.cause}."
        ) from None
    fresh = True
    for task in tasks:
        while task.exercises:
            name, statement, checking = task.exercises[0], None, False
            try:
                while (message := worker.receive()).get("checking") != name:
                    statement = message.get("statement")
                checking = True
                verdicts[name] = _believed(name, worker.receive().get("verdict"))
            except Stopped as stop:
                if not (fresh or stop.status == "timeout"):
                    return  # An earlier exercise may have left the damage, so this one gets a clean try.
                if checking:
                    verdicts[task.exercises.pop(0)] = _stopped(stop, "Your function")
                elif (
                    isinstance(statement, int) and statement not in task.skip and len(task.skip) < MAX_SKIPPED
                ):
                    task.skip[statement] = stop.cause
                else:
                    verdicts.update(dict.fromkeys(task.exercises, _stopped(stop, "Loading your notebook")))
                    task.exercises.clear()
                return
            task.exercises.pop(0)
            fresh = False


def _stopped(stop: Stopped, subject: str) -> Verdict:
    return Verdict(stop.status, f"{subject} {stop.cause}.")


def _believed(exercise: str, sent: Any) -> Verdict:
    """The worker ran the student's code, so what it sends is checked, cut short and kept as text."""
    if not isinstance(sent, dict) or sent.get("status") not in STATUSES:
        raise Stopped("error", "disturbed the checker")

    def text(key: str, limit: int) -> str:
        value = sent.get(key)
        return UNPRINTABLE.sub("\ufffd", value[:limit]) if isinstance(value, str) else ""

    mistake = text("mistake", 100)
    return Verdict(
        status=sent["status"],
        message=" ".join(text("message", 1000).split()),
        mistake=mistake if summary_of(exercise, mistake) else "",
        details=text("details", 4000),
        svg=vetted(text("svg", 300_000)),
    )
