"""The student's process: loads their notebooks and checks the exercises that job.json names.

It says what it is about to do before each step, so that a crash or a hang costs only that step.
"""

import contextlib
import faulthandler
import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from kit.tutor import catalog
from kit.tutor.saved_work import loader

PATIENCE = 60  # How many times its limit a step may last by the clock, should nobody be left to stop it.


class Channel:
    """The pipe to the teacher's process. Whatever else is written to standard output goes nowhere."""

    def __init__(self, seconds: float) -> None:
        self._pipe = os.fdopen(os.dup(1), "w", encoding="ascii")
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._seconds, self._pid = seconds, os.getpid()
        os.dup2(self._nowhere, 1)

    def send(self, **message: object) -> None:
        if os.getpid() != self._pid:  # A copy of this process that the student's code made.
            os._exit(0)
        faulthandler.dump_traceback_later(PATIENCE * self._seconds, exit=True, file=self._nowhere)
        print(json.dumps(message), file=self._pipe, flush=True)


def main() -> None:
    job = json.loads(Path("job.json").read_text(encoding="utf-8"))
    channel = Channel(job["limits"]["seconds"])
    limit_resources(job["limits"])
    for file in job["exercise_files"]:
        catalog.add_exercises_from(Path(file))
    for name, exercise in catalog.exercises().items():
        if (built := Path(f"{name}.cases")).exists():
            vars(exercise)["examples"] = pickle.loads(built.read_bytes())  # Fills the cached property.
    sys.path.append(os.getcwd())  # As in a kernel, a notebook can import the student's own modules.
    channel.send(ready=True)
    for notebook in job["notebooks"]:
        work = load(notebook, channel)
        for name in notebook["exercises"]:
            channel.send(checking=name)
            channel.send(verdict=verdict(work, name))


def load(notebook: dict[str, Any], channel: Channel) -> loader.Work:
    def allow(number: int) -> bool:
        if number in notebook["skip"]:
            return False
        channel.send(statement=number)
        return True

    return loader.load(notebook["cells"], allow=allow)


def verdict(work: loader.Work, name: str) -> dict[str, str]:
    report = work.report(name)
    return {
        "status": report.status,
        "mistake": report.mistake or "",
        "message": report.message[:5000],
        "details": report.details[:10_000],
        "svg": getattr(report.picture, "svg", ""),
    }


def limit_resources(limits: dict[str, int]) -> None:
    """Where the system can, it refuses at once what the teacher's process would notice a moment later."""
    if sys.platform != "win32":
        import resource

        for kind, most in [
            (resource.RLIMIT_DATA, limits["memory"]),
            (resource.RLIMIT_FSIZE, limits["disk"]),
            (resource.RLIMIT_CORE, 0),
        ]:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    main()
