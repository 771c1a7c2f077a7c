import atexit
import builtins
import json
import os
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Kernel:
    """A real IPython in this process, working in the current folder."""

    def __init__(self):
        self._before = sys.modules["__main__"], sys.path[:], dict(vars(builtins)), Path.cwd()
        config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Plain"}})
        self.shell = InteractiveShell.instance(config=config)
        self.variables = self.shell.user_ns
        sys.path.append(os.getcwd())

    def run(self, *cells):
        """The value of the last cell."""
        return [self.shell.run_cell(cell, store_history=True).result for cell in cells][-1]

    def close(self):
        if self._before:
            sys.modules["__main__"], sys.path[:], names, folder = self._before
            for name in vars(builtins).keys() - names.keys():
                delattr(builtins, name)
            for name, module in list(sys.modules.items()):
                file = getattr(module, "__dict__", {}).get("__file__")
                if file and Path(file).is_relative_to(folder):
                    del sys.modules[name]
            os.chdir(folder)
            atexit.unregister(self.shell.atexit_operations)  # It would take half a second for each kernel.
            InteractiveShell.clear_instance()
            self._before = None


@pytest.fixture
def ipython():
    """Starts a fresh kernel, and ends the one before."""
    started = []

    def start():
        for kernel in started:
            kernel.close()
        started[:] = [Kernel()]
        return started[0]

    yield start
    for kernel in started:
        kernel.close()


@pytest.fixture(scope="session")
def save():
    def save(path, *cells, modified=None):
        cells = [cell if isinstance(cell, dict) else {"cell_type": "code", "source": cell} for cell in cells]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"cells": cells}, indent=1), encoding="utf-8")
        if modified:
            os.utime(path, (modified, modified))
        return path

    return save


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    monkeypatch.chdir(tmp_path / "lessons")
    return tmp_path / "lessons"
