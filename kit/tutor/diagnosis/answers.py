"""Patterns in the wrong answers. They describe what the function does, where no cause could be proven."""

import ast
import copy
import inspect
from collections import Counter, defaultdict
from typing import Any

from kit.language import _
from kit.learner_code.forms import brief, literal
from kit.learner_code.functions import rebuilt
from kit.tutor.attempt import attempt, hurried
from kit.tutor.diagnosis.evidence import Evidence, Finding

_REORDERS = {
    "sort": _("Line {line} sorts them."),
    "sorted": _("Line {line} sorts them."),
    "set": _("The set on line {line} doesn't keep their order."),
    "reverse": _("Line {line} turns the list round."),
    "remove": _("Mind that .remove(), on line {line}, takes out the first equal item, wherever that is."),
}


def function_as_test(evidence: Evidence) -> Finding | None:
    for owner, node in evidence.all_nodes():
        tests: list[Any] = (
            [*node.ifs] if isinstance(node, ast.comprehension) else [getattr(node, "test", None)]
        )
        tests += [value for test in tests if isinstance(test, ast.BoolOp) for value in test.values]
        for test in (test for test in tests if isinstance(test, ast.Name)):
            is_outer = test.id not in owner.__code__.co_varnames + owner.__code__.co_cellvars
            if is_outer and inspect.isfunction(owner.__globals__.get(test.id)):
                message = _(
                    "Line {line} names {name} but doesn't call it, and a function always counts as true. "
                    "Call it with (), and its values between them.",
                    line=test.lineno,
                    name=test.id,
                )
                return evidence.found("never-called", message, evidence.place(test.lineno, owner))
    return None


def _does_nothing(evidence: Evidence) -> bool:
    """Is the answer always the same, or always one of the arguments?"""
    answers = evidence.answers
    echoes = (
        all(one.actual == one.arguments[at] for one in answers) for at in range(len(evidence.parameters))
    )
    return len(answers) > 3 and (all(not one.differs_from(answers[0]) for one in answers) or any(echoes))


def test_never_changes(evidence: Evidence) -> Finding | None:
    """The function does nothing, and its only test comes out the same way in every case."""
    tests = [node.test for node in evidence.nodes if isinstance(node, ast.If | ast.While)]
    if (
        not evidence.program.tree
        or not _does_nothing(evidence)
        or evidence.function not in evidence.program.trees
    ):
        return None
    seen = _outcomes_of_tests(evidence, evidence.program.tree)
    reached = [test for test in tests if seen[test.lineno] and not isinstance(test, ast.Constant)]
    if len(reached) != 1 or len(outcomes := seen[reached[0].lineno]) != 1:
        return None
    if True in outcomes:
        message = _(
            "The test on line {line} was true every time, in all the cases tried. When should it be false?"
        )
    else:
        message = _("The test on line {line} was never true, in any of the cases tried. When should it be?")
    line = reached[0].lineno
    return evidence.found("test-never-changes", message.format(line=line), evidence.place(line))


def _outcomes_of_tests(evidence: Evidence, tree: ast.FunctionDef) -> dict[int, set[bool]]:
    seen: dict[int, set[bool]] = defaultdict(set)

    def note(line: int, value: Any) -> bool:
        seen[line].add(truth := bool(value))
        return truth

    tree = copy.deepcopy(tree)
    tree.args.kwonlyargs.append(ast.arg("_note"))
    tree.args.kw_defaults.append(None)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.If | ast.While):
            node.test = ast.Call(
                ast.Name("_note", ast.Load()), [ast.Constant(node.test.lineno), node.test], []
            )
    noting = rebuilt(evidence.function, ast.fix_missing_locations(tree))
    noting.__kwdefaults__ = {**(noting.__kwdefaults__ or {}), "_note": note}
    evidence.program.restore()
    for one in evidence.answers:
        if attempt(
            evidence.exercise, noting, one.arguments, one.expected, hurried(evidence.exercise)
        ).timed_out:
            return defaultdict(set)
    return seen


def wrong_order(evidence: Evidence) -> Finding | None:
    actual, expected = evidence.failure.actual, evidence.failure.expected
    wrong = [one for one in evidence.answers if not one.right]
    if not isinstance(expected, list) or not isinstance(actual, list) or evidence.exercise.accept:
        return None
    alike = [Counter(map(literal, one.actual)) == Counter(map(literal, one.expected)) for one in wrong]
    if not alike or not alike[0] or sum(alike) < len(alike) / 2:
        return None
    if actual == expected[::-1] and all(one.actual == one.expected[::-1] for one in wrong):
        return evidence.found("wrong-order", _("Your answer has the right items, but from last to first."))
    message = _("Your answer has the right items, but in another order.")
    calls = [
        (ast.unparse(n.func).rpartition(".")[2], n.lineno) for n in evidence.nodes if isinstance(n, ast.Call)
    ]
    suspects = [(name, line) for name, line in calls if name in _REORDERS]
    turns = sum(name == "reverse" for name, _line in suspects)
    suspects = [(name, line) for name, line in suspects if name != "reverse" or turns % 2]
    if suspects:
        name, line = min(suspects, key=lambda suspect: list(_REORDERS).index(suspect[0]))
        message += " " + _REORDERS[name].format(line=line)
    return evidence.found("wrong-order", message)


def always_one_off(evidence: Evidence) -> Finding | None:
    numbers = [one for one in evidence.answers if type(one.expected) is int and type(one.actual) is int]
    gaps = {one.actual - one.expected for one in numbers}
    if (
        len({one.expected for one in numbers}) < 3
        or gaps not in ({1}, {-1})
        or evidence.failure not in numbers
    ):
        return None
    if gaps == {1}:
        return evidence.found("always-one-off", _("Every number that your function gives is 1 too big."))
    return evidence.found("always-one-off", _("Every number that your function gives is 1 too small."))


def always_the_same(evidence: Evidence) -> Finding | None:
    answers = evidence.attempts
    if len(answers) < 4 or evidence.exercise.trial or any(one.differs_from(answers[0]) for one in answers):
        return None
    message = _(
        "Your function gives {value} in all the cases tried. Which line should make the answer differ, and "
        "is that line ever reached?",
        value=brief(evidence.failure.returned),
    )
    return evidence.found("always-the-same", message)
