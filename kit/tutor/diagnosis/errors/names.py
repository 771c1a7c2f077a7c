"""Errors that come from a name: unknown, hidden, mistaken for another, or without a value yet."""

import ast
import builtins
import collections
import itertools
import math
import random
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from types import ModuleType

from kit import games
from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.forms import brief, literal
from kit.learner_code.functions import Edit, is_written_by_learner, parsed
from kit.tutor.diagnosis import cell_errors
from kit.tutor.diagnosis.cell_errors import UNKNOWN_NAME, closest, did_you_mean, line_that_makes
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.definition import NOT_RUN, SHADOWED_NAME, newest_cell
from kit.tutor.diagnosis.evidence import (
    Evidence,
    Finding,
    Findings,
    expression,
    labelled,
    renaming,
    variables_in,
)
from kit.tutor.saved_work.cells import CodeCell

# Any cell may happen to use these, but a function that lacks one was not waiting for that cell.
_PAIRS = [("row", "col"), ("row", "column"), ("r", "c"), ("x", "y"), ("color", "thing")]
_PARTS_OF_PAIRS = {name for pair in _PAIRS for name in pair}
_FROM_OTHER_LANGUAGES = {"null": "None", "nil": "None", "length": "len", "push": "append", "colour": "color"}
_HIDES = _(
    "Your variable {name} hides the function {name}(), which line {line} needs. "
    "Give the variable another name."
)


def cell_not_run(evidence: Evidence) -> Findings:
    """The unknown name is made further up in the notebook, by a cell that this kernel has not run."""
    name = evidence.crash.unknown_name
    if not name or any(cell.ran and line_that_makes(cell, name) for cell in evidence.notebook.cells):
        return
    for source in evidence.notebook.saved:
        if line_that_makes(CodeCell(source), evidence.name):
            break
        line = line_that_makes(CodeCell(source), name)
        if line and _is_meant_for_functions(evidence, name, source, line):
            message = _(
                "The cell that makes {name} has not been run since Python started. "
                "Scroll up, run that cell, then check again."
            )
            place = CodeLine.within(source, line)
            yield Finding(NOT_RUN, message.format(name=name), place=place)


def _is_meant_for_functions(evidence: Evidence, name: str, source: str, line: int) -> bool:
    """An example's variable may share its name with one that the function should have made itself."""
    statement = next((node for node in reversed(parsed(source).body) if node.lineno <= line), None)
    if not isinstance(statement, ast.Assign):
        return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
    own = [*evidence.exercise.parameters, *_PARTS_OF_PAIRS, *evidence.crash.variables]
    is_local = name in own or closest(name, own) or _has_a_dot(evidence.crash, name)
    return name.isupper() or not is_local


def unknown_name(evidence: Evidence) -> Findings:
    name = evidence.crash.unknown_name
    if not name:
        return
    unknown = _("Python doesn't know the name {name}.", name=name)
    for cell in () if name in _PARTS_OF_PAIRS else reversed(evidence.notebook.cells):
        imports_all = isinstance(cell.error, ImportError) and "import *" in cell.source
        if cell.error and (line_that_makes(cell, name) or imports_all):
            stopped = _("The cell that should make it stopped with an error.")
            yield cell_errors.explain(f"{unknown} {stopped}", cell)
    crash = evidence.crash
    for advice in chain(_made_elsewhere(evidence, name), _not_a_variable(evidence, name)):
        yield evidence.found(UNKNOWN_NAME, f"{unknown} {advice}")
    for other, advice in _other_names(evidence, name):
        edit = renaming(crash.function_nodes, name, other)
        yield evidence.found(UNKNOWN_NAME, f"{unknown} {advice}", edit=edit)
    for advice in chain(_misused(evidence, name), _missing_variable(evidence, name)):
        yield evidence.found(UNKNOWN_NAME, f"{unknown} {advice}")
    advice = _("Check its spelling, and that the line which gives it a value has been run.")
    yield evidence.found(UNKNOWN_NAME, f"{unknown} {advice}")
    # Coming last, a name that is not even alike is offered only if it mends every case.
    for other in _unlike_names(crash, name):
        edit = renaming(crash.function_nodes, name, other)
        yield evidence.found(UNKNOWN_NAME, f"{unknown} {did_you_mean(other)}", edit=edit)


def _unlike_names(crash: Crash, name: str) -> list[str]:
    """A name that only has the wrong capitals, as `true` has, stands for no other."""
    return [] if closest(name, _known_names(crash), cutoff=1) else list(_own_names(crash))


