"""Who moved and who is stuck: from several downloads, or from earlier runs into the same folder."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from kit.classroom.results import Result

MAX_WEEKS = 8


class Standing(TypedDict):
    passed: list[str]
    failing: list[str]
    code: str  # A digest, which shows whether anything new was handed in.


class Week(TypedDict):
    name: str
    exercises: list[str]
    students: dict[str, Standing]


@dataclass
class Progress:
    student: str
    totals: list[int | None]
    gained: list[str]
    lost: list[str]
    failing: list[str]  # Both now and the week before.
    is_stuck: bool


def so_far(results: Sequence[Result], names: Sequence[str], history: list[Week]) -> list[Week]:
    """Oldest first. A run that changes few students' work, as for a late hand-in, replaces the last one."""
    now = _week(names[-1] if names else datetime.date.today().isoformat(), results)
    if names:
        earlier = [[one for result in results if (one := result.earlier[n])] for n in range(len(names) - 1)]
        return [*map(_week, names, earlier), now][-MAX_WEEKS:]
    history = [week for week in history if set(week["exercises"]) <= set(now["exercises"])]
    last = history[-1]["students"] if history else {}
    common = [name for name in now["students"] if name in last]
    if 2 * len(common) <= len(now["students"]):  # Another class.
        return [now]
    if 4 * sum(last[name]["code"] != now["students"][name]["code"] for name in common) < len(common):
        return [*history[:-1], {**now, "name": history[-1]["name"]}]
    return [*history, now][-MAX_WEEKS:]


def progress(weeks: list[Week]) -> list[Progress]:
    """The stuck first: they have passed nothing new since the week before, and have some way to go."""
    if len(weeks) < 2:
        return []
    rows = []
    tried = {name for one in weeks[-1]["students"].values() for name in one["passed"] + one["failing"]}
    for student, now in weeks[-1]["students"].items():
        standings = [week["students"].get(student) for week in weeks]
        before = standings[-2] or Standing(passed=[], failing=[], code="")
        gained = [name for name in now["passed"] if name not in before["passed"]]
        rows.append(
            Progress(
                student,
                [len(standing["passed"]) if standing else None for standing in standings],
                gained,
                [name for name in before["passed"] if name not in now["passed"]],
                [name for name in now["failing"] if name in before["failing"]],
                is_stuck=bool(standings[-2]) and not gained and len(now["passed"]) < len(tried),
            )
        )
    return sorted(rows, key=lambda row: (not row.is_stuck, -len(row.gained)))


def _week(name: str, results: Sequence[Result]) -> Week:
    students = {
        result.student: Standing(
            passed=[name for name, mark in result.marks.items() if mark.status == "passed"],
            failing=[name for name, mark in result.marks.items() if mark.is_failing],
            code=_digest([mark.code for mark in result.marks.values()]),
        )
        for result in results
    }
    return Week(name=name, exercises=list(results[0].marks) if results else [], students=students)


def _digest(cells: list[str]) -> str:
    return hashlib.sha256(ascii(cells).encode()).hexdigest()[:12]
