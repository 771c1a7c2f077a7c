"""Who is who in one class, and what the teacher has said about it. The markbook stores this."""

import hashlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from kit.classroom.collect import names

ONE, SEVERAL, NEW, NOBODY = "one", "several", "new", "nobody"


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
    learners: dict[str, Learner] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Register":
        learners = [Learner(**learner) for learner in data["learners"]]
        return cls({learner.key: learner for learner in learners}, dict(data["answers"]))

    def as_json(self) -> dict[str, Any]:
        return {"learners": list(map(asdict, self.learners.values())), "answers": dict(self.answers)}

    def answer(self, doubt: str, text: str) -> None:
        """It takes effect when the same files are collected again."""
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