def _made_elsewhere(evidence: Evidence, name: str) -> Iterator[str]:
    """Advice for a name that another cell makes, that has other capitals, or that is the kit's."""
    if any(not cell.ran and line_that_makes(cell, name) for cell in evidence.notebook.cells):
        yield _("The cell that makes it has not been run. Run it, then check again.")
    if name == "kit" or any(game.package == f"kit.{name}" for game in games.GAMES):
        yield _("Run the cell that imports it, further up.")
    same = closest(name, _known_names(evidence.crash), cutoff=1)
    if same and same != "In":  # That one is IPython's.
        yield _("Did you mean {name}? Capital and small letters count as different.", name=same)
    for game in games.GAMES:
        offered = dir(import_module(game.package))
        theirs = name if name in offered else closest(name, offered, cutoff=1)
        if theirs and (theirs == name or theirs.isupper()):
            full = f"{game.package.rpartition('.')[2]}.{theirs}"
            yield _("Run the cell that defines or imports it, or use the kit's: {name}.", name=full)


def _not_a_variable(evidence: Evidence, name: str) -> Iterator[str]:
    """Advice for a word of another language, a module, or a word in the cases."""
    if name in _FROM_OTHER_LANGUAGES:
        yield did_you_mean(_FROM_OTHER_LANGUAGES[name])
    if name in sys.stdlib_module_names and _has_a_dot(evidence.crash, name):
        yield _("It is a module, so it needs this line first: import {name}", name=name)
    for module in (math, random, collections, itertools):
        if name in vars(module) and not hasattr(list, name) and _is_called(evidence.crash, name):
            yield _(
                "It needs this line first: from {module} import {name}", module=module.__name__, name=name
            )
    if any(f'"{name}"' in literal(case) for case in evidence.exercise.examples[:60]):
        yield _('If you mean the word, it needs quotes: "{name}".', name=name)


def _other_names(evidence: Evidence, name: str) -> Iterator[tuple[str, str]]:
    """The names that may be meant, each with advice: a parameter that was renamed, or a near spelling."""
    crash, own = evidence.crash, _own_names(evidence.crash)
    renamed = dict(zip(evidence.exercise.parameters, evidence.parameters, strict=False)).get(name)
    if renamed and renamed in own:
        yield renamed, _("Your def calls that parameter {name}.", name=renamed)
    # In `row < rows`, the one can't be a slip for the other.
    compared = [[c.left, *c.comparators] for c in crash.line_nodes if isinstance(c, ast.Compare)]
    sides = [set(map(ast.unparse, comparison)) for comparison in compared]
    beside = set().union(*(names for names in sides if name in names))
    if close := closest(name, set(own) - beside, 0.7) or closest(name, _known_names(crash) - beside):
        yield close, did_you_mean(close)
    for other in own:
        if other.startswith(f"{name}_") or name.startswith(f"{other}_"):
            yield other, did_you_mean(other)


def _misused(evidence: Evidence, name: str) -> Iterator[str]:
    """Advice for a name that the line compares where it should give it a value, or that it calls."""
    crash = evidence.crash
    for node in crash.line_nodes:
        if isinstance(node, ast.Expr) and ast.unparse(node).startswith(f"{name} == "):
            yield _("Two signs, ==, only compare. To give {name} a value, write one: =.", name=name)
        if isinstance(node, ast.Call) and ast.unparse(node) == f"print({name})" and not evidence.tree:
            yield _('If you mean the word, it needs quotes: "{name}".', name=name)
    if _is_called(crash, name):
        if hasattr(list, name) or hasattr(str, name):
            yield _("It is a method, so it comes after a value and a dot: items.{name}(...)", name=name)
        message = _("Line {line} calls it, but no def of that name has been run.", line=crash.line)
        yield f"{message} {_('Write that function, or run its cell.')}"


def _missing_variable(evidence: Evidence, name: str) -> Iterator[str]:
    """Advice for another function's variable, or one that is never given a value."""
    crash, own = evidence.crash, _own_names(evidence.crash)
    for tree in evidence.program.trees.values():
        if tree not in crash.function_nodes and name in variables_in(tree, ast.Store):
            yield _("It exists only inside {other}. Hand it over as an argument.", other=tree.name)
    if have := ", ".join(one for one in own if one in crash.variables):
        advice = _("No line has given it a value. The names that have one here are: {names}.", names=have)
        pairs = [one for one in evidence.parameters if isinstance(crash.variables.get(one), tuple)]
        if pairs and name in _PARTS_OF_PAIRS:
            parts = ", ".join(next(pair for pair in _PAIRS if name in pair))
            advice += " " + _(
                "To name the two parts, unpack them: {parts} = {name}", parts=parts, name=pairs[0]
            )
        yield advice


