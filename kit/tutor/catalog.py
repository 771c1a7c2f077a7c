"""Every exercise that the kit knows, in course order."""

import difflib
import pkgutil
import sys
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from kit import games
from kit.errors import CommandError
from kit.language import _
from kit.learner_code import guard
from kit.tutor.exercise import Exercise, Function, fresh

_added: dict[str, Exercise] = {}


class UnknownExercise(LookupError):
    """No exercise has this name. The message suggests the nearest."""


@cache
def _exercises_of(course: str) -> list[Exercise]:
    """The exercises that a course's modules define, in order. lesson_03_jump_chains is 03_jump_chains."""
    found = []
    for name in sorted(module.name for module in pkgutil.iter_modules(import_module(course).__path__)):
        if name.startswith("lesson_"):
            for value in vars(import_module(f"{course}.{name}")).values():
                if isinstance(value, Exercise):
                    found.append(replace(value, lesson=name.removeprefix("lesson_")))
    return found


def _built_in() -> dict[str, Exercise]:
    return {exercise.name: exercise for game in games.GAMES for exercise in _exercises_of(game.course)}


def everything() -> dict[str, Exercise]:
    """Every exercise by name, extras too: the course's, then those that a teacher added."""
    return {name: found for name, found in _built_in().items() if name not in _added} | _added


def exercises() -> dict[str, Exercise]:
    """The exercises that count toward a total."""
    return {name: found for name, found in everything().items() if not found.extra}


def added() -> list[Exercise]:
    return list(_added.values())


def find(name: str) -> Exercise:
    known = everything()
    if name in known:
        return known[name]
    close = nearest(name)
    advice = _("Did you mean {name}?", name=close) if close else _("kit.progress() lists them all.")
    raise UnknownExercise(_("There is no exercise called {name}.", name=name) + " " + advice)


def nearest(name: str) -> str | None:
    return next(iter(difflib.get_close_matches(name.lower(), everything(), 1)), None)


@guard.idle_while_loading
def add_exercise(exercise: Exercise) -> None:
    """Make an exercise of your own known to check, hint, solution and progress."""
    if not isinstance(exercise, Exercise):
        raise TypeError(_("add_exercise takes a kit.Exercise, not {type}.", type=type(exercise).__name__))
    # An extra gives way, so that a new one in the course never breaks a teacher's own exercise.
    ours = _built_in().get(exercise.name)
    if ours and not ours.extra:
        raise ValueError(
            _("The course already has an exercise called {name}. Choose another name.", name=exercise.name)
        )
    for mistake in exercise.mistakes:
        if not all(_is_caught(exercise, program) for program in mistake.programs):
            message = _("{name}: no case catches the mistake {id}. Add one that does.")
            raise ValueError(message.format(name=exercise.name, id=repr(mistake.id)))
    # Bad cases and a broken picture should fail now, for the teacher, and not later for a learner.
    for case, right in exercise.examples[0], exercise.examples[-1]:
        if exercise.picture:
            exercise.picture(fresh(case), fresh(right), fresh(right))
            exercise.picture(fresh(case), fresh(right), ...)
    _added[exercise.name] = exercise


def _is_caught(exercise: Exercise, wrong: Function) -> bool:
    answers = ((case, right, exercise.answer(wrong, case)) for case, right in exercise.examples)
    return not all(exercise.is_right(*answer) for answer in answers)


def add_exercises_from(path: Path) -> None:
    """Run a teacher's file that calls `add_exercise`. Notebooks can then import it by its name."""
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise CommandError(_("{file} could not be run: {cause}", file=path, cause=cause)) from None
