"""Whose work a notebook is, and the history of each cell that they have changed.

The history is in the notebook's metadata, where kit/lab/ records it as the learner works.
Anybody can edit that, so whatever has the wrong form is passed over.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

MANIFEST = "kit-pack.json"
LEARNER_FILE = "kit-learner.json"
HISTORY = "kit_history"
FORMAT = 1
LAST_TIME = 2**33


class Learner(NamedTuple):
    """The id is made at random, once. The name is only a label. Either is "" where it is not known."""

    id: str = ""
    name: str = ""


@dataclass(frozen=True)
class Version:
    """One text of a cell. `source` is None for the cell as it was handed out, or for no cell at all."""

    time: float
    source: str | None
    again: int = 0  # How often the cell had this text before.
    replaced: bool = False  # A later version grew from it.
    type: str = "code"
    exercise: str = ""
    verdict: str = ""
    checked: float = 0
    help: tuple[str, ...] = ()
    # No verdict was recorded, but the check below showed a pass, maybe of an earlier text.
    ticked: bool = False

    @property
    def merit(self) -> int:
        return 2 if self.verdict == "passed" else int(self.ticked and not self.verdict)

    def as_json(self) -> dict[str, Any]:
        said = {key: value for key, value in vars(self).items() if value} | {"source": self.source}
        if self.help:
            said["help"] = list(self.help)
        if self.type == "code":
            del said["type"]
        return said


def field(data: object, *keys: str) -> dict[str, Any]:
    """The dict that these keys lead to, or an empty one."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def learner_in(data: object) -> Learner:
    """The learner whom a pack's manifest, a learner file or a notebook names."""
    about = field(data, "metadata", HISTORY, "learner") if "cells" in field(data) else field(data)
    return Learner(_text(about.get("id")), _text(about.get("name")).strip())


def records_in(document: object) -> dict[str, Any]:
    """The record of each cell that has a history, by the cell's id."""
    return field(document, "metadata", HISTORY, "cells")


def history_of(document: object, exercise: str) -> list[Version]:
    """The versions of an exercise's answer, oldest first."""
    defines = re.compile(rf"(?m)^def +{re.escape(exercise)}\b")  # not text
    found = []
    for record in records_in(document).values():
        versions = versions_in(record)
        if any(one.exercise == exercise or defines.search(one.source or "") for one in versions):
            # One cell may hold two answers, and a verdict is about only one.
            found += [
                one if one.exercise == exercise else replace(one, verdict="", checked=0, help=())
                for one in versions
            ]
    return sorted(found, key=lambda one: one.time)


def versions_in(record: object) -> list[Version]:
    """The versions in one cell's record."""
    listed = field(record).get("versions")
    entries = [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
    return [
        Version(
            _number(one.get("time")),
            None if one["source"] is None else _text(one["source"]),
            int(_number(one.get("again"))),
            bool(one.get("replaced")),
            one["type"] if one.get("type") in ("markdown", "raw") else "code",
            _text(one.get("exercise")),
            _text(one.get("verdict")),
            _number(one.get("checked")),
            tuple(map(_text, one["help"])) if isinstance(one.get("help"), list) else (),
            bool(one.get("ticked")),
        )
        for one in entries
        if isinstance(one.get("source", 0), str | None)
    ]


def joined(versions: Iterable[Version]) -> list[Version]:
    """The histories of one cell from several places as one, which is the same in whatever order they come."""
    known: dict[tuple[str | None, int], Version] = {}
    for one in versions:
        other = known.get(key := (one.source, one.again))
        known[key] = one if other is None or other == one else _both(one, other)
    return sorted(known.values(), key=lambda one: (one.time, one.source or "", one.again))


def _both(one: Version, other: Version) -> Version:
    last_checked = max(one, other, key=lambda each: (each.checked, each.verdict, each.exercise))
    return replace(
        last_checked,
        time=min(one.time, other.time),
        replaced=one.replaced or other.replaced,
        ticked=one.ticked or other.ticked,
        type=min(one.type, other.type),
        help=tuple(sorted({*one.help, *other.help})),
    )


def rivals(versions: list[Version]) -> list[Version]:
    """The versions from which no other grew. The last is shown: it passed, or else is the newest."""
    # Two places may each have gone from one text to the other.
    ends = [one for one in versions if not one.replaced] or joined(versions)[-1:]
    return sorted(ends, key=lambda one: (one.source is not None, one.merit, one.time, one.source or ""))


def shown(versions: list[Version]) -> str | None:
    return rivals(versions)[-1].source if versions else None


def grown(versions: list[Version], source: str | None, time: float, kind: str) -> list[Version]:
    """The history once the cell holds this text, which an editor that keeps no history may have put there."""
    if source == shown(versions):
        return versions
    again = max((one.again + 1 for one in versions if one.source == source), default=0)
    time = max([time, *(one.time + 1 for one in versions)])
    return [*(replace(one, replaced=True) for one in versions), Version(time, source, again, type=kind)]


def _text(value: object) -> str:
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else ""


def _number(value: object) -> float:
    return value if isinstance(value, int | float) and 0 <= value < LAST_TIME else 0
