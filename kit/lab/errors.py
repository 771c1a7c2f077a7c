"""The cause of any cell's error, found by the analyzers that a check uses."""

import ast
import linecache
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from types import FrameType
from typing import NamedTuple

from IPython.core.error import UsageError

from kit.flower.bots.levels import LEVELS
from kit.language import _
from kit.learner_code.fault import KIT_FOLDER, CodeLine, Fault, error_text
from kit.learner_code.guard import KINDS, Outcome
from kit.templating import render
from kit.tutor.attempt import Attempt
from kit.tutor.diagnosis import analyzers, cell_errors, surroundings
from kit.tutor.diagnosis.crash import Crash, crash_of
from kit.tutor.diagnosis.errors import names, phrases
from kit.tutor.diagnosis.evidence import Evidence, Finding, code_of
from kit.tutor.exercise import Exercise
from kit.tutor.saved_work import history, kernel
from kit.tutor.saved_work.cells import CodeCell, parse

TITLE = _("This cell stopped with an error.")


def no_task() -> None:
    """A cell answers no exercise."""


# The analyzers look among the cases for a word that has lost its quotes.
NO_EXERCISE = Exercise(no_task, cases=[], hints=["-"])
vars(NO_EXERCISE).update(examples=[((*surroundings.words_of_the_games(), *LEVELS), None)], parameters=[])


class Explanation(NamedTuple):
    """`facts` are labels, each with the code or values that it heads."""

    cause: str
    facts: list[tuple[str, str]]

    def as_output(self, traceback_text: str) -> dict[str, str]:
        facts = [f"{label}: {text}" for label, text in self.facts]
        html = render("lab/templates/error.html", title=TITLE, traceback=traceback_text, **self._asdict())
        return {"text/plain": "\n".join([f"{TITLE} {self.cause}", *facts]), "text/html": html}


def explain(error: BaseException) -> Explanation:
    """For the cell that is running now."""
    typed = history.follow()[-1].text
    cell = replace(parse(typed), error=error)
    unreadable = _about_unreadable_code(cell)
    crash = Crash() if unreadable else crash_of(error)
    finding = unreadable or next(_findings(cell, crash, error))
    if crash.place and crash.place.source.startswith("get_ipython()"):  # So IPython rewrites a line with %.
        crash.place = CodeLine.within(typed.lstrip("\n"), crash.line)
    facts = []
    if crash.place:
        facts.append((_("Where it stopped"), str(crash.place)))
    if finding.place and finding.place != crash.place:
        facts.append((_("Look at"), str(finding.place)))
    if crash.values_text:
        facts.append((_("The values there"), crash.values_text))
    facts.append((_("Python says"), error_text(error)))
    return Explanation(finding.message.removeprefix(phrases.OPENING).strip(), facts)


def _about_unreadable_code(cell: CodeCell) -> Finding | None:
    if not isinstance(cell.error, SyntaxError):
        return None
    if cell_errors.does_not_compile(cell):
        return cell_errors.explain("", cell)
    file = cell.error.filename or ""
    linecache.checkcache(file)
    imported = CodeCell("".join(linecache.getlines(file)), cell.error)
    opening = _("Python can't read the file {file}.", file=os.path.basename(file))
    return cell_errors.explain(opening, imported) if cell_errors.does_not_compile(imported) else None


def _findings(cell: CodeCell, crash: Crash, error: BaseException) -> Iterator[Finding]:
    """The likeliest first. There is always one."""
    fault = Fault(KINDS.get(type(error), "exception"), crash.place, error)
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    used = [crash.globals.get(name) for name in (*crash.names, *(frame.f_code.co_name for frame in frames))]
    evidence = Evidence(NO_EXERCISE, "<cell>", tuple(filter(callable, used)), kernel.running_notebook())
    vars(evidence).update(crash=crash, failure=Attempt((), None, Outcome(fault=fault), (), right=False))
    for cause in chain(_plain_to_see(crash, fault), _from_outside(crash, error, frames)):
        yield Finding(None, cause)
    yield from _not_made_yet(cell, evidence)
    for analyzer in analyzers.ABOUT_ERRORS:
        with suppress(Exception):  # As in a check, one analyzer's surprise costs only its own finding.
            yield from (finding for finding in analyzer(evidence) if finding.mistake)
    yield Finding(None, _last_resort(crash))


def _last_resort(crash: Crash) -> str:
    if isinstance(crash.error, MemoryError):
        return _("It needs more memory than there is.")
    if isinstance(crash.node, ast.Call) and isinstance(crash.error, ValueError | TypeError | SyntaxError):
        message = _("Line {line} gives {name} a value that it can't work with.")
        return message.format(line=crash.line, name=code_of(crash.node.func))
    return _("Read Python's words, then look at the line that it names.")


def _plain_to_see(crash: Crash, fault: Fault) -> Iterator[str]:
    """Causes that a check words otherwise, or never meets."""
    line, function = crash.line, crash.place.function if crash.place else ""
    if cell_errors.GAP in crash.names:
        yield cell_errors.FILL_THE_GAP.format(line=line)
    if fault.kind in ("unsolved", "recursion") and function.isidentifier():
        yield replace(fault, place=None).describe(function)
    if translated := surroundings.translated_value(crash.line_nodes):
        yield translated[1]
    if isinstance(crash.error, AssertionError) and any(isinstance(n, ast.Assert) for n in crash.line_nodes):
        yield _(
            "The claim on line {line} is false. Either it is wrong, or the code that it tests.", line=line
        )
    if isinstance(crash.node, ast.Raise) and "BaseException" not in crash.text:
        yield _("The raise on line {line} stops it on purpose.", line=line)


def _from_outside(crash: Crash, error: BaseException, frames: list[FrameType]) -> Iterator[str]:
    """An error that Jupyter, the disk or the kit has raised."""
    if isinstance(error, UsageError):
        yield _(
            "Jupyter can't carry out a command that starts with %. Check its spelling. "
            "One that starts with %% must be the first line of its cell."
        )
    if isinstance(error, FileNotFoundError) and error.filename:
        missing = _("Python finds no file called {file}.", file=error.filename)
        close = cell_errors.closest(str(error.filename), os.listdir())
        yield f"{missing} {cell_errors.did_you_mean(close)}" if close else missing
    # A call that doesn't fit, or a name that the kit lacks, is explained like any other.
    is_usual = isinstance(error, AttributeError | ImportError) or re.search(
        r"\(\) (takes|missing|got) ", crash.text
    )
    if frames and frames[-1].f_code.co_filename.startswith(KIT_FOLDER) and not is_usual:
        if (traceback.extract_tb(error.__traceback__)[-1].line or "").startswith("raise"):
            yield str(error)  # The kit's own refusals are whole sentences already.
        yield _last_resort(crash)


def _not_made_yet(cell: CodeCell, evidence: Evidence) -> Iterator[Finding]:
    """The unknown name is made further down in this cell, or by a cell that has not been run."""
    crash = evidence.crash
    if not (name := crash.unknown_name):
        return
    is_here = crash.source.strip() == cell.source.strip() and crash.place and crash.place.function[0] == "<"
    if is_here and (cell_errors.line_that_makes(cell, name) or 0) > crash.line:
        yield replace(cell_errors.explain("", replace(cell, line=crash.line)), place=None)
    message = _("Python doesn't know {name} yet. The cell that makes it has not been run.", name=name)
    for finding in names.cell_not_run(evidence):
        yield replace(finding, message=message)
