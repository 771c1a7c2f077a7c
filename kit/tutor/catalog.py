"""Every exercise that the kit knows, in course order."""

import difflib
import pkgutil
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from kit import course as package
from kit.tutor.exercise import Exercise, fresh

LESSONS = {
    "00_play": "Play first",
    "01_board": "The board",
    "02_movement": "Movement",
    "03_jump_chains": "Jump chains",
    "04_scoring": "Scoring",
    "05_turns": "Turns and matches",
    "06_matching": "Matching cards",
    "07_judging": "Judging a round",
    "08_bug_hunt": "Bug hunt",
    "09_memory_bot": "A bot with a memory",
    "10_search": "Search",
    "11_simulation": "Simulation",
    "12_house_rules": "House rules",
}
PRACTICE = "00_play"  # Its exercise teaches check and hint, and counts for no grade.

_added: dict[str, Exercise] = {}


class UnknownExercise(LookupError):
    """No exercise has this name. The message suggests the nearest."""


@cache
def _built_in() -> dict[str, Exercise]:
    modules = [
        import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)
    ]
    listed = [exercise for module in modules for exercise in getattr(module, "EXERCISES", ())]
    return {exercise.name: exercise for exercise in sorted(listed, key=lambda exercise: exercise.lesson)}


def exercises() -> dict[str, Exercise]:
    """The exercises that count, by name: the course's, then those that a teacher added."""
    return {name: found for name, found in (_built_in() | _added).items() if found.lesson != PRACTICE}


def added() -> list[Exercise]:
    return list(_added.values())


def find(name: str) -> Exercise:
    known = _built_in() | _added
    if name in known:
        return known[name]
    close = difflib.get_close_matches(name.lower(), known, 1)
    advice = f"Did you mean {close[0]}?" if close else "kit.progress() lists them all."
    raise UnknownExercise(f"There is no exercise called {name}. {advice} (Stretch tasks have no check.)")


def add_exercise(exercise: Exercise) -> None:
    """Make an exercise of your own known to check, hint, solution and progress."""
    if not isinstance(exercise, Exercise):
        raise TypeError(f"add_exercise takes a kit.Exercise, not {type(exercise).__name__}.")
    if exercise.name in _built_in():
        raise ValueError(f"The course already has an exercise called {exercise.name}. Choose another name.")
    for mistake in exercise.mistakes:
        for program in mistake.programs:
            answers = ((case, right, exercise.answer(program, case)) for case, right in exercise.examples)
            if all(exercise.is_right(*answer) for answer in answers):
                raise ValueError(
                    f"{exercise.name}: no case catches the mistake {mistake.id!r}. Add one that does."
                )
    # Bad cases and a broken picture should fail now, for the teacher, and not later for a learner.
    for case, right in exercise.examples[:1] + exercise.examples[-1:]:
        if exercise.picture:
            exercise.picture(fresh(case), fresh(right), fresh(right))
            exercise.picture(fresh(case), fresh(right), ...)
    _added[exercise.name] = exercise


def add_exercises_from(path: Path) -> None:
    """Run a teacher's file that calls `add_exercise`. Notebooks can then import it by its name."""
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
