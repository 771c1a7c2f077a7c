"""Patterns in the source or in the wrong answers. No experiment proves them to be the only cause."""

import ast
import inspect
from collections import Counter
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from kit.language import _
from kit.learner_code.forms import brief, literal
from kit.tutor.diagnosis import the_run
from kit.tutor.diagnosis.evidence import Evidence, Findings, code_of, labelled

NEVER_CALLED = labelled("never-called", _("Naming a function without calling it"))
TEST_NEVER_CHANGES = labelled("test-never-changes", _("Having a test that always comes out the same"))


def function_as_test(evidence: Evidence) -> Findings:
    for owner, node in evidence.nodes_with_helpers():
        tests: list[Any] = node.ifs if isinstance(node, ast.comprehension) else [getattr(node, "test", None)]
        for part in (part for test in tests for part in _parts_of(test)):
            if not inspect.isfunction(function := _outer_value(part, owner)):
                continue
            if list(inspect.signature(function).parameters) == ["cell"]:
                advice = _("It needs parentheses, with a tile between them.")
            else:
                advice = _("It needs parentheses, with its values between them.")
            opening = _("Line {line} names {name} but doesn't call it.", line=part.lineno, name=code_of(part))
            yield evidence.found(NEVER_CALLED, f"{opening} {advice}", evidence.place(part.lineno, owner))


def _parts_of(test: ast.expr | None) -> list[ast.expr]:
    """What a test joins, negates or compares."""
    match test:
        case ast.BoolOp(values=parts):
            return [inner for part in parts for inner in _parts_of(part)]
        case ast.UnaryOp(ast.Not(), part):
            return _parts_of(part)
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            return [left, right]
        case ast.Compare(left, _ops, [ast.Constant(bool())]):
            return [left]
    return [test] if test else []


def _outer_value(node: ast.expr, owner: FunctionType) -> object:
    """What a name from outside the function stands for, such as in_bounds or flower.in_bounds."""
    match node:
        case ast.Name(name) if name not in owner.__code__.co_varnames + owner.__code__.co_cellvars:
            return owner.__globals__.get(name)
        case ast.Attribute(home, name) if inspect.ismodule(module := _outer_value(home, owner)):
            return getattr(module, name, None)
    return None


def test_never_changes(evidence: Evidence) -> Findings:
    """The function does nothing, and in the failing case its only test comes out the same way each time."""
    results = {(node.lineno, was_true) for _at, node, was_true in the_run.tests(evidence, evidence.steps)}
    if len(results) != 1 or not does_nothing(evidence):
        return
    line, was_true = results.pop()
    if was_true:
        message = _("In this case the test on line {line} is true every time. When should it be false?")
    else:
        message = _("In this case the test on line {line} is never true. When should it be?")
    yield evidence.found_at(line, TEST_NEVER_CHANGES, message)


def does_nothing(evidence: Evidence) -> bool:
    """Is the answer always the same, or always one of the arguments?"""
    answers, positions = evidence.answers, range(len(evidence.parameters))
    echoes = (all(one.actual == one.arguments[at] for one in answers) for at in positions)
    return len(answers) > 3 and (all(not one.differs_from(answers[0]) for one in answers) or any(echoes))


WRONG_ORDER = labelled("wrong-order", _("Giving the right items in the wrong order"))
# Calls that change the order of items, the likeliest cause first.
_REORDERS = {
    "sort": _("Line {line} sorts them."),
    "sorted": _("Line {line} sorts them."),
    "set": _("The set on line {line} doesn't keep their order."),
    "reverse": _("Line {line} turns the list round."),
    "remove": _("Mind that .remove(), on line {line}, takes out the first equal item, wherever that is."),
}


def wrong_order(evidence: Evidence) -> Findings:
    actual, expected, wrong = evidence.failure.actual, evidence.failure.expected, evidence.wrong_answers
    if not isinstance(expected, list) or not isinstance(actual, list) or evidence.exercise.accept:
        return
    same_items = [Counter(map(literal, one.actual)) == Counter(map(literal, one.expected)) for one in wrong]
    if not wrong or not same_items[0]:
        return
    if actual == expected[::-1] and all(one.actual == one.expected[::-1] for one in wrong):
        yield evidence.found(WRONG_ORDER, _("Your answer has the right items, but from last to first."))
    else:
        message = _("Your answer has the right items, but in another order.")
        yield evidence.found(WRONG_ORDER, f"{message} {_what_reorders(evidence)}".strip())


