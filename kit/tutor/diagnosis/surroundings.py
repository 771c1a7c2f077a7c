"""The function may be right, and the trouble lie round it: in a file, an import, a magic or a constant."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from kit.language import _, spoken
from kit.learner_code.fault import CodeLine, is_library
from kit.learner_code.functions import (
    globals_used,
    is_stub,
    is_written_by_learner,
    parsed,
    try_compile,
    with_inner_functions,
)
from kit.tutor.diagnosis.definition import NOT_RUN, SHADOWED_NAME
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings, labelled, variables_in
from kit.tutor.saved_work.cells import defs_in, magic_in
from kit.tutor.saved_work.needs import needs_of

ONLY_TIMED = labelled("only-timed", _("Writing the answer in a cell that only measures time"))
STRAY_COMMA = labelled("stray-comma", _("Leaving a comma after a value"))
NOT_ENGLISH = labelled("not-english", _("Using the board's own word for a value in code"))


def only_timed(evidence: Evidence) -> Findings:
    if callable(evidence.function) and not is_stub(evidence.function):
        return
    for cell in evidence.notebook.cells:
        match magic_in(cell.statements[0].node) if cell.statements else []:
            case ["timeit", _options, body] if evidence.name in defs_in(body):
                message = _(
                    "Your {name} is in a cell that starts with %%timeit, which measures the code and then "
                    "forgets it. Delete that first line, and run the cell again."
                )
                yield Finding(ONLY_TIMED, message.format(name=evidence.name))


def file_changed(evidence: Evidence) -> Findings:
    """Python reads a file at its first import only."""
    functions, cells = evidence.program.functions, evidence.notebook.cells
    homes = [function.__globals__ for function in functions]
    imported = {
        name for cell in cells if "import" in cell.source for s in cell.statements for name in s.imports
    }
    if any(_file_of(vars(sys.modules[name])) for name in imported & sys.modules.keys()):
        needed = {
            name for its in needs_of([evidence.name], cells).statements for s in its for name in s.imports
        }
        homes += [vars(sys.modules[name]) for name in sorted(needed & sys.modules.keys())]
    for home in homes:
        if (file := _file_of(home)) and _differs(file.read_text("utf-8"), home, [*functions, *home.values()]):
            message = _(
                "{file} has changed since Python imported it, and importing it again doesn't read it again. "
                "Restart Python, then run your cells again."
            )
            yield Finding(NOT_RUN, message.format(file=file.name))


def _file_of(home: dict[str, Any]) -> Path | None:
    """The learner's file that these variables were imported from."""
    loader = getattr(home.get("__spec__"), "loader", None)
    if type(loader) is not SourceFileLoader or is_library(loader.path):
        return None
    return Path(loader.path) if Path(loader.path).is_file() else None


def _differs(text: str, home: dict[str, Any], values: list[Any]) -> bool:
    """Would the text give other functions or other constants than these?"""
    if not isinstance(code := try_compile(text, "<file>", 0), CodeType):
        return True
    running = {one.__code__ for one in values if is_written_by_learner(one) and one.__globals__ is home}
    constants: dict[str, object] = {}
    for node in parsed(text).body:
        for name in variables_in(node, ast.Store):
            constants.pop(name, None)
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(value)) if name.isupper():
                constants[name] = value
    is_other = any(home.get(name) != value for name, value in constants.items())
    return is_other or not running <= set(with_inner_functions(code))


def hidden_by_an_import(evidence: Evidence) -> Findings:
    """As NumPy's `all`, which takes any generator for true."""
    for function in evidence.program.functions:
        for name in (name for name in globals_used(function.__code__) if name in vars(builtins)):
            theirs, pythons = function.__globals__.get(name), vars(builtins)[name]
            if not callable(theirs) or theirs is pythons or is_written_by_learner(theirs):
                continue
            with evidence.program.replacing(theirs, pythons):
                if not evidence.try_afresh(evidence.failure.arguments).passed:
                    continue
            message = _(
                "An import has put another {name} in the place of Python's own, and with Python's this case "
                "is right. Import only the names that you need, then restart Python and run your cells again."
            )
            importing = rf"^from (?!kit\b)\S+ import (\*|.*\b{name}\b)|'pylab'"  # not text
            yield evidence.found(SHADOWED_NAME, message, _last_line_like(evidence, importing), name=name)


def _last_line_like(evidence: Evidence, pattern: str) -> CodeLine | None:
    for cell in reversed(evidence.notebook.cells):
        for number, line in reversed(list(enumerate(cell.source.splitlines(), 1))):
            if cell.ran and re.search(pattern, line):
                return CodeLine.within(cell.source, number, cell=cell.number)
    return None


def stray_comma(evidence: Evidence) -> Findings:
    """As `HEIGHT = 4,` in another cell, which makes a tuple."""
    crash = evidence.crash
    for name in crash.names if isinstance(crash.error, TypeError) and "tuple" in crash.text else ():
        value = crash.variables.get(name, crash.globals.get(name))
        place = type(value) is tuple and len(value) == 1 and _last_line_like(evidence, rf"^\s*{name}\s*=")
        if place and re.search(r",\s*(#.*)?$", place.source):
            message = _(
                "The comma at the end of the line that makes {name} turns it into a tuple, {value}. "
                "Delete that comma, and run that cell again."
            )
            yield evidence.found(STRAY_COMMA, message, place, name=name, value=value)


def not_english(evidence: Evidence) -> Findings:
    for function, tree in evidence.suspects.items():
        if found := translated_value(ast.walk(tree)):
            line, advice = found
            yield evidence.found(NOT_ENGLISH, advice, evidence.place(line, function))


def translated_value(nodes: Iterable[ast.AST]) -> tuple[int, str] | None:
    """The line and the advice, if the code looks for a flower, color or thing by its translated name."""
    for node in nodes if spoken() != "en" else ():
        match node:
            case ast.Compare(left, _ops, others):
                parts = [left, *others]
            case ast.Call(called, parts) if ast.unparse(called) not in ("print", "input"):
                pass
            case ast.Subscript(_items, key, ast.Load()):
                parts = [key]
            case _:
                continue
        for part in (part for part in parts if isinstance(part, ast.Constant)):
            if isinstance(part.value, str) and (value := _in_english(part.value.lower())):
                advice = _('In code, the games\' values are English. For "{word}", write "{value}".')
                return part.lineno, advice.format(word=part.value, value=value)
    return None


def words_of_the_games() -> dict[str, str]:
    """The games' values, each with the word that the boards show for it."""
    from kit.banana.cards import NAMES  # Most checks need only one game.
    from kit.flower.messages import FLOWER_NAMES

    return FLOWER_NAMES | NAMES


@cache
def _in_english(word: str) -> str | None:
    """A color's last letter changes with the thing that has it."""
    words = words_of_the_games()
    for value, shown in words.items() if word not in words else ():
        if word == shown or (len(shown) > 4 and word[:-1] == shown[:-1]):
            return value
    return None
