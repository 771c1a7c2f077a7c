"""The IPython extension. A lesson's page loads it before the kernel's first cell: see python.js.

What explains an error is imported at the first error, so that no lesson waits for it as it starts.
"""

import ast
import re
from contextlib import suppress
from typing import Any

from IPython.display import display

from kit.lab import resuming
from kit.language import spoken
from kit.learner_code import guard
from kit.learner_code.fault import error_text
from kit.tutor import missing_function
from kit.tutor.saved_work import history
from kit.tutor.saved_work.cells import parse


def load_ipython_extension(shell: Any) -> None:
    missing_function.listen()
    resuming.load(shell)
    send_error = shell._showtraceback  # Every kernel overrides this, to send the lines to the page.

    def show_error(kind: type, error: BaseException, lines: list[str]) -> None:
        is_told = _explain(error, re.sub(r"\x1b\[[\d;]*m", "", "\n".join(lines)))
        send_error(kind, error, [error_text(error)] if is_told else lines)

    shell._showtraceback = show_error
    shell.show_usage_error = lambda error: show_error(type(error), error, [])
    if spoken() != "en":
        shell.events.register("post_run_cell", _note_a_translated_value)


def _explain(error: BaseException, traceback: str) -> bool:
    """False where Python's lines must stay: the kit's own plain errors have no traceback to fold."""
    if not isinstance(error, Exception) or hasattr(error, "_render_traceback_") or guard.is_active():
        return False
    if missing_function.exercise_in(error, history.follow()[-1].text):
        return True
    with suppress(Exception):  # Whatever goes wrong here, the learner must still see their own error.
        from kit.lab import errors

        display(errors.explain(error).as_output(traceback), raw=True)
        return True
    return False


def _note_a_translated_value(result: Any) -> None:
    """`kinds.count("mak")` is no error, and gives 0."""
    if not result or not result.success or not re.search("['\"]", result.info.raw_cell):
        return
    from kit.tutor.diagnosis.surroundings import translated_value
    from kit.tutor.help.hints import notice

    statements = parse(result.info.raw_cell).statements
    if found := translated_value(node for one in statements for node in ast.walk(one.node)):
        display(notice(found[1]))
