"""Small slips, such as < for <=, that beginners make in any exercise. Each has the edit that undoes it."""

import ast
from collections.abc import Iterator
from itertools import chain, combinations

from kit.language import _
from kit.learner_code.functions import Program
from kit.tutor.diagnosis.definition import INDENTATION
from kit.tutor.diagnosis.errors.names import WRONG_VARIABLE
from kit.tutor.diagnosis.evidence import Evidence, Findings, labelled
from kit.tutor.diagnosis.returns import Loop
from kit.tutor.diagnosis.slips import experiments, traps
from kit.tutor.diagnosis.slips.experiments import (
    Experiment,
    Replacements,
    changed,
    expression,
    mending,
    undoing,
)

# The slips are tried in the order in which they are written below.
SLIPS = experiments.Slips()


def small_slip(evidence: Evidence) -> Findings:
    # A few cases that give no answer at all may have a cause of their own, such as an empty list.
    spared = [one.arguments for one in evidence.attempts if one.actual is ...] if evidence.answers else []
    cases = None
    if 0 < len(spared) <= len(evidence.answers) / 4:
        cases = [case for case in evidence.exercise.examples if case[0] not in spared]
    edits = chain(undoing(evidence.program, SLIPS), _renaming(evidence.program))
    yield from mending(evidence, edits, cases)


def slip_behind_a_fault(evidence: Evidence) -> Findings:
    """A misplaced line or a test that misses the empty case does its harm further on."""
    fault, slips = evidence.fault, []
    if fault and (fault.kind == "endless" or isinstance(fault.error, UnboundLocalError)):
        slips += [traps.into_the_loop, out_of_the_block]
    if fault and isinstance(fault.error, UnboundLocalError | IndexError | ValueError | ZeroDivisionError):
        slips += [traps.compare_each, traps.ask_if_empty]
    yield from mending(evidence, undoing(evidence.program, slips))


def parts_in_the_answer(evidence: Evidence) -> Findings:
    """As after `cells += (row, col)`, which gives an answer of the wrong type."""
    if evidence.failure.actual is ...:
        yield from mending(evidence, undoing(evidence.program, [append_one]))


def _renaming(program: Program) -> Iterator[Experiment]:
    """Each use of one of the function's variables, replaced by each of the others."""
    words = _("On line {line}, is {name} the variable that you mean? Think what it holds at that moment.")
    for function, tree in program.trees.items():
        own = dict.fromkeys(function.__code__.co_varnames + function.__code__.co_cellvars)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in own]
        for site in (name for name in names if isinstance(name.ctx, ast.Load)):
            # A variable that is on the line already can mend it by cancelling itself out.
            beside = {name.id for name in names if name.lineno == site.lineno}
            for other in (name for name in own if name not in beside):
                edit = experiments.replacing(site, ast.Name(other, ast.Load()))
                yield Experiment(WRONG_VARIABLE, words, function, site, edit)


@SLIPS.add(
    labelled("adds-the-parts", _("Adding the parts of a value, and not the value")),
    _(
        "Line {line} adds the parts of a value one by one, and not the value as a whole. "
        "To add one item, use .append() on a list, or .add() on a set."
    ),
)
def append_one(node: ast.AST) -> Replacements:
    match node:
        case ast.AugAssign(items, ast.Add(), new) | ast.Expr(ast.Call(ast.Attribute(items, "extend"), [new])):
            yield ast.Expr(expression("{}.append({})", items, new))
        case ast.Expr(ast.Call(ast.Attribute(items, "update"), [new])):
            yield ast.Expr(expression("{}.add({})", items, new))


@SLIPS.add(
    labelled("overwritten", _("Overwriting what they should add to")),
    _("Line {line} replaces what was collected so far, where it should add to it."),
)
def add_up(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        yield ast.AugAssign(node.targets[0], ast.Add(), node.value)
        yield ast.AugAssign(node.targets[0], ast.BitOr(), node.value)


@SLIPS.add(
    labelled("restarts-in-loop", _("Resetting a variable inside the loop")),
    _(
        "The loop on line {line} sets a variable back to its start on every lap, and so loses the earlier "
        "laps."
    ),
)
def start_once(node: ast.AST) -> Replacements:
    if isinstance(node, Loop) and len(node.body) > 1 and isinstance(node.body[0], ast.Assign):
        yield [node.body[0], changed(node, body=node.body[1:])]


@SLIPS.add(
    labelled("never-restarts", _("Not resetting a variable for each lap of a loop")),
    _("A variable keeps its value from one lap of a loop to the next, but each lap should start afresh."),
)
def start_each_time(node: ast.AST) -> Replacements:
    body = node.body if isinstance(node, ast.FunctionDef | Loop) else []
    for (_at, start), (at, loop) in combinations(enumerate(body), 2):
        if isinstance(start, ast.Assign) and isinstance(loop, Loop):
            yield changed(node, body=[*body[:at], changed(loop, body=[start, *loop.body]), *body[at + 1 :]])


@SLIPS.add(
    INDENTATION,
    _(
        "Line {line} is indented so far that it belongs to the loop or the if above it. "
        "Should it run only there? Look at its indentation."
    ),
)
def out_of_the_block(node: ast.AST) -> Replacements:
    body = traps.block_of(node)
    for at, block in enumerate(body):
        if isinstance(block, Loop | ast.If) and len(block.body) > 1 and not block.orelse:
            shorter, last = changed(block, body=block.body[:-1]), block.body[-1]
            yield changed(node, body=[*body[:at], shorter, last, *body[at + 1 :]], moved=last)


@SLIPS.add(
    labelled("and-or", _("Mixing up and with or")),
    _('Look at the "and" or "or" on line {line}. Must both sides be true there, or is one enough?'),
)
def other_connective(node: ast.AST) -> Replacements:
    if isinstance(node, ast.BoolOp):
        yield ast.BoolOp(ast.Or() if isinstance(node.op, ast.And) else ast.And(), node.values)


@SLIPS.add(
    labelled("any-all", _("Mixing up any with all")),
    _("Look at the any() or all() on line {line}. Must it hold for every item, or is one enough?"),
)
def other_quantifier(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Name) and node.id in ("any", "all"):
        yield ast.Name("all" if node.id == "any" else "any", ast.Load())


@SLIPS.add(
    labelled("missing-brackets", _("Leaving out the brackets round an or")),
    _(
        'On line {line}, Python does "and" before "or", just as it multiplies before it adds. '
        "Brackets can change that."
    ),
)
def bracket_the_or(node: ast.AST) -> Replacements:
    match node:
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*before, last]), *others]):
            yield ast.BoolOp(ast.And(), [*before, ast.BoolOp(ast.Or(), [last, *others])])
        case ast.BoolOp(ast.Or(), [*others, ast.BoolOp(ast.And(), [first, *after])]):
            yield ast.BoolOp(ast.And(), [ast.BoolOp(ast.Or(), [*others, first]), *after])


