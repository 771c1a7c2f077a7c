"""The cells that the running kernel has been given, with when they ran and how they ended."""

import builtins
import re
import sys
import time
import traceback
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class CellRun:
    """`time` is no earlier than the moment at which the cell began."""

    text: str
    time: float
    error: BaseException | None = None
    line: int | None = None


@dataclass
class _Record:
    """IPython calls `before` and `after` round each cell."""

    runs: list[CellRun]

    def before(self, info: Any) -> None:
        self.runs.append(CellRun(info.raw_cell or "", time.time()))

    def after(self, result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        if error and self.runs:
            self.runs[-1] = replace(self.runs[-1], error=error, line=_line_in_cell(error))


def _line_in_cell(error: BaseException) -> int | None:
    if isinstance(error, SyntaxError):
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    return next((line for frame, line in frames if frame.f_code.co_name.startswith("<")), None)


def shell() -> Any:
    """The running IPython, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def follow() -> list[CellRun]:
    """The runs so far, oldest first. IPython itself keeps no times, so `import kit` begins the record."""
    if not (running := shell()):
        return []
    if not (record := vars(running).get("_kit_record")):
        record = running._kit_record = _Record(_from_history(running))
        running.events.register("pre_run_cell", record.before)
        running.events.register("post_run_cell", record.after)
    return list(record.runs)


def _from_history(running: Any) -> list[CellRun]:
    """The cells from before `import kit`."""
    manager, now = running.history_manager, time.time()
    runs = []
    for number, text in enumerate(manager.input_hist_raw):
        if text:
            runs.append(CellRun(text, now, *_error_and_line(manager.exceptions.get(number))))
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
