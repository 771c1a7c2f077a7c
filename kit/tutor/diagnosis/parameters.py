"""Mistakes with a function's parameters, and with the values that they are given."""

import ast
import inspect
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import product

from kit.language import _, ngettext
from kit.learner_code.functions import globals_of
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings, labelled, renaming, variables_in
from kit.tutor.exercise import Function

WRONG_PARAMETERS = labelled("wrong-parameters", _("Taking the wrong number of parameters"))
PARAMETER_ORDER = labelled("parameter-order", _("Putting the parameters in another order"))


def fit(function: Function, arguments: Sequence[object], *, follow_wrapped: bool = False) -> bool:
    """Can the function be called with this many values?"""
    try:
        inspect.signature(function, follow_wrapped=follow_wrapped).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # Python doesn't know the parameters of some of its own functions.
        pass
    return True


def wrong_number(evidence: Evidence) -> Findings:
    wanted = evidence.exercise.parameters
    if fit(evidence.function, wanted):
        return
    message = ngettext(
        "Your function takes ({theirs}), but it will be given {n} value.",
        "Your function takes ({theirs}), but it will be given {n} values.",
        len(wanted),
        theirs=", ".join(inspect.signature(evidence.function, follow_wrapped=False).parameters),
    )
    if getattr(evidence.function, "__qualname__", None) == evidence.name:
        header = f"def {evidence.name}({', '.join(wanted)}):"
        message += " " + _("Its first line should be: {code}", code=header)
    yield Finding(WRONG_PARAMETERS, message)


def wrong_order(evidence: Evidence) -> Findings:
    theirs, wanted = evidence.parameters, evidence.exercise.parameters
    if theirs != wanted and sorted(theirs) == sorted(wanted):
        message = _("Your parameters are in another order. They come as ({names}).")
        yield evidence.found(PARAMETER_ORDER, message, names=", ".join(wanted))


CHANGES_ARGUMENT = labelled("changes-argument", _("Changing an argument"))
PARAMETER_OVERWRITTEN = labelled("parameter-overwritten", _("Overwriting a parameter before using it"))
UNUSED_PARAMETER = labelled("unused-parameter", _("Ignoring a parameter"))


def changes_argument(evidence: Evidence) -> Findings:
    if not evidence.failure.changed:
        return
    names = evidence.parameters or evidence.exercise.parameters
    changed = [names[at] for at in evidence.failure.changes if at < len(names)]
    message = _("Your function changes {name}, which belongs to its caller and must stay as it was.")
    given = dict(zip(names, evidence.failure.arguments, strict=False))
    if len(changed) == 1 and _is_flat(value := given[changed[0]]):
        message += " " + _("Work on a copy: {code} makes one.", code=f"{type(value).__name__}({changed[0]})")
    else:
        message += " " + _("Work on a copy.")
    if any(ast.unparse(node.value) in changed for node in evidence.nodes_of(ast.Assign)):
        message += " " + _("A second name made with = is not a copy.")
    yield evidence.found(CHANGES_ARGUMENT, message, name=", ".join(changed))


def _is_flat(value: object) -> bool:
    """Would set(), list() or dict() make a copy that shares nothing changeable with it?"""
    if not isinstance(value, set | list | dict):
        return False
    items = value.values() if isinstance(value, dict) else value
    return all(isinstance(item, Hashable) for item in items)


def overwritten(evidence: Evidence) -> Findings:
    """The first that the function does with a parameter is to throw its value away."""
    unread = set(evidence.parameters)
    for statement in evidence.tree.body if evidence.tree else ():
        match statement:
            case ast.Assign([target], value) | ast.For(target, value):
                if lost := (variables_in(target, ast.Store) & unread) - variables_in(value, ast.Load):
                    message = _(
                        "Line {line} gives {name} a new value before your function has looked at it, so the "
                        "value that it was given is lost."
                    )
                    yield evidence.found_at(statement.lineno, PARAMETER_OVERWRITTEN, message, name=min(lost))
        unread -= variables_in(statement, ast.Load)


def left_over(evidence: Evidence) -> Findings:
    """The function works on variables that an earlier cell left, so it only resembles other mistakes."""
    outer, read = _left_over(evidence), variables_in(evidence.tree, ast.Load)
    message = _(
        "Your function uses {other}, which is left over from elsewhere in the notebook, "
        "and is the same in every case."
    )
    for other, (name, value) in product(outer, evidence.given.items()):
        if type(outer[other]) is type(value):
            advice = _("Try {name} in place of {other}.")
            edit = renaming(evidence.nodes, other, name)
            place = evidence.place(min(node.lineno for node in edit))
            yield evidence.found(
                UNUSED_PARAMETER, f"{message} {advice}", place, edit=edit, name=name, other=other
            )
    if outer and not read & set(evidence.parameters):
        for finding in unused(evidence):
            yield replace(finding, message=f"{finding.message} {message.format(other=min(outer))}")


def unused(evidence: Evidence) -> Findings:
    name = next((name for name in evidence.given if name not in variables_in(evidence.tree)), None)
    if name and not evidence.exercise.trial:
        message = _("Your function never looks at {name}, from its def line, but the answer depends on it.")
        yield evidence.found(UNUSED_PARAMETER, message, name=name)


def _left_over(evidence: Evidence) -> dict[str, object]:
    """The variables that the function reads from elsewhere in the notebook."""
    outside = globals_of(evidence.function)
    own = variables_in(evidence.tree, ast.Store) | set(evidence.parameters)
    read = variables_in(evidence.tree, ast.Load) - own
    kinds = (int, str, tuple, list, set, dict)
    return {n: outside[n] for n in sorted(read) if n.islower() and isinstance(outside.get(n), kinds)}
