"""Answers that are the same apart from names, comments and at most one line."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from kit.classroom.markbook.standing import Result
from kit.learner_code.functions import source_of
from kit.tutor import catalog

MIN_STATEMENTS, MIN_NODES = 6, 80  # Below either, everybody writes a function alike.
MIN_LINES_FOR_NEAR = 10


def groups(results: Sequence[Result], exercises: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Exercises with their students, but not what the course hands out or a third of the class writes."""
    for name in exercises:
        forms = {
            result.student: form
            for result in results
            if (mark := result.every_mark.get(name))
            and mark.status != "unsolved"
            and (form := _form(mark.code, name))
        }
        handed_out = (
            {key for source in _handed_out(name) for key in _keys(_form(source, name))} if forms else set()
        )
        sharing: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for student, form in forms.items():
            if handed_out.isdisjoint(_keys(form)):
                for key in _keys(form):
                    sharing[key].append(student)
        told: set[str] = set()
        for students in sorted(sharing.values(), key=len, reverse=True):
            if told.isdisjoint(students) and len(students) > 1:
                told.update(students)
                if len(students) <= max(4, len(results) // 3):
                    yield name, students


def _handed_out(name: str) -> Iterator[str]:
    with suppress(OSError, TypeError, catalog.UnknownExercise):
        yield source_of(catalog.find(name).solution)


def _keys(form: tuple[str, ...]) -> set[tuple[str, ...]]:
    """With each line left out in turn, near twins meet without comparing every pair."""
    near = {form[:line] + form[line + 1 :] for line in range(len(form))}
    return {form} | (near if len(form) >= MIN_LINES_FOR_NEAR else set())


@lru_cache(maxsize=1024)
def _form(cell: str, name: str) -> tuple[str, ...]:
    """The function's lines with its variables numbered, without texts and prints. Empty if it is short."""
    try:
        with warnings.catch_warnings(action="ignore"):
            defined = [
                one for one in ast.parse(cell).body if isinstance(one, ast.FunctionDef) and one.name == name
            ]
        if not defined:
            return ()
        nodes = list(ast.walk(function := _Plain().visit(defined[-1])))
        if sum(isinstance(node, ast.stmt) for node in nodes) <= MIN_STATEMENTS or len(nodes) < MIN_NODES:
            return ()
        return tuple(ast.unparse(function).splitlines()[1:])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()


class _Plain(ast.NodeTransformer):
    def __init__(self) -> None:
        self._numbers: dict[str, str] = {}

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self._numbers.setdefault(node.arg, f"v{len(self._numbers)}"))

    def visit_Name(self, node: ast.Name) -> ast.Name:
        if isinstance(node.ctx, ast.Store):
            self._numbers.setdefault(node.id, f"v{len(self._numbers)}")
        return ast.Name(self._numbers.get(node.id, node.id), node.ctx)

    def visit_comprehensions(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> ast.AST:
        for loop in node.generators:  # Its variables are used before they are named.
            for name in ast.walk(loop.target):
                if isinstance(name, ast.Name):
                    self.visit(name)
        return self.generic_visit(node)

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_comprehensions

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_print = isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "print"
        return None if is_print or isinstance(node.value, ast.Constant) else self.generic_visit(node)
