"""Several copies of one notebook become one, cell by cell. Their order makes no difference to the answers.

A lesson says in `metadata.kit.given` what each cell held as it was handed out. So a cell that the learner
never changed is known in any language and edition, and takes the text of the edition that is merged into.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kit.tutor.saved_work import versions
from kit.tutor.saved_work.versions import HISTORY, Learner, Version, field

Document = dict[str, Any]
Cell = dict[str, Any]
Place = tuple[int, str, int]  # Of a learner's own cell: times moved, the lesson's cell above, and its rank.

LESSON_FORMAT = 2
_DEFINED = re.compile(r"(?m)^def +(\w+)")  # not text
_HOUSEKEEPING = re.compile(
    r"\s*|import kit|(# *|import kit; *)?kit\.(pack|restore)\(.*\)\s*(#.*)?"
)  # not text


class Copy(NamedTuple):
    """A notebook as `files.document_in` gives it, and when it was saved."""

    document: Document
    saved: float = 0


class Merged(NamedTuple):
    document: Document
    contested: list[str]  # The name or first line of each cell that two copies have changed differently.


def stamp(cells: Sequence[Cell]) -> dict[str, Any]:
    """What a lesson's `metadata.kit` says about the cells that are handed out."""
    typed = "\0".join(cell["source"] for cell in cells if cell["source"].strip())
    return {
        "format": LESSON_FORMAT,
        "edition": hashlib.sha256(typed.encode()).hexdigest()[:16],
        "given": {cell.get("id", ""): digest(cell["source"]) for cell in cells},
    }


def digest(source: str) -> str:
    """kit/lab/flower-banana/history.js works out the same."""
    return f"{zlib.crc32(source.rstrip().encode()):08x}"


def about(document: Document) -> dict[str, Any]:
    return field(document, "metadata", "kit")


def histories_in(document: Document) -> dict[str, list[Version]]:
    """Of each cell that the learner has changed, whether or not their editor has recorded that."""
    return _Side.of(Copy(document), document).histories


def has_work(document: Document) -> bool:
    """Running a cell is not work, nor is a line that packs or restores."""
    histories = histories_in(document).values()
    lines = (line for history in histories for one in history for line in (one.source or "").splitlines())
    return not all(map(_HOUSEKEEPING.fullmatch, lines))


def merge(first: Copy, *others: Copy, learner: Learner | None = None) -> Merged:
    """The first copy gives the lesson's own text, and its outputs come first."""
    frame = _with_worked_parts(first.document, [copy.document for copy in others])
    sides = [_Side.of(copy, frame) for copy in (first, *others)]
    given = _given(frame)
    histories = {
        key: versions.joined(one for side in sides for one in side.histories.get(key, ()))
        for key in sorted({key for side in sides for key in side.histories})
    }
    in_lesson = list(dict.fromkeys(cell["id"] for cell in frame["cells"] if cell.get("id") in given))
    own = [key for key in histories if key not in in_lesson and versions.shown(histories[key])]
    places = {key: max(side.places.get(key, (0, "", 0)) for side in sides) for key in own}
    cells = [_cell(key, histories.get(key, []), sides, key in given) for key in _in_order(in_lesson, places)]
    _add_outputs(cells, sides)

    records = {
        key: {"versions": [one.as_json() for one in history]}
        | ({"place": list(places[key])} if key in places else {})
        for key, history in histories.items()
    }
    owner = learner or max(versions.learner_in(copy.document) for copy in (first, *others))
    metadata = dict(field(frame, "metadata"))
    if given:
        place = _last_place(first, *others)
        metadata["kit"] = about(frame) | {"format": LESSON_FORMAT, "given": given} | place
    if records:
        metadata[HISTORY] = {"format": versions.FORMAT, "learner": owner._asdict(), "cells": records}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    contested = [_label(history) for key, history in histories.items() if _is_contested(key, history, sides)]
    return Merged(document, contested)


