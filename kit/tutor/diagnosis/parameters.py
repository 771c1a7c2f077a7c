"""Mistakes with a function's parameters."""

import ast
import inspect

from kit.language import _, ngettext
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.exercise import Exercise, Function


def fit(exercise: Exercise, function: Function) -> bool:
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # Python doesn't know the parameters of some of its own functions.
        return True
    try:
        signature.bind(*exercise.parameters)
    except TypeError:
        return False
    return True


def wrong_number(evidence: Evidence) -> Finding | None:
    if fit(evidence.exercise, evidence.function):
        return None
    wanted = evidence.exercise.parameters
    message = ngettext(
        "Your function takes ({theirs}), but it will be given {n} value.",
        "Your function takes ({theirs}), but it will be given {n} values.",
        len(wanted),
        theirs=", ".join(inspect.signature(evidence.function, follow_wrapped=False).parameters),
    )
    if getattr(evidence.function, "__qualname__", None) == evidence.name:
        header = f"def {evidence.name}({', '.join(wanted)}):"
        message += " " + _("Its first line should be: {code}", code=header)
    return Finding("wrong-parameters", message)


def wrong_order(evidence: Evidence) -> Finding | None:
    theirs, wanted = evidence.parameters, evidence.exercise.parameters
    if theirs == wanted or sorted(theirs) != sorted(wanted):
        return None
    message = _("Your parameters are in another order. They come as ({names}).", names=", ".join(wanted))
    return evidence.found("parameter-order", message)


def overwritten(evidence: Evidence) -> Finding | None:
    """The first that the function does with a parameter is to throw its value away."""
    read: set[str] = set()
    for statement in evidence.program.tree.body if evidence.program.tree else ():
        match statement:
            case ast.Assign([target], first) | ast.For(target, first):
                lost = (_names(target, ast.Store) & set(evidence.parameters)) - read - _names(first, ast.Load)
                if lost:
                    message = _(
                        "Line {line} gives {name} a new value before your function has looked at it, so the "
                        "value that it was given is lost.",
                        line=statement.lineno,
                        name=min(lost),
                    )
                    return evidence.found("parameter-overwritten", message, evidence.place(statement.lineno))
        read |= _names(statement, ast.Load)
    return None


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _left_over(evidence: Evidence) -> dict[str, object]:
    """The variables that the function reads from elsewhere in the notebook."""
    tree, outside = evidence.program.tree, getattr(evidence.function, "__globals__", {})
    read = _names(tree, ast.Load) - _names(tree, ast.Store) - set(evidence.parameters) if tree else set()
    kinds = (int, str, tuple, list, set, dict)
    return {n: outside[n] for n in sorted(read) if n.islower() and isinstance(outside.get(n), kinds)}


def all_unused(evidence: Evidence) -> Finding | None:
    """It works on variables that an earlier cell left behind, so its answers only resemble other mistakes."""
    used = _names(evidence.program.tree, ast.Load) if evidence.program.tree else set()
    return unused(evidence) if _left_over(evidence) and not used & set(evidence.parameters) else None


def unused(evidence: Evidence) -> Finding | None:
    tree, left = evidence.program.tree, _left_over(evidence)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} if tree else set()
    given = zip(evidence.parameters, evidence.failure.arguments, strict=False)
    for name, value in () if evidence.exercise.trial else given:
        if name not in used:
            message = _(
                "Your function never looks at {name}, from its def line, but the answer depends on it."
            )
            alike = [other for other in left if type(left[other]) is type(value)]
            if left:
                message += " " + _(
                    "It uses {other}, which is left over from elsewhere in the notebook, "
                    "and is the same in every case."
                )
            if len(alike) == 1:
                message += " " + _("Try {name} in place of {other}.")
            other = next(iter(alike or left), "")
            return evidence.found("unused-parameter", message.format(name=name, other=other))
    return None