@SLIPS.add(
    labelled("too-few-laps", _("Repeating a loop too few times")),
    _(
        "The loop on line {line} goes round a fixed number of times, and this case needs more. "
        "How could it tell when it has finished?"
    ),
)
def more_laps(node: ast.AST) -> Replacements:
    match node:
        case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), [ast.Constant(int(laps))])):
            if sum(isinstance(part, ast.Name) and part.id == counter for part in ast.walk(node)) == 1:
                yield changed(node, iter=expression("range({})", ast.Constant(laps + 3)))


@SLIPS.add(
    labelled("off-by-one", _("Having a limit that is off by one")),
    _(
        "A limit on line {line} is off by one. "
        "Which is the first value that should count, and which the last?"
    ),
)
def move_a_limit(node: ast.AST) -> Replacements:
    match node:
        case ast.Compare(ops=operators):
            for at, operator in enumerate(operators):
                for other in _partners(operator, [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE)]):
                    yield changed(node, ops=[*operators[:at], other, *operators[at + 1 :]])
        case ast.Slice(lower, upper):
            yield from (changed(node, lower=moved) for moved in _one_more_and_less(lower))
            yield from (changed(node, upper=moved) for moved in _one_more_and_less(upper))
        case ast.Call(ast.Name("range"), limits):
            for at, limit in enumerate(limits[:2]):
                for moved in _one_more_and_less(limit):
                    yield changed(node, args=[*limits[:at], moved, *limits[at + 1 :]])


def _one_more_and_less(number: ast.expr | None) -> list[ast.expr]:
    return [expression("{} + 1", number), expression("{} - 1", number)] if number else []


def _partners(operator: ast.cmpop, pairs: list[tuple[type, type]]) -> list[ast.cmpop]:
    """The other operator of each pair that has this one."""
    kind = type(operator)
    return [second() if kind is first else first() for first, second in pairs if kind in (first, second)]


@SLIPS.add(
    labelled("wrong-sign", _("Mixing up + and -")),
    _("Look at each + and - on line {line}. Does it go the way that you mean?"),
)
def other_sign(node: ast.AST) -> Replacements:
    match node:
        case ast.BinOp(ast.Name() | ast.Subscript(), ast.Add() | ast.Sub() as sign, ast.Constant(int())):
            yield changed(node, op=ast.Sub() if isinstance(sign, ast.Add) else ast.Add())


@SLIPS.add(
    labelled("wrong-index", _("Mixing up [0] and [1]")),
    _("Look at each [0] and [1] on line {line}. Does it pick the item that you mean?"),
)
def other_index(node: ast.AST) -> Replacements:
    match node:
        case ast.Subscript(_, ast.Constant(0 | 1 as index)):
            yield changed(node, slice=ast.Constant(1 - index))


@SLIPS.add(
    labelled("min-max", _("Mixing up min with max")),
    _("Look at the min() or max() on line {line}. Do you want the smaller value there, or the larger?"),
)
def other_extreme(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Name) and node.id in ("min", "max"):
        yield ast.Name("max" if node.id == "min" else "min", ast.Load())


@SLIPS.add(
    labelled("wrong-way-round", _("Having a comparison the wrong way round")),
    _("The comparison on line {line} is the wrong way round. Say aloud when it should be true."),
)
def turn_round(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        mirrored = [(ast.Lt, ast.Gt), (ast.LtE, ast.GtE)]
        negated = [(ast.Lt, ast.GtE), (ast.LtE, ast.Gt), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)]
        for other in _partners(node.ops[0], [*mirrored, *negated]):
            yield changed(node, ops=[other])


@SLIPS.add(
    move_a_limit.mistake, _("A number on line {line} is off by one. Try the line by hand on this case.")
)
def other_number(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1))