@dataclass(frozen=True)
class _Side:
    """One copy, with whatever was typed since its history ends added to that."""

    cells: dict[str, Cell]
    untouched: set[str]
    histories: dict[str, list[Version]]
    places: dict[str, Place]

    @classmethod
    def of(cls, copy: Copy, frame: Document) -> "_Side":
        cells, untouched = _identified(copy.document, frame)
        records = versions.records_in(copy.document)
        given, histories = _given(copy.document), {}
        for key in {**records, **cells}:
            history = versions.joined(versions.versions_in(records.get(key)))
            if key in cells and cells[key]["source"] != versions.shown(history):
                source = None if key in untouched else cells[key]["source"]
                history = versions.grown(history, source, copy.saved, cells[key]["cell_type"])
            elif key not in cells and key not in given:
                history = versions.grown(history, None, copy.saved, "code")
            if history:
                histories[key] = _with_tick(history, copy.document)
        in_lesson = _given(frame).keys() & {cell.get("id") for cell in frame["cells"]}
        order = [key for key in cells if key in in_lesson or versions.shown(histories.get(key, []))]
        return cls(cells, untouched, histories, _places(order, in_lesson, records))


@cache
def _format_1_cells() -> dict[str, str]:
    """Lessons of format 1 had no stamp. These are the digests of all that were released, by the cell's id."""
    return dict(json.loads(Path(__file__).with_name("format_1_cells.json").read_bytes()))


def _given(document: Document) -> dict[str, str]:
    """For each of the lesson's own cells, the digests of the texts that it may have been handed out with."""
    if "given" in about(document):
        return {key: str(value) for key, value in field(about(document), "given").items()}
    now = stamp(document["cells"])
    if about(document).get("edition") == now["edition"]:
        return dict(now["given"])
    return {key: _format_1_cells()[key] for key in now["given"] if key in _format_1_cells()}


def _identified(document: Document, frame: Document) -> tuple[dict[str, Cell], set[str]]:
    """The cells by id, and the ids of those that hold nothing of the learner's.

    Some editors drop ids, and a cell that is cut and pasted gets a new one. Its text then shows what it is.
    """
    given, framed = _given(document), _given(frame)
    present = {cell.get("id") for cell in document["cells"]}
    missing = {one["id"]: one for one in frame["cells"] if one.get("id") in framed.keys() - present}
    cells, untouched = {}, set()
    for cell in document["cells"]:
        key, mark = str(cell.get("id", "")), digest(cell["source"])
        marks = f"{given.get(key)} {framed.get(key)}" if key else " ".join(_format_1_cells().values())
        is_untouched = mark in marks or (key not in given and not cell["source"].strip())
        if key not in framed and (found := _stands_for(cell, missing, framed, is_untouched)):
            key, is_untouched = missing.pop(found)["id"], is_untouched or mark in framed[found]
        while not key or key in cells:
            key = digest(key + cell["source"])
        kind = cell["cell_type"] if cell.get("cell_type") in ("markdown", "raw") else "code"
        cells[key] = cell | {"id": key, "cell_type": kind}
        if is_untouched:
            untouched.add(key)
    return cells, untouched


def _stands_for(
    cell: Cell, missing: dict[str, Cell], given: dict[str, str], is_untouched: bool
) -> str | None:
    """The missing cell that had this text, or else the last one that defines the same function."""
    mark, defined = digest(cell["source"]), set(_DEFINED.findall(cell["source"]))
    same = [key for key in missing if mark in given[key] + _format_1_cells().get(key, "")]
    if same or is_untouched:
        return same[0] if same else None
    code = [one for one in reversed(missing.values()) if one.get("cell_type") == "code"]
    return next((one["id"] for one in code if defined.intersection(_DEFINED.findall(one["source"]))), None)


def _with_tick(history: list[Version], document: Document) -> list[Version]:
    """Where no verdict was recorded, the saved output of the check is all that tells a right answer."""
    last = versions.rivals(history)[-1]
    if last.verdict or not (names := _DEFINED.findall(last.source or "")):
        return history
    checks = [cell for cell in document["cells"] if any(f"check({name})" in cell["source"] for name in names)]
    if not any(f"✓ {name}:" in str(cell.get("outputs")) for cell in checks for name in names):
        return history
    return [replace(one, ticked=True) if one is last else one for one in history]


def _places(order: list[str], in_lesson: set[str], records: dict[str, Any]) -> dict[str, Place]:
    """Where the learner's own cells are. The places on record hold for as long as they give this order."""
    own = [key for key in order if key not in in_lesson]
    places: dict[str, Place] = {}
    for key in own:
        match field(records, key).get("place"):
            case [int(moves), str(above), int(rank)]:
                places[key] = moves, above, rank
    if len(places) == len(own) and _in_order([key for key in order if key in in_lesson], places) == order:
        return places
    moves, above = 1 + max((place[0] for place in places.values()), default=0), ""
    for rank, key in enumerate(order):
        if key in in_lesson:
            above = key
        else:
            places[key] = moves, above, rank
    return places


