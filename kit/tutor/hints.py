"""`kit.hint` and `kit.solution`."""

import ast
import inspect
import os
import random
import re
import textwrap
import tomllib
from collections import Counter
from dataclasses import dataclass
from html import escape
from importlib import import_module
from pathlib import Path

from kit.learner_code.rulebook import names_in
from kit.tutor import catalog, panel
from kit.tutor.exercise import Exercise, Function

_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Help:
    """Shows itself in a notebook. `str()` is its text."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def hint(fn_or_name: Function | str, level: int | None = None) -> Help:
    """The next hint for an exercise, or the one with this number, from 1."""
    try:
        exercise = _find(fn_or_name)
    except catalog.UnknownExercise as error:
        return _remark(str(error))
    hints = [(text, "") for text in exercise.hints]
    if solutions_allowed():
        hints.append(("Here are the lines of a solution, shuffled. Put them in order.", _shuffled(exercise)))
    if level is None:
        _given[exercise.name] += 1
        level = min(_given[exercise.name], len(hints))
    elif not isinstance(level, int) or not 1 <= level <= len(hints):
        return _remark(f"The hints for {exercise.name} are numbered 1 to {len(hints)}, not {level!r}.")
    title, (text, code) = f"Hint {level} of {len(hints)} for {exercise.name}:", hints[level - 1]
    more = "Run this again for the next hint." if level == _given[exercise.name] < len(hints) else ""
    content = (
        panel.headline(panel.BLUE, title, text) + (panel.code_block(code) if code else "") + panel.note(more)
    )
    return Help(f"{title} {text}\n{code}".rstrip(), panel.panel(panel.BLUE, content))


def solution(fn_or_name: Function | str) -> Help:
    """A worked solution, folded until it is opened."""
    try:
        exercise = _find(fn_or_name)
    except catalog.UnknownExercise as error:
        return _remark(str(error))
    if not solutions_allowed():
        return _remark(f"Your teacher has turned solutions off. Try kit.hint({exercise.name}).")
    code = "\n\n".join(filter(None, [_needs(exercise), "\n".join(_lines(exercise, docstring=True))]))
    label = f"<b>One solution for {escape(exercise.name)}</b> (click to open)"
    title = f'<summary style="cursor:pointer">{label}</summary>'
    return Help(code, panel.panel(panel.BLUE, f"<details>{title}{panel.code_block(code)}</details>"))


def solutions_allowed() -> bool:
    """False with KIT_SOLUTIONS=off, or with `solutions = false` in a kit.toml beside the lessons."""
    if os.environ.get("KIT_SOLUTIONS", "").lower() in ("off", "0", "false", "no"):
        return False
    try:
        settings = tomllib.loads(Path("kit.toml").read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return True
    except (OSError, ValueError) as error:
        raise ValueError(f"kit.toml can't be read ({error}). It should say: solutions = false") from None
    if unknown := sorted(settings.keys() - {"solutions"}):
        raise ValueError(f"kit.toml has no setting called {unknown[0]}. It should say: solutions = false")
    allowed = settings.get("solutions", True)
    if not isinstance(allowed, bool):
        raise ValueError(f"In kit.toml, solutions must be true or false, with no quotes, not {allowed!r}.")
    return allowed


def _find(fn_or_name: Function | str) -> Exercise:
    return catalog.find(str(getattr(fn_or_name, "__name__", fn_or_name)))


def _remark(text: str) -> Help:
    return Help(text, panel.panel(panel.GRAY, escape(text)))


def _lines(exercise: Exercise, *, docstring: bool) -> list[str]:
    """The solution's source as a learner would write it: without type annotations."""
    try:
        source = textwrap.dedent(inspect.getsource(exercise.solution))
    except OSError:
        return [f"# The source of {exercise.name} is not available."]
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
    return [f"def {exercise.name}({ast.unparse(tree.args)}):", *plain]


def _needs(exercise: Exercise) -> str:
    """The imports that the solution needs. A function from the same lesson is the learner's to write."""
    names = sorted(
        names_in(exercise.solution.__code__) & exercise.solution.__globals__.keys() - {exercise.name}
    )
    nearby = [
        name
        for name, other in catalog.exercises().items()
        if other.lesson == exercise.lesson and name in names
    ]
    lines = []
    for package in ("kit.flower", "kit.banana"):
        if public := [
            name for name in names if name in import_module(package).__all__ and name not in nearby
        ]:
            lines.append(f"from {package} import {', '.join(public)}")
    return "\n".join(lines + [f"# It calls your {' and '.join(nearby)}."] * bool(nearby))


def _shuffled(exercise: Exercise) -> str:
    head, *body = [line for line in _lines(exercise, docstring=False) if line.strip()]
    lines, mixed, dice = [head, *body], [head, *body], random.Random(exercise.name)
    while mixed == lines and body:
        dice.shuffle(mixed)
    return "\n".join(mixed)
