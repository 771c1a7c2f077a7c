"""Mistakes with `return` and with parameters, which show in a function's source whatever the exercise."""

import ast
import inspect
from collections.abc import Iterator

from kit.learner_code.fault import shorten
from kit.learner_code.forms import Misshapen, literal
from kit.learner_code.program import Program
from kit.tutor.attempt import Attempt
from kit.tutor.exercise import Exercise, Function

Cause = tuple[str, str]  # A mistake's id and its explanation.
IN_PLACE = ("add", "append", "discard", "extend", "insert", "remove", "reverse", "sort", "update")


def wrong_parameters(exercise: Exercise, function: Function) -> Cause | None:
    wanted = exercise.parameters
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    try:
        signature.bind(*wanted)
    except TypeError:
        return "wrong-parameters", (
            f"Your function takes ({', '.join(signature.parameters)}), but it will be given {len(wanted)} "
            f"value{'s' * (len(wanted) != 1)}. Its first line should be: "
            f"def {exercise.name}({', '.join(wanted)}):"
        )
    return None


def parameter_order(exercise: Exercise, program: Program) -> Cause | None:
    theirs, wanted = _parameters(program), exercise.parameters
    if theirs != wanted and sorted(theirs) == sorted(wanted):
        return "parameter-order", f"Your parameters are in another order. They come as ({', '.join(wanted)})."
    return None


def unused_parameter(exercise: Exercise, program: Program) -> Cause | None:
    tree = program.trees.get(program.main)  # type: ignore[call-overload]
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} if tree else None
    for name in _parameters(program)[: len(exercise.parameters)]:
        if used is not None and name not in used and not exercise.trial:
            return (
                "unused-parameter",
                f"Your function never looks at its parameter {name}, but the answer depends on it.",
            )
    return None


def no_answer(exercise: Exercise, program: Program, failure: Attempt) -> Cause | None:
    """For a function that gave None, or something else of the wrong kind."""
    words, tree = exercise.answer_form.words, program.trees.get(program.main)  # type: ignore[call-overload]
    misshapen = isinstance(failure.outcome.value, Misshapen)
    if failure.returned is not None:
        if not misshapen:
            return None
        return (
            "wrong-type",
            f"Your function returns {_kind_of(failure.returned)}, but the answer must be {words}.",
        )
    nodes = list(_own_nodes(tree)) if tree else []
    gives = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    never_gives = all(ast.unparse(value).startswith("print(") for value in gives) if tree else misshapen
    for node in nodes:
        match node:
            case ast.Return(ast.Call(ast.Attribute(attr=how))) if node.lineno == failure.outcome.last_return:
                pass
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr=how))) if name in map(
                ast.unparse, gives
            ):
                pass
            case _:
                continue
        if how in IN_PLACE:
            return "method-gives-none", (
                f"On line {node.lineno}, .{how}() changes the collection and gives back None, "
                "not the collection. Let it stand on a line of its own."
            )
    if exercise.trial or not (misshapen or never_gives):
        return None
    printed = failure.outcome.printed.strip()
    if printed and (never_gives or printed.splitlines()[-1] == str(failure.expected)):
        return "print-for-return", (
            "Your function prints, but it doesn't return its answer. "
            "print shows a value to you; only return hands it to the game."
        )
    if never_gives:
        return "missing-return", f"Your function returns nothing. It needs a return that gives {words}."
    return (
        "missing-return",
        f"In this case your function ends without returning anything. It must always give {words}.",
    )


def return_in_loop(program: Program, failure: Attempt) -> Cause | None:
    """A loop that can never reach its second lap, or one left early with only part of a collection."""
    actual, expected = failure.actual, failure.expected
    partial = isinstance(expected, set) and isinstance(actual, set) and actual < expected
    for function, tree in program.trees.items():
        for loop in ast.walk(tree):
            if not isinstance(loop, ast.For | ast.While) or _takes_first_item(loop):
                continue
            inside = [node for part in loop.body for node in _own_nodes(part)]
            lines = [node.lineno for node in inside if isinstance(node, ast.Return)]
            left_here = function is program.main and failure.outcome.last_return in lines
            skips = any(isinstance(node, ast.Continue) for node in inside)
            one_lap = _always_returns(loop.body) and not skips
            if (one_lap and (left_here or function is not program.main)) or (
                partial and left_here and _returns_a_find(loop, failure.outcome.last_return)
            ):
                line = failure.outcome.last_return if left_here else lines[-1]
                return "return-in-loop", (
                    f"The return on line {line} is inside a loop, so it ends the function before the loop "
                    "has "
                    "looked at everything. Which answer can only be given after the last lap?"
                )
    return None


def _returns_a_find(loop: ast.For | ast.While, line: int | None) -> bool:
    """Does the return hand over what was just found, as opposed to ending a search that is finished?"""
    for node in ast.walk(loop) if isinstance(loop, ast.For) else ():
        match node:
            case ast.Return(ast.Set([_]) | ast.List([_])) if node.lineno == line:
                return True
            case ast.If(
                body=[*_, ast.Expr(ast.Call(ast.Attribute(attr="add" | "append"))), ast.Return() as last]
            ):
                if last.lineno == line:
                    return True
    return False


def _takes_first_item(loop: ast.For | ast.While) -> bool:
    only = loop.body[0] if len(loop.body) == 1 else None
    return isinstance(only, ast.Return) and isinstance(only.value, ast.Name)


def _always_returns(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    return isinstance(last, ast.Return)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, except what is in inner functions."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from _own_nodes(child)


def _parameters(program: Program) -> list[str]:
    code = getattr(program.main, "__code__", None)
    return list(code.co_varnames[: code.co_argcount]) if code else []


def _kind_of(value: object) -> str:
    if isinstance(value, str):
        return "text"
    if callable(value):
        return "a function that was never called with ()"
    return shorten(literal(value), 60)
