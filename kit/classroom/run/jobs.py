"""What goes into a box and what comes out of it, as plain data."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import kit
from kit import language
from kit.classroom.results import Mark
from kit.tutor import catalog

DECIDING_FOLDERS = ("banana", "course", "flower", "learner_code", "tutor")


@dataclass(frozen=True, eq=False)
class Job:
    """One notebook's code, the exercises to check in it, and the files that lie beside it."""

    cells: Sequence[str] = field(repr=False)
    exercises: Sequence[str]
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @cached_property
    def key(self) -> str:
        """A digest of all that decides the result, so that unchanged work need not be run again."""
        teachers = {Path(exercise.solution.__code__.co_filename) for exercise in catalog.added()}
        digest = hashlib.sha256(_digest_of_the_kit())
        for path in sorted(filter(Path.is_file, teachers)):
            digest.update(path.read_bytes())
        digest.update(ascii((language.spoken(), list(self.cells), list(self.exercises))).encode())
        for name, content in sorted(self.files.items()):
            digest.update(ascii((name, len(content))).encode() + content)
        return digest.hexdigest()[:32]


@dataclass
class Checked:
    """A mark for each of a job's exercises, and why any statement outside the functions was skipped."""

    marks: dict[str, Mark] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)

    @property
    def is_lasting(self) -> bool:
        """False if another computer or a longer time limit might give other marks."""
        return not any(mark.status in ("unmarked", "timeout") for mark in self.marks.values())


@cache
def _digest_of_the_kit() -> bytes:
    package = Path(kit.__file__).parent
    paths = sorted(path for folder in DECIDING_FOLDERS for path in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).digest()
