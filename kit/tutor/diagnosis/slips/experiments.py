"""Names a slip only on evidence: undoing it in a copy of the learner's code makes every case pass."""

import ast
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from types import FunctionType
from typing import Any, NamedTuple, cast

from kit.learner_code.functions import Program, rebuilt
from kit.tutor.attempt import attempt, first_failure, hurried
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.diagnosis.slips.edits import Mend
from kit.tutor.diagnosis.slips.kinds import (
    ADDS_THE_PARTS,
    LEFT_THE_LOOP,
    SLIPS,
    TOO_DEEP,
    TRAPS,
    WRONG_VARIABLE,
    Slip,
)

MAX_EXPERIMENTS = 200
MAX_HANGS = 3

# Given a node of the copy and the original node that it stands for, an edit returns what goes in its place.
Edit = Callable[[ast.AST, ast.AST], Any]


class Experiment(NamedTuple):
    mistake: str
    explanation: str
    function: FunctionType
    site: ast.AST
    edit: Edit


def slip_behind_a_fault(evidence: Evidence) -> Finding | None:
    """A misplaced line or a test that misses the empty case does its harm further on."""
    fault, slips = evidence.fault, []
    if fault and (fault.kind == "endless" or isinstance(fault.error, UnboundLocalError)):
        slips += [LEFT_THE_LOOP, TOO_DEEP]
    if fault and isinstance(fault.error, UnboundLocalError | IndexError | ValueError | ZeroDivisionError):
        slips += [slip for slip in TRAPS if slip.id in ("half-a-comparison", "empty-of-another-type")]
    return _first_that_mends(evidence, _undoing(evidence.program, slips))


def python_trap(evidence: Evidence) -> Finding | None:
    return _first_that_mends(evidence, _undoing(evidence.program, TRAPS))


def parts_in_the_answer(evidence: Evidence) -> Finding | None:
    """As after `cells += (row, col)`, which gives an answer of the wrong type."""
    if evidence.failure.actual is not ...:
        return None
    return _first_that_mends(evidence, _undoing(evidence.program, [ADDS_THE_PARTS]))


def small_slip(evidence: Evidence) -> Finding | None:
    # A few cases that give no answer at all may have a cause of their own, such as an empty list.
    spared = [one.arguments for one in evidence.attempts if one.actual is ...] if evidence.answers else []
    spared = spared if len(spared) <= len(evidence.answers) / 4 else []
    cases = [case for case in evidence.exercise.examples if case[0] not in spared] if spared else None
    experiments = chain(_undoing(evidence.program, SLIPS), _renaming(evidence.program))
    return _first_that_mends(evidence, experiments, cases)


def _first_that_mends(
    evidence: Evidence, experiments: Iterable[Experiment], cases: list[Any] | None = None
) -> Finding | None:
    exercise, program, failure = evidence.exercise, evidence.program, evidence.failure
    hangs = 0

    def passes(function: FunctionType, edit: Edit) -> bool:
        nonlocal hangs
        try:
            mended = rebuilt(function, _edited(program.trees[function], edit))
        except (SyntaxError, ValueError, RecursionError):  # Not every mend makes sense everywhere.
            return False
        program.restore()
        with program.replacing(function, mended) as main:
            shown = attempt(exercise, main, failure.arguments, failure.expected, hurried(exercise))
            still = first_failure(exercise, main, cases, hurried(exercise)) if shown.passed else shown
        hangs += still is not None and still.timed_out
        return still is None

    for mistake, explanation, function, site, edit in islice(experiments, MAX_EXPERIMENTS):
        if hangs >= MAX_HANGS or evidence.is_late:
            break
        # An edit may work only by switching off code that shouldn't be there. That proves no slip.
        controls = _switching_off(program.trees[function], site)
        if passes(function, edit) and not any(passes(function, control) for control in controls):
            line = next(node.lineno for node in ast.walk(site) if hasattr(node, "lineno"))
            message = explanation.format(line=line, name=getattr(site, "id", ""))
            return evidence.found(mistake, message, evidence.place(line, function))
    return None


def _undoing(program: Program, slips: list[Slip]) -> Iterator[Experiment]:
    """Each slip undone in one place, and then everywhere."""
    sites = {function: list(ast.walk(tree)) for function, tree in program.trees.items()}
    for slip in slips:
        for function, nodes in sites.items():
            mends = [(node, replacement) for node in nodes for replacement in _mends(slip.mend, node)]
            for site, new in mends:
                yield Experiment(
                    slip.id, slip.explanation, function, getattr(new, "moved", site), _at(site, new)
                )
            if len(mends) > 1 and slip not in (LEFT_THE_LOOP, TOO_DEEP):
                yield Experiment(slip.id, slip.explanation, function, mends[0][0], _everywhere(slip.mend))


def _renaming(program: Program) -> Iterator[Experiment]:
    """Each use of one of the function's variables, replaced by each of the others."""
    for function, tree in program.trees.items():
        own = dict.fromkeys(function.__code__.co_varnames + function.__code__.co_cellvars)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in own]
        for site in names:
            if isinstance(site.ctx, ast.Load):
                # One that is on the line already can mend it by cancelling itself out.
                beside = {name.id for name in names if name.lineno == site.lineno}
                for other in (name for name in own if name not in beside):
                    edit = _at(site, ast.Name(other, ast.Load()))
                    yield Experiment("wrong-variable", WRONG_VARIABLE, function, site, edit)


def _mends(mend: Mend, node: ast.AST) -> list[Any]:
    try:
        return list(mend(node))
    except SyntaxError:  # A part such as *items can't stand everywhere.
        return []


def _switching_off(tree: ast.FunctionDef, site: ast.AST) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp) and site in ast.walk(node.test):
            yield from (_at(node.test, ast.Constant(value)) for value in (False, True))
        if isinstance(node, ast.stmt) and node is not tree and site in ast.walk(node):
            yield _at(node, ast.Pass())


def _at(site: ast.AST, replacement: Any) -> Edit:
    return lambda node, original: replacement if original is site else node


def _everywhere(mend: Mend) -> Edit:
    return lambda node, original: next(iter(_mends(mend, node)), node)


def _edited(tree: ast.FunctionDef, edit: Edit) -> ast.FunctionDef:
    copy = pickle.loads(pickle.dumps(tree))  # Several times faster than deepcopy.
    originals = dict(zip(ast.walk(copy), ast.walk(tree), strict=True))

    class Editor(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            return edit(self.generic_visit(node), originals[node])

    # Through text, so that new nodes get positions which Python accepts.
    source = ast.unparse(ast.fix_missing_locations(Editor().visit(copy)))
    return cast(ast.FunctionDef, ast.parse(source).body[0])