def _in_order(in_lesson: list[str], places: dict[str, Place]) -> list[str]:
    number = {key: at for at, key in enumerate(["", *in_lesson])}
    ranks = {key: (number[key], -1) for key in in_lesson}
    ranks |= {key: (number.get(above, len(number)), rank) for key, (_moves, above, rank) in places.items()}
    return sorted(ranks, key=lambda key: (ranks[key], key))


def _cell(key: str, history: list[Version], sides: list[_Side], is_given: bool) -> Cell:
    """The cell with the text that is to be shown."""
    source, having = versions.shown(history), [side for side in sides if key in side.cells]
    if source is None:
        same = [side.cells[key] for side in having if key in side.untouched]
    else:
        same = [side.cells[key] for side in having if side.cells[key]["source"] == source]
    cell = same[0] if same else {"source": source or "", "cell_type": history[-1].type}
    handed_out = having[0].cells[key] if is_given and having else cell
    kind, metadata = handed_out["cell_type"], dict(field(handed_out, "metadata"))
    for side in having:  # What the page notes in a cell, such as a guess, is work too.
        noted = field(side.cells[key], "metadata")
        metadata = {name: value for name, value in noted.items() if name.startswith("kit_")} | metadata
    metadata.pop("kit_own", None)  # This is the code that gaps stand in for, so it goes with the text.
    metadata |= {name: value for name, value in field(cell, "metadata").items() if name == "kit_own"}
    made = {"id": key, "cell_type": kind, "metadata": metadata, "source": cell["source"]}
    if kind == "code":
        return made | {"execution_count": None, "outputs": []}
    return made | ({"attachments": cell["attachments"]} if "attachments" in cell else {})


def _add_outputs(cells: list[Cell], sides: list[_Side]) -> None:
    """Outputs come from a copy with the same code, so that a verdict is about the answer that is shown."""
    for side in reversed(sides):
        differing = [one for one in cells if one["source"] != side.cells.get(one["id"], {}).get("source")]
        outdated = {name for one in differing for name in _DEFINED.findall(one["source"])}
        for cell in cells:
            if "outputs" not in cell or cell in differing or not side.cells[cell["id"]].get("outputs"):
                continue
            if outdated.isdisjoint(re.findall(r"\w+", cell["source"])):
                cell |= {key: side.cells[cell["id"]].get(key) for key in ("execution_count", "outputs")}


def _is_contested(key: str, history: list[Version], sides: list[_Side]) -> bool:
    """Only a contest that this merge has made is news."""

    def rivals(among: list[Version]) -> set[str]:
        return {one.source for one in versions.rivals(among) if one.source is not None}

    now = rivals(history)
    return len(now) > 1 and all(now != rivals(side.histories.get(key, [])) for side in sides)


def _label(history: list[Version]) -> str:
    source = (versions.shown(history) or "").strip()
    return next(iter(_DEFINED.findall(source)), source.partition("\n")[0][:40])


def _last_place(*copies: Copy) -> dict[str, Any]:
    """Where the learner stopped."""
    marked = [copy for copy in copies if "place" in about(copy.document)]
    return {"place": about(max(marked, key=lambda copy: copy.saved).document)["place"]} if marked else {}


def _with_worked_parts(frame: Document, others: list[Document]) -> Document:
    """A site may hold only some parts of a lesson. Any other part stays once the learner has worked in it."""
    if not about(frame).get("partial"):
        return frame
    cells, parts, given = list(frame["cells"]), list(about(frame)["parts"]), _given(frame)
    for other in others:
        known, untouched = _identified(other, other)
        worked = known.keys() - untouched - given.keys()
        for part in about(other).get("parts", []):
            if worked.isdisjoint(part["cells"]) or any(part["id"] == one["id"] for one in parts):
                continue
            present = {cell["id"] for cell in cells}
            needed = [key for key in part["builds_on"] if key not in present]
            keys = [key for key in needed + part["cells"] if key in known]
            later = {key for one in parts if one["id"] > part["id"] for key in one["cells"]}
            cells = [cell for cell in cells if cell["id"] not in keys]
            at = next((at for at, cell in enumerate(cells) if cell["id"] in later), len(cells))
            cells[at:at] = [known[key] for key in keys]
            given |= {key: _given(other).get(key, "") for key in keys if key not in given}
            parts = sorted([*parts, part], key=lambda one: one["id"])
    metadata = frame["metadata"] | {"kit": about(frame) | {"parts": parts, "given": given}}
    return frame | {"cells": cells, "metadata": metadata}
