"""Edits that would undo a slip. Each yields what could stand in the place of a node."""

import ast
from collections.abc import Callable, Iterator
from itertools import combinations

from kit.tutor.diagnosis.returns import IN_PLACE

Loop = ast.For | ast.While
Mend = Callable[[ast.AST], Iterator[ast.AST | list[ast.stmt]]]


def _parsed(template: str, *parts: ast.AST) -> ast.expr:
    return ast.parse(template.format(*(f"({ast.unparse(part)})" for part in parts)), mode="eval").body


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    return type(node)(**{**dict(ast.iter_fields(node)), **fields})


def loop_over_a_copy(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.For) and isinstance(node.iter, ast.Name):
        body = ast.unparse(node)
        if any(f"{node.iter.id}.{method}(" in body for method in ("remove", "pop")):
            yield _changed(node, iter=_parsed("list({})", node.iter))


def separate_rows(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for rows, count in [(node.left, node.right), (node.right, node.left)]:
            if (
                isinstance(rows, ast.List)
                and len(rows.elts) == 1
                and not isinstance(rows.elts[0], ast.Constant)
            ):
                yield _parsed("[list({}) for _ in range({})]", rows.elts[0], count)  # not text


def separate_objects(node: ast.AST) -> Iterator[list[ast.stmt]]:
    if isinstance(node, ast.Assign) and len(node.targets) > 1:
        yield [ast.Assign([target], node.value, lineno=node.lineno) for target in node.targets]


def carry_on(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Break):
        yield ast.Continue()


def go_on_looking(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Name):
        yield ast.Continue()


def add_the_numbers(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.Name() as left, ast.Add(), ast.Name() | ast.Call() as right):
            added = "(lambda a, b: (a[0]+b[0], a[1]+b[1]) if type(a) is tuple else a+b)({}, {})"  # not text
            yield _parsed(added, left, right)
        case ast.BinOp(ast.Name() as pair, ast.Mult(), ast.Constant(2)) | ast.BinOp(
            ast.Constant(2), ast.Mult(), ast.Name() as pair
        ):
            doubled = "(lambda a: (2 * a[0], 2 * a[1]) if type(a) is tuple else 2 * a)({})"  # not text
            yield _parsed(doubled, pair)


def ask_each_question(node: ast.AST) -> Iterator[list[ast.stmt]]:
    separate: list[ast.stmt] = []
    while isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        separate.append(ast.If(node.test, node.body, []))
        node = node.orelse[0]
    if separate and isinstance(node, ast.If):
        yield [*separate, node]


def compare_each(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BoolOp):
        first, last = node.values[0], node.values[-1]
        if isinstance(first, ast.Compare) and not isinstance(last, ast.Compare):
            rest = [ast.Compare(first.left, first.ops[:1], [value]) for value in node.values[1:]]
            yield ast.BoolOp(node.op, [first, *rest])
        if isinstance(last, ast.Compare) and not isinstance(first, ast.Compare):
            rest = [ast.Compare(value, last.ops, last.comparators) for value in node.values[:-1]]
            yield ast.BoolOp(node.op, [*rest, last])


def compare_values(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
        yield _changed(
            node, ops=[ast.Eq() if isinstance(node.ops[0], ast.Is) else ast.NotEq(), *node.ops[1:]]
        )


def compare_tuples(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare) and isinstance(node.left, ast.List | ast.Name):
        yield _changed(node, left=_parsed("tuple({})", node.left))


def keep_the_result(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.BinOp(ast.Name(name)) | ast.Call(ast.Attribute(ast.Name(name))) as value):
            if not (isinstance(value, ast.Call) and getattr(value.func, "attr", "") in IN_PLACE):
                yield ast.Assign([ast.Name(name, ast.Store())], value, lineno=node.lineno)
        case ast.Expr(ast.Compare(ast.Name(name), [ast.Eq()], [value])):
            yield ast.Assign([ast.Name(name, ast.Store())], value, lineno=node.lineno)
        case ast.Expr(ast.Call(ast.Name("sorted" | "list" | "set"), [ast.Name(name), *_]) as value):
            yield ast.Assign([ast.Name(name, ast.Store())], value, lineno=node.lineno)
            yield ast.Return(value)
        case ast.Expr(ast.Call(ast.Name(name)) as value) if name != "print":
            yield ast.Return(value)


def plus_before_equals(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], ast.UnaryOp(ast.UAdd(), value)):
            yield ast.AugAssign(target, ast.Add(), value)


def bracket_the_power(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.BinOp(base, ast.Pow(), top), ast.Div(), bottom):
            yield ast.BinOp(base, ast.Pow(), ast.BinOp(top, ast.Div(), bottom))
        case ast.BinOp(ast.BinOp(factor, ast.Mult(), ast.BinOp(op=ast.Pow()) as power), ast.Div(), bottom):
            for mended in bracket_the_power(ast.BinOp(power, ast.Div(), bottom)):
                yield _parsed("{} * {}", factor, mended)


def add_up(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        yield ast.AugAssign(node.targets[0], ast.Add(), node.value)
        yield ast.AugAssign(node.targets[0], ast.BitOr(), node.value)


def start_once(node: ast.AST) -> Iterator[list[ast.stmt]]:
    if isinstance(node, Loop) and len(node.body) > 1 and isinstance(node.body[0], ast.Assign):
        loop = _changed(node, body=node.body[1:])
        assert isinstance(loop, ast.stmt)
        yield [node.body[0], loop]


def start_each_time(node: ast.AST) -> Iterator[ast.AST]:
    body = node.body if isinstance(node, ast.FunctionDef | Loop) else []
    for (_, start), (at, loop) in combinations(enumerate(body), 2):
        if isinstance(start, ast.Assign) and isinstance(loop, Loop):
            yield _changed(node, body=[*body[:at], _changed(loop, body=[start, *loop.body]), *body[at + 1 :]])


def other_connective(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BoolOp):
        yield ast.BoolOp(ast.Or() if isinstance(node.op, ast.And) else ast.And(), node.values)


def other_quantifier(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and node.id in ("any", "all"):
        yield ast.Name("all" if node.id == "any" else "any", ast.Load())


def bracket_the_or(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BoolOp(ast.Or(), [ast.BoolOp(ast.And(), [*before, last]), *others]):
            yield ast.BoolOp(ast.And(), [*before, ast.BoolOp(ast.Or(), [last, *others])])
        case ast.BoolOp(ast.Or(), [*others, ast.BoolOp(ast.And(), [first, *after])]):
            yield ast.BoolOp(ast.And(), [ast.BoolOp(ast.Or(), [*others, first]), *after])


def more_laps(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.For(ast.Name(counter), ast.Call(ast.Name("range"), [ast.Constant(int(laps))])):
            if sum(isinstance(part, ast.Name) and part.id == counter for part in ast.walk(node)) == 1:
                yield _changed(node, iter=_parsed("range({})", ast.Constant(laps + 3)))


def other_sign(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.Name() | ast.Subscript(), ast.Add() | ast.Sub() as sign, ast.Constant(int())):
            yield _changed(node, op=ast.Sub() if isinstance(sign, ast.Add) else ast.Add())


def other_index(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Subscript(_, ast.Constant(0 | 1 as index)):
            yield _changed(node, slice=ast.Constant(1 - index))


def move_a_limit(node: ast.AST) -> Iterator[ast.AST]:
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
    if isinstance(node, ast.Slice):
        for end in ("lower", "upper"):
            for sign in "+-" if getattr(node, end) else "":
                yield _changed(node, **{end: _parsed(f"{{}} {sign} 1", getattr(node, end))})
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        for at, limit in enumerate(node.args[:2]):
            for sign in "+-":
                yield _changed(
                    node, args=[*node.args[:at], _parsed(f"{{}} {sign} 1", limit), *node.args[at + 1 :]]
                )


def append_one(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.AugAssign(items, ast.Add(), item) | ast.Expr(
            ast.Call(ast.Attribute(items, "extend"), [item])
        ):
            yield ast.Expr(_parsed("{}.append({})", items, item))
        case ast.Expr(ast.Call(ast.Attribute(items, "update"), [item])):
            yield ast.Expr(_parsed("{}.add({})", items, item))


def add_only_the_new(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add(), ast.BinOp(ast.Name(again), ast.Add(), new)) if (
            name == again
        ):
            yield _changed(node, value=new)


def ask_if_empty(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(items, [ast.Eq()], [empty]) if ast.unparse(empty) in ("[]", "()", "{}", "tuple()"):
            yield _parsed("len({}) == 0", items)


def call_it(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Attribute):
        yield _changed(node, value=_parsed("{}()", node.value))


def other_extreme(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and node.id in ("min", "max"):
        yield ast.Name("max" if node.id == "min" else "min", ast.Load())


def turn_round(node: ast.AST) -> Iterator[ast.AST]:
    pairs = [(ast.Lt, ast.Gt), (ast.LtE, ast.GtE), (ast.Lt, ast.GtE), (ast.LtE, ast.Gt)]
    pairs_too = [(ast.Eq, ast.NotEq), (ast.In, ast.NotIn)]
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for pair in (pair for pair in [*pairs, *pairs_too] if type(node.ops[0]) in pair):
            yield _changed(node, ops=[pair[1 - pair.index(type(node.ops[0]))]()])


def other_number(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1))


def with_the_values(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.For(ast.Tuple([_, _]), ast.Name() as items) | ast.comprehension(
            ast.Tuple([_, _]), ast.Name() as items
        ):
            yield _changed(node, iter=_parsed("{}.items()", items))
