"""Small slips, such as < for <=, that beginners make in any exercise. Each has the edit that undoes it."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise

from kit.language import _
from kit.learner_code.functions import is_placeholder
from kit.tutor.diagnosis import patterns
from kit.tutor.diagnosis.definition import INDENTATION
from kit.tutor.diagnosis.errors.names import WRONG_VARIABLE
from kit.tutor.diagnosis.evidence import Evidence, expression, labelled, renaming
from kit.tutor.diagnosis.returns import Loop
from kit.tutor.diagnosis.slips import traps
from kit.tutor.diagnosis.slips.experiments import Experiment, Replacements, Slips, changed

# The slips are tried in the order in which they are written below.
SLIPS = Slips()
# These have no name. They only find the place, and are tried last.
CHANGES = Slips()
LOOK_HERE = _("Look at {code} on line {line}. A change there alone makes this case come out right.")


def other_variables(evidence: Evidence) -> Iterator[Experiment]:
    """Each use of one of the function's variables, replaced by each of the others."""
    words = _("On line {line}, is {name} the variable that you mean? Think what it holds at that moment.")
    for function, tree in evidence.suspects.items():
        own = dict.fromkeys(function.__code__.co_varnames + function.__code__.co_cellvars)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        own |= dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store))
        sums = [list(ast.walk(node)) for node in ast.walk(tree) if isinstance(node, ast.BinOp)]
        for site in (name for name in names if name.id in own and isinstance(name.ctx, ast.Load)):
            beside = _in_its_sum(site, sums)
            for other in (name for name in own if name != site.id and name not in beside):
                yield Experiment(WRONG_VARIABLE, words, function, site, {site: ast.Name(other, ast.Load())})
        for first, second in combinations([one.arg for one in tree.args.args], 2):
            edit = {**renaming(names, first, second), **renaming(names, second, first)}
            for site in sorted(edit, key=lambda name: name.lineno)[:1]:
                yield Experiment(WRONG_VARIABLE, words, function, site, edit)


def _in_its_sum(site: ast.Name, sums: list[list[ast.AST]]) -> set[str]:
    """The variables in the same arithmetic. Using one of them twice mends a case only by accident."""
    return {node.id for nodes in sums if site in nodes for node in nodes if isinstance(node, ast.Name)}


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
        "Line {line} is inside the loop on line {other}, so it sets its variable back to the start on every "
        "lap, and the earlier laps are lost."
    ),
)
def start_once(node: ast.AST) -> Replacements:
    body = traps.block_of(node)
    for at, loop in enumerate(body):
        if isinstance(loop, Loop) and len(loop.body) > 1 and isinstance(loop.body[0], ast.Assign):
            lines = [*body[:at], loop.body[0], changed(loop, body=loop.body[1:]), *body[at + 1 :]]
            yield changed(node, body=lines, moved=loop.body[0], other=loop.lineno)


@SLIPS.add(
    labelled("never-restarts", _("Not resetting a variable for each lap of a loop")),
    _("Line {line} runs only before the loop on line {other}, but each of its laps should start afresh."),
)
def start_each_time(node: ast.AST) -> Replacements:
    body = node.body if isinstance(node, ast.FunctionDef | Loop) else []
    for (_at, start), (at, loop) in combinations(enumerate(body), 2):
        if isinstance(start, ast.Assign) and isinstance(loop, Loop):
            lines = [*body[:at], changed(loop, body=[start, *loop.body]), *body[at + 1 :]]
            yield changed(node, body=lines, moved=start, other=loop.lineno)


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
        if isinstance(block, Loop | ast.If) and not block.orelse:
            for kept in reversed(range(1, len(block.body))):
                shorter, rest = changed(block, body=block.body[:kept]), block.body[kept:]
                yield changed(node, body=[*body[:at], shorter, *rest, *body[at + 1 :]], moved=rest[0])


@SLIPS.add(
    INDENTATION,
    _("Line {line} is not indented under the if above it, so it runs whatever that test says."),
)
def into_the_if(node: ast.AST) -> Replacements:
    body = traps.block_of(node)
    for at, (block, line) in enumerate(pairwise(body)):
        if isinstance(block, ast.If) and not block.orelse:
            longer = changed(block, body=[*block.body, line])
            yield changed(node, body=[*body[:at], longer, *body[at + 2 :]], moved=line)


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
    _("Look at {code} on line {line}. What should happen when the values that it compares are equal?"),
)
def include_the_limit(node: ast.AST) -> Replacements:
    operators = node.ops if isinstance(node, ast.Compare) else []
    for at, operator in enumerate(operators):
        for other in _partners(operator, [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE)]):
            yield changed(node, ops=[*operators[:at], other, *operators[at + 1 :]])


