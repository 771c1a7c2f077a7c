"""One row for each student: joins the parts of their work, tells namesakes apart, and orders the weeks."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kit.classroom.collect import names
from kit.classroom.collect.files import File, FileIndex, Node
from kit.language import _

NAMESAKE = _("Another hand-in has this name. They may be two students, so each has a row.")


@dataclass(eq=False)
class Claim:
    """What a school system's reader says about a file or folder: whose work it is, or why it is `ignored`."""

    node: Node
    name: str = ""
    id: str = ""  # The system's own for this person, if it is the same in every download.
    number: str = ""  # Tells two people of one name apart, within this download only.
    full_name: str = ""  # If `name` is a user name.
    own_name: str = ""  # What the student called the file, if the system renamed it.
    attempt: float = 0  # A later attempt beats an earlier one, whatever its files are called.
    handed_in: float = 0  # Stands in for the file's time, if the system does not keep that.
    note: str = ""  # For the teacher, if the reader is unsure.
    ignored: str = ""
    # Filled in by the search.
    system: str = ""
    place: str = ""  # The `where` of the class's folder that it was found in.
    week: int = 0


@dataclass(eq=False)
class HandIn:
    """All of one student's work. `student` is unlike any other in the class."""

    student: str
    claims: list[Claim]
    notes: list[str] = field(default_factory=list)  # For the teacher: any doubt about who this is.
    shared: list[File] = field(default_factory=list)  # Modules that lie beside the whole class's notebooks.

    @property
    def files(self) -> list[File]:
        return [file for claim in self.claims for file in claim.node.files()]

    @property
    def first(self) -> Claim:
        return self.claims[0]


def one_each(claims: list[Claim], index: FileIndex) -> list[HandIn]:
    by_name: dict[str, list[HandIn]] = defaultdict(list)
    parts = _surely_one(claims, index)
    classes: dict[str, Counter[str]] = defaultdict(Counter)
    for part in parts:
        classes[part.first.place][part.student] += 1
    for part in parts:
        namesakes = by_name[part.student]
        others = namesakes if classes[part.first.place][part.student] == 1 else []
        same = [one for one in others if all(_is_one(claim, part, classes, index) for claim in one.claims)]
        if len(same) == 1:
            if not any(_are_weeks(claim.place, part.first.place, classes) for claim in same[0].claims):
                places = ", ".join(dict.fromkeys(claim.place for claim in same[0].claims + part.claims))
                same[0].notes.append(
                    _("Work under this name was taken for one student's: {places}", places=places)
                )
            same[0].claims += part.claims
        else:
            namesakes.append(part)
    _tell_apart(by_name)
    everybody = [hand_in for namesakes in by_name.values() for hand_in in namesakes]
    for hand_in in everybody:
        hand_in.notes[:0] = dict.fromkeys(claim.note for claim in hand_in.claims if claim.note)
    return sorted(everybody, key=lambda hand_in: names.alphabetical(hand_in.student))


def _surely_one(claims: list[Claim], index: FileIndex) -> list[HandIn]:
    """Joins what has one id, or one name and number, or one name in one place."""
    joined: dict[object, HandIn] = {}
    for claim in claims:
        key: object = (claim.name, claim.number, claim.place)
        if claim.id:
            key = (claim.system, claim.id)
        elif claim.number and claim.system == "moodle":
            key = (claim.name, claim.number)
        elif key in joined and _could_be_two(joined[key], claim, index):
            key = claim
        joined.setdefault(key, HandIn(claim.name, [])).claims.append(claim)
    return list(joined.values())


def _could_be_two(earlier: HandIn, claim: Claim, index: FileIndex) -> bool:
    """Two packs from "Ana" that answer the same exercises. One learner's have some saved file in common."""
    if claim.system != "packs" or len(names.words(claim.name)) > 1:
        return False
    old, new = earlier.files, list(claim.node.files())
    saved = [{(f.name, f.modified) for f in files if index.answered([f])} for files in (old, new)]
    return saved[0].isdisjoint(saved[1]) and not index.answered(old).isdisjoint(index.answered(new))


