"""Slips that beginners make in any exercise, each with the edit that would undo it."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from kit.tutor.diagnosis.returns import IN_PLACE

Loop = ast.For | ast.While
# A mend yields the statements or expressions that could stand in a node's place.
Mend = Callable[[ast.AST], Iterator[ast.AST | list[ast.stmt]]]


@dataclass(frozen=True)
class Slip:
    id: str
    explanation: str
    mend: Mend


def _parsed(template: str, *parts: ast.AST) -> ast.expr:
    return ast.parse(template.format(*(f"({ast.unparse(part)})" for part in parts)), mode="eval").body


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    return type(node)(**{**dict(ast.iter_fields(node)), **fields})


def _loop_over_a_copy(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.For) and isinstance(node.iter, ast.Name):
        body = ast.unparse(node)
        if any(f"{node.iter.id}.{method}(" in body for method in ("remove", "pop")):
            yield _changed(node, iter=_parsed("list({})", node.iter))


def _separate_rows(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for rows, count in [(node.left, node.right), (node.right, node.left)]:
            if (
                isinstance(rows, ast.List)
                and len(rows.elts) == 1
                and not isinstance(rows.elts[0], ast.Constant)
            ):
                yield _parsed("[list({}) for _ in range({})]", rows.elts[0], count)


def _separate_objects(node: ast.AST) -> Iterator[list[ast.stmt]]:
    if isinstance(node, ast.Assign) and len(node.targets) > 1:
        yield [ast.Assign([target], node.value, lineno=node.lineno) for target in node.targets]


def _carry_on(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Break):
        yield ast.Continue()


def _go_on_looking(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Name):
        yield ast.Continue()


def _add_the_numbers(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.Name() as left, ast.Add(), ast.Name() | ast.Call() as right):
            yield _parsed(
                "(lambda a, b: (a[0] + b[0], a[1] + b[1]) if type(a) is tuple else a + b)({}, {})",
                left,
                right,
            )
        case ast.BinOp(ast.Name() as pair, ast.Mult(), ast.Constant(2)) | ast.BinOp(
            ast.Constant(2), ast.Mult(), ast.Name() as pair
        ):
            yield _parsed("(lambda a: (2 * a[0], 2 * a[1]) if type(a) is tuple else 2 * a)({})", pair)


def _ask_each_question(node: ast.AST) -> Iterator[list[ast.stmt]]:
    separate: list[ast.stmt] = []
    while isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        separate.append(ast.If(node.test, node.body, []))
        node = node.orelse[0]
    if separate and isinstance(node, ast.If):
        yield [*separate, node]


def _compare_each(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BoolOp):
        first, last = node.values[0], node.values[-1]
        if isinstance(first, ast.Compare) and not isinstance(last, ast.Compare):
            rest = [ast.Compare(first.left, first.ops[:1], [value]) for value in node.values[1:]]
            yield ast.BoolOp(node.op, [first, *rest])
        if isinstance(last, ast.Compare) and not isinstance(first, ast.Compare):
            rest = [ast.Compare(value, last.ops, last.comparators) for value in node.values[:-1]]
            yield ast.BoolOp(node.op, [*rest, last])


def _compare_values(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
        yield _changed(
            node, ops=[ast.Eq() if isinstance(node.ops[0], ast.Is) else ast.NotEq(), *node.ops[1:]]
        )


def _compare_tuples(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare) and isinstance(node.left, ast.List | ast.Name):
        yield _changed(node, left=_parsed("tuple({})", node.left))


def _keep_the_result(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.BinOp(ast.Name(name)) | ast.Call(ast.Attribute(ast.Name(name))) as value):
            if not (isinstance(value, ast.Call) and getattr(value.func, "attr", "") in IN_PLACE):
                yield ast.Assign([ast.Name(name, ast.Store())], value, lineno=node.lineno)
        case ast.Expr(ast.Compare(ast.Name(name), [ast.Eq()], [value])):
            yield ast.Assign([ast.Name(name, ast.Store())], value, lineno=node.lineno)
        case ast.Expr(ast.Call(ast.Name(name)) as value) if name != "print":
            yield ast.Return(value)


def _plus_before_equals(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], ast.UnaryOp(ast.UAdd(), value)):
            yield ast.AugAssign(target, ast.Add(), value)


def _bracket_the_power(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.BinOp(base, ast.Pow(), top), ast.Div(), bottom):
            yield ast.BinOp(base, ast.Pow(), ast.BinOp(top, ast.Div(), bottom))
        case ast.BinOp(ast.BinOp(factor, ast.Mult(), ast.BinOp(op=ast.Pow()) as power), ast.Div(), bottom):
            for mended in _bracket_the_power(ast.BinOp(power, ast.Div(), bottom)):
                yield _parsed("{} * {}", factor, mended)


def _add_up(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        yield ast.AugAssign(node.targets[0], ast.Add(), node.value)
        yield ast.AugAssign(node.targets[0], ast.BitOr(), node.value)


def _start_once(node: ast.AST) -> Iterator[list[ast.stmt]]:
    if isinstance(node, Loop) and len(node.body) > 1 and isinstance(node.body[0], ast.Assign):
        loop = _changed(node, body=node.body[1:])
        assert isinstance(loop, ast.stmt)
        yield [node.body[0], loop]


def _start_each_time(node: ast.AST) -> Iterator[ast.AST]:
    body = node.body if isinstance(node, ast.FunctionDef | Loop) else []
    for (_, start), (at, loop) in combinations(enumerate(body), 2):
        if isinstance(start, ast.Assign) and isinstance(loop, Loop):
            yield _changed(node, body=[*body[:at], _changed(loop, body=[start, *loop.body]), *body[at + 1 :]])


def _other_connective(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BoolOp):
        yield ast.BoolOp(ast.Or() if isinstance(node.op, ast.And) else ast.And(), node.values)


def _other_quantifier(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and node.id in ("any", "all"):
        yield ast.Name("all" if node.id == "any" else "any", ast.Load())


def _bracket_the_or(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*before, last]), *others]):
            yield ast.BoolOp(ast.And(), [*before, ast.BoolOp(ast.Or(), [last, *others])])
        case ast.BoolOp(ast.Or(), [*others, ast.BoolOp(ast.And(), [first, *after])]):
            yield ast.BoolOp(ast.And(), [ast.BoolOp(ast.Or(), [*others, first]), *after])


def _more_laps(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), [ast.Constant(int(laps))])):
            if sum(isinstance(part, ast.Name) and part.id == counter for part in ast.walk(node)) == 1:
                yield _changed(node, iter=_parsed("range({})", ast.Constant(laps + 3)))


def _other_sign(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.Name() | ast.Subscript(), ast.Add() | ast.Sub() as sign, ast.Constant(int())):
            yield _changed(node, op=ast.Sub() if isinstance(sign, ast.Add) else ast.Add())


def _other_index(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Subscript(_, ast.Constant(0 | 1 as index)):
            yield _changed(node, slice=ast.Constant(1 - index))


def _move_a_limit(node: ast.AST) -> Iterator[ast.AST]:
    others: dict[type, ast.cmpop] = {
        ast.Lt: ast.LtE(),
        ast.LtE: ast.Lt(),
        ast.Gt: ast.GtE(),
        ast.GtE: ast.Gt(),
    }
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            if type(operator) in others:
                yield _changed(node, ops=[*node.ops[:at], others[type(operator)], *node.ops[at + 1 :]])
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        for at, limit in enumerate(node.args[:2]):
            for sign in "+-":
                yield _changed(
                    node, args=[*node.args[:at], _parsed(f"{{}} {sign} 1", limit), *node.args[at + 1 :]]
                )


# These explain a wrong answer better than a description of what the function does, so they are tried first.
TRAPS = [
    Slip(
        "changed-while-looping",
        "The loop on line {line} goes through a list and removes things from that same list. Each removal "
        "makes the loop skip the next item. Collect what you want to keep in a new list or set instead.",
        _loop_over_a_copy,
    ),
    Slip(
        "shared-rows",
        "On line {line}, * repeats one and the same row, so changing one row changes them all. "
        "Each row needs to be a list of its own.",
        _separate_rows,
    ),
    Slip(
        "one-object-two-names",
        "Line {line} gives two names to one and the same object: whatever goes into one is in the other too. "
        "Make each on a line of its own.",
        _separate_objects,
    ),
    Slip(
        "break-for-continue",
        "The break on line {line} leaves the whole loop, so the remaining items are never looked at. "
        "You only wanted to skip this one.",
        _carry_on,
    ),
    Slip(
        "return-in-loop",
        "The return on line {line} ends the whole function, so the loop never looks at the remaining items. "
        "You only wanted to skip this one.",
        _go_on_looking,
    ),
    Slip(
        "tuples-added",
        "On line {line}, + and * don't do sums with tuples. They join them: (1, 2) + (0, 1) is (1, 2, 0, 1). "
        "Work out the row and the column each on its own.",
        _add_the_numbers,
    ),
    Slip(
        "elif-for-if",
        "In the if and elif chain that starts on line {line}, only the first test that is true gets its "
        "turn. "
        "Here several can be true at once.",
        _ask_each_question,
    ),
    Slip(
        "half-a-comparison",
        'On line {line}, Python does not read "and" and "or" as English does. '
        "Each side needs a whole comparison of its own.",
        _compare_each,
    ),
    Slip(
        "is-for-equals",
        'On line {line}, "is" asks whether two things are the very same object. '
        "You want to know if they are equal.",
        _compare_values,
    ),
    Slip(
        "list-for-tuple",
        "Line {line} compares a list with tuples. [0, 1] and (0, 1) are never equal: "
        "a cell has round brackets.",
        _compare_tuples,
    ),
    Slip(
        "result-thrown-away",
        "Line {line} works out a value and then drops it: nothing stores it or returns it.",
        _keep_the_result,
    ),
    Slip(
        "equals-plus",
        "Line {line} has =+, which replaces the old value. To add to it, the + comes first.",
        _plus_before_equals,
    ),
    Slip(
        "power-before-division",
        "On line {line}, Python does ** before /. A power that is a fraction needs parentheses.",
        _bracket_the_power,
    ),
]
SLIPS = [
    Slip(
        "overwritten",
        "Line {line} replaces what was collected so far, where it should add to it.",
        _add_up,
    ),
    Slip(
        "restarts-in-loop",
        "The loop on line {line} sets a variable back to its start on every lap, and so loses the earlier "
        "laps.",
        _start_once,
    ),
    Slip(
        "never-restarts",
        "A variable keeps its value from one lap of a loop to the next, but each lap should start afresh.",
        _start_each_time,
    ),
    Slip(
        "and-or",
        'Look at the "and" or "or" on line {line}. Must both sides be true there, or is one enough?',
        _other_connective,
    ),
    Slip(
        "any-all",
        "Look at the any() or all() on line {line}. Must it hold for every item, or is one enough?",
        _other_quantifier,
    ),
    Slip(
        "missing-brackets",
        'On line {line}, Python does "and" before "or", just as it multiplies before it adds. '
        "Brackets can change that.",
        _bracket_the_or,
    ),
    Slip(
        "too-few-laps",
        "The loop on line {line} goes round a fixed number of times, and this case needs more. "
        "How could it tell when it has finished?",
        _more_laps,
    ),
    Slip(
        "off-by-one",
        "A limit on line {line} is off by one. "
        "Which is the first value that should count, and which the last?",
        _move_a_limit,
    ),
    Slip(
        "wrong-sign",
        "Look at each + and - on line {line}. Does it go the way that you mean?",
        _other_sign,
    ),
    Slip(
        "wrong-index",
        "Look at each [0] and [1] on line {line}. Does it pick the item that you mean?",
        _other_index,
    ),
]
