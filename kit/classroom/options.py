"""What the teacher asked for, checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.classroom import GradingError
from kit.language import _
from kit.tutor import catalog, lesson_names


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
    require_sandbox: bool
    time_limit: float
    jobs: int | None

    def exercises(self) -> list[str]:
        """Those of the chosen lessons, extras too. This runs the teacher's own files."""
        for file in self.exercise_files:
            try:
                catalog.add_exercises_from(file)
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                raise GradingError(_("{file} could not be run: {cause}", file=file, cause=cause)) from None
        known = catalog.everything()
        lessons = list(dict.fromkeys(exercise.lesson for exercise in known.values()))
        chosen = set()
        for word in (word for words in self.lessons for word in words.split(",")):
            if not (named := lesson_names.meant_by(word, lessons)):
                raise GradingError(
                    _(
                        "No lesson {name} has exercises. Choose from: {names}.",
                        name=repr(word),
                        names=", ".join(lessons),
                    )
                )
            chosen.update(named)
        return [name for name, exercise in known.items() if not chosen or exercise.lesson in chosen]