def _is_one(claim: Claim, part: HandIn, classes: dict[str, Counter[str]], index: FileIndex) -> bool:
    """For work under one name that no id ties together."""
    here, there = claim.place, part.first.place
    if (claim.id and part.first.id and claim.system == part.first.system) or names.names_the_work(claim.name):
        return False
    if classes[here][claim.name] > 1:
        return False
    groups = _groups(here), _groups(there)
    if all(groups) and groups[0] != groups[1]:
        return False
    if _are_weeks(here, there, classes):
        return True
    if min(len(classes[here]), len(classes[there])) > 2:  # Two classes that share nobody else.
        return False
    return index.answered(claim.node.files()).isdisjoint(index.answered(part.files))


def _are_weeks(here: str, there: str, classes: dict[str, Counter[str]]) -> bool:
    """Whether two places hold one class's work: by their names, or because most of their students agree."""
    steps = set(_steps(here)) ^ set(_steps(there))
    if any(map(names.names_a_batch, steps)):
        return True
    fewer, more = sorted((classes[here], classes[there]), key=len)
    common = sum(name in more for name in fewer)
    return common > 1 and 2 * common > len(fewer)


def _steps(place: str) -> list[str]:
    return [step.removesuffix(".zip") for step in place.split("/")]


def _groups(place: str) -> set[str]:
    return {names.plain(step) for step in _steps(place) if names.names_a_group(step)}


def _tell_apart(by_name: dict[str, list[HandIn]]) -> None:
    taken = {name for name, namesakes in by_name.items() if len(namesakes) == 1}
    for name, namesakes in by_name.items():
        if len(namesakes) == 1:
            continue
        firsts = [hand_in.first for hand_in in namesakes]
        choices = [
            [claim.id or (claim.number if claim.system == "moodle" else "") for claim in firsts],
            [", ".join(filter(names.names_a_group, _steps(claim.place))) for claim in firsts],
            [_steps(claim.place)[-1] for claim in firsts],
            [claim.node.name for claim in firsts],
            [claim.node.where for claim in firsts],
        ]
        marks = next(
            (marks for marks in choices if all(marks) and len(set(marks)) == len(marks)), choices[-1]
        )
        for hand_in, mark in zip(namesakes, marks, strict=True):
            hand_in.student = f"{name} ({mark})"
            while hand_in.student in taken:
                hand_in.student += "+"
            taken.add(hand_in.student)
            if not all(claim.id for claim in firsts):
                hand_in.notes.append(NAMESAKE)


def put_in_order(hand_ins: list[HandIn], claims: list[Claim]) -> list[str]:
    """The weeks' names, oldest first, or none if nobody is in two. Each claim gets its week's number."""
    weeks: dict[str, list[Claim]] = defaultdict(list)
    routes = {claim.place: claim.place.split("/") for claim in claims}
    shared = set.intersection(*map(set, routes.values())) if routes else set()
    for claim in claims:
        own = [step.removesuffix(".zip") for step in routes[claim.place] if step not in shared]
        batches = [step for step in own if names.names_a_batch(step)]
        weeks["/".join(batches or own) or routes[claim.place][-1]].append(claim)
    are_numbered = len({re.sub(r"\d+", "", week) for week in weeks}) == 1
    order = sorted(weeks, key=lambda week: names.alphabetical(week) if are_numbered else _age(weeks[week]))
    for number, week in enumerate(order):
        for claim in weeks[week]:
            claim.week = number
            if are_numbered and not claim.handed_in:
                for file in claim.node.files():
                    file.handed_in = number  # A file's own time may be that of the download.
    in_several = sum(len({claim.week for claim in hand_in.claims}) > 1 for hand_in in hand_ins)
    return order if 4 * in_several >= len(hand_ins) > 0 else []


def _age(claims: list[Claim]) -> tuple[float, ...]:
    ages = [(file.attempt, file.handed_in, file.modified) for claim in claims for file in claim.node.files()]
    return statistics.median_low(ages) if ages else (0, 0, 0)
