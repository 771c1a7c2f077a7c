"""The cells that the running kernel has been given, with when they ran and how they ended."""

import builtins
import re
import sys
import time
import traceback
from dataclasses import dataclass, replace
from typing import Any, cast


@dataclass(frozen=True)
class CellRun:
    """`time` is no earlier than the moment at which the cell began."""

    text: str
    time: float
    error: BaseException | None = None
    line: int | None = None
    count: int | None = None  # The number that the screen shows beside it.


def shell() -> Any:
    """The running IPython, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def follow() -> list[CellRun]:
    """The runs so far, oldest first. IPython itself keeps no times, so `import kit` begins the record."""
    if not (running := shell()):
        return []
    if "_kit_runs" not in vars(running):
        running._kit_runs = _from_history(running)
        running.events.register("pre_run_cell", _before_cell)
        running.events.register("post_run_cell", _after_cell)
    return cast(list[CellRun], running._kit_runs)


def _before_cell(info: Any) -> None:
    follow().append(CellRun(info.raw_cell or "", time.time()))


def _after_cell(result: Any) -> None:
    if not result or not result.execution_count:  # An empty cell has no count, and was not recorded.
        return
    if (runs := follow()) and result.info.store_history:
        runs[-1] = replace(runs[-1], count=result.execution_count)
    if runs and (error := result.error_before_exec or result.error_in_exec):
        frames = traceback.walk_tb(error.__traceback__)
        in_cell = next((line for frame, line in frames if frame.f_code.co_name.startswith("<")), None)
        line = error.lineno if isinstance(error, SyntaxError) else in_cell
        runs[-1] = replace(runs[-1], error=error, line=line)


def _from_history(running: Any) -> list[CellRun]:
    """The cells from before `import kit`."""
    manager, now = running.history_manager, time.time()
    runs = []
    for number, text in enumerate(manager.input_hist_raw):
        if text:
            runs.append(CellRun(text, now, *_error_and_line(manager.exceptions.get(number)), count=number))
    return runs


def _error_and_line(failure: dict[str, Any] | None) -> tuple[BaseException | None, int | None]:
    """IPython remembers an error only as text, so it is made anew."""
    if not failure:
        return None, None
    kind: Any = getattr(builtins, failure["ename"], Exception)
    if issubclass(kind, SyntaxError | UnicodeError):  # A message is not enough to make these.
        return None, None
    error = Exception(failure["evalue"]) if issubclass(kind, BaseExceptionGroup) else kind(failure["evalue"])
    if isinstance(error, ImportError | NameError) and (name := re.search(r"'([\w.]+)'", str(error))):
        error.name = name[1]
    uncolored = re.sub(r"\x1b\[[\d;]*m", "", "".join(failure["traceback"]))
    line = re.search(r"\](?:, line |:)(\d+)", uncolored)
    return error, int(line[1]) if line else None
