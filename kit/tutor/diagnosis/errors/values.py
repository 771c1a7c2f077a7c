"""Errors that come from a value, told with the learner's own expression and what it came to."""

import ast
import re
from collections.abc import Sized
from numbers import Number
from typing import Any

from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.forms import brief
from kit.learner_code.functions import Edit, own_nodes
from kit.tutor.diagnosis import returns
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.evidence import Evidence, Findings, code_of, expression, labelled
from kit.tutor.diagnosis.patterns import CHANGED_WHILE_LOOPING, NEVER_CALLED, lines_that_shorten

NONE_USED = labelled("none-used", _("Using a value that is None"))


def none_used(evidence: Evidence) -> Findings:
    crash = evidence.crash
    if "NoneType" not in crash.text:
        return
    names, calls = _names_of_none(crash), _calls_used(crash)
    helpers = {tree.name for tree in evidence.program.trees.values() if not returns.always_returns(tree.body)}
    if not names and len(calls) == 1 and (helper := code_of(calls[0].func)) in helpers:
        message = _("Line {line} gets None from {name}. Does every way through {name} end with a return?")
        yield evidence.found(returns.MISSING_RETURN, message, name=helper, line=crash.line)
    elif len(names) == 1:
        message = _("On line {line}, {name} is None, which stands for nothing at all.")
        yield evidence.found(NONE_USED, message, about=names[0], line=crash.line, name=names[0])


def _names_of_none(crash: Crash) -> list[str]:
    return [name for name in crash.names if crash.variables.get(name, ...) is None]


def none_from_a_call(evidence: Evidence) -> Findings:
    """The None that the line tripped on came from a method such as .sort(), or a helper with no return."""
    crash, trees = evidence.crash, evidence.program.trees.values()
    if "NoneType" not in crash.text:
        return
    assignments = [node for node in crash.function_nodes if isinstance(node, ast.Assign)]
    origins = [node.value for node in assignments if code_of(node.targets[0]) in _names_of_none(crash)]
    for call in (node for node in [*origins, *_calls_used(crash)] if isinstance(node, ast.Call)):
        if method := returns.in_place_method(call):
            message = returns.GIVES_NONE.format(line=call.lineno, method=method)
            yield evidence.found(returns.METHOD_GIVES_NONE, message, _place(crash, call))
        elif any(tree.name == code_of(call.func) and not _gives_a_value(tree) for tree in trees):
            message = _("Your {name} has no return that gives a value, so line {line} gets None from it.")
            yield evidence.found(returns.MISSING_RETURN, message, name=code_of(call.func), line=call.lineno)


def _place(crash: Crash, node: ast.expr | ast.stmt) -> CodeLine | None:
    """Another line of the function that failed."""
    return crash.place and CodeLine.within(crash.source, node.lineno, crash.place.function)


def _calls_used(crash: Crash) -> list[ast.Call]:
    """The calls whose values the line uses, as they end: in a chain, the first None is the one to blame."""
    unused = [node.value for node in crash.line_nodes if isinstance(node, ast.Expr)]
    calls = [node for node in crash.line_nodes if isinstance(node, ast.Call) and node not in unused]
    return sorted(calls, key=lambda call: call.end_col_offset or 0)


def _gives_a_value(tree: ast.FunctionDef) -> bool:
    return any(isinstance(n, ast.Yield) or (isinstance(n, ast.Return) and n.value) for n in own_nodes(tree))


MISSING_KEY = labelled("missing-key", _("Looking up a key that is not there"))
INDEX_OUT_OF_RANGE = labelled("index-out-of-range", _("Indexing past the end of a list"))


