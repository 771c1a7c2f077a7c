"""A command's box: the choice between the two, and a thread in which the chosen one works."""

import asyncio
import os
import sys
import threading
from collections.abc import Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kit.classroom import Say
from kit.classroom.run import checker, sandbox
from kit.classroom.run.box import Box, Purpose
from kit.classroom.run.jobs import Checked, Job
from kit.classroom.run.processes import ProcessBox
from kit.errors import CommandError
from kit.language import _

T = TypeVar("T")


class GradingOptions(Protocol):
    @property
    def sandbox(self) -> str | None: ...
    @property
    def time_limit(self) -> float: ...
    @property
    def jobs(self) -> int | None: ...
    @property
    def exercise_files(self) -> Sequence[Path]: ...


class Grader:
    """An open box, which any thread may use. `protection` tells the teacher which box it is."""

    def __init__(self, box: Box, protection: str, loop: asyncio.AbstractEventLoop) -> None:
        self.box = box
        self.protection = protection
        self._loop = loop

    def run(self, task: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(task, self._loop)

    def submit(self, job: Job) -> Future[Checked]:
        return self.run(checker.check(self.box, job))

    def check(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Checked]]:
        """Each job with its result, as it is finished."""
        waiting = {self.submit(job): job for job in jobs}
        for future in as_completed(waiting):
            yield waiting[future], future.result()


@contextmanager
def open_grader(options: GradingOptions, exercises: Iterable[str], say: Say) -> Iterator[Grader]:
    """Any exercise can be checked, but `exercises` are made ready beforehand."""
    purpose = checker.for_grading(exercises, options.exercise_files, options.time_limit)
    with open_box(options.sandbox, purpose, options.jobs or cores(), say) as grader:
        yield grader


@contextmanager
def open_box(wanted: str | None, purpose: Purpose, lanes: int, say: Say) -> Iterator[Grader]:
    """The box that `--sandbox` names, or else the first that works. Leaving the block ends all its work."""
    box, protection = _choose(wanted, purpose, lanes, say)
    say(protection)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    grader = Grader(box, protection, loop)
    try:
        grader.run(box.open()).result()
        yield grader
    finally:
        grader.run(_close(box)).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def _choose(wanted: str | None, purpose: Purpose, lanes: int, say: Say) -> tuple[Box, str]:
    if wanted == "none":
        if sys.platform != "linux":
            raise CommandError(_("--sandbox none is for a Linux container. Leave it out on this computer."))
        return ProcessBox(purpose, lanes, None), _(
            "Protection: limits only, no sandbox. Students' code has limits on time, "
            "memory and output, but it CAN reach the network, your files and other students' work."
        )
    if wanted != "browser":
        try:
            return ProcessBox(purpose, lanes, sandbox.working_bubblewrap()), _(
                "Protection: bubblewrap sandbox. Students' code has limits on time, memory and output, "
                "no network, and no way to your files or to each other's work."
            )
        except CommandError as error:
            if wanted:
                raise
            if sys.platform == "linux":
                say(str(error))
    from kit.classroom.run.loopback import LoopbackBox  # Most runs on Linux need no web server.

    return LoopbackBox(purpose, lanes, say), _(
        "Protection: a browser's sandbox. Students' code has limits on time, memory and output, "
        "no network, and no way to your files or to each other's work."
    )


async def _close(box: Box) -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    await box.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
