"""Traps of Python: code that does something else than it seems to say. Each has the edit that undoes it."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from kit.language import _
from kit.learner_code.functions import edited, own_nodes
from kit.tutor.diagnosis import definition, outcomes, patterns, returns
from kit.tutor.diagnosis.evidence import expression, labelled, variables_in
from kit.tutor.diagnosis.slips.experiments import Replacements, Slips, changed

# A trap explains a wrong answer better than a description does, so these are tried first, from the top down.
TRAPS = Slips()


@TRAPS.add(
    patterns.CHANGED_WHILE_LOOPING,
    _(
        "The loop on line {line} goes through a collection and removes things from that same one, so it "
        "loses its place. Collect what you want to keep in a new list or set instead."
    ),
)
def loop_over_a_copy(node: ast.AST) -> Replacements:
    if isinstance(node, ast.For) and patterns.lines_that_shorten(ast.unparse(node.iter), node):
        yield changed(node, iter=expression("list({})", node.iter))


@TRAPS.add(
    labelled("shared-rows", _("Building a grid whose rows are one list")),
    _(
        "On line {line}, * repeats one and the same row, so changing one row changes them all. "
        "Each row needs to be a list of its own."
    ),
)
def separate_rows(node: ast.AST) -> Replacements:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for rows, count in [(node.left, node.right), (node.right, node.left)]:
            match rows:
                case ast.List([row]) if not isinstance(row, ast.Constant):
                    yield expression("[list({}) for _ in range({})]", row, count)  # not text


@TRAPS.add(
    labelled("one-object-two-names", _("Giving one object two names")),
    _(
        "Line {line} gives two names to one and the same object: whatever goes into one is in the other too. "
        "Make each on a line of its own."
    ),
)
def separate_objects(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Assign) and len(node.targets) > 1:
        yield [ast.Assign([target], node.value) for target in node.targets]


@TRAPS.add(
    labelled("break-for-continue", _("Using break in place of continue")),
    _(
        "The break on line {line} leaves the whole loop, so the remaining items are never looked at. "
        "You only wanted to skip this one."
    ),
)
def carry_on(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Break):
        yield ast.Continue()


@TRAPS.add(
    returns.RETURN_IN_LOOP,
    _(
        "The return on line {line} ends the whole function, so the loop never looks at the remaining items. "
        "You only wanted to skip this one."
    ),
)
def go_on_looking(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Name):
        yield ast.Continue()


@TRAPS.add(returns.RETURN_IN_LOOP, f"{returns.ENDS_TOO_SOON} {returns.AFTER_THE_LOOP}")
def return_afterwards(node: ast.AST) -> Replacements:
    body = block_of(node)
    for at, loop in enumerate(body):
        for early in own_nodes(loop) if isinstance(loop, returns.Loop) else ():
            if isinstance(early, ast.Return) and variables_in(early):
                lines = [*body[:at], edited(loop, {early: ast.Pass()}), early, *body[at + 1 :]]
                yield changed(node, body=lines, moved=early)


@TRAPS.add(
    labelled("tuples-added", _("Adding tuples as if they were numbers")),
    _(
        "On line {line}, + and * don't do sums with tuples. They join them: (1, 2) + (0, 1) is (1, 2, 0, 1). "
        "Work out the row and the column each on its own."
    ),
)
def add_the_numbers(node: ast.AST) -> Replacements:
    added = "(lambda a, b: (a[0] + b[0], a[1] + b[1]) if type(a) is tuple else a + b)({}, {})"  # not text
    doubled = "(lambda a: (2 * a[0], 2 * a[1]) if type(a) is tuple else 2 * a)({})"  # not text
    match node:
        case ast.BinOp(ast.Name() as left, ast.Add(), ast.Name() | ast.Call() as right):
            yield expression(added, left, right)
        case ast.BinOp(ast.Name() as pair, ast.Mult(), ast.Constant(2)):
            yield expression(doubled, pair)
        case ast.BinOp(ast.Constant(2), ast.Mult(), ast.Name() as pair):
            yield expression(doubled, pair)


@TRAPS.add(
    labelled("elif-for-if", _("Using elif where several tests can be true")),
    _(
        "In the if and elif chain that starts on line {line}, only the first test that is true gets its "
        "turn. Here several can be true at once."
    ),
)
def ask_each_question(node: ast.AST) -> Replacements:
    separate: list[ast.stmt] = []
    while isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        separate.append(ast.If(node.test, node.body, []))
        node = node.orelse[0]
    if separate and isinstance(node, ast.If):
        yield [*separate, node]


@TRAPS.add(
    labelled("compared-with-truth", _("Comparing a list or a number with True or False")),
    _(
        "Line {line} compares a value with True or False, but that value is of another kind. "
        "A list or a set is never equal to either, even when it is empty."
    ),
)
def take_as_truth(node: ast.AST) -> Replacements:
    match node:
        case ast.Compare(value, [ast.Eq() | ast.NotEq()], [ast.Constant(bool())]):
            yield changed(node, left=expression("bool({})", value))


@TRAPS.add(
    labelled("old-value-lost", _("Changing a variable whose old value is still needed")),
    _("Line {line} needs the old value of a variable, but line {other} has just given it a new one."),
)
def both_at_once(node: ast.AST) -> Replacements:
    body = block_of(node)
    for at, pair in enumerate(pairwise(body)):
        match pair:
            case ast.Assign([ast.Name() as one], first), ast.Assign([other], second) as late:
                if one.id in variables_in(second):
                    both = ast.Assign(
                        [ast.Tuple([one, other], ast.Store())], expression("{}, {}", first, second)
                    )
                    yield changed(
                        node, body=[*body[:at], both, *body[at + 2 :]], moved=late, other=one.lineno
                    )


@TRAPS.add(
    labelled("half-a-comparison", _("Writing half a comparison beside and or or")),
    _(
        'On line {line}, Python does not read "and" and "or" as English does. '
        "Each side needs a whole comparison of its own."
    ),
)
def compare_each(node: ast.AST) -> Replacements:
    if isinstance(node, ast.BoolOp):
        first, last = node.values[0], node.values[-1]
        if isinstance(first, ast.Compare) and not isinstance(last, ast.Compare):
            rest = [ast.Compare(first.left, first.ops[:1], [value]) for value in node.values[1:]]
            yield ast.BoolOp(node.op, [first, *rest])
        if isinstance(last, ast.Compare) and not isinstance(first, ast.Compare):
            rest = [ast.Compare(value, last.ops, last.comparators) for value in node.values[:-1]]
            yield ast.BoolOp(node.op, [*rest, last])


@TRAPS.add(
    labelled("is-for-equals", _("Comparing with is instead of ==")),
    _(
        'On line {line}, "is" asks whether two things are the very same object. '
        "You want to know if they are equal."
    ),
)
def compare_values(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
        operator = ast.Eq() if isinstance(node.ops[0], ast.Is) else ast.NotEq()
        yield changed(node, ops=[operator, *node.ops[1:]])


@TRAPS.add(
    labelled("equals-for-in", _("Comparing an item with a whole collection")),
    _('Line {line} compares one item with a whole collection. To look for the item in it, use "in".'),
)
def look_inside(node: ast.AST) -> Replacements:
    match node:
        case ast.Compare(item, [ast.Eq() | ast.NotEq() as sign], [items]):
            for left, right in [(item, items), (items, item)]:
                # One text can be in another, too.
                inside = expression("not isinstance({1}, str) and {0} in {1}", left, right)
                yield inside if isinstance(sign, ast.Eq) else ast.UnaryOp(ast.Not(), inside)


@TRAPS.add(
    labelled("item-for-collection", _("Using one item where a collection is needed")),
    _(
        "On line {line}, {code} treats one item as a whole collection. To make a collection that holds the "
        "item, put braces round it for a set, or square brackets for a list."
    ),
)
def collection_of_one(node: ast.AST) -> Replacements:
    match node:
        case ast.BinOp(_, ast.Sub() | ast.BitOr(), ast.Name() | ast.Tuple() as item):
            yield changed(node, right=ast.Set([item]))
        case ast.Call(ast.Name("set" | "list" as kind), [item]):
            yield ast.Set([item]) if kind == "set" else ast.List([item], ast.Load())


@TRAPS.add(
    labelled("value-in-quotes", _("Putting True, False or None in quotes")),
    _("On line {line}, {code} has quotes, so it is a text. Python's own value has none."),
)
def unquote(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Constant) and node.value in ("True", "False", "None"):
        yield expression(str(node.value))


@TRAPS.add(
    labelled("empty-of-another-type", _("Testing for only one type of empty collection")),
    _(
        "The test on line {line} is true for only one type of empty collection: "
        "[] and () are not equal, for one. To ask whether any collection is empty, compare its len() with 0."
    ),
)
def ask_if_empty(node: ast.AST) -> Replacements:
    match node:
        case ast.Compare(items, [ast.Eq()], [empty]) if ast.unparse(empty) in ("[]", "()", "{}", "tuple()"):
            yield expression("len({}) == 0", items)


@TRAPS.add(
    labelled("list-for-tuple", _("Comparing a list with a tuple")),
    _(
        "Line {line} compares a list with tuples. [0, 1] and (0, 1) are never equal: "
        "a tuple has round brackets."
    ),
)
def compare_tuples(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Compare) and isinstance(node.left, ast.List | ast.Name):
        yield changed(node, left=expression("tuple({})", node.left))


@TRAPS.add(
    labelled("result-thrown-away", _("Working out a value and dropping it")),
    _("Line {line} works out a value and then drops it: nothing stores it or returns it."),
)
def keep_the_result(node: ast.AST) -> Replacements:
    match node:
        case ast.Expr(ast.BinOp(ast.Name(name)) | ast.Call(ast.Attribute(ast.Name(name))) as value):
            if not returns.in_place_method(value):
                yield ast.Assign([ast.Name(name, ast.Store())], value)
        case ast.Expr(ast.Compare(ast.Name(name), [ast.Eq()], [value])):
            yield ast.Assign([ast.Name(name, ast.Store())], value)
        case ast.Expr(ast.Call(ast.Name("sorted" | "list" | "set"), [ast.Name(name), *_]) as value):
            yield ast.Assign([ast.Name(name, ast.Store())], value)
            yield ast.Return(value)
        case ast.Expr(ast.Call(ast.Name(name)) as value) if name != "print":
            yield ast.Return(value)


@TRAPS.add(
    labelled("equals-plus", _("Writing =+ for +=")),
    _("Line {line} has =+, which replaces the old value. To add to it, the + comes first."),
)
def plus_before_equals(node: ast.AST) -> Replacements:
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], ast.UnaryOp(ast.UAdd(), value)):
            yield ast.AugAssign(target, ast.Add(), value)


@TRAPS.add(
    labelled("power-before-division", _("Leaving out the parentheses round a power")),
    _("On line {line}, Python does ** before /. A power that is a fraction needs parentheses."),
)
def bracket_the_power(node: ast.AST) -> Replacements:
    match node:
        case ast.BinOp(ast.BinOp(base, ast.Pow(), top), ast.Div(), bottom):
            yield expression("{} ** ({} / {})", base, top, bottom)
        case ast.BinOp(ast.BinOp(factor, ast.Mult(), ast.BinOp(base, ast.Pow(), top)), ast.Div(), bottom):
            yield expression("{} * {} ** ({} / {})", factor, base, top, bottom)


@TRAPS.add(
    labelled("added-twice", _("Adding a collection to itself by accident")),
    _(
        "On line {line}, += already keeps what was there. "
        "Naming it again on the right adds all of it a second time."
    ),
)
def add_only_the_new(node: ast.AST) -> Replacements:
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add(), ast.BinOp(ast.Name(again), ast.Add(), new)):
            if name == again:
                yield changed(node, value=new)


@TRAPS.add(patterns.NEVER_CALLED, _("Line {line} names a method but doesn't call it. Calling it takes ()."))
def call_it(node: ast.AST) -> Replacements:
    if isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Attribute):
        yield changed(node, value=expression("{}()", node.value))


@TRAPS.add(
    labelled("keys-only", _("Looping over a dict without .items()")),
    _("A loop over a dict gives only its keys. For each key with its value, line {line} needs .items()."),
)
def with_the_values(node: ast.AST) -> Replacements:
    match node:
        case ast.For(ast.Tuple([_, _]), ast.Name()) | ast.comprehension(ast.Tuple([_, _]), ast.Name()):
            yield changed(node, iter=expression("{}.items()", node.iter))


@TRAPS.add(
    outcomes.KEEPS_STATE,
    _(
        "Your function fills a list or set that is made only once, outside it or as a parameter's default "
        "value, so it still holds things from earlier calls. Make it inside the function."
    ),
)
def made_on_each_call(node: ast.AST) -> Replacements:
    if not isinstance(node, ast.FunctionDef):
        return
    without_default = node.args.args[: len(node.args.args) - len(node.args.defaults)]
    own = {one.arg for one in without_default} | variables_in(node, ast.Store)
    for part in ast.walk(node):
        match part:
            case ast.Attribute(ast.Name(name), "append" | "add" as method) if name not in own:
                empty = expression("set()" if method == "add" else "[]")
                yield changed(node, body=[ast.Assign([ast.Name(name, ast.Store())], empty), *node.body])


@TRAPS.add(
    definition.INDENTATION,
    _(
        "Line {line} comes after the loop, so it runs only once, when the loop is over. "
        "Look at its indentation: it belongs inside the loop."
    ),
)
def into_the_loop(node: ast.AST) -> Replacements:
    body = block_of(node)
    for at, loop in enumerate(body):
        # The one, two or three lines after the loop go into it.
        for end in range(at + 2, min(at + 4, len(body)) + 1):
            if not isinstance(body[end - 1], ast.Return):
                for longer in _taking_in(loop, body[at + 1 : end]):
                    yield changed(node, body=[*body[:at], longer, *body[end:]], moved=body[at + 1])


def block_of(node: ast.AST) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If) else []


def _taking_in(loop: ast.stmt, lines: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The loop with the lines at its end, or at the end of a loop that it ends with."""
    if isinstance(loop, ast.For | ast.While) and not loop.orelse:
        yield changed(loop, body=[*loop.body, *lines])
        for inner in _taking_in(loop.body[-1], lines):
            yield changed(loop, body=[*loop.body[:-1], inner])