def missing_item(evidence: Evidence) -> Findings:
    crash, node = evidence.crash, evidence.crash.node
    if not isinstance(node, ast.Subscript) or not isinstance(crash.error, LookupError):
        return
    items, index, name = crash.value(node.value), crash.value(node.slice), code_of(node.value)
    values = {"line": crash.line, "code": code_of(node), "name": name, "index": brief(index)}
    if isinstance(items, dict) and index is not ...:
        message = _("On line {line}, {code} looks up {index}, which is not a key of {name}.")
        is_global = id(items) == id(crash.globals.get(name))
        if items and is_global and type(index) not in map(type, items):
            message += " " + _(
                "{name} is from elsewhere in the notebook, and has keys such as {key}. "
                "If you copied this line from an example, change it to fit your task."
            )
        elif items:
            message += " " + _("It has keys such as {key}.")
        yield evidence.found(MISSING_KEY, message.format(key=brief(next(iter(items), None)), **values))
    elif isinstance(items, list | tuple | str) and type(index) is int:
        mistake, message = _about_the_position(evidence, node, len(items))
        is_plain = mistake == INDEX_OUT_OF_RANGE and ("{last}" in message or not items)
        about = (code_of(node.slice) if items else name) if is_plain else None
        yield evidence.found(mistake, message.format(last=len(items) - 1, **values), about=about)


def _about_the_position(evidence: Evidence, node: ast.Subscript, length: int) -> tuple[str, str]:
    """The mistake and the words, for a position that a list of this length doesn't have."""
    crash, name = evidence.crash, code_of(node.value)
    loops = [n for n in crash.function_nodes if isinstance(n, ast.For) and crash.is_in(n)]
    if any(code_of(loop.iter) == name and code_of(loop.target) == code_of(node.slice) for loop in loops):
        return INDEX_OUT_OF_RANGE, _(
            "The loop gives you the items of {name}, and not their positions. So on line {line}, {code} asks "
            "for position {index}, which is not there. Use the item itself."
        )
    given = evidence.given.get(name)
    shortens = any(
        code_of(loop.iter).startswith("range(") and lines_that_shorten(name, loop) for loop in loops
    )
    if isinstance(given, list) and length < len(given) and shortens:
        return CHANGED_WHILE_LOOPING, _(
            "{name} gets shorter while the loop runs, but the loop's range was fixed at its start. So on "
            "line {line}, {code} asks for position {index}, which is gone. Build a new list instead."
        )
    fills = any(isinstance(one, ast.Assign) and node in one.targets for one in crash.line_nodes)
    if fills and crash.value(node.slice) == length:
        message = _("On line {line}, {name} has no position {index} to fill. A list grows with .append().")
    elif not length:
        message = _("{name} is empty here, so there is no {code} for line {line} to look at.")
    else:
        message = _(
            "On line {line}, {code} asks for position {index}, but {name} has only positions 0 to {last}."
        )
    return INDEX_OUT_OF_RANGE, message


NOTHING_TO_PICK = labelled("nothing-to-pick", _("Picking from an empty collection"))
WRONG_METHOD = labelled("wrong-method", _("Mixing up .add() and .append()"))


def nothing_to_pick(evidence: Evidence) -> Findings:
    """A call such as min(items) or items.remove(item) finds nothing."""
    crash = evidence.crash
    match crash.node if isinstance(crash.error, LookupError | ValueError) else None:
        case ast.Call(ast.Attribute(part, "pop" | "remove" | "index" | "popleft")) | ast.Call(_, [part]):
            items, name = crash.value(part), code_of(part)
        case _:
            return
    values: dict[str, Any] = {"line": crash.line, "name": name, "code": code_of(crash.node or part)}
    if isinstance(items, Sized) and not len(items) and "empty" in crash.text:
        message = _("On line {line}, {name} is empty, so {code} has nothing to pick.")
        yield evidence.found(NOTHING_TO_PICK, message, about=name, **values)
    elif isinstance(items, list | set | tuple) and re.search("not in|^KeyError", crash.text):  # not text
        message = _("On line {line}, {code} looks for an item that is not in {name}.")
        yield evidence.found(MISSING_KEY, message, about=name, **values)


