"""Names a slip only on evidence: undoing it in a copy of the learner's code makes every case pass."""

import ast
import pickle
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import islice
from types import FunctionType
from typing import Any, NamedTuple, cast

from kit.learner_code.functions import Program, rebuilt
from kit.tutor.attempt import first_failure, hurried
from kit.tutor.diagnosis.evidence import Evidence, Findings, Node

MAX_EXPERIMENTS = 200
MAX_HANGS = 3

# What could stand in the place of a node of the learner's code: each is a node, or several statements.
Replacements = Iterator[ast.AST | list[ast.stmt]]
Undo = Callable[[ast.AST], Replacements]
# Given a node of the copy and the original node that it stands for, an edit returns what goes in its place.
Edit = Callable[[ast.AST, ast.AST], Any]


class Slip(NamedTuple):
    mistake: str
    explanation: str
    undo: Undo


class Slips(list[Slip]):
    def add(self, mistake: str, explanation: str) -> Callable[[Undo], Slip]:
        """A decorator, which makes a slip of the function that undoes it, and puts that last in the list."""

        def decorate(undo: Undo) -> Slip:
            self.append(Slip(mistake, explanation, undo))
            return self[-1]

        return decorate


def expression(template: str, *parts: ast.AST) -> ast.expr:
    """New code, with a part of the learner's in place of each {}."""
    return ast.parse(template.format(*(f"({ast.unparse(part)})" for part in parts)), mode="eval").body


def changed(node: Node, **fields: object) -> Node:
    """A copy of the node with other fields. An undo that moves a line names it in the field `moved`."""
    new = copy(node)
    vars(new).update(fields)
    return new


class Experiment(NamedTuple):
    mistake: str
    explanation: str
    function: FunctionType
    site: ast.AST  # The code that the explanation points at.
    edit: Edit


def undoing(program: Program, slips: Iterable[Slip]) -> Iterator[Experiment]:
    """Each slip undone in one place, and then everywhere, unless undoing it moves lines."""
    nodes_of = {function: list(ast.walk(tree)) for function, tree in program.trees.items()}
    for mistake, explanation, undo in slips:
        for function, nodes in nodes_of.items():
            changes = [(node, new) for node in nodes for new in _replacements(undo, node)]
            for old, new in changes:
                site = getattr(new, "moved", old)
                yield Experiment(mistake, explanation, function, site, replacing(old, new))
            if len(changes) > 1 and not hasattr(changes[0][1], "moved"):
                yield Experiment(mistake, explanation, function, changes[0][0], _everywhere(undo))


def mending(
    evidence: Evidence, experiments: Iterable[Experiment], cases: list[Any] | None = None
) -> Findings:
    """The slip of each experiment that makes these cases pass, or by default all cases."""
    exercise, program, failure = evidence.exercise, evidence.program, evidence.failure
    hangs = 0

    def passes(function: FunctionType, edit: Edit) -> bool:
        nonlocal hangs
        try:
            mended = rebuilt(function, _edited(program.trees[function], edit))
        except (SyntaxError, ValueError, RecursionError):  # Not every edit makes sense everywhere.
            return False
        program.restore()
        with program.replacing(function, mended) as main:
            shown = evidence.try_briefly(main, failure.arguments, failure.expected)
            failed = first_failure(exercise, main, cases, hurried(exercise)) if shown.passed else shown
        if failed and failed.timed_out:
            hangs += 1
        return failed is None

    for mistake, explanation, function, site, edit in islice(experiments, MAX_EXPERIMENTS):
        if hangs >= MAX_HANGS or evidence.is_late:
            break
        # An edit may work only by switching off code that shouldn't be there, which proves no slip.
        controls = _switching_off(program.trees[function], site)
        if passes(function, edit) and not any(passes(function, control) for control in controls):
            line = next(node.lineno for node in ast.walk(site) if hasattr(node, "lineno"))
            place = evidence.place(line, function)
            yield evidence.found(mistake, explanation, place, line=line, name=getattr(site, "id", ""))


def _replacements(undo: Undo, node: ast.AST) -> list[Any]:
    try:
        return list(undo(node))
    except SyntaxError:  # A part such as *items can't stand everywhere.
        return []


def _switching_off(tree: ast.FunctionDef, site: ast.AST) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp) and site in ast.walk(node.test):
            yield from (replacing(node.test, ast.Constant(value)) for value in (False, True))
        if isinstance(node, ast.stmt) and node is not tree and site in ast.walk(node):
            yield replacing(node, ast.Pass())


def replacing(old: ast.AST, new: Any) -> Edit:
    return lambda node, original: new if original is old else node


def _everywhere(undo: Undo) -> Edit:
    return lambda node, original: next(iter(_replacements(undo, node)), node)


def _edited(tree: ast.FunctionDef, edit: Edit) -> ast.FunctionDef:
    twin = pickle.loads(pickle.dumps(tree))  # Several times faster than deepcopy.
    originals = dict(zip(ast.walk(twin), ast.walk(tree), strict=True))

    class Editor(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return edit(self.generic_visit(node), originals[node])

    # Going through text gives the new nodes positions that Python accepts.
    source = ast.unparse(ast.fix_missing_locations(Editor().visit(twin)))
    return cast(ast.FunctionDef, ast.parse(source).body[0])
