"""Errors that come from a value, told with the learner's own expression and what it came to."""

import ast
import re
from numbers import Number

from kit.language import _
from kit.learner_code.fault import shorten
from kit.learner_code.forms import brief
from kit.learner_code.functions import own_nodes
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.diagnosis.returns import GIVES_NONE, always_returns, in_place_method

_NOT_A_COLLECTION = "'(int|float|bool)' (object )?(is not (iter|a cont|subscr)|has no len)"  # not text
_MIXED = "not supported between|unsupported operand|only concatenate"  # not text


def _code(node: ast.AST) -> str:
    return shorten(ast.unparse(node), 50)


def none_used(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or "NoneType" not in crash.text:
        return None
    empty = [name for name in crash.names if crash.variables.get(name, ...) is None]
    origins = [n.value for n in crash.around if isinstance(n, ast.Assign) and _code(n.targets[0]) in empty]
    unused = [node.value for node in crash.on_line if isinstance(node, ast.Expr)]
    silent = [
        tree.name
        for tree in evidence.program.trees.values()
        if not any(
            isinstance(n, ast.Yield) or (isinstance(n, ast.Return) and n.value) for n in own_nodes(tree)
        )
    ]
    calls = [node for node in crash.on_line if isinstance(node, ast.Call) and node not in unused]
    calls.sort(
        key=lambda call: call.end_col_offset or 0
    )  # In a chain, the first None is the one that counts.
    for call in (node for node in [*origins, *calls] if isinstance(node, ast.Call)):
        if method := in_place_method(call):
            return evidence.found("method-gives-none", GIVES_NONE.format(line=call.lineno, method=method))
        if (name := _code(call.func)) in silent:
            message = _("Your {name} has no return that gives a value, so line {line} gets None from it.")
            return evidence.found("missing-return", message.format(name=name, line=call.lineno))
    helpers = {tree.name for tree in evidence.program.trees.values() if not always_returns(tree.body)}
    if not empty and len(calls) == 1 and (name := _code(calls[0].func)) in helpers:
        message = _("Line {line} gets None from {name}. Does every way through {name} end with a return?")
        return evidence.found("missing-return", message.format(name=name, line=crash.line))
    if len(empty) != 1:
        return None
    message = _(
        "On line {line}, {name} is None, which stands for nothing at all. Where does that None come from, "
        "and what should happen then?"
    )
    return evidence.found("none-used", message.format(line=crash.line, name=empty[0]))


def missing_item(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or not isinstance(crash.node, ast.Subscript) or not isinstance(crash.error, LookupError):
        return None
    items, index = crash.value(crash.node.value), crash.value(crash.node.slice)
    name = _code(crash.node.value)
    values = {"line": crash.line, "code": _code(crash.node), "name": name, "index": brief(index)}
    if isinstance(items, dict) and index is not ...:
        message = _("On line {line}, {code} looks up {index}, which is not a key of {name}.")
        if items and id(items) == id(crash.outside.get(name)) and type(index) not in map(type, items):
            values["key"] = brief(next(iter(items)))
            message += " " + _(
                "{name} is from elsewhere in the notebook, and has keys such as {key}. "
                "If you copied this line from an example, change it to fit your task."
            )
        elif items:
            values["key"] = brief(next(iter(items)))
            message += " " + _("It has keys such as {key}.")
        return evidence.found("missing-key", message.format(**values))
    if not isinstance(items, list | tuple | str) or type(index) is not int:
        return None
    loops = [
        n for n in crash.around if isinstance(n, ast.For) and n.lineno <= crash.line <= (n.end_lineno or 0)
    ]
    if any(_code(n.iter) == name and _code(n.target) == _code(crash.node.slice) for n in loops):
        message = _(
            "The loop gives you the items of {name}, and not their positions. So on line {line}, {code} asks "
            "for position {index}, which is not there. Use the item itself."
        )
    elif any(_shrinks(loop, name) for loop in loops) and _has_shrunk(evidence, name, len(items)):
        message = _(
            "{name} gets shorter while the loop runs, but the loop's range was fixed at its start. So on "
            "line {line}, {code} asks for position {index}, which is gone. Build a new list instead."
        )
        return evidence.found("changed-while-looping", message.format(**values))
    elif isinstance(crash.node.ctx, ast.Store):
        message = _("On line {line}, {name} has no position {index} to fill. A list grows with .append().")
    elif not items:
        message = _(
            "{name} is empty here, so there is no {code} for line {line} to look at. What should happen "
            "when it is empty? Deal with that first."
        )
    else:
        values["last"] = len(items) - 1
        message = _(
            "On line {line}, {code} asks for position {index}, but {name} has only positions 0 to {last}."
        )
    return evidence.found("index-out-of-range", message.format(**values))


def _shrinks(loop: ast.For, name: str) -> bool:
    removal = rf"\bdel {re.escape(name)}\[|\b{re.escape(name)}\.(pop|remove)\("
    return _code(loop.iter).startswith("range(") and re.search(removal, ast.unparse(loop)) is not None


def _has_shrunk(evidence: Evidence, name: str, length: int) -> bool:
    given = dict(zip(evidence.parameters, evidence.failure.arguments, strict=False)).get(name)
    return isinstance(given, list) and length < len(given)


def not_a_collection(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or not re.search(_NOT_A_COLLECTION, crash.text):
        return None
    for node in [crash.node, *crash.on_line] if crash.node else crash.on_line:
        part, advice = _needs_a_collection(node)
        if part and isinstance(value := crash.value(part), Number):
            opening = _(
                "On line {line}, {code} is the single value {value}, where Python needs a collection.",
                line=crash.line,
                code=_code(part),
                value=brief(value),
            )
            return evidence.found("not-a-collection", f"{opening} {advice}".strip())
    return None


def _needs_a_collection(node: ast.AST) -> tuple[ast.expr | None, str]:
    match node:
        case (
            ast.For(iter=part)
            | ast.ListComp(_, [ast.comprehension(iter=part), *_])
            | ast.SetComp(_, [ast.comprehension(iter=part), *_])
            | ast.GeneratorExp(_, [ast.comprehension(iter=part), *_])
        ):
            return part, _("To count up to a number, loop over range({code}).", code=_code(part))
        case ast.AugAssign(value=part) | ast.Call(ast.Attribute(attr="extend"), [part]):
            return part, _("To add one item to a list, use .append().")
        case ast.Call(ast.Name("list" | "tuple" | "set"), [part]):
            return part, _(
                "To make a collection of one item, put it in brackets: [{code}].", code=_code(part)
            )
        case ast.Compare(_, [ast.In() | ast.NotIn()], [part]) | ast.Subscript(part):
            return part, _("Look at the line where it gets that value.")
        case ast.Call(ast.Name("len" | "sum" | "min" | "max" | "any" | "all" | "sorted"), [part]):
            return part, ""
    return None, ""


def wrong_brackets(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or not isinstance(crash.error, TypeError | AttributeError):
        return None
    match crash.node:
        case ast.Subscript(part) if callable(crash.value(part)) and "subscriptable" in crash.text:
            mistake = "square-for-round"
            message = _("On line {line}, {code} is a function. Call it with round brackets, not square ones.")
        case ast.Call(ast.Name() | ast.Attribute() as part, [_one]) if isinstance(
            crash.value(part), list | tuple | dict | str
        ):
            mistake = "round-for-square" if isinstance(crash.value(part), dict) else "value-called"
            message = _(
                "On line {line}, {code} is not a function. To pick an item from it, use square brackets."
            )
        case ast.Call(ast.Tuple() as part):
            mistake = "value-called"
            message = _("On line {line}, a comma is missing after {code}.")
        case _:
            return _never_called(evidence, crash)
    return evidence.found(mistake, message.format(line=crash.line, code=_code(part)))


def _never_called(evidence: Evidence, crash: Crash) -> Finding | None:
    for node in crash.around if "method'" in crash.text else ():
        match node:
            case ast.Assign([ast.Name(name)], ast.Attribute() as method) if name in crash.names:
                if callable(crash.variables.get(name)):
                    message = _("Line {line} names {code} but doesn't call it. Calling it takes ().")
                    return evidence.found(
                        "never-called", message.format(line=node.lineno, code=_code(method))
                    )
    return None


def wrong_operands(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or not re.search(_MIXED, crash.text):
        return None
    match crash.node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            parts = [left, right]
        case ast.Compare(left, _, others):
            parts = [left, *others]
        case _:
            return None
    values = [crash.value(part) for part in parts]
    if "concatenate" in crash.text and {type(value) for value in values} == {list, tuple}:
        pair = parts[0] if type(values[0]) is tuple else parts[1]
        if _is_pair(crash.value(pair)):
            message = _(
                "On line {line}, + can join a list only to another list, and {code} is a pair. "
                "To add it as one item, put it in a list of its own: [{code}]"
            )
            return evidence.found("mixed-types", message.format(line=crash.line, code=_code(pair)))
    for part, value in zip(parts, values, strict=True):
        words = {"line": crash.line, "code": _code(part), "value": brief(value)}
        if not any(isinstance(other, Number) for other in values):
            break
        if isinstance(value, list | tuple) and "concatenate" in crash.text and not _is_pair(value):
            item = _code(parts[-1])
            words["wrapped"] = f"[{item}]" if isinstance(value, list) else f"({item},)"
            message = _(
                "On line {line}, + can join {code} only to another collection of its type, and not to a "
                "single item. A collection of just that item is written {wrapped}"
            )
        elif _is_pair(value):
            message = _(
                "On line {line}, {code} is the pair {value}, but it is used as one number. "
                "Take its two parts out first, and use each on its own."
            )
        elif isinstance(value, list | tuple | dict) or (isinstance(value, set) and "between" in crash.text):
            message = _(
                "On line {line}, {code} is the whole collection {value}, but it is used as one number. "
                "Do you mean one of its items, or its len()?"
            )
        elif isinstance(value, str):
            message = _(
                "On line {line}, {code} is text, but it is used as a number. A number has no quotes, and "
                "int(...) makes one from text."
            )
        else:
            continue
        return evidence.found("mixed-types", message.format(**words))
    return None


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2