def _own_names(crash: Crash) -> list[str]:
    return list(dict.fromkeys(name for name, _line in crash.assignments))


def _known_names(crash: Crash) -> set[str]:
    return {*_own_names(crash), *crash.globals, *vars(builtins)}


def _outer_value(crash: Crash, name: str) -> object:
    return crash.globals.get(name, vars(builtins).get(name))


def _is_called(crash: Crash, name: str) -> bool:
    return any(isinstance(node, ast.Call) and ast.unparse(node.func) == name for node in crash.line_nodes)


def _has_a_dot(crash: Crash, name: str) -> bool:
    return any(isinstance(n, ast.Attribute) and ast.unparse(n.value) == name for n in crash.line_nodes)


def hidden_function(evidence: Evidence) -> Findings:
    """The call that failed is to a name that Python, or the learner, had given to a function."""
    crash = evidence.crash
    if not isinstance(crash.node, ast.Call) or not isinstance(crash.node.func, ast.Name):
        return
    name, value = crash.node.func.id, crash.value(crash.node.func)
    if is_written_by_learner(value) and name in vars(builtins) and isinstance(crash.error, TypeError):
        message = _(
            "Line {line} calls your own {name}, which hides Python's {name}(). If you mean Python's, give "
            "yours another name, then restart the kernel and run your cells again."
        )
        yield evidence.found(SHADOWED_NAME, message, name=name, line=crash.line)
    was_a_function = callable(vars(builtins).get(name)) or callable(crash.globals.get(name))
    if callable(value) or value is ... or not (was_a_function or newest_cell(evidence.notebook, name)):
        return
    if name in crash.variables:
        yield evidence.found(SHADOWED_NAME, _HIDES, name=name, line=crash.line)
    else:
        message = _(
            "{name} is no longer a function, because a line elsewhere in the notebook made it {value}. Give "
            "that variable another name, then restart the kernel and run your cells again."
        )
        place = cell_errors.where_last_made(evidence.notebook, name)
        yield evidence.found(SHADOWED_NAME, message, place, name=name, value=brief(value))


WRONG_VARIABLE = labelled("wrong-variable", _("Using one variable for another"))
NO_VALUE_YET = labelled("no-value-yet", _("Using a variable before it has a value"))


def near_name(evidence: Evidence) -> Findings:
    """As `flower[cell]` for `flowers[cell]`: an outer name is mistaken for a like one inside."""
    crash = evidence.crash
    if not isinstance(crash.error, TypeError | AttributeError):
        return
    for name in (name for name in crash.names if name not in crash.variables):
        kind = type(_outer_value(crash, name)).__name__
        is_blamed = re.search(rf"'{kind}'|^AttributeError: {kind} ", crash.text) and kind != "NoneType"
        close = closest(name, crash.variables)
        if not is_blamed or not close:
            continue
        # If the variable inside lacks the attribute too, the slip is in the attribute.
        if not isinstance(crash.error, AttributeError) or crash.error.name in dir(crash.variables[close]):
            message = _(
                "{name} on line {line} is something from outside your function, and can't be used like that."
            )
            message += " " + did_you_mean(close)
            edit = renaming(crash.line_nodes, name, close)
            yield evidence.found(WRONG_VARIABLE, message, edit=edit, name=name, line=crash.line)


def type_for_variable(evidence: Evidence) -> Findings:
    """As `list[0]`, which is no error to Python, and goes wrong only later."""
    own = variables_in(evidence.tree, ast.Store) | set(evidence.parameters)
    for node in (node for line in (evidence.tree.body if evidence.tree else ()) for node in ast.walk(line)):
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(int())) | ast.For(iter=ast.Name(name)):
                if name in own or name not in ("list", "tuple", "set", "dict"):
                    continue
                message = _("{name} on line {line} is Python's own word for a type, and holds no items.")
                place, values = evidence.place(node.lineno), {"name": name, "line": node.lineno}
                for other in evidence.parameters:
                    edit = renaming([vars(node).get("value") or vars(node)["iter"]], name, other)
                    words = f"{message} {did_you_mean(other)}".format(**values)
                    yield evidence.found(WRONG_VARIABLE, words, place, edit=edit)
                yield evidence.found(WRONG_VARIABLE, message.format(**values), place)


