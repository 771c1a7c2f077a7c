"""Gets the marks for one notebook out of a worker, starts another if it dies, and vets what it sends."""

import pickle
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from kit import games
from kit.classroom.results import STATUSES, Mark
from kit.classroom.run import check_job
from kit.classroom.run.box import Box, Limits, Message, Purpose, Stopped, Worker, as_text
from kit.classroom.run.jobs import Checked, Job
from kit.language import _
from kit.tutor import catalog
from kit.tutor.checker import summary_of
from kit.tutor.exercise import Exercise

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

    def order(self, job: Job) -> Message:
        code = {"cells": list(job.cells), "exercises": list(job.exercises), "skip": list(self.skipped)}
        return {**code, "files": as_text(job.files)}

    async def wait_for(self, worker: Worker) -> Message | None:
        """The worker's message that it has loaded. None if it was stopped, so that a new one is needed."""
        statement = None
        try:
            while not (message := await worker.receive()).get("loaded"):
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


def for_grading(exercises: Iterable[str], own_files: Sequence[Path], seconds: float) -> Purpose:
    """The cases of these exercises are built once: they would take a third of each student's time."""
    shared = {
        f"{check_job.OWN}/{number:03}/{path.name}": path.read_bytes() for number, path in enumerate(own_files)
    }
    return Purpose(check_job.__name__, Limits(seconds), shared | _cases(exercises))


def _cases(exercises: Iterable[str]) -> dict[str, bytes]:
    rules = set(exercises).intersection(games.rule_names())
    return {f"{name}.cases": _pickled(catalog.find(name)) for name in rules}


@cache
def _pickled(exercise: Exercise) -> bytes:
    return pickle.dumps(exercise.examples)


async def check(box: Box, job: Job) -> Checked:
    """A mark for each of the job's exercises, once the box has a free lane."""
    return await box.in_turn(lambda: _Check(box, job).run())


class _Check:
    def __init__(self, box: Box, job: Job) -> None:
        self._box = box
        self._job = job
        self._marks: dict[str, Mark] = {}
        self._retried: set[str] = set()  # The exercises that have had their second try after a crash.

    async def run(self) -> Checked:
        loading = Loading()
        while waiting := [name for name in self._job.exercises if name not in self._marks]:
            unshared = _cases(name for name in waiting if f"{name}.cases" not in self._box.purpose.shared)
            order = loading.order(replace(self._job, exercises=waiting)) | {"cases": as_text(unshared)}
            async with self._box.start(order) as worker:
                if await loading.wait_for(worker):
                    await self._collect_marks(worker, waiting)
            if loading.failure:
                self._marks = dict.fromkeys(waiting, loading.failure) | self._marks
        return Checked(self._marks, list(dict.fromkeys(loading.skipped.values())))

    async def _collect_marks(self, worker: Worker, exercises: list[str]) -> None:
        """Go on until the worker is done or stopped. A stop is charged to the exercise in hand."""
        for name in exercises:
            code = ""
            try:
                while (announced := await worker.receive()).get("checking") != name:
                    pass
                code = text_in(announced, "code", 6000)
                mark = _vetted_mark(name, await worker.receive(), self._box.limits)
                self._marks[name] = replace(mark, code=code)
            except Stopped as stop:
                if name != exercises[0] and stop.cause != "time":
                    return  # An earlier exercise may have left the damage, so this one gets a clean try.
                if stop.cause == "crash" and name not in self._retried:
                    self._retried.add(name)
                else:
                    self._marks[name] = Mark(stop.status, str(stop), code=code)
                return


def text_in(sent: Message, key: str, limit: int) -> str:
    """A worker runs a student's code, so what it sends is checked, cut short and kept as text."""
    value = sent.get(key)
    return UNPRINTABLE.sub("\ufffd", value[:limit]) if isinstance(value, str) else ""


def lacking(sent: Message) -> str:
    """A sentence about the missing libraries that the code has used, if there are any."""
    modules = ", ".join(name for name in text_in(sent, "lacks", 200).split() if name.isidentifier())
    if not modules:
        return ""
    return _(
        "The code uses {modules}, which is neither in the hand-in nor in the Python that ran it.",
        modules=modules,
    )


def _vetted_mark(exercise: str, sent: Message, limits: Limits) -> Mark:
    if sent.get("status") not in STATUSES:
        raise Stopped("garbled", limits)
    if lacking(sent) and sent["status"] not in ("passed", "unsolved"):
        return Mark("unmarked", lacking(sent))
    mistake = text_in(sent, "mistake", 100)
    return Mark(
        status=sent["status"],
        message=" ".join(text_in(sent, "message", 1000).split()),
        mistake=mistake if summary_of(exercise, mistake) else "",
        details=text_in(sent, "details", 4000),
        # A large class has few different pictures.
        svg=sys.intern(vetted_picture(text_in(sent, "svg", 300_000))),
        stand_ins=[name for name in text_in(sent, "stand_ins", 1000).split() if name in catalog.everything()],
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
