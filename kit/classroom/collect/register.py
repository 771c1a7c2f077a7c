"""Who is who in one class, what the teacher has said about it, and how a learner is looked up."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kit.classroom.collect import names

ONE, SEVERAL, NEW, NOBODY = "one", "several", "new", "nobody"

# Nobody has two ids of one of these kinds.
LIFELONG = ("canvas", "blackboard", "brightspace", "nbgrader")


@dataclass(eq=False)
class Learner:
    """`key` never changes. `name` is unlike any other in the class."""

    key: str
    name: str
    ids: list[str] = field(default_factory=list)  # Such as "canvas:3143", "pack:ab12" and "name:Zosia".
    is_listed: bool = False  # On a roster.
    return_to: dict[str, str] = field(default_factory=dict)  # By system: the name that feedback must have.

    @property
    def own_name(self) -> str:
        """Without what tells it from a namesake's."""
        return next((name for name in self.of("name") if self.name.startswith(f"{name} (")), self.name)

    def of(self, kind: str) -> list[str]:
        return [one.removeprefix(f"{kind}:") for one in self.ids if one.startswith(f"{kind}:")]

    def learn(self, ids: list[str]) -> None:
        self.ids = list(dict.fromkeys(self.ids + ids))


@dataclass(eq=False)
class Person:
    """One row of a roster."""

    name: str
    ids: list[str] = field(default_factory=list)  # The first is unlike any other row's.
    number: str = ""  # In the system that made the roster.
    group: str = ""
    is_expected: bool = True  # To hand something in. Somebody who is excused is not.
    is_a_preview: bool = False  # A system's pretend student, who is a learner only with a hand-in.
    handed_in: float = 0  # When, if the roster says.


@dataclass(frozen=True)
class Doubt:
    """A question that only the teacher can answer. The same files give the same `id` again."""

    id: str
    where: str
    question: str
    choices: dict[str, str]  # Each answer, with its words for the teacher.
    takes_a_name: bool = False  # Whether any other learner's name is an answer too, or a new one.


def digest(*facts: object) -> str:
    """A doubt's id is its first eight digits."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


@dataclass
class Register:
    """The markbook stores this."""

    learners: dict[str, Learner] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Register":
        learners = [Learner(**learner) for learner in data["learners"]]
        return cls({learner.key: learner for learner in learners}, dict(data["answers"]))

    def as_json(self) -> dict[str, Any]:
        return {"learners": list(map(asdict, self.learners.values())), "answers": dict(self.answers)}

    def answer(self, doubt: str, text: str) -> None:
        """An answer takes effect when the same files are collected again."""
        self.answers[doubt.strip().lower()] = names.readable(text).strip()

    def add(self, name: str, label: str = "") -> Learner:
        """A new learner. `label` is the name with what tells it from a namesake's."""
        learner = Learner(str(len(self.learners) + 1), "", [f"name:{name}"])
        self.rename(learner, label or name)
        self.learners[learner.key] = learner
        return learner

    def rename(self, learner: Learner, name: str) -> None:
        self._names.discard(learner.name)
        learner.name, number = name, 1
        while learner.name in self._names:
            number += 1
            learner.name = f"{name} ({number})"
        self._names.add(learner.name)

    @cached_property
    def _names(self) -> set[str]:
        return {learner.name for learner in self.learners.values()}

    def named(self, text: str) -> Learner | None:
        fitting = self.fitting(text)
        return fitting[0] if len(fitting) == 1 else None

    def fitting(self, text: str) -> list[Learner]:
        """Whom a teacher can mean, whatever the case, the accents and the words' order."""
        text, everybody = names.readable(text).strip(), self.learners.values()
        spelled = names.spelled(text)
        exactly = [one for one in everybody if one.name == text]
        return exactly or [
            one for one in everybody if spelled in map(names.spelled, [one.name, *one.of("name")])
        ]


