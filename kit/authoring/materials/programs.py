"""The code that a sheet prints: a solution, the same with one slip, and what each of them gives."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from kit.course import paper
from kit.language import translations
from kit.learner_code import guard
from kit.learner_code.forms import literal
from kit.learner_code.functions import globals_used
from kit.tutor import catalog
from kit.tutor.exercise import Arguments, Exercise, Function, fresh
from kit.tutor.help import worked

# A slip may make a loop endless.
BUDGET = guard.Budget(steps=3_000, seconds=1)
MOST_LINES, WIDEST = 12, 84

Lines = tuple[str, ...]


@dataclass(frozen=True)
class Slip:
    """The solution with a wrong line. Lines count from 1."""

    lines: Lines
    line: int
    mended: str


def worked_answer(exercise: Exercise) -> Lines:
    return bare(worked.lines(exercise, docstring=False)) if worked.has_source(exercise) else ()


@cache
def solution(exercise: Exercise) -> Lines:
    """Its lines without comments, or none if they don't fit on a sheet."""
    lines = worked_answer(exercise)
    fits = 0 < len(lines) <= MOST_LINES and max(map(len, lines)) <= WIDEST
    return lines if fits and compiled(exercise, lines) else ()


def bare(lines: Sequence[str]) -> Lines:
    without_comments = (re.sub(r"""\s*#[^"']*$|^\s*#.*""", "", line) for line in lines)
    return tuple(line for line in without_comments if line.strip())


def slips(exercise: Exercise) -> Iterator[Slip]:
    right = solution(exercise)
    for at, line in list(enumerate(right))[1:]:
        for pattern, instead in paper.SLIPS:
            for found in re.finditer(pattern, line):
                wrong = line[: found.start()] + found.expand(instead) + line[found.end() :]
                yield Slip((*right[:at], wrong, *right[at + 1 :]), at + 1, line.strip())


@cache
def compiled(exercise: Exercise, lines: Lines) -> Function | None:
    namespace = {**exercise.solution.__globals__, **inspect.getclosurevars(exercise.solution).nonlocals}
    try:
        exec(compile("\n".join(lines), "<sheet>", "exec"), namespace)
    except (SyntaxError, NameError):
        return None
    return namespace[exercise.name]  # type: ignore[no-any-return]


def result(exercise: Exercise, lines: Lines, case: Arguments) -> Any:
    """What the lines give, untidied as on paper. It is `...` if they fail or run for too long."""
    function = compiled(exercise, lines)
    if function is None:
        return ...
    outcome = guard.call(exercise.as_called(function), *fresh(case), budget=BUDGET)
    return ... if outcome.fault else outcome.value


def has_one_order(exercise: Exercise, examples: Sequence[tuple[Arguments, Any]]) -> bool:
    """Does the solution go wrong whichever two neighboring lines change places?"""
    lines = solution(exercise)
    if len(lines) < 4 or any(result(exercise, lines, case) != right for case, right in examples):
        return False
    for at in range(1, len(lines) - 1):
        swapped = (*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :])
        if all(result(exercise, swapped, case) == right for case, right in examples):
            return False
    # Two whole blocks may change places too, where no two lines can.
    blocks = [node for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.If)]
    return len(blocks) < 2 and len(set(lines)) == len(lines)


def purpose(exercise: Exercise) -> str:
    """What the function is for: the first paragraph of its docstring."""
    text = inspect.getdoc(exercise.solution)
    return translations().gettext(text).partition("\n\n")[0] if text else ""


@cache
def glossary(exercise: Exercise) -> dict[str, str]:
    """What the other names in the solution stand for."""
    found, known = {}, catalog.everything()
    for name in sorted(set(globals_used(exercise.solution.__code__)) - {exercise.name}):
        value = exercise.solution.__globals__.get(name)
        if callable(value) and name in known:
            found[f"{name}({', '.join(known[name].parameters)})"] = purpose(known[name])
        elif isinstance(value, int | str | tuple | list | set | dict) and len(literal(value)) < WIDEST:
            found[f"{name} = {literal(value)}"] = ""
        elif name in paper.LONG_VALUES:
            found[name] = paper.LONG_VALUES[name]
    return found
