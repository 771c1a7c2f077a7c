"""Names a slip only on evidence: undoing it in a copy of the learner's code makes every case pass."""

import ast
import pickle
from collections.abc import Callable, Iterator
from itertools import islice
from types import FunctionType
from typing import Any, cast

from kit.learner_code.program import Program, rebuilt
from kit.tutor.attempt import Attempt, first_failure, hurried
from kit.tutor.diagnosis.typos import Mend, Slip
from kit.tutor.exercise import Exercise

MAX_EXPERIMENTS = 150
MAX_HANGS = 3

# Given a node of the copy and the original node that it stands for, an edit returns what goes in its place.
Edit = Callable[[ast.AST, ast.AST], Any]


def find_slip(
    exercise: Exercise, program: Program, failure: Attempt, slips: list[Slip]
) -> tuple[str, str] | None:
    """The id and the explanation of the first slip whose undoing makes the function right."""
    examples = [(failure.arguments, failure.expected), *exercise.examples]
    hangs = 0

    def passes(function: FunctionType, edit: Edit) -> bool:
        nonlocal hangs
        try:
            mended = rebuilt(function, _edited(program.trees[function], edit))
        except (SyntaxError, ValueError, RecursionError):  # Not every mend makes sense everywhere.
            return False
        program.restore()
        with program.replacing(function, mended) as main:
            still = first_failure(exercise, main, examples, hurried(exercise))
        hangs += still is not None and still.timed_out
        return still is None

    for slip, function, site, edit in islice(_experiments(program, slips), MAX_EXPERIMENTS):
        if hangs >= MAX_HANGS:
            break
        if passes(function, edit):
            # An edit may work only by switching off a test that shouldn't be there. That proves no slip.
            controls = _switching_off(program.trees[function], site)
            if not any(passes(function, control) for control in controls):
                return slip.id, slip.explanation.format(line=getattr(site, "lineno", 0))
    return None


def _experiments(program: Program, slips: list[Slip]) -> Iterator[tuple[Slip, FunctionType, ast.AST, Edit]]:
    """Each slip undone in one place, and then everywhere."""
    for slip in slips:
        for function, tree in program.trees.items():
            mends = [(node, replacement) for node in ast.walk(tree) for replacement in slip.mend(node)]
            for site, replacement in mends:
                yield slip, function, site, _at(site, replacement)
            if len(mends) > 1:
                yield slip, function, mends[0][0], _everywhere(slip.mend)


def _switching_off(tree: ast.FunctionDef, site: ast.AST) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp) and site in ast.walk(node.test):
            yield from (_at(node.test, ast.Constant(value)) for value in (False, True))


def _at(site: ast.AST, replacement: Any) -> Edit:
    return lambda node, original: replacement if original is site else node


def _everywhere(mend: Mend) -> Edit:
    return lambda node, original: next(mend(node), node)


def _edited(tree: ast.FunctionDef, edit: Edit) -> ast.FunctionDef:
    copy = pickle.loads(pickle.dumps(tree))  # Several times faster than deepcopy.
    originals = dict(zip(ast.walk(copy), ast.walk(tree), strict=True))

    class Editor(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return edit(self.generic_visit(node), originals[node])

    # Through text, so that new nodes get positions which Python accepts.
    source = ast.unparse(ast.fix_missing_locations(Editor().visit(copy)))
    return cast(ast.FunctionDef, ast.parse(source).body[0])