class Directory:
    """The learners who are known at one moment, to look up."""

    def __init__(self, learners: Iterable[Learner]) -> None:
        self.learners = list(learners)
        self._by: dict[str, list[Learner]] = defaultdict(list)
        for learner in self.learners:
            for key in {*learner.ids, *_name_keys(learner)}:
                self._by[key].append(learner)

    def with_id(self, id: str, name: str) -> list[Learner]:
        """A number of Moodle's may be a group's or another site's, which the name then shows."""
        kind, _colon, number = id.partition(":")
        is_anonymous = re.compile(rf".*\D{re.escape(number)}").fullmatch if kind == "moodle" else None
        if is_anonymous is None or is_anonymous(name):
            return self._by[id]
        return [one for one in self._by[id] if is_anonymous(one.name) or _could_be_called(one, name)]

    def called(self, spellings: Sequence[str], ids: Sequence[str]) -> list[Learner]:
        """Those of this name or login whom no id rules out. An id may then tell namesakes apart."""
        for kind, spell in (("exactly", str.casefold), ("plainly", names.plain)):
            keys = [f"{kind}:{run_together(spell(name))}" for name in spellings if name]
            if fits := [one for key in keys for one in self._by[key] if not _ruled_out(one, ids)]:
                sharing = [one for one in fits if set(ids) & set(one.ids)]
                return list(dict.fromkeys(sharing or fits))
        return []

    def partly_called(self, name: str, ids: Sequence[str]) -> list[Learner]:
        """A learner may sign as Zofia, or leave out a middle name."""
        return [one for one in self.learners if _is_partly_called(one, name) and not _ruled_out(one, ids)]


def _pieces(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name) or [name]


def run_together(name: str) -> str:
    return "".join(_pieces(name))


def _name_keys(learner: Learner) -> Iterator[str]:
    """Surname first or last, run together as Canvas writes it: zofiazak and zakzofia."""
    logins = [part for login in learner.of("login") for part in (login, login.partition("@")[0])]
    for kind, spell in (("exactly", str.casefold), ("plainly", names.plain)):
        for pieces in (_pieces(spell(name)) for name in learner.of("name") + learner.of("reading")):
            yield from (f"{kind}:{''.join(pieces[start:] + pieces[:start])}" for start in range(len(pieces)))
        yield from (f"{kind}:{run_together(spell(login))}" for login in logins)


def _is_partly_called(learner: Learner, name: str) -> bool:
    own = set(names.spelled(name).split())
    others = [set(names.spelled(one).split()) for one in learner.of("name")]
    return any((own < its or its < own) and not "".join(own & its).isdigit() for its in others if own and its)


def _could_be_called(learner: Learner, name: str) -> bool:
    return is_called(learner, name) or _is_partly_called(learner, name)


def is_called(learner: Learner, name: str) -> bool:
    return f"plainly:{run_together(names.plain(name))}" in _name_keys(learner)


def _ruled_out(learner: Learner, ids: Sequence[str]) -> bool:
    kinds = {id.partition(":")[0] for id in ids} - {id.partition(":")[0] for id in ids if id in learner.ids}
    return any(learner.of(kind) for kind in kinds.intersection(LIFELONG))


def on_roster(people: Sequence[Person], register: Register) -> dict[Person, Learner]:
    """The learner of each row that has one."""
    known = Directory(register.learners.values())
    return {person: fits[-1] for person in people if (fits := known.with_id(person.ids[0], person.name))}


def enroll(people: Sequence[Person], register: Register) -> None:
    """Makes a learner of each row. Namesakes who are known already wait for their work to tell them apart."""
    found = on_roster(people, register)
    free = Directory(one for one in register.learners.values() if one not in found.values())
    unlisted = Directory(one for one in free.learners if not one.is_listed)
    fits = {
        person: free.called([person.name], person.ids) or unlisted.partly_called(person.name, person.ids)
        for person in people
        if person not in found
    }
    suitors = Counter(learner for its in fits.values() for learner in its)
    namesakes = Counter(person.name for person in people)
    for place, person in enumerate(people, 1):
        its = [found[person]] if person in found else fits[person]
        label = person.name if namesakes[person.name] == 1 else f"{person.name} ({person.number or place})"
        if len(its) == 1 and suitors[its[0]] <= 1:
            learner = its[0]
        elif its and all(suitors[one] <= len(its) for one in its):
            continue
        else:
            learner = register.add(person.name, label)
        if not learner.is_listed:
            register.rename(learner, label)
        learner.is_listed = True
        learner.learn([f"name:{person.name}", *person.ids])
