"""`kit.check(name)` never reaches the kit if Python doesn't know the name, so the kit answers afterward.

`import kit` imports this module, which therefore imports little until it is needed.
"""

import re
from typing import Any

from kit.tutor.saved_work import history


def listen() -> None:
    history.follow()  # First, so that a cell's error is on record by the time that it is explained.
    if (shell := history.shell()) and _explain not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _explain)


def exercise_in(error: BaseException | None, cell: str) -> str | None:
    """The exercise that the cell hands to the kit, if the error is that Python doesn't know it."""
    if type(error) is not NameError or not (name := error.name):
        return None
    if not re.search(rf"\b(check|hint|solution|step_through|play)\([^)]*\b{name}\b", re.sub("#.*", "", cell)):
        return None

    from kit.tutor import catalog

    return name if name in catalog.everything() else None


def _explain(result: Any) -> None:
    if not result or not (name := exercise_in(result.error_in_exec, result.info.raw_cell or "")):
        return

    from IPython.display import display

    from kit.language import _
    from kit.tutor import checker
    from kit.tutor.report import Report
    from kit.tutor.saved_work import kernel

    report = checker.verdict(name, kernel.running_notebook())
    if report.status == "unsolved":
        message = _(
            "Python doesn't know {name} yet. Click the cell that has def {name}, run it with Shift+Enter, "
            "then run this cell again.",
            name=name,
        )
        report = Report(name, "error", message, "not-run", _hinted=False)
    display(report)