def variable_hides_a_function(evidence: Evidence) -> Findings:
    """As `max = max(items)`, where the variable has no value yet when it is called."""
    crash, name = evidence.crash, evidence.crash.unset_variable
    calls = (ast.unparse(node) for node in crash.line_nodes if isinstance(node, ast.Call))
    if name and callable(_outer_value(crash, name)) and any(f"{name}(" in call for call in calls):
        yield evidence.found(SHADOWED_NAME, _HIDES, name=name, line=crash.line)


def no_start_value(evidence: Evidence) -> Findings:
    """Each line that gives the variable a value needs its old one, as `total += 1` does."""
    crash, name = evidence.crash, evidence.crash.unset_variable
    updates = [
        node
        for node in crash.function_nodes
        if isinstance(node, ast.AugAssign | ast.Assign)
        and name in variables_in(node, ast.Store)
        and (isinstance(node, ast.AugAssign) or name in variables_in(node, ast.Load))
    ]
    if not name or {line for made, line in crash.assignments if made == name} != {n.lineno for n in updates}:
        return
    opening = _("Line {line} uses {name}, which has no value yet.", name=name, line=crash.line)
    if close := closest(name, crash.variables):
        uses = (node for node in crash.function_nodes if isinstance(node, ast.Name) and node.id == name)
        edit: Edit = {node: ast.Name(close, node.ctx) for node in uses}
        yield evidence.found(UNKNOWN_NAME, f"{opening} {did_you_mean(close)}", edit=edit)
    for loop in (n for n in crash.function_nodes if isinstance(n, ast.For | ast.While)):
        if updates[0] not in ast.walk(loop):
            continue
        advice = _("It needs a start value above the loop on line {loop}.", loop=loop.lineno)
        for start in ("0", "[]", "set()", "()", "''"):
            edit = {loop: [ast.Assign([ast.Name(name, ast.Store())], expression(start)), loop]}
            yield evidence.found(NO_VALUE_YET, f"{opening} {advice}", edit=edit)


def no_value_yet(evidence: Evidence) -> Findings:
    crash, name = evidence.crash, evidence.crash.unset_variable
    if not name:
        return
    lines = sorted(line for assigned, line in crash.assignments if assigned == name)
    loops = [n for n in crash.function_nodes if isinstance(n, ast.For) and (n.end_lineno or 0) < crash.line]
    if skipped := [loop for loop in loops if name in variables_in(loop.target)]:
        message = _(
            "In this case the loop on line {loop} has nothing to go through, so {name} never gets a value, "
            "but line {line} uses it. What should the answer be when the loop doesn't run at all?"
        )
        yield evidence.found(NO_VALUE_YET, message, name=name, line=crash.line, loop=skipped[-1].lineno)
    elif lines and lines[0] < crash.line:
        message = _(
            "Line {line} uses {name}, which has no value: in this case line {first}, which gives it one, "
            "has not run. Give it a value on every way to line {line}."
        )
        yield evidence.found(NO_VALUE_YET, message, name=name, line=crash.line, first=lines[0])
    else:
        message = _(
            "Line {line} uses {name} before it has a value. Is it the variable that you mean? If so, it "
            "needs a value before that line, inside the function."
        )
        yield evidence.found(NO_VALUE_YET, message, name=name, line=crash.line)


def unknown_attribute(evidence: Evidence) -> Findings:
    crash = evidence.crash
    if not isinstance(crash.error, AttributeError) or not (name := crash.error.name):
        return
    # dir() itself would run a learner's own __dir__.
    owner = crash.error.obj
    offered = type.__dir__(owner) if isinstance(owner, type) else object.__dir__(owner)
    if isinstance(owner, ModuleType):  # The kit's names are imported on first use.
        offered = dir(owner)
    translated = _FROM_OTHER_LANGUAGES.get(name, "")
    is_the_learners = "__main__" in (type(owner).__module__, getattr(owner, "__module__", ""))
    edit = None
    if name in ("length", "lenght", "len", "size") and "__len__" in offered:
        advice = _("To count its items, write len(...).")
    elif close := translated if translated in offered else closest(name, offered):
        advice = did_you_mean("." + close)
        asked = (node for node in crash.line_nodes if isinstance(node, ast.Attribute) and node.attr == name)
        edit = {node: ast.Attribute(node.value, close, node.ctx) for node in asked}
    elif isinstance(owner, ModuleType) or is_the_learners:
        advice = _("Check its spelling, and that some line gives it a value.")
    else:
        return
    message = _("On line {line}, there is no .{name} in that value.", line=crash.line, name=name)
    yield evidence.found(UNKNOWN_NAME, f"{message} {advice}", edit=edit)
