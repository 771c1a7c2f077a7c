"""Gives a saved notebook a Python of its own within the running one, and puts everything back afterwards."""

import atexit
import builtins
import contextlib
import copy
import os
import random
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from kit import games
from kit.learner_code.fault import is_learners, is_library
from kit.tutor.saved_work.scratch import Scratch

# These are for a person to look at, or change the course or the folder. While cells are replayed, they idle.
SHOWS = ("play", "draw", "replay", "watch_search", "arena", "hint", "solution", "progress", "run_pytest")
ACTS = ("pack", "restore", "add_exercise", "step_through", "gaps", "ladder", "try_bot")


class Unseen:
    """Stands for a board or a picture that was never made. Whatever is done with it, nothing happens."""

    def __call__(self, *args: Any, **kwargs: Any) -> "Unseen":
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __format__(self, spec: str) -> str:
        return ""

    __getattr__ = __getitem__ = __call__


class Postponed:
    """Stands for a check, and makes it only if the notebook looks at the result."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    @cached_property
    def _report(self) -> Any:
        return self._make()

    def __bool__(self) -> bool:
        return bool(self._report)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._report, name)


class Isolation:
    """One notebook's `__main__`, helper modules and folder. It can be entered again and again."""

    def __init__(self) -> None:
        self.main = ModuleType("__main__")
        self.scratch = Scratch(Path.cwd())
        self._modules = {"__main__": self.main}
        site = next((n for n, entry in enumerate(sys.path) if "-packages" in entry), len(sys.path))
        path = [*sys.path[:site], str(self.scratch.folder), "", *sys.path[site:]]  # Where IPython puts it.
        self._path = [entry for entry in path if entry != str(self.scratch.original)]
        self._kept: dict[ModuleType, dict[str, Any]] = {}
        self._changes: dict[ModuleType, dict[str, Any]] = {}  # What the notebook set, as `flower.ROWS = 5`.
        self._undo = contextlib.ExitStack()

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        with contextlib.ExitStack() as undo:
            self._undo, self._kept = undo, {}
            undo.enter_context(warnings.catch_warnings(action="ignore"))
            undo.callback(random.setstate, random.getstate())
            undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
            undo.callback(_refill, os.environ, dict(os.environ))
            if logging := sys.modules.get("logging"):
                undo.callback(setattr, logging.root, "handlers", logging.root.handlers[:])
            self.protect([sys, builtins, atexit, threading, *self._changes])
            for module, changes in self._changes.items():
                vars(module).update(changes)
            sys.path, sys.dont_write_bytecode = self._path, True
            vars(atexit)["register"] = partial(_register_for_libraries, atexit.register)
            if sys.version_info < (3, 12):  # It starts threads without telling audit hooks.
                vars(threading)["_start_new_thread"] = partial(
                    _announced, vars(threading)["_start_new_thread"]
                )
            undo.enter_context(self._own_modules())
            undo.enter_context(self.scratch.entered())
            yield

    def protect(self, values: Iterable[object]) -> None:
        """Whatever is done from now on to the modules among these will be undone."""
        for module in values:
            if isinstance(module, ModuleType) and module not in self._kept and not _is_helper(module):
                self._kept[module] = dict(vars(module))
                self._undo.callback(self._put_back, module, self._kept[module])
                if module.__name__.partition(".")[0] == "kit":  # Its tables, such as TRUE_COLOR.
                    for name, table in self._kept[module].items():
                        if name.isupper() and type(table) in (dict, list, set):
                            self._undo.callback(_refill, table, copy.copy(table))

    def idle_the_kit(self) -> None:
        modules = [import_module(name) for name in ("kit", *(game.package for game in games.GAMES))]
        self.protect(modules)
        replaying = [True]
        self._undo.callback(replaying.clear)
        for module in modules:
            for name in {*SHOWS, *ACTS, "check"}.intersection(getattr(module, "__all__", ())):
                vars(module)[name] = partial(_idly, replaying, module, name, vars(module).get(name))

    def _put_back(self, module: ModuleType, before: dict[str, Any]) -> None:
        now, changes = vars(module), {}
        for name, value in list(now.items()):
            # Importing a part of a package adds it for good.
            if (name not in before and not isinstance(value, ModuleType)) or before.get(
                name, value
            ) is not value:
                del now[name]
                if module not in (sys, atexit, threading) and getattr(value, "func", None) is not _idly:
                    changes[name] = value
        now.update(before)
        self._changes[module] = changes

    @contextlib.contextmanager
    def _own_modules(self) -> Iterator[None]:
        """A helper that the kernel has imported may be older than its file, so it is set aside meanwhile."""
        inside = f"{self.scratch.original}{os.sep}"
        names = [
            name
            for name, one in list(sys.modules.items())
            if _place(one).startswith(inside) and _is_helper(one)
        ]
        hidden = {name: sys.modules.pop(name) for name in {*names, *self._modules} if name in sys.modules}
        before = dict(sys.modules)
        sys.modules.update(self._modules)
        self._forget_folders()
        try:
            yield
        finally:
            new = [name for name in sys.modules.keys() - before.keys() if _is_helper(sys.modules[name])]
            self._modules = {name: sys.modules.pop(name) for name in new} | {"__main__": self.main}
            sys.modules.update(before | hidden)
            self._forget_folders()

    def _forget_folders(self) -> None:
        """Python remembers where an entry of sys.path led, but "helpers" leads elsewhere in the copy."""
        for entry in list(sys.path_importer_cache):
            if not os.path.isabs(entry) or entry.startswith(str(self.scratch.root)):
                del sys.path_importer_cache[entry]


def _idly(replaying: list[bool], module: ModuleType, name: str, real: Any, /, *args: Any, **kw: Any) -> Any:
    if not replaying:  # The notebook took it with `from kit import ...`, and one of its functions calls it.
        return getattr(module, name)(*args, **kw)
    if name == "check":
        return Postponed(lambda: (real or module.__getattr__(name))(*args, **kw))
    return Unseen()


def _register_for_libraries(register: Callable[..., Any], function: Any, /, *args: Any, **kwargs: Any) -> Any:
    return function if is_learners(sys._getframe(1)) else register(function, *args, **kwargs)


def _announced(start_thread: Callable[..., Any], *args: Any) -> Any:
    sys.audit("_thread.start_new_thread")
    return start_thread(*args)


def _is_helper(module: object) -> bool:
    """Is it a learner's file or folder, or something that a notebook made up?"""
    if str(getattr(module, "__dict__", {}).get("__name__")).partition(".")[0] in sys.stdlib_module_names:
        return False
    return not is_library(_place(module))


def _place(module: object) -> str:
    """Its file, or its folder if it has none. Asking a lazy module for an attribute would load it."""
    facts = getattr(module, "__dict__", {})
    folders = getattr(facts.get("__path__"), "_path", ())
    return str(facts.get("__file__") or next(iter(folders), ""))


def _refill(container: Any, contents: Any) -> None:
    if container != contents:
        container.clear()
        (container.extend if isinstance(container, list) else container.update)(contents)
