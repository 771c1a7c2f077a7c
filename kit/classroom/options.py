"""What the teacher asked for, checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.tutor import catalog
from kit.tutor.exercise import Exercise
from kit.tutor.lessons import Choice, choose, parts_of


@dataclass(frozen=True)
class Options:
    paths: Sequence[Path]
    out: Path
    lessons: Sequence[str]
    exercise_files: Sequence[Path]
    roster: Path | None
    assignment: str | None
    layout: str | None
    hide_names: bool
    sandbox: str | None
    time_limit: float
    jobs: int | None

    def exercises(self) -> list[str]:
        """Those of the chosen lessons and parts, extras too. This runs the teacher's own files."""
        for file in self.exercise_files:
            catalog.add_exercises_from(file)
        choice = self.choice()
        return [name for name, exercise in catalog.everything().items() if _is_chosen(exercise, choice)]

    def choice(self) -> Choice:
        """The lessons and parts that count. A teacher's own are known only after `exercises`."""
        with_exercises = dict.fromkeys(exercise.lesson for exercise in catalog.everything().values())
        return choose(self.lessons, with_exercises)


def _is_chosen(exercise: Exercise, choice: Choice) -> bool:
    if exercise.lesson not in choice:
        return False
    part_ids = choice[exercise.lesson]
    if not part_ids:
        return True
    return any(exercise.name in part.tasks for part in parts_of(exercise.lesson) if part.id in part_ids)
