"""The IPython that runs a saved notebook. It shows nothing, starts no program, and never really waits."""

import ast
import asyncio
import atexit
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from IPython.core.builtin_trap import BuiltinTrap
from IPython.core.display_functions import display
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.core.profiledir import ProfileDir
from traitlets.config import Config

from kit.learner_code import guard
from kit.tutor.saved_work.cells import Statement
from kit.tutor.saved_work.files import UnreadableNotebook, read_cells

# These magics only measure, show or wait for a person. Some of them exist only in a kernel.
IDLE_MAGICS = {"timeit", "matplotlib", "debug", "pdb", "edit", "load", "autosave", "connect_info", "clear"}
PLOTTING = ("plt", "figure", "plot", "bar", "hist", "scatter", "imshow", "title", "xlabel", "ylabel", "show")


class Shell(InteractiveShell):
    """Making one changes nothing outside it."""

    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        super().__init__("", ProfileDir(), config=config)
        atexit.unregister(self.atexit_operations)
        self.db = {}
        # Working out how a value looks would draw boards and make checks.
        vars(self.display_formatter)["format"] = lambda *args, **kwargs: ({}, {})
        self._loop = Hurried()
        self._was_interrupted = False

    def init_builtins(self) -> None:
        self.builtin_trap = BuiltinTrap(shell=self)
        self.builtin_trap.auto_builtins |= {"display": display, "__IPYTHON__": True}

    @contextmanager
    def as_the_only_one(self) -> Iterator[None]:
        """Meanwhile `get_ipython()` gives this shell, and not a running kernel's."""
        singleton: Any = InteractiveShell
        kernels, singleton._instance = singleton._instance, self
        try:
            with self.builtin_trap:
                yield
        finally:
            singleton._instance = kernels

    def run_statement(self, statement: Statement, ends_its_cell: bool) -> None:
        """Raises what would have stopped the cell."""
        if statement.data:  # Compiled from its text, a big literal takes a fraction of the memory.
            exec(statement.data, self.user_ns)
            return
        result = ExecutionResult(None)
        shown = "last_expr" if ends_its_cell else "none"
        nodes: list[ast.stmt] = [statement.node]
        running = self.run_ast_nodes(nodes, statement.filename, shown, self.compile, result)
        with self.display_trap:
            self._loop.finish(running, may_wait=statement.awaits)
        if self._was_interrupted:
            raise KeyboardInterrupt
        result.raise_error()

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        # IPython catches every error, but a press of Stop is meant for the reading as a whole.
        self._was_interrupted |= isinstance(sys.exception(), KeyboardInterrupt)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in IDLE_MAGICS:
            return guard.Dummy()
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return None if magic_name in IDLE_MAGICS else super().run_cell_magic(magic_name, line, cell)

    def safe_execfile_ipy(self, fname: Any, *args: Any, **kwargs: Any) -> None:
        """`%run` of a notebook. IPython's own way needs nbformat, which a browser lacks."""
        if Path(fname).suffix != ".ipynb":
            super().safe_execfile_ipy(fname, *args, **kwargs)
            return
        try:
            for cell in read_cells(Path(fname)):
                self.run_cell(cell, silent=True).raise_error()
        except UnreadableNotebook as error:
            raise ValueError(error.about(Path(fname).name)) from None

    def enable_pylab(self, *args: Any, **kwargs: Any) -> tuple[str, str, list[str]]:
        """NumPy's half of `%pylab`. Matplotlib would first search for fonts, which is refused."""
        self.ex("import numpy, numpy as np\nfrom numpy.random import *\nfrom numpy import *")  # not text
        self.push(dict.fromkeys(PLOTTING, guard.Dummy()))
        return "inline", "inline", []

    def _do_nothing(self, *args: Any, **kwargs: Any) -> Any:
        return guard.Dummy()

    system = getoutput = ask_exit = enable_gui = showsyntaxerror = _do_nothing
    init_virtualenv = init_sys_modules = init_prompts = _do_nothing


_ready: list[Shell] = []


def prepare() -> None:
    """Make the next shell now. A worker does so once, before it is copied for each notebook."""
    _ready.append(Shell())


def new_shell() -> Shell:
    return _ready.pop() if _ready else Shell()


class Hurried(asyncio.BaseEventLoop):
    """An event loop whose clock jumps to the next timer. It needs no socket, so a browser has it too."""

    def __init__(self) -> None:
        super().__init__()
        self._now = 0.0
        self._selector = self

    def finish(self, work: Coroutine[Any, Any, Any], may_wait: bool) -> None:
        """Run it on this loop, even from within a kernel's."""
        outer = asyncio._get_running_loop()
        task = outer and asyncio.current_task(outer)
        if outer and task:
            asyncio._leave_task(outer, task)
        asyncio._set_running_loop(None if may_wait else self)
        try:
            if may_wait:
                self.run_until_complete(work)
            else:
                with suppress(StopIteration):
                    work.send(None)
        finally:
            asyncio._set_running_loop(outer)
            if outer and task:
                asyncio._enter_task(outer, task)

    def time(self) -> float:
        return self._now

    def select(self, seconds: float | None) -> None:
        if seconds is None:  # Nothing is left that could end the wait.
            raise TimeoutError
        self._now += seconds

    def _process_events(self, events: None = None) -> None:
        pass

    _write_to_self = _process_events

    def __del__(self) -> None:
        """This loop holds nothing that needs closing."""