def no_such_method(evidence: Evidence) -> Findings:
    """One type of collection is asked for the method of another."""
    crash, error = evidence.crash, evidence.crash.error
    if not isinstance(error, AttributeError) or type(error.obj) not in (list, tuple, set, int, str):
        return
    for node in (n for n in crash.line_nodes if isinstance(n, ast.Attribute) and n.attr == error.name):
        if not hasattr(list, node.attr) and not hasattr(set, node.attr):
            continue
        code = code_of(node.value)
        message = _("On line {line}, {code} is of the type {type}, which has no .{name}().")
        message = message.format(line=crash.line, code=code, type=type(error.obj).__name__, name=node.attr)
        if other := {"add": "append", "append": "add"}.get(node.attr):
            advice = _("A set grows with .add(), a list with .append(), and a tuple can't grow at all.")
            edit: Edit = {node: ast.Attribute(node.value, other, node.ctx)}
            yield evidence.found(WRONG_METHOD, f"{message} {advice}", edit=edit)
        yield evidence.found(WRONG_METHOD, message, about=code)
        # Coming last, this is offered only if it mends every case.
        if node.attr in ("count", "index", "copy"):
            advice = _("A list has, and list({code}) makes one.", code=code)
            edit = {node.value: expression("list({})", node.value)}
            yield evidence.found(WRONG_METHOD, f"{message} {advice}", edit=edit)


NOT_A_COLLECTION = labelled("not-a-collection", _("Using a single value as a collection"))
_NUMBER_AS_COLLECTION = "'(int|float|bool)' (object )?(is not (iter|a cont|subscr)|has no len)"  # not text


def not_a_collection(evidence: Evidence) -> Findings:
    crash = evidence.crash
    if not re.search(_NUMBER_AS_COLLECTION, crash.text):
        return
    for node in [crash.node, *crash.line_nodes]:
        part, advice, edit = _needs_a_collection(node)
        if part and isinstance(value := crash.value(part), Number):
            message = _(
                "On line {line}, {code} is the single value {value}, where Python needs a collection."
            )
            values: dict[str, Any] = {"line": crash.line, "code": code_of(part), "value": brief(value)}
            if advice:
                yield evidence.found(NOT_A_COLLECTION, f"{message} {advice}", edit=edit, **values)
            yield evidence.found(NOT_A_COLLECTION, message, about=code_of(part), **values)


def _needs_a_collection(node: ast.AST | None) -> tuple[ast.expr | None, str, Edit]:
    """The part of this code that must be a collection, and for when it is a number, advice with its edit."""
    match node:
        case (
            ast.For(iter=part)
            | ast.ListComp(_, [ast.comprehension(iter=part), *_])
            | ast.SetComp(_, [ast.comprehension(iter=part), *_])
            | ast.GeneratorExp(_, [ast.comprehension(iter=part), *_])
        ):
            advice = _("To count up to a number, loop over range({code}).")
            return part, advice, {part: expression("range({})", part)}
        case ast.AugAssign(items, _, part) | ast.Call(ast.Attribute(items, "extend"), [part]):
            added = expression("{}.append({})", items, part)
            edit = {node: ast.Expr(added) if isinstance(node, ast.stmt) else added}
            return part, _("To add one item to a list, use .append()."), edit
        case ast.Call(ast.Name("list" | "tuple" | "set"), [part]):
            advice = _("To make a collection of one item, put it in brackets: [{code}].")
            return part, advice, {part: expression("[{}]", part)}
        case (
            ast.Compare(_, [ast.In() | ast.NotIn()], [part])
            | ast.Subscript(part)
            | ast.Call(ast.Name("len" | "sum" | "min" | "max" | "any" | "all" | "sorted"), [part])
        ):
            return part, "", {}
    return None, "", {}


SQUARE_FOR_ROUND = labelled("square-for-round", _("Calling a function with square brackets"))
ROUND_FOR_SQUARE = labelled("round-for-square", _("Looking up a dict with round brackets"))
VALUE_CALLED = labelled("value-called", _("Calling a value as if it were a function"))


