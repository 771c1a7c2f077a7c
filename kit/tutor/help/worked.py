"""An exercise's solution as a learner would write it: whole, or with its lines shuffled."""

import ast
import random
import re
from importlib import import_module

from kit import games, prose
from kit.language import _, translations
from kit.learner_code.functions import globals_used, source_of
from kit.tutor import catalog
from kit.tutor.exercise import Exercise


def has_source(exercise: Exercise) -> bool:
    return lines(exercise, docstring=False)[0].startswith("def")


def whole(exercise: Exercise) -> str:
    return "\n\n".join(filter(None, [_needs(exercise), "\n".join(lines(exercise, docstring=True))]))


def shuffled(exercise: Exercise) -> str:
    ordered = [line for line in lines(exercise, docstring=False) if line.strip()]
    mixed, dice = list(ordered), random.Random(exercise.name)
    while mixed == ordered and len(ordered) > 1:
        dice.shuffle(mixed)
    return "\n".join(mixed)


def lines(exercise: Exercise, *, docstring: bool) -> list[str]:
    """The solution's source as a learner would write it: without type annotations."""
    try:
        source = prose.in_code(source_of(exercise.solution), translations().gettext)
    except OSError:
        return ["# " + _("The source of {name} is not available.", name=exercise.name)]
    tree = ast.parse(source).body[0]
    assert isinstance(tree, ast.FunctionDef)
    for parameter in ast.walk(tree.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    first = tree.body[1 if ast.get_docstring(tree) and not docstring and len(tree.body) > 1 else 0]
    body = (
        source.splitlines()[first.lineno - 1 :]
        if first.lineno > tree.lineno
        else [f"    {ast.unparse(first)}"]
    )
    plain = [re.sub(r"^(\s+\w+): [\w.\[\], |]+ = ", r"\1 = ", line) for line in body]
    head = f"def {exercise.name}({ast.unparse(tree.args)}):"  # not text
    return [head, *plain]


def _needs(exercise: Exercise) -> str:
    """The imports that the solution needs. A function from the same lesson is the learner's to write."""
    solution = exercise.solution
    names = {name for name in globals_used(solution.__code__) if name in solution.__globals__} - {
        exercise.name
    }
    nearby = [
        n for n, other in catalog.everything().items() if other.lesson == exercise.lesson and n in names
    ]
    needs = []
    for game in games.GAMES:
        if public := sorted(
            names.intersection(getattr(import_module(game.package), "__all__", ())) - {*nearby}
        ):
            needs += [f"from {game.package} import {', '.join(public)}"]  # not text
    if nearby:
        needs.append("# " + _("It calls what you wrote earlier: {names}.", names=", ".join(nearby)))
    return "\n".join(needs)
