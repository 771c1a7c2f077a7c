"""Gets the marks for one notebook out of a worker, and starts another if it dies."""

import json
import pickle
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kit import games
from kit.classroom.results import STATUSES, Mark
from kit.classroom.run import check_job
from kit.classroom.run.pictures import vetted
from kit.classroom.run.process import Limits, Stopped, Watched
from kit.classroom.run.sandbox import Sandbox
from kit.classroom.run.workers import Workers
from kit.language import _
from kit.tutor import catalog
from kit.tutor.checker import summary_of

MAX_SKIPPED = 6  # Statements of one notebook that may each bring down a worker.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass
class Checked:
    marks: dict[str, Mark] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)  # Top-level statements, each with what it did.
    crashed: set[object] = field(default_factory=set)  # The steps that have had their second try.


def workers_for(
    exercises: Iterable[str], own_files: Sequence[Path], sandbox: Sandbox, limits: Limits
) -> Workers:
    """The rules' cases are built once for the class: they would take a third of each student's time."""
    shared = {
        f"{check_job.OWN}/{number:03}/{path.name}": path.read_bytes() for number, path in enumerate(own_files)
    }
    for name in set(exercises).intersection(games.rule_names()):
        shared[f"{name}.cases"] = pickle.dumps(catalog.find(name).examples)
    return Workers(check_job.__name__, shared, sandbox, limits)


def check(
    workers: Workers, cells: list[str], exercises: Sequence[str], files: Mapping[str, bytes]
) -> Checked:
    """A mark for each exercise. `files` lie beside the notebook."""
    checked = Checked()
    while waiting := [name for name in exercises if name not in checked.marks]:
        job = {"cells": cells, "exercises": waiting, "skip": list(checked.skipped)}
        with workers.start({**files, check_job.JOB: json.dumps(job).encode()}) as worker:
            _follow(worker, waiting, checked)
    return checked


def _follow(worker: Watched, exercises: list[str], checked: Checked) -> None:
    """Collect marks until the worker is done or stopped. A stop is charged to the step in hand."""
    for name in exercises:
        step: object = None
        try:
            while (message := worker.receive()).get("checking") != name:
                step = number if isinstance(number := message.get("statement"), int) else None
            step = name
            checked.marks[name] = _believed(name, worker.receive(), worker.limits)
        except Stopped as stop:
            if name != exercises[0] and stop.cause != "time":
                return  # An earlier exercise may have left the damage, so this one gets a clean try.
            if stop.cause == "crash" and step not in checked.crashed:
                checked.crashed.add(step)  # The machine may have ended it, for want of memory.
            elif step == name:
                checked.marks[name] = Mark(stop.status, str(stop))
            elif isinstance(step, int) and step not in checked.skipped and len(checked.skipped) < MAX_SKIPPED:
                checked.skipped[step] = str(stop)
            else:
                lost = Mark(stop.status, _("Your notebook could not be loaded. {cause}", cause=stop))
                checked.marks = dict.fromkeys(exercises, lost) | checked.marks
            return


def _believed(exercise: str, sent: dict[str, Any], limits: Limits) -> Mark:
    """The worker ran the student's code, so what it sends is checked, cut short and kept as text."""
    if sent.get("status") not in STATUSES:
        raise Stopped("garbled", limits)

    def text(key: str, limit: int) -> str:
        value = sent.get(key)
        return UNPRINTABLE.sub("\ufffd", value[:limit]) if isinstance(value, str) else ""

    mistake = text("mistake", 100)
    return Mark(
        status=sent["status"],
        message=" ".join(text("message", 1000).split()),
        mistake=mistake if summary_of(exercise, mistake) else "",
        details=text("details", 4000),
        svg=sys.intern(vetted(text("svg", 300_000))),  # A large class has few different pictures.
    )