def _what_reorders(evidence: Evidence) -> str:
    calls = [call for call in evidence.nodes_of(ast.Call) if evidence.ran(call.lineno)]
    for name, words in _REORDERS.items():
        lines = [call.lineno for call in calls if ast.unparse(call.func).rpartition(".")[2] == name]
        cancel_out = name == "reverse" and len(lines) % 2 == 0
        if lines and not cancel_out:
            return words.format(line=lines[0])
    return ""


ITEM_AS_POSITION = labelled("item-as-position", _("Using an item as its position"))
CHANGED_WHILE_LOOPING = labelled("changed-while-looping", _("Changing a collection while looping over it"))


def item_as_position(evidence: Evidence) -> Findings:
    for loop, name in _loops_over_lists(evidence):
        item = ast.unparse(loop.target)
        uses = (f"{name}[{item}]", f"{name}[{item} ", f"{name}[{item}:", f"{name}.pop({item})")
        for node in ast.walk(loop) if ast.unparse(loop.iter) == name else ():
            if isinstance(node, ast.Subscript | ast.Call) and ast.unparse(node).startswith(uses):
                message = _(
                    "{item} is an item of {name}, and not its position, but line {line} uses it as a "
                    "position."
                )
                yield evidence.found_at(node.lineno, ITEM_AS_POSITION, message, item=item, name=name)


def removes_while_looping(evidence: Evidence) -> Findings:
    for loop, name in _loops_over_lists(evidence):
        if any(isinstance(node, ast.Break | ast.Return) for node in ast.walk(loop)):
            continue
        for line in filter(evidence.ran, lines_that_shorten(name, loop)):
            message = _(
                "Line {line} removes items from {name} while the loop on line {loop} is going through it. "
                "The later items move up, so the loop misses some. Build a new list instead."
            )
            yield evidence.found_at(line, CHANGED_WHILE_LOOPING, message, name=name, loop=loop.lineno)


def lines_that_shorten(name: str, loop: ast.For) -> list[int]:
    """The lines of the loop that take items out of the list of this name."""
    removals = (f"{name}.remove(", f"{name}.pop(", f"del {name}[")
    nodes = (node for node in ast.walk(loop) if isinstance(node, ast.Call | ast.Delete))
    return [node.lineno for node in nodes if ast.unparse(node).startswith(removals)]


def _loops_over_lists(evidence: Evidence) -> Iterator[tuple[ast.For, str]]:
    """Each loop that goes forward through a list of the failing case, with that list's name."""
    for name in (name for name, value in evidence.given.items() if isinstance(value, list | tuple) and value):
        ranges = [f"range({start}len({name}){end})" for start in ("", "0, ", "1, ") for end in ("", " - 1")]
        for loop in evidence.nodes_of(ast.For):
            if ast.unparse(loop.iter) in (name, f"enumerate({name})", *ranges):
                yield loop, name


ALWAYS_ONE_OFF = labelled("always-one-off", _("Giving answers that are one too big or too small"))
ALWAYS_THE_SAME = labelled("always-the-same", _("Giving the same answer to every case"))


def always_one_off(evidence: Evidence) -> Findings:
    numbers = [one for one in evidence.answers if type(one.expected) is int and type(one.actual) is int]
    if len({one.expected for one in numbers}) < 3 or evidence.failure not in numbers:
        return
    differences = {one.actual - one.expected for one in numbers}
    if differences == {1}:
        yield evidence.found(ALWAYS_ONE_OFF, _("Every number that your function gives is 1 too big."))
    elif differences == {-1}:
        yield evidence.found(ALWAYS_ONE_OFF, _("Every number that your function gives is 1 too small."))


def always_the_same(evidence: Evidence) -> Findings:
    answers = evidence.attempts
    if len(answers) < 4 or evidence.exercise.trial or any(one.differs_from(answers[0]) for one in answers):
        return
    message = _("Your function gives {value} in all the cases tried.", value=brief(evidence.failure.returned))
    run = next(the_run.wrong_answer(evidence))
    yield evidence.found(ALWAYS_THE_SAME, f"{message} {run.message}", run.place)
