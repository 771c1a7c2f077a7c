"""Errors that come from a name: unknown, hidden, mistaken for another, or without a value yet."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from kit import games
from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.forms import brief, literal
from kit.learner_code.functions import is_written_by_learner, parsed
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.errors import cell_errors
from kit.tutor.diagnosis.errors.cell_errors import closest, did_you_mean
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.saved_work.cells import CodeCell

# Any cell may happen to use these, but a function that lacks one was not waiting for that cell.
_PARTS_OF_PAIRS = ("row", "col", "column", "r", "c", "x", "y", "color", "thing")
_FROM_OTHER_LANGUAGES = {"null": "None", "nil": "None", "length": "len", "push": "append", "colour": "color"}


def cell_not_run(evidence: Evidence) -> Finding | None:
    """The unknown name is made further up in the notebook, by a cell that this kernel has not run."""
    crash, notebook = evidence.crash, evidence.notebook
    if not crash or type(crash.error) is not NameError or not (name := crash.error.name):
        return None
    if any(cell.ran and cell_errors.line_binding(cell, name) for cell in notebook.cells):
        return None
    # An example's variable may share its name with one that the function should have made itself.
    own = [*evidence.exercise.parameters, *_PARTS_OF_PAIRS, *crash.variables]
    is_local = name in own or closest(name, own) or any(_is_dotted(node, name) for node in crash.on_line)
    for number, source in enumerate(notebook.saved, 1):
        if cell_errors.line_binding(CodeCell(source), evidence.name):
            break
        if line := cell_errors.line_binding(CodeCell(source), name):
            top = next((node for node in reversed(parsed(source).body) if node.lineno <= line), None)
            is_shared = isinstance(top, ast.Assign) and (name.isupper() or not is_local)
            if is_shared or isinstance(top, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
                message = _(
                    "The cell that makes {name} has not been run since Python started. "
                    "Scroll up, run that cell, then check again.",
                    name=name,
                )
                return Finding("not-run", message, place=CodeLine.within(source, line, cell=number))
    return None


def unknown_name(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or type(crash.error) is not NameError or not (name := crash.error.name):
        return None
    unknown = _("Python doesn't know the name {name}.", name=name)
    for cell in () if name in _PARTS_OF_PAIRS else reversed(evidence.notebook.cells):
        imports_all = isinstance(cell.error, ImportError) and "import *" in cell.source
        if cell.error and (cell_errors.line_binding(cell, name) or imports_all):
            stopped = _("The cell that should make it stopped with an error.")
            return cell_errors.finding(f"{unknown} {stopped}", cell)
    return evidence.found("unknown-name", f"{unknown} {next(_advice(evidence, crash, name))}")


def _advice(evidence: Evidence, crash: Crash, name: str) -> Iterator[str]:
    """What may be behind an unknown name, the likeliest first."""
    packages = {game.package: import_module(game.package) for game in games.GAMES}
    own = [node.arg if isinstance(node, ast.arg) else node.id for node in _bound(crash)]
    known = [*own, *crash.outside, *vars(builtins)]
    if any(not cell.ran and cell_errors.line_binding(cell, name) for cell in evidence.notebook.cells):
        yield _("The cell that makes it has not been run. Run it, then check again.")
    if name == "kit" or f"kit.{name}" in packages:
        yield _("Run the cell that imports it, further up.")
    if (same := closest(name, known, cutoff=1)) and same != "In":
        yield _("Did you mean {name}? Capital and small letters count as different.", name=same)
    for package, module in packages.items():
        if (theirs := name if name in dir(module) else closest(name, dir(module), 1)) and (
            theirs == name or theirs.isupper()
        ):
            full = f"{package.rpartition('.')[2]}.{theirs}"
            yield _("Run the cell that defines or imports it, or use the kit's: {name}.", name=full)
    if name in _FROM_OTHER_LANGUAGES:
        yield did_you_mean(_FROM_OTHER_LANGUAGES[name])
    if name in sys.stdlib_module_names and any(_is_dotted(node, name) for node in crash.on_line):
        yield _("It is a module, so it needs this line first: import {name}", name=name)
    if f'"{name}"' in "".join(literal(case) for case in evidence.exercise.examples[:60]):
        yield _('If you mean the word, it needs quotes: "{name}".', name=name)
    # In `row < rows`, the one can't be a slip for the other.
    compared = [[c.left, *c.comparators] for c in crash.on_line if isinstance(c, ast.Compare)]
    sides = [{ast.unparse(side) for side in comparison} for comparison in compared]
    beside = set().union(*(names for names in sides if name in names))
    if close := closest(name, [n for n in own if n not in beside], 0.7) or closest(
        name, [n for n in known if n not in beside]
    ):
        yield did_you_mean(close)
    if (close := dict(zip(evidence.exercise.parameters, evidence.parameters, strict=False)).get(name)) in own:
        yield _("Your def calls that parameter {name}.", name=close)
    for tree in evidence.program.trees.values():
        if tree not in crash.around and any(n.id == name for n in _names(tree) if _is_stored(n)):
            yield _("It exists only inside {other}. Hand it over as an argument.", other=tree.name)
    if have := [one for one in dict.fromkeys(own) if one in crash.variables]:
        pairs = [one for one in evidence.parameters if isinstance(crash.variables.get(one), tuple)]
        advice = _(
            "No line has given it a value. The names that have one here are: {names}.", names=", ".join(have)
        )
        if pairs and name in _PARTS_OF_PAIRS:
            advice += " " + _("To name the parts of a pair, unpack it: first, second = {name}", name=pairs[0])
        yield advice
    yield _("Check its spelling, and that the line which gives it a value has been run.")


def _bound(crash: Crash) -> list[ast.arg | ast.Name]:
    return [n for n in crash.around if isinstance(n, ast.arg) or (isinstance(n, ast.Name) and _is_stored(n))]


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _is_dotted(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Attribute) and ast.unparse(node.value) == name


def _names(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def hidden_builtin(evidence: Evidence) -> Finding | None:
    """The call that failed is to a name that Python, or the learner, had given to a function."""
    crash = evidence.crash
    if not crash or not isinstance(crash.node, ast.Call) or not isinstance(crash.node.func, ast.Name):
        return None
    name, value = crash.node.func.id, crash.value(crash.node.func)
    defined = [n for cell in evidence.notebook.cells for n in parsed(cell.source).body]
    was_function = callable(vars(builtins).get(name)) or any(
        isinstance(node, ast.FunctionDef) and node.name == name for node in defined
    )
    if is_written_by_learner(value) and name in vars(builtins) and isinstance(crash.error, TypeError):
        message = _(
            "Line {line} calls your own {name}, which hides Python's {name}(). If you mean Python's, give "
            "yours another name, then restart the kernel and run your cells again."
        )
        return evidence.found("shadowed-name", message.format(name=name, line=crash.line))
    if callable(value) or value is ...:
        return None
    if name in crash.variables and (was_function or callable(crash.outside.get(name))):
        message = _(
            "Your variable {name} hides the function {name}(), which line {line} needs. "
            "Give the variable another name."
        )
        return evidence.found("shadowed-name", message.format(name=name, line=crash.line))
    if name in crash.variables or not was_function:
        return None
    message = _(
        "{name} is no longer a function, because a line elsewhere in the notebook made it {value}. Give "
        "that variable another name, then restart the kernel and run your cells again.",
        name=name,
        value=brief(value),
    )
    return evidence.found("shadowed-name", message, cell_errors.where_bound(evidence.notebook, name))


def near_name(evidence: Evidence) -> Finding | None:
    """As `flower[cell]`: a name from outside is used as only its near namesake inside can be."""
    crash = evidence.crash
    if not crash or not isinstance(crash.error, TypeError | AttributeError):
        return None
    for name in (name for name in crash.names if name not in crash.variables):
        kind = type(crash.outside.get(name, vars(builtins).get(name))).__name__
        is_blamed = re.search(rf"'{kind}'|^AttributeError: {kind} ", crash.text) and kind != "NoneType"
        close = closest(name, list(crash.variables))
        if is_blamed and close and not _is_slip_of_attribute(crash, close):
            message = _(
                "{name} on line {line} is something from outside your function, and can't be used like that.",
                name=name,
                line=crash.line,
            )
            return evidence.found("wrong-variable", f"{message} {did_you_mean(close)}")
    return None


def _is_slip_of_attribute(crash: Crash, other: str) -> bool:
    return isinstance(crash.error, AttributeError) and crash.error.name not in dir(crash.variables[other])


def no_value_yet(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or not isinstance(crash.error, UnboundLocalError):
        return None
    name = re.findall(r"'(\w+)'", crash.text)[0]
    lines = sorted(n.lineno for n in _bound(crash) if getattr(n, "id", None) == name)
    loops = [n for n in crash.around if isinstance(n, ast.For) and (n.end_lineno or 0) < crash.line]
    mistake, values = "no-value-yet", {"name": name, "line": crash.line}
    if callable(crash.outside.get(name, vars(builtins).get(name))) and f"{name}(" in _text(crash):
        mistake = "shadowed-name"
        message = _("A variable called {name} hides the function {name}(). Give the variable another name.")
    elif empty := [loop for loop in loops if name in (n.id for n in _names(loop.target))]:
        values["loop"] = empty[-1].lineno
        message = _(
            "In this case the loop on line {loop} has nothing to go through, so {name} never gets a value, "
            "but line {line} uses it. What should the answer be when the loop doesn't run at all?"
        )
    elif lines and lines[0] < crash.line:
        values["first"] = lines[0]
        message = _(
            "Line {line} uses {name}, which has no value: in this case line {first}, which gives it one, "
            "has not run. Give it a value on every way to line {line}."
        )
    elif lines == [crash.line] and (close := closest(name, list(crash.variables))):
        mistake = "unknown-name"
        message = _("Line {line} uses {name}, which has no value yet.") + " " + did_you_mean(close)
    else:
        message = _(
            "Line {line} uses {name} before it has a value. Is it the variable that you mean? If so, it "
            "needs a value before that line, inside the function."
        )
    return evidence.found(mistake, message.format(**values))


def _text(crash: Crash) -> str:
    return " ".join(ast.unparse(node) for node in crash.on_line if isinstance(node, ast.Call))


def unknown_attribute(evidence: Evidence) -> Finding | None:
    crash = evidence.crash
    if not crash or not isinstance(crash.error, AttributeError) or not (name := crash.error.name):
        return None
    owner, offered = crash.error.obj, object.__dir__(crash.error.obj)
    if isinstance(owner, type):
        offered = type.__dir__(owner)
    borrowed = _FROM_OTHER_LANGUAGES.get(name, "")
    message = _("On line {line}, there is no .{name} in that value.", line=crash.line, name=name)
    if name in ("length", "len", "size") and "__len__" in offered:
        return evidence.found("unknown-name", message + " " + _("To count its items, write len(...)."))
    if close := borrowed if borrowed in offered else closest(name, list(offered)):
        return evidence.found("unknown-name", f"{message} {did_you_mean('.' + close)}")
    if isinstance(owner, ModuleType) or "__main__" in (
        type(owner).__module__,
        getattr(owner, "__module__", ""),
    ):
        advice = _("Check its spelling, and that some line gives it a value.")
        return evidence.found("unknown-name", f"{message} {advice}")
    return None
