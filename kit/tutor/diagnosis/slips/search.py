"""Looks for one edit that mends a learner's function, first where it differs from the solution.

The solution's code is only tried, and never shown.
"""

import ast
import builtins
import inspect
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from kit.language import _
from kit.learner_code.functions import edited, globals_of, tree_of
from kit.tutor.diagnosis.evidence import Evidence, variables_in
from kit.tutor.diagnosis.slips.experiments import Bench, Experiment, undoing
from kit.tutor.diagnosis.slips.small import CHANGES, LOOK_HERE, SLIPS, other_variables
from kit.tutor.diagnosis.slips.traps import TRAPS, keep_the_result

STEP_MISSING = _("A step is missing at line {line}. With one more there, this case comes out right.")
NEARLY = 0.75  # The share of words and signs that two expressions have in common.
WORD = re.compile(r"\w+|\S")

# Statements of the learner's, the solution's in their place, and the learner's on either side.
Difference = tuple[list[ast.stmt], list[ast.stmt], list[ast.stmt]]


def find_mend(evidence: Evidence, bench: Bench) -> Experiment | None:
    solution = _in_their_names(evidence)
    differences = _differences(evidence.tree, solution) if evidence.tree and solution else []
    borrowed = bench.first_mend(_borrowing(evidence, differences))
    # No slip explains a name that was never made.
    if evidence.crash.unknown_name or (borrowed and borrowed.explanation == STEP_MISSING):
        return borrowed
    slips = [
        *_traps(evidence),
        *undoing(evidence, SLIPS),
        *other_variables(evidence),
        *undoing(evidence, CHANGES),
    ]
    # Two lines can often make up for each other. One that differs from the solution is the likelier.
    odd = {statement.lineno for theirs, _ours, _beside in differences for statement in theirs}
    if not (borrowed := borrowed or bench.first_mend(_borrowing_parts(evidence, solution))):
        return bench.first_mend(sorted(slips, key=lambda one: one.line not in odd))
    # A slip has words that say more.
    own = [one for one in slips if one.function is borrowed.function]
    nearby = [one for one in own if one.mistake and one.line in odd - {borrowed.line}]
    return bench.first_mend([one for one in own if one.line == borrowed.line] + nearby) or borrowed


def find_trap(evidence: Evidence, bench: Bench) -> Experiment | None:
    return bench.first_mend(_traps(evidence))


def _traps(evidence: Evidence) -> Iterator[Experiment]:
    # A command has no value that could be dropped.
    traps = [trap for trap in TRAPS if not (evidence.exercise.commands and trap is keep_the_result)]
    return undoing(evidence, traps)


def _differences(tree: ast.FunctionDef, solution: ast.FunctionDef) -> list[Difference]:
    """Empty unless the function is mostly written as the solution is."""
    theirs, ours = _statements(tree), _statements(solution)
    matcher = SequenceMatcher(None, list(map(_head, theirs)), list(map(_head, ours)), autojunk=False)
    shared = sum(block.size for block in matcher.get_matching_blocks())
    if len(theirs) > 2 * shared + 1:
        return []
    return [
        (theirs[start:end], ours[first:last], theirs[max(start - 1, 0) : end + 1])
        for kind, start, end, first, last in matcher.get_opcodes()
        if kind != "equal"
    ]


def _borrowing(evidence: Evidence, differences: list[Difference]) -> Iterator[Experiment]:
    """Each statement that differs, made like the solution's, and each that is lacking, put in."""
    function = inspect.unwrap(evidence.function)
    is_only = sum(len(theirs) for theirs, _ours, _beside in differences) == 1
    for theirs, ours, beside in differences:
        for old, new in product(theirs, ours):
            if isinstance(old, ast.Pass):
                yield Experiment(None, STEP_MISSING, function, old, {old: new})
            elif type(old) is type(new):
                part, other = _differing_part(old, new)
                if not _goes_round(evidence, part, other, is_only):
                    yield Experiment(None, LOOK_HERE, function, part, {part: other})
        if ours and not theirs and beside:
            yield Experiment(None, STEP_MISSING, function, beside[-1], {beside[-1]: [ours[0], beside[-1]]})
            yield Experiment(None, STEP_MISSING, function, beside[0], {beside[0]: [beside[0], ours[0]]})