@SLIPS.add(
    include_the_limit.mistake,
    _(
        "A limit in {code}, on line {line}, is off by one. "
        "Which is the first value that should count, and which the last?"
    ),
)
def move_a_limit(node: ast.AST) -> Replacements:
    match node:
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
    move_a_limit.mistake,
    _("The number {code} on line {line} is off by one. Try the line by hand on this case."),
)
def other_number(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1))


@SLIPS.add(
    labelled("wrong-comparison", _("Using the wrong sign in a comparison")),
    _(
        "Look at the comparison {code} on line {line}. For which values is it true, and for which should it "
        "be? With another sign there, this case comes out right."
    ),
)
def other_comparison(node: ast.AST) -> Replacements:
    signs: list[type[ast.cmpop]] = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
    operators = node.ops if isinstance(node, ast.Compare) else []
    for at, old in enumerate(operators):
        others = signs if type(old) in signs else [ast.Is, ast.IsNot, ast.Eq, ast.NotEq]
        for sign in (sign for sign in others if sign is not type(old)):
            yield changed(node, ops=[*operators[:at], sign(), *operators[at + 1 :]])


@SLIPS.add(
    labelled("tested-too-late", _("Testing whether to stop only after the first lap")),
    _(
        "The test on line {line} is first made after line {other} has run, so nothing can stop the first "
        "lap. At the top of the loop, it makes this case come out right."
    ),
)
def test_first(node: ast.AST) -> Replacements:
    match node:
        case ast.For(body=[first, *_, last]) | ast.While(body=[first, *_, last]):
            if isinstance(last, ast.If) and isinstance(last.body[-1], ast.Return | ast.Break):
                yield changed(node, body=[last, *node.body[:-1]], moved=last, other=first.lineno)


@SLIPS.add(
    labelled("lines-in-wrong-order", _("Putting two lines in the wrong order")),
    _("Line {line} comes too early. After line {other}, it makes this case come out right."),
)
def swap_lines(node: ast.AST) -> Replacements:
    body = traps.block_of(node)
    for (at, early), (to, late) in combinations(enumerate(body), 2):
        # Below a return, a line would merely be switched off.
        if to - at < 3 and not is_placeholder(early) and not isinstance(late, ast.Return):
            lines = [*body[:at], *body[at + 1 : to + 1], early, *body[to + 1 :]]
            yield changed(node, body=lines, moved=early, other=late.end_lineno)


@SLIPS.add(
    more_laps.mistake, _("The if on line {line} runs its lines once at most. Should they be repeated?")
)
def repeat_it(node: ast.AST) -> Replacements:
    if isinstance(node, ast.If) and not node.orelse:
        yield ast.While(node.test, node.body, [])


@SLIPS.add(
    patterns.ITEM_AS_POSITION,
    _("On line {line}, .pop() takes a position, but it is given an item. .remove() takes an item."),
)
def pop_by_position(node: ast.AST) -> Replacements:
    match node:
        case ast.Call(ast.Attribute(items, "pop"), [item]):
            yield changed(node, args=[expression("{}.index({})", items, item)])


@SLIPS.add(
    labelled("values-swapped", _("Giving two values in the wrong order")),
    _("On line {line}, look at the order of the values in {code}."),
)
def swap_values(node: ast.AST) -> Replacements:
    match node:
        case ast.Call(args=[first, second, *rest]):
            yield changed(node, args=[second, first, *rest])
            yield changed(node, args=[first, *rest, second])
        case ast.BoolOp(values=[first, second]):
            yield changed(node, values=[second, first])
        case ast.Tuple([first, second]) if ast.dump(first) != ast.dump(second):
            yield changed(node, elts=[second, first])
        case ast.BinOp(first, ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod(), second):
            yield changed(node, left=second, right=first)


@CHANGES.add(
    None,
    _("Line {line} does harm: if it did nothing, this case would come out right. What is it meant to do?"),
)
def leave_out(node: ast.AST) -> Replacements:
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef) and not is_placeholder(node):
        yield ast.Pass()


@CHANGES.add(None, LOOK_HERE)
def other_operation(node: ast.AST) -> Replacements:
    operations = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.BitOr, ast.BitAnd]
    match node:
        case ast.BinOp(op=old) | ast.AugAssign(op=old):
            yield from (changed(node, op=new()) for new in operations if new is not type(old))
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.UnaryOp(operand=part):
            yield part
        case ast.BoolOp(values=parts):
            yield from parts


@CHANGES.add(None, _("The test on line {line} is the wrong way round. Say aloud when it should be true."))
def negate(node: ast.AST) -> Replacements:
    if isinstance(node, ast.If | ast.While):
        yield changed(node, test=ast.UnaryOp(ast.Not(), node.test))
