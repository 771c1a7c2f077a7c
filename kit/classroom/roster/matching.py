"""Which hand-in is whose on the roster. A mark is given only where exactly one person fits one hand-in."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from kit.classroom.collect import names
from kit.classroom.collect.students import NAMESAKE, HandIn
from kit.classroom.roster.roster import Person, Roster
from kit.language import _


@dataclass
class Matches:
    pairs: dict[Person, HandIn] = field(default_factory=dict)
    absent: list[Person] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)  # For each student, why they are in no row.
    strangers: list[HandIn] = field(default_factory=list)  # Those of the unplaced that fit nobody at all.
    notes: list[str] = field(default_factory=list)
    is_by_names_alone: bool = False  # Though Moodle's numbers should have fitted.

    def hold_back(self, students: Sequence[str], why: str) -> None:
        self.unplaced |= {one.student: why for one in self.pairs.values() if one.student in students}
        self.pairs = {person: one for person, one in self.pairs.items() if one.student not in students}


def name_as_on(roster: Roster, hand_ins: list[HandIn]) -> None:
    """Where a number settles who it is, the roster's name replaces Canvas's, and tells namesakes apart."""
    taken = {hand_in.student for hand_in in hand_ins}
    for person, hand_in in match(roster, hand_ins).pairs.items():
        if person.number not in _numbers(roster, hand_in) or person.group == hand_in.first.name:
            continue
        if person.label not in taken and (roster.system == "canvas" or person.label != person.name):
            hand_in.student = person.label
            taken.add(person.label)
        if person.label != person.name and NAMESAKE in hand_in.notes:
            hand_in.notes.remove(NAMESAKE)
    hand_ins.sort(key=lambda hand_in: names.alphabetical(hand_in.student))


def match(roster: Roster, hand_ins: Sequence[HandIn]) -> Matches:  # noqa: C901
    """The surest evidence is used first."""
    found, unsure = Matches(), set[Person]()
    waiting = list(hand_ins)
    numbered: set[str] = set()  # The downloads that are known to share the roster's numbers.

    def pair(  # noqa: C901
        of_person: Callable[[Person], Iterable[str]],
        of_hand_in: Callable[[HandIn], Iterable[str]],
        note: str = "",
    ) -> None:
        people: dict[str, set[Person]] = defaultdict(set)
        for person in roster.people:
            if note or person not in found.pairs:
                for key in filter(None, of_person(person)):
                    people[key].add(person)
        fits = {
            one: {p for key in of_hand_in(one) for p in people[key] if not _differ(roster, p, one, numbered)}
            for one in waiting
        }
        suitors: dict[Person, list[HandIn]] = defaultdict(list)
        for hand_in, its_people in fits.items():
            for person in its_people:
                suitors[person].append(hand_in)
        for hand_in, its_people in fits.items():
            free = [one for one in its_people if one not in found.pairs and one not in unsure]
            if free and len(its_people) == len(suitors[free[0]]) == 1:
                found.pairs[free[0]] = hand_in
                if note:
                    found.notes.append(note.format(student=hand_in.student, name=free[0].name))
            elif its_people:
                unsure.update(its_people)
                fitting = ", ".join(sorted(one.label for one in its_people))
                found.unplaced[hand_in.student] = _(
                    "More than one name or hand-in fits: {names}", names=fitting
                )
        waiting[:] = [hand_in for hand_in in waiting if not fits[hand_in]]

    groups = defaultdict(list)
    for person in roster.people:
        groups[person.group].append(person)
    for hand_in in [one for one in waiting if one.first.system == roster.system and one.first.name in groups]:
        found.pairs |= dict.fromkeys(groups[hand_in.first.name], hand_in)
        waiting.remove(hand_in)
    pair(lambda person: [person.number], partial(_numbers, roster))
    is_from_moodle = roster.system == "moodle" and any(one.first.system == "moodle" for one in hand_ins)
    found.is_by_names_alone = is_from_moodle and not found.pairs
    numbered |= {
        c.place for person, one in found.pairs.items() for c in one.claims if c.number == person.number
    }
    pair(_logins, lambda one: [claim.id.casefold() for claim in one.claims if claim.system != "canvas"])
    for spelling in (str.casefold, names.plain):
        pair(partial(_rotations, spelling), partial(_spellings, spelling))
    pair(_logins, lambda one: [one.first.name.casefold()])
    pair(
        _parts,
        lambda one: [" ".join(sorted(names.words(one.first.name)))],
        _("{student} was taken to be {name}."),
    )
    found.strangers = waiting
    for one in waiting:
        found.unplaced[one.student] = (
            _("Nobody in the gradebook has this Canvas id.")
            if roster.system == "canvas" and _numbers(roster, one)
            else _("This number is not in the worksheet, or is somebody else's there.")
            if _binding_numbers(one, numbered)
            else _("Nobody who is left on the roster has this name or number.")
        )
    accounted_for = {*found.pairs, *unsure}
    found.absent = [person for person in roster.people if person.is_expected and person not in accounted_for]
    return found


def _numbers(roster: Roster, hand_in: HandIn) -> list[str]:
    return [claim.id or claim.number for claim in hand_in.claims if claim.system == roster.system]


def _binding_numbers(hand_in: HandIn, numbered: set[str]) -> set[str]:
    """Moodle numbers each assignment afresh, so a number rules out a namesake only in the worksheet's own."""
    own = (claim for claim in hand_in.claims if claim.system == "moodle" and claim.place in numbered)
    return {claim.number for claim in own if claim.number}


def _differ(roster: Roster, person: Person, hand_in: HandIn, numbered: set[str]) -> bool:
    """Canvas's ids never change. A number of Moodle's may be a group's, which the name then shows."""
    numbers = _numbers(roster, hand_in)
    if roster.system == "canvas":
        return bool(numbers) and person.number not in numbers
    if (binding := _binding_numbers(hand_in, numbered)) and person.number not in binding:
        return True
    is_anonymous = person.number in hand_in.first.name or person.number in person.name
    return (
        person.number in numbers
        and not is_anonymous
        and names.words(person.name).isdisjoint(names.words(hand_in.first.name))
    )


def _logins(person: Person) -> list[str]:
    logins = [login.strip().casefold() for login in person.logins]
    return logins + [login.partition("@")[0] for login in logins]


def _pieces(spelling: Callable[[str], str], name: str) -> list[str]:
    return re.findall(r"[^\W_]+", spelling(name)) or [name]


def _rotations(spelling: Callable[[str], str], person: Person) -> list[str]:
    """Surname first or last, run together as Canvas writes it: zofiazak and zakzofia."""
    pieces = _pieces(spelling, person.name)
    return ["".join(pieces[start:] + pieces[:start]) for start in range(len(pieces))]


def _spellings(spelling: Callable[[str], str], hand_in: HandIn) -> list[str]:
    given = [name for claim in hand_in.claims for name in (claim.name, claim.full_name) if name]
    return ["".join(_pieces(spelling, name)) for name in given]


def _parts(person: Person) -> list[str]:
    """One word of the name, or all but one: a learner may sign as Zofia, or leave out a middle name."""
    words = sorted(names.words(person.name))
    return words + [" ".join(other for other in words if other != word) for word in words]