def wrong_brackets(evidence: Evidence) -> Findings:
    crash = evidence.crash
    if not isinstance(crash.error, TypeError | AttributeError):
        return
    match crash.node:
        case ast.Subscript(part) if callable(crash.value(part)) and "subscriptable" in crash.text:
            mistake = SQUARE_FOR_ROUND
            message = _("On line {line}, {code} is a function. Call it with round brackets, not square ones.")
        case ast.Call(ast.Name() | ast.Attribute() as part, [_one]):
            value = crash.value(part)
            if not isinstance(value, list | tuple | dict | str):
                return
            mistake = ROUND_FOR_SQUARE if isinstance(value, dict) else VALUE_CALLED
            message = _(
                "On line {line}, {code} is not a function. To pick an item from it, use square brackets."
            )
        case ast.Call(ast.Tuple() as part):
            mistake = VALUE_CALLED
            message = _("On line {line}, a comma is missing after {code}.")
        case _:
            return
    yield evidence.found(mistake, message, line=crash.line, code=code_of(part))


def method_never_called(evidence: Evidence) -> Findings:
    """As `new = old.copy`, which goes wrong only on a later line."""
    crash = evidence.crash
    if not isinstance(crash.error, TypeError | AttributeError) or "method'" not in crash.text:
        return
    for node in crash.function_nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Attribute() as method) if name in crash.names:
                if callable(crash.variables.get(name)):
                    message = _("Line {line} names {code} but doesn't call it. Calling it takes ().")
                    place = _place(crash, node)
                    yield evidence.found(NEVER_CALLED, message, place, line=node.lineno, code=code_of(method))


MIXED_TYPES = labelled("mixed-types", _("Using a value of the wrong type"))
_TYPES_CLASH = "not supported between|unsupported operand|only concatenate"  # not text


def mixed_types(evidence: Evidence) -> Findings:
    """The sides of a sum or a comparison have types that don't go together."""
    crash = evidence.crash
    match crash.node if re.search(_TYPES_CLASH, crash.text) else None:
        case ast.BinOp(left, _op, right) | ast.AugAssign(left, _op, right):
            parts = [left, right]
        case ast.Compare(left, _ops, others):
            parts = [left, *others]
        case _:
            return
    values = [crash.value(part) for part in parts]
    joins_list_and_tuple = "concatenate" in crash.text and set(map(type, values)) == {list, tuple}
    has_a_number = any(isinstance(value, Number) for value in values)
    for part, value in zip(parts, values, strict=True):
        if joins_list_and_tuple and _is_pair(value):
            message = _(
                "On line {line}, + can join a list only to another list, and {code} is a pair. "
                "To add it as one item, put it in a list of its own: [{code}]"
            )
            edit: Edit | None = {part: expression("[{}]", part)}
            yield evidence.found(MIXED_TYPES, message, edit=edit, line=crash.line, code=code_of(part))
        if has_a_number and (message := _used_as_a_number(value, crash.text)):
            wrapped = expression("[{}]" if isinstance(value, list) else "({},)", parts[-1])
            edit = {parts[-1]: wrapped} if "{wrapped}" in message else None
            words: dict[str, Any] = {
                "code": code_of(part),
                "value": brief(value),
                "wrapped": code_of(wrapped),
            }
            yield evidence.found(MIXED_TYPES, message, edit=edit, line=crash.line, **words)


def _used_as_a_number(value: object, error: str) -> str:
    if isinstance(value, tuple) and _is_pair(value) and all(isinstance(part, int) for part in value):
        return _(
            "On line {line}, {code} is the pair {value}, but it is used as one number. "
            "Take its two parts out first, and use each on its own."
        )
    if isinstance(value, list | tuple) and "concatenate" in error:
        return _(
            "On line {line}, + can join {code} only to another collection of its type, and not to a "
            "single item. A collection of just that item is written {wrapped}"
        )
    if isinstance(value, list | tuple | dict) or (isinstance(value, set) and "between" in error):
        return _(
            "On line {line}, {code} is the whole collection {value}, but it is used as one number. "
            "Do you mean one of its items, or its len()?"
        )
    if isinstance(value, str) and not value.strip("-").isdigit() and re.search(r"concatenate|for \+", error):
        return _("On line {line}, + can't join the text {value} and a number. str(...) makes a number text.")
    if isinstance(value, str):
        return _(
            "On line {line}, {code} is text, but it is used as a number. A number has no quotes, and "
            "int(...) makes one from text."
        )
    return ""


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2
