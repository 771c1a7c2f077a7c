"""What a worker does for `kit grade`: loads a student's notebook and checks the exercises in job.json.

It says what it is about to do before each step, so that a crash or a hang costs only that step.
"""

import json
import pickle
from pathlib import Path
from typing import Any

from kit import games
from kit.classroom.run.server import Channel
from kit.tutor import catalog, loader

JOB = "kit-job.json"
# A teacher's files lie where libraries do, so that their solutions are refused like the kit's.
OWN = "site-packages"


def prepare(shared: Path) -> None:
    """All that is the same for every student."""
    for file in sorted(shared.glob(f"{OWN}/*/*")):
        catalog.add_exercises_from(file)
    for built in shared.glob("*.cases"):
        exercise = catalog.find(built.stem)
        # Fill the two cached properties.
        vars(exercise)["examples"] = pickle.loads(built.read_bytes())
        exercise.answer_form  # noqa: B018
    for game in games.GAMES:
        game.room("rules")


def take_job() -> Any:
    """The job's file is removed, so that the student's code does not find it."""
    job = json.loads(Path(JOB).read_text(encoding="utf-8"))
    Path(JOB).unlink()
    return job


def load(job: Any, channel: Channel | None) -> loader.Work:
    """Load the notebook without the statements to skip, and announce each of the others before it runs."""

    def allow(number: int) -> bool:
        if number in job["skip"]:
            return False
        if channel:
            channel.send(statement=number)
        return True

    return loader.load(job["cells"], job["exercises"], allow=allow)


def work(channel: Channel) -> None:
    job = take_job()
    notebook = load(job, channel)
    channel.send(loaded=True)
    for name in job["exercises"]:
        channel.send(checking=name)
        report = notebook.report(name)
        channel.send(
            status=report.status,
            mistake=report.mistake or "",
            message=report.message[:5000],
            details=report.details[:10_000],
            svg=getattr(report.picture, "svg", ""),
        )
