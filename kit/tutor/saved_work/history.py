"""The cells that the running kernel has been given, with when they ran and how they ended."""

import builtins
import re
import sys
import time
import traceback
from dataclasses import dataclass, field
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
    earlier: list[CellRun]
    runs: list[CellRun] = field(default_factory=list)

    def before(self, info: Any) -> None:
        self.runs.append(CellRun(info.raw_cell or "", time.time()))

    def after(self, result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        if error and (runs := self.runs or self.earlier):
            lines = [
                n for frame, n in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name[0] == "<"
            ]
            line = (
                getattr(error, "lineno", None) if isinstance(error, SyntaxError) else next(iter(lines), None)
            )
            runs[-1] = CellRun(runs[-1].text, runs[-1].time, error, line)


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
    return [*record.earlier, *record.runs]


def _from_history(running: Any) -> list[CellRun]:
    manager, now = running.history_manager, time.time()
    texts, failures = getattr(manager, "input_hist_raw", []), getattr(manager, "exceptions", {})
    return [CellRun(text, now, *_rebuilt(failures.get(n))) for n, text in enumerate(texts) if text]


def _rebuilt(failure: dict[str, Any] | None) -> tuple[BaseException | None, int | None]:
    """IPython 9 remembers an error only as text."""
    kind: Any = getattr(builtins, failure["ename"], Exception) if failure else None
    if not failure or issubclass(kind, SyntaxError | UnicodeError):
        return None, None
    error = Exception(failure["evalue"]) if issubclass(kind, BaseExceptionGroup) else kind(failure["evalue"])
    if isinstance(error, ImportError | NameError) and (name := re.search(r"'([\w.]+)'", str(error))):
        error.name = name[1]
    line = re.search(r"\](?:, line |:)(\d+)", re.sub(r"\x1b\[[\d;]*m", "", "".join(failure["traceback"])))
    return error, int(line[1]) if line else None
