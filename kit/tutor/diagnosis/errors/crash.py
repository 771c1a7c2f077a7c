"""The moment at which a function raised: the expression that failed, and the variables as they were."""

import ast
import linecache
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from types import TracebackType
from typing import Any

from kit.learner_code import guard
from kit.learner_code.fault import Fault, is_learners
from kit.learner_code.source import parsed
from kit.tutor.exercise import Arguments, Exercise, Function, fresh


@dataclass
class Crash:
    """All but `error` and `text` is empty where Python has no source for it."""

    error: BaseException | None
    text: str
    line: int = 0
    node: ast.AST | None = None
    on_line: list[ast.AST] = field(default_factory=list)
    around: list[ast.AST] = field(default_factory=list)  # All of the function that holds the line.
    variables: dict[str, Any] = field(default_factory=dict)
    outside: dict[str, Any] = field(default_factory=dict)

    def value(self, node: ast.expr) -> Any:
        """What an expression came to, or `...` if finding out could change something."""
        calls = [ast.unparse(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)]
        if set(calls) - {"len"}:
            return ...
        outcome = guard.call(eval, ast.unparse(node), self.outside | self.variables)
        return ... if outcome.fault else outcome.value

    @property
    def names(self) -> list[str]:
        """The names that the line reads, from left to right."""
        read = [node for node in self.on_line if isinstance(node, ast.Name)]
        return list(dict.fromkeys(node.id for node in sorted(read, key=lambda node: node.col_offset)))


def replay(exercise: Exercise, function: Function, arguments: Arguments, fault: Fault) -> Crash:
    crash = Crash(fault.error, fault.error_text)

    def watched() -> None:
        try:
            called = partial(exercise.trial, function) if exercise.trial else function
            exercise.answer_form.read(called(*fresh(arguments)))
        except Exception as error:
            if type(error) is type(fault.error):
                _fill_in(crash, error.__traceback__)

    guard.call(watched, budget=exercise.budget)
    return crash


def _fill_in(crash: Crash, step: TracebackType | None) -> None:
    last = None
    while step:
        if is_learners(step.tb_frame):
            # A comprehension has a frame of its own, but it belongs to the function round it.
            inherits = step.tb_frame.f_code.co_name.startswith("<")
            crash.variables = (crash.variables if inherits else {}) | dict(step.tb_frame.f_locals)
            last = step
        step = step.tb_next
    if last is None:
        return
    code, crash.line, crash.outside = last.tb_frame.f_code, last.tb_lineno, last.tb_frame.f_globals
    span = next(islice(code.co_positions(), last.tb_lasti // 2, None))
    for node in ast.walk(parsed("".join(linecache.getlines(code.co_filename, crash.outside)))):
        if isinstance(node, ast.FunctionDef) and node.lineno <= crash.line <= (node.end_lineno or 0):
            crash.around = crash.around or list(ast.walk(node))
        if isinstance(node, ast.expr | ast.stmt) and node.lineno == crash.line:
            crash.on_line.append(node)
            if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) == span:
                crash.node = node
