"""What `get_ipython()` gives a saved notebook. Only the magics that can change its variables do anything."""

import os
import shlex
from pathlib import Path
from typing import Any

from kit.tutor.saved_work.isolation import Unseen
from kit.tutor.saved_work.notebook_file import read_cells
from kit.tutor.saved_work.statements import RUN_THEIR_CODE, parse


class Shell(Unseen):
    """Commands such as `!rm` and `%pip` are not run."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self.user_ns = variables
        self._at_start = {**variables, "get_ipython": lambda: self, "display": Unseen()}
        variables.update(self._at_start)

    def run_line_magic(self, name: str, line: str) -> None:
        if name.startswith("%"):  # A cell magic below the first line.
            raise _usage_error(f"Line magic function `%{name}` not found.")  # not text: IPython's own words
        if name in RUN_THEIR_CODE:
            self._run(line)
        elif name == "run":
            self._run_file(*_options_and_file(line))
        elif name == "cd":
            if os.path.isdir(folder := _options_and_file(line)[1]):
                os.chdir(folder)
        elif name == "xdel":
            self.user_ns.pop(line.strip(), None)
        elif name == "reset" and set(line.split()) <= {"-f", "-s", "-sf"}:
            self.user_ns.clear()
            self.user_ns.update(self._at_start)

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in RUN_THEIR_CODE:
            self._run(body)
        elif name in ("writefile", "file"):
            options, file = _options_and_file(line)
            with open(file, "a" if {"-a", "--append"} & options else "w", encoding="utf-8") as written:
                written.write(body)

    def _run(self, source: str) -> None:
        exec(parse(source).source, self.user_ns)

    def _run_file(self, options: set[str], name: str) -> None:
        path = Path(name if os.path.exists(name) else f"{name}.py")
        if path.suffix == ".ipynb":
            for cell in read_cells(path):
                self._run(cell)
        elif "-i" in options:
            exec(compile(path.read_bytes(), path.resolve(), "exec"), self.user_ns)
        else:
            code = compile(path.read_bytes(), path.resolve(), "exec")
            made: dict[str, Any] = {"__name__": path.stem if "-n" in options else "__main__"}
            made["__file__"] = str(path)
            exec(code, made)
            self.user_ns.update({key: value for key, value in made.items() if not key.startswith("__")})


def _options_and_file(line: str) -> tuple[set[str], str]:
    words = [word.strip("'\"") for word in shlex.split(line, posix=False)]
    files = [os.path.expanduser(word) for word in words if not word.startswith("-")]
    return {word for word in words if word.startswith("-")}, files[0] if files else ""


def _usage_error(message: str) -> Exception:
    from IPython.core.error import UsageError

    return UsageError(message)
