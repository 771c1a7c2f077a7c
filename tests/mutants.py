"""Mechanical mutants of right answers, and whether the report on one points at the line that was changed."""

import ast
import codecs
import copy
import difflib
import inspect
import random
import re
from textwrap import dedent
from typing import NamedTuple

from answers import defined

import kit
from kit.learner_code.functions import edited

OPERATORS = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.In, ast.NotIn],
    [ast.Is, ast.IsNot],
    [ast.And, ast.Or],
    [ast.Add, ast.Sub, ast.Mult, ast.BitOr, ast.BitAnd, ast.BitXor],
]
NAMES = [["any", "all"], ["max", "min"], ["ROWS", "COLS"], ["TRUE_COLOR", "TRUE_THING"]]


def changes(node, local_names):
    """The nodes that may stand in this one's place."""
    for family in OPERATORS:
        if type(node) in family:
            yield from (other() for other in family if other is not type(node))
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        for family in [*NAMES, local_names]:
            yield from (
                ast.Name(other, ast.Load()) for other in family if node.id in family and other != node.id
            )
    if isinstance(node, ast.BoolOp):
        yield from (
            ast.BoolOp(node.op, [*node.values[:n], *node.values[n + 1 :]] * 2)
            for n in range(len(node.values))
        )
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.List | ast.Tuple) and isinstance(node.ctx, ast.Load):
        yield from (type(node)(node.elts[:n] + node.elts[n + 1 :], ast.Load()) for n in range(len(node.elts)))
    if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.If):
        yield ast.Pass()
    if isinstance(node, ast.If):
        yield ast.If(ast.Constant(True), node.body, node.orelse)
    if isinstance(node, ast.For | ast.While):
        once = copy.copy(node)
        once.body = [*node.body, ast.Break()]
        yield once


def plain(source):
    """The last function of the source, as a learner would write it: no docstring and no annotations."""
    tree = ast.parse(dedent(source)).body[-1]
    if ast.get_docstring(tree):
        del tree.body[0]
    tree.returns = None
    for parameter in tree.args.args:
        parameter.annotation = None
    return ast.parse(ast.unparse(tree)).body[0]


def own_names(tree):
    stored = [n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return list(dict.fromkeys([one.arg for one in tree.args.args] + stored))


def edits(tree):
    names = own_names(tree)
    for node in ast.walk(tree):
        # Python shares one object among all the + of a tree, so an operator is changed through its parent.
        for field, value in ast.iter_fields(node):
            for at, old in enumerate(value if isinstance(value, list) else [value]):
                for new in changes(old, names):
                    twin = copy.copy(node)
                    setattr(
                        twin, field, [*value[:at], new, *value[at + 1 :]] if isinstance(value, list) else new
                    )
                    yield {node: twin}


def source_with(tree, edit):
    return ast.unparse(ast.fix_missing_locations(edited(tree, edit)))


def mutants(function):
    tree = plain(inspect.getsource(function))
    for edit in edits(tree):
        source = source_with(tree, edit)
        yield source, defined(source, tree.name, **function.__globals__)


class Pointing(NamedTuple):
    where: str  # "at the line", "elsewhere" or "nowhere"
    source: str
    report: object


def pointings(name, source, variables, count, seed):
    """The reports on some wrong mutants of a right answer. Its variables get other names first."""
    tree = plain(source)
    shared = {
        name for node in ast.walk(tree) if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names
    }
    others = {own: codecs.encode(own, "rot13") + "_" for own in own_names(tree) if own not in shared}
    for node in ast.walk(tree):
        field = {ast.Name: "id", ast.arg: "arg"}.get(type(node))
        if field:
            setattr(node, field, others.get(getattr(node, field), getattr(node, field)))
    drawn = list(edits(tree))
    random.Random(f"{seed} {name}").shuffle(drawn)
    for edit in drawn:
        if not count:
            break
        mutant = source_with(tree, edit)
        if not (report := kit.check(defined(mutant, tree.name, **variables), name)):
            count -= 1
            yield Pointing(_where(report, _changed_lines(ast.unparse(tree), mutant)), mutant, report)


def _changed_lines(original, mutant):
    matcher = difflib.SequenceMatcher(None, original.splitlines(), mutant.splitlines(), autojunk=False)
    changed = [step[3:] for step in matcher.get_opcodes() if step[0] != "equal"]
    return {line + 1 for first, last in changed for line in range(first, last)}


def _where(report, changed):
    """What the learner is sent to: the line to look at, or else those in the message, or where it stopped."""
    sent_to = (
        re.findall(r"Look at:\n +line (\d+)", report.details)
        or re.findall(r"[Ll]ine (\d+)", report.message)
        or re.findall(r"Where it stopped:\n +line (\d+)", report.details)
    )
    if not sent_to:
        return "nowhere"
    return "at the line" if changed & set(map(int, sent_to)) else "elsewhere"


def of_the_solution(exercise, count, seed):
    solution = exercise.solution
    return pointings(exercise.name, inspect.getsource(solution), solution.__globals__, count, seed)
