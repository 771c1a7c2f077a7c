"""Runs in the browser as a kernel starts. Makes Stop work, even on a loop that prints."""

import builtins
import os
import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from kit.language import _

# A cell may send this many at once. More would keep the page too busy to notice a click.
FREE_MESSAGES = 400
SECONDS_BETWEEN = 0.2
MOST_CHARACTERS = 100_000


def prepare(exercise_files: Iterable[str]) -> None:
    shell = import_module("IPython").get_ipython()
    kernel = sys.modules["pyodide_kernel"]
    shell.Completer.use_jedi = False
    pyodide = import_module("pyodide_js")
    # So that a learner's numbers.py hides no module of Python's, and no import waits for the slow drive.
    sys.path.sort(key=lambda entry: entry == "")
    time.sleep = _sleep  # type: ignore[assignment]
    shell.ask_exit = _end_cell
    shell.starting_dir = ""  # The notebook's folder is not there yet.
    output = Output()
    for stream in (kernel.stdout_stream, kernel.stderr_stream):
        stream.write = output.paced(stream.write)
    shell.display_pub.publish = output.slowed(shell.display_pub.publish)

    def before_cell(info: object) -> None:
        output.begin()
        request = shell.kernel.get_parent()
        pyodide.setInterruptBuffer(import_module("js").kitInterruptBuffer(request["header"]["session"]))
        builtins.input = _checked(builtins.input, pyodide.checkInterrupt)  # Each request brings a new one.
        shell.starting_dir = shell.starting_dir or os.getcwd()
        shell.user_ns["__session__"] = request["metadata"].get("notebook")  # As a Jupyter server sets it.

    def after_cell(result: object) -> None:
        pyodide.setInterruptBuffer(None)
        output.end()
        # A lesson's page loads the kit's extension so, and this kernel would ignore it.
        shell.user_expressions(shell.kernel.get_parent()["content"].get("user_expressions") or {})

    shell.set_custom_exc((KeyboardInterrupt, _Exit), _say_why_it_ended)
    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)
    for path in exercise_files:
        import_module("kit.tutor.catalog").add_exercises_from(Path(path))


class _Exit(BaseException):
    """Here exit() ends only its cell. No server would start another Python."""


def _end_cell() -> None:
    raise _Exit


def _say_why_it_ended(shell: Any, kind: type, error: BaseException, *_rest: object, **_more: object) -> None:
    # On a slow computer a whole traceback takes so long that the page would start Python again.
    if kind is _Exit:
        print(_("exit() has ended this cell."))
    else:
        shell._showtraceback(kind, error, [_("You stopped this cell.")])


def _sleep(seconds: float) -> None:
    """Python looks for a Stop only while it runs lines, which Pyodide's own sleep does not."""
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        pass


def _checked(ask: Callable[..., str], look_for_stop: Callable[[], None]) -> Callable[..., str]:
    def ask_and_look(*prompt: object) -> str:
        answer = ask(*map(str, prompt))
        look_for_stop()  # At a Stop, the page answers for the learner.
        return answer

    return ask_and_look


class Output:
    """What the running cell prints and displays, held to a pace that the page can follow."""

    def __init__(self) -> None:
        self.is_running = False
        self.messages = self.characters = 0
        self.sent_at = 0.0
        self.waiting: dict[Callable[[str], object], list[str]] = {}

    def begin(self) -> None:
        self.is_running = True
        self.messages = self.characters = 0

    def end(self) -> None:
        self.is_running = False
        self.flush()

    def flush(self) -> None:
        waiting, self.waiting = self.waiting, {}
        self.sent_at = time.monotonic()
        for send, texts in waiting.items():
            send("".join(texts))

    def paced(self, send: Callable[[str], object]) -> Callable[[str], int]:
        def write(text: str) -> int:
            if not self.is_running:
                send(text)
            elif self.characters <= MOST_CHARACTERS:
                self._queue(send, text)
            return len(text)

        return write

    def _queue(self, send: Callable[[str], object], text: str) -> None:
        room = MOST_CHARACTERS - self.characters
        self.messages += 1
        self.characters += len(text)
        is_cut = len(text) > room
        if is_cut:
            note = _(
                "This cell prints too much, so the rest is not shown. It may still be running: ■ stops it."
            )
            text = f"{text[:room]}\n{note}\n"
        self.waiting.setdefault(send, []).append(text)
        if is_cut or self.messages < FREE_MESSAGES or time.monotonic() > self.sent_at + SECONDS_BETWEEN:
            self.flush()

    def slowed(self, publish: Callable[..., object]) -> Callable[..., object]:
        def display(*arguments: Any, **options: Any) -> object:
            self.flush()
            if self.is_running and not options.get("update"):
                self.messages += 4  # A picture costs the page more than a line does.
                if self.messages > FREE_MESSAGES:
                    time.sleep(SECONDS_BETWEEN / 2)
            return publish(*arguments, **options)

        return display
