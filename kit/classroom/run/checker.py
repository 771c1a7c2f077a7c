"""Gets the marks for one notebook out of a worker, starts another if it dies, and vets what it sends."""

import json
import pickle
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from kit import games
from kit.classroom.results import STATUSES, Mark
from kit.classroom.run import check_job
from kit.classroom.run.process import Limits, Stopped, Worker
from kit.classroom.run.sandbox import Sandbox
from kit.classroom.run.workers import Workers
from kit.language import _
from kit.tutor import catalog
from kit.tutor.checker import summary_of

MAX_SKIPPED = 6  # Statements of one notebook that may each bring down a worker.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

# A picture from a student's process is let in only if it is made of these.
NAMESPACE = "{http://www.w3.org/2000/svg}"
SHAPES = re.compile(r"svg|desc|defs|g|use|rect|circle|ellipse|polygon|polyline|path|text")
ATTRIBUTES = re.compile(
    r"viewBox|width|height|role|id|href|transform|opacity|[cr]?[xy]|r|d|points|text-anchor"
    r"|(fill|stroke|font)(-[a-z]+)?"
)
MAX_SHAPES_DRAWN = 50_000


@dataclass
class Loading:
    """Gets a notebook loaded, though some of its statements bring a worker down. See `check_job.load`."""

    # The numbers of the statements that are left out, each with what it did.
    skipped: dict[int, str] = field(default_factory=dict)
    # If set, why the notebook was given up.
    failure: Mark | None = None
    _retried: set[int | None] = field(default_factory=set)

    def job_file(self, cells: Sequence[str], exercises: Sequence[str]) -> dict[str, bytes]:
        job = {"cells": cells, "exercises": exercises, "skip": list(self.skipped)}
        return {check_job.JOB: json.dumps(job).encode()}

    def wait_for(self, worker: Worker) -> dict[str, Any] | None:
        """The worker's message that it has loaded. None if it was stopped, so that a new one is needed."""
        statement = None
        try:
            while not (message := worker.receive()).get("loaded"):
                number = message.get("statement")
                statement = number if isinstance(number, int) else None
            return message
        except Stopped as stop:
            # The machine may have caused a crash, for want of memory, so the first one is forgiven.
            if stop.cause == "crash" and statement not in self._retried and len(self._retried) <= MAX_SKIPPED:
                self._retried.add(statement)
            elif statement is not None and statement not in self.skipped and len(self.skipped) < MAX_SKIPPED:
                self.skipped[statement] = str(stop)
            else:
                self.failure = Mark(stop.status, _("Your notebook could not be loaded. {cause}", cause=stop))
            return None


@dataclass
class Checked:
    marks: dict[str, Mark] = field(default_factory=dict)
    loading: Loading = field(default_factory=Loading)
    # The exercises that have had their second try after a crash.
    retried: set[str] = field(default_factory=set)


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
    loading = checked.loading
    while waiting := [name for name in exercises if name not in checked.marks]:
        with workers.start({**files, **loading.job_file(cells, waiting)}) as worker:
            if loading.wait_for(worker):
                _collect_marks(worker, waiting, checked)
        if loading.failure:
            checked.marks = dict.fromkeys(waiting, loading.failure) | checked.marks
    return checked


def _collect_marks(worker: Worker, exercises: list[str], checked: Checked) -> None:
    """Go on until the worker is done or stopped. A stop is charged to the exercise in hand."""
    for name in exercises:
        try:
            while worker.receive().get("checking") != name:
                pass
            checked.marks[name] = _vetted_mark(name, worker.receive(), worker.limits)
        except Stopped as stop:
            if name != exercises[0] and stop.cause != "time":
                return  # An earlier exercise may have left the damage, so this one gets a clean try.
            if stop.cause == "crash" and name not in checked.retried:
                checked.retried.add(name)
            else:
                checked.marks[name] = Mark(stop.status, str(stop))
            return


def _vetted_mark(exercise: str, sent: dict[str, Any], limits: Limits) -> Mark:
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
        svg=sys.intern(vetted_picture(text("svg", 300_000))),  # A large class has few different pictures.
    )


def vetted_picture(svg: str) -> str:
    """`svg` if it holds only what kit.view writes. Otherwise nothing."""
    if "<!" in svg or "<?" in svg:  # No entities, no style sheets.
        return ""
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, ValueError):
        return ""
    plain = root.tag == NAMESPACE + "svg" and all(map(_is_plain, root.iter()))
    return svg if plain and _is_small(root) else ""


def _is_plain(element: ElementTree.Element) -> bool:
    return (
        element.tag.startswith(NAMESPACE)
        and SHAPES.fullmatch(element.tag.removeprefix(NAMESPACE)) is not None
        and all(ATTRIBUTES.fullmatch(name) for name in element.attrib)
        and not any(re.search(r"url|\\", value, re.I) for value in element.attrib.values())
        and element.get("href", "#").startswith("#")
    )


def _is_small(root: ElementTree.Element) -> bool:
    """Shapes that reuse each other can multiply until the browser hangs."""
    named: dict[str, list[ElementTree.Element]] = {}
    for element in root.iterfind(".//*[@id]"):
        named.setdefault("#" + element.attrib["id"], []).append(element)
    waiting, drawn = [root], 0
    while waiting and drawn + len(waiting) <= MAX_SHAPES_DRAWN:
        element = waiting.pop()
        waiting += [*element, *named.get(element.get("href", ""), [])]
        drawn += 1
    return not waiting