def _borrowing_parts(evidence: Evidence, solution: ast.FunctionDef | None) -> Iterator[Experiment]:
    """Each expression that is nearly one of the solution's, made just that."""
    ours, theirs = _expressions(solution), _expressions(evidence.tree)
    for (old, their_words), (new, our_words) in product(theirs.items(), ours.items()):
        is_near = 2 * (their_words & our_words).total() >= NEARLY * (their_words + our_words).total()
        if is_near and their_words not in ours.values():
            part, other = _differing_part(old, new)
            if not _goes_round(evidence, part, other):
                yield Experiment(None, LOOK_HERE, inspect.unwrap(evidence.function), part, {part: other})


def _expressions(tree: ast.FunctionDef | None) -> dict[ast.AST, Counter[str]]:
    """Those worth comparing, each with its words and signs."""
    nodes = [node for statement in (tree.body if tree else ()) for node in ast.walk(statement)]
    kinds = ast.BinOp | ast.BoolOp | ast.Compare | ast.Call | ast.Subscript | ast.Tuple | ast.List
    return {node: Counter(WORD.findall(ast.unparse(node))) for node in nodes if isinstance(node, kinds)}


def _goes_round(evidence: Evidence, old: ast.AST, new: ast.AST, is_only_difference: bool = False) -> bool:
    """Code that no longer uses a helper or a variable may merely go round a mistake that lies in that."""
    # Code in place of a fixed answer may work out afresh what the lines above it got wrong.
    is_answer = any(old is node.value for node in evidence.nodes_of(ast.Return))
    if is_answer and not is_only_difference and variables_in(new) and not variables_in(old):
        return True
    dropped = variables_in(old) - variables_in(new)
    helpers = {tree.name for tree in evidence.suspects.values() if tree is not evidence.tree}
    own = set() if is_only_difference else variables_in(evidence.tree, ast.Store)
    return bool(dropped & (helpers | own))


def _differing_part(old: ast.AST, new: ast.AST) -> tuple[ast.AST, ast.AST]:
    """The smallest part that holds every difference. The lines below a statement's colon don't count."""
    olds, news = ([n for n in ast.iter_child_nodes(one) if not isinstance(n, ast.stmt)] for one in (old, new))
    if type(old) is not type(new) or len(olds) != len(news):
        return old, new
    differing = [
        (one, other) for one, other in zip(olds, news, strict=True) if ast.dump(one) != ast.dump(other)
    ]
    if len(differing) == 1 and isinstance(differing[0][0], ast.expr | ast.comprehension):
        return _differing_part(*differing[0])
    return old, new


def _statements(tree: ast.FunctionDef) -> list[ast.stmt]:
    """From the top down, without the docstring."""
    found = [node for node in ast.walk(tree) if isinstance(node, ast.stmt) and node is not tree]
    code = (one for one in found if not (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant)))
    return sorted(code, key=lambda statement: (statement.lineno, statement.col_offset))


def _head(statement: ast.stmt) -> str:
    return ast.unparse(statement).partition("\n")[0]


def _in_their_names(evidence: Evidence) -> Any:
    """The solution, with each variable named as the learner's that stands in the same places."""
    solution, theirs = tree_of(evidence.exercise.solution), evidence.tree
    if not solution or not theirs:
        return None
    outer = {*globals_of(evidence.function), *globals_of(evidence.exercise.solution), *vars(builtins)}
    our_words, our_shape = _words(solution, outer)
    their_words, their_shape = _words(theirs, outer)
    votes: Counter[tuple[str, str]] = Counter()
    for ours, their, size in SequenceMatcher(None, our_shape, their_shape, False).get_matching_blocks():
        votes.update(
            (our_words[ours + n], their_words[their + n]) for n in range(size) if not our_shape[ours + n]
        )
    names = {ours.arg: their.arg for ours, their in zip(solution.args.args, theirs.args.args, strict=False)}
    for our_name, their_name in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1])):
        if our_name not in names and their_name not in names.values():
            names[our_name] = their_name
    used = (node for node in ast.walk(solution) if isinstance(node, ast.Name) and node.id in names)
    return edited(solution, {node: ast.Name(names[node.id], node.ctx) for node in used})


def _words(tree: ast.FunctionDef, outer: set[str]) -> tuple[list[str], list[str]]:
    """The function's words and signs, and the same with "" for each of its variables."""
    own = variables_in(tree, ast.Store) | {one.arg for one in tree.args.args} | (variables_in(tree) - outer)
    words = WORD.findall(" ; ".join(map(_head, _statements(tree))))
    return words, ["" if word in own else word for word in words]
