"""The moment at which a function raised: the expression that failed, and the variables as they were."""

import ast
import builtins
import linecache
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from inspect import ismodule
from itertools import islice
from types import CodeType, TracebackType
from typing import Any

from kit.learner_code import guard
from kit.learner_code.fault import CodeLine, Fault, error_text, is_learners
from kit.learner_code.forms import brief
from kit.learner_code.functions import own_nodes, parsed
from kit.tutor.exercise import Arguments, Exercise, Function, fresh

_HARMLESS = {"len", "count", "index", "abs", "type", "int", "str"}


@dataclass
class Crash:
    """All but `error` and `text` is empty where Python has no source for the line."""

    error: BaseException | None = None
    text: str = ""
    source: str = ""  # The whole cell.
    line: int = 0
    place: CodeLine | None = None
    node: ast.AST | None = None  # The very expression that failed.
    line_nodes: list[ast.AST] = field(default_factory=list)
    function_nodes: list[ast.AST] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)
    globals: dict[str, Any] = field(default_factory=dict)
    called: list[str] = field(default_factory=list)  # What the line ran that raised, and is not to blame.

    def value(self, node: ast.expr, harmless: Sequence[str] = ()) -> Any:
        """What an expression came to, or `...` if finding out could change something."""
        calls = [ast.unparse(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)]
        if {call.rpartition(".")[2] for call in calls} - {*_HARMLESS, *harmless}:
            return ...
        outcome = guard.call(eval, ast.unparse(node), self.globals | self.variables)
        return ... if outcome.fault else outcome.value

    @property
    def names(self) -> list[str]:
        """The names that the line reads, from left to right."""
        read = [node for node in self.line_nodes if isinstance(node, ast.Name)]
        return list(dict.fromkeys(node.id for node in sorted(read, key=lambda node: node.col_offset)))

    @property
    def values_text(self) -> str:
        """The first few variables of the line, each with its value."""
        known = [(name, self.variables[name]) for name in self.names if name in self.variables]
        shown = [(name, value) for name, value in known if not (callable(value) or ismodule(value))]
        return "\n".join(f"{name} = {brief(value)}" for name, value in shown[:4])

    @property
    def assignments(self) -> Iterator[tuple[str, int]]:
        """Each parameter of the function and each name that it gives a value, with the line."""
        for node in self.function_nodes:
            if isinstance(node, ast.arg):
                yield node.arg, node.lineno
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                yield node.id, node.lineno

    @property
    def unknown_name(self) -> str | None:
        return self.error.name if type(self.error) is NameError else None

    @property
    def unset_variable(self) -> str | None:
        return self.text.split("'")[1] if isinstance(self.error, UnboundLocalError) else None

    def is_in(self, statement: ast.stmt) -> bool:
        return statement.lineno <= self.line <= (statement.end_lineno or 0)


def crash_of(error: BaseException) -> Crash:
    """From an error that still has its traceback. A cell's own lines count as one function."""
    crash = Crash(error, error_text(error))
    _fill_in(crash, error.__traceback__)
    if not crash.function_nodes:
        crash.function_nodes = list(own_nodes(parsed(crash.source)))
        # A variable of the notebook's that hides a function is none of this cell's own.
        crash.variables = {
            name: value for name, value in crash.variables.items() if name not in vars(builtins)
        }
    return crash


def replay(
    exercise: Exercise, function: Function, arguments: Arguments, fault: Fault, trusted: list[CodeType]
) -> Crash:
    """Run the failing case again, to see the variables. An error within trusted code is its caller's."""
    crash = Crash(fault.error, fault.error_text)

    def watched() -> None:
        try:
            exercise.answer_form.read(exercise.as_called(function)(*fresh(arguments)))
        except Exception as error:
            if type(error) is type(fault.error):
                _fill_in(crash, error.__traceback__, trusted)
                crash.variables |= at_the_raise.get((id(error), crash.line), {})

    with _variables_at_the_raise() as at_the_raise:
        guard.call(watched, budget=exercise.budget)
    return crash


@contextmanager
def _variables_at_the_raise() -> Iterator[dict[tuple[int, int], dict[str, Any]]]:
    """The variables, by error and line. Since Python 3.12, a traceback lacks those of a comprehension."""
    seen: dict[tuple[int, int], dict[str, Any]] = {}
    last: list[BaseException] = []

    def on_raise(code: object, offset: int, error: BaseException) -> None:
        if not (last and last[0] is error):
            last[:] = [error]
            seen.clear()
        if is_learners(frame := sys._getframe(1)):
            seen.setdefault((id(error), frame.f_lineno), dict(frame.f_locals))

    with guard.listening(on_raise, "RAISE") if guard.can_listen() else nullcontext():
        yield seen


def _fill_in(crash: Crash, step: TracebackType | None, trusted: Sequence[CodeType] = ()) -> None:
    last: TracebackType | None = None
    while step and step.tb_frame.f_code not in trusted:
        if is_learners(step.tb_frame):
            # A comprehension has a frame of its own, but it belongs to the function round it.
            inherits = step.tb_frame.f_code.co_name.startswith("<")
            crash.variables = (crash.variables if inherits else {}) | dict(step.tb_frame.f_locals)
            last = step
        step = step.tb_next
    if last:
        crash.line, crash.globals = last.tb_lineno, last.tb_frame.f_globals
        crash.place = CodeLine.of(last.tb_frame, last.tb_lineno)
        crash.called = [frame.f_code.co_name for frame, _line in traceback.walk_tb(last.tb_next)]
        _find_the_nodes(crash, last.tb_frame.f_code, last.tb_lasti)


def _find_the_nodes(crash: Crash, code: CodeType, offset: int) -> None:
    # Each instruction takes two bytes, and knows the span of source that it came from.
    span = next(islice(code.co_positions(), offset // 2, None))
    crash.source = "".join(linecache.getlines(code.co_filename, crash.globals))
    for node in ast.walk(parsed(crash.source)):
        if isinstance(node, ast.FunctionDef) and crash.is_in(node) and not crash.function_nodes:
            crash.function_nodes = list(ast.walk(node))
        if isinstance(node, ast.expr | ast.stmt) and node.lineno == crash.line:
            crash.line_nodes.append(node)
            if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) == span:
                crash.node = node
