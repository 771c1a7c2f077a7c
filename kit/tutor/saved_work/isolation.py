"""Gives a saved notebook a Python and a folder of its own, and puts everything back afterwards.

The folder is a throwaway copy, and an audit hook keeps the saved code from writing elsewhere.
That guards against accidents, not against attacks: those are for the sandbox of `kit grade`.
"""

import atexit
import builtins
import contextlib
import copy
import itertools
import os
import random
import shutil
import sys
import tempfile
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextvars import Context, ContextVar
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from kit.language import _
from kit.learner_code import guard
from kit.learner_code.fault import is_learners, is_library
from kit.learner_code.functions import refill
from kit.tutor.saved_work.files import work_in

MAX_FILES = 1000
MAX_BYTES = 50 * 2**20

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# For each event, the places among its arguments of a path that it changes, and of that path's open folder.
_CHANGES: dict[str, list[tuple[int, int | None]]] = {
    **{event: [(0, None)] for event in ("open", "os.truncate", "os.chflags", "shutil.rmtree")},
    **{event: [(0, None)] for event in ("os.setxattr", "os.removexattr", "sqlite3.connect")},
    **{event: [(0, 1)] for event in ("os.remove", "os.rmdir")},
    **{event: [(0, 2)] for event in ("os.mkdir", "os.chmod")},
    **{event: [(0, 3)] for event in ("os.chown", "os.utime")},
    **{event: [(0, 2), (1, 3)] for event in ("os.rename", "os.link")},
    **{event: [(1, None)] for event in ("_winapi.CopyFile2", "_winapi.CreateJunction", "shutil.copyfile")},
    "os.symlink": [(1, 2)],
}
# What these start or reach would not be watched.
_ESCAPES = {
    *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"),
    *("os.startfile", "os.kill", "os.killpg", "_winapi.CreateProcess", "_posixsubprocess.fork_exec"),
    *("_thread.start_new_thread", "_thread.start_joinable_thread", "webbrowser.open"),
    *("socket.connect", "socket.sendto", "socket.getaddrinfo"),
}
_WATCHED = frozenset({*_CHANGES, *_ESCAPES})
_libraries: set[str] = set()  # The modules already seen to be no learner's. There are hundreds.
# The folder to which the code that is running now is confined.
_confinement: ContextVar["Scratch | None"] = ContextVar("confinement", default=None)


class Refused(PermissionError):
    """Saved code tried something that a kernel would allow, but that reading must not do."""


class Scratch:
    """A copy of a learner's folder. It lives as long as the functions loaded in it are being checked."""

    def __init__(self, original: Path) -> None:
        self.original = original
        self.root = Path(tempfile.mkdtemp(prefix="kit-")).resolve()
        weakref.finalize(self, _discard, self.root, os.getpid())
        self.folder = self.here = self.root / "lessons"
        self.folder.mkdir()

    def copy_files(self) -> None:
        room = MAX_BYTES
        for path in itertools.islice(work_in(self.original), MAX_FILES):
            with contextlib.suppress(OSError):
                if (size := path.stat().st_size) <= room and not path.is_relative_to(self.root):
                    copy = self.folder / path.relative_to(self.original)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
                    room -= size

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        _listen()
        temporary, back = tempfile.tempdir, os.getcwd()
        with contextlib.suppress(OSError):  # The notebook may have removed the folder that it was in.
            os.chdir(self.root)
            os.chdir(self.here)
        tempfile.tempdir = str(self.root)
        token = _confinement.set(self)
        try:
            yield
        finally:
            _confinement.reset(token)
            tempfile.tempdir = temporary
            with contextlib.suppress(OSError):
                self.here = Path.cwd()
            os.chdir(back)

    def holds(self, path: Any, open_folder: int | None) -> bool:
        if isinstance(path, int):
            return True  # Opening it was already allowed.
        name = os.fsdecode(path)
        if open_folder not in (None, -1) and not os.path.isabs(name):  # As shutil.rmtree works.
            opened = os.fstat(open_folder or 0)
            inside = (here for here, *_rest in os.walk(self.root) if os.path.samestat(os.stat(here), opened))
            name = os.path.join(next(inside, os.sep), name)
        return name in (os.devnull, ":memory:") or Path(os.path.realpath(name)).is_relative_to(self.root)


def is_checking() -> bool:
    """Is the kit running a learner's code just now, under the guard or in a scratch folder?"""
    return guard.is_active() or _confinement.get() is not None


@cache
def _listen() -> None:
    sys.addaudithook(_audit)  # A hook can't be removed, so it is added once, and idles between readings.


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _WATCHED or not (scratch := _confinement.get()):
        return
    if event == "open" and not arguments[2] & _WRITING:
        return
    if event == "sqlite3.connect" and str(arguments[0]).startswith("file:"):
        arguments = (arguments[0].removeprefix("file:").partition("?")[0],)
    places = [(arguments[path], opened and arguments[opened]) for path, opened in _CHANGES.get(event, ())]
    if event in _ESCAPES or not all(scratch.holds(*place) for place in places):
        raise Refused(_("While a saved notebook is read, it can't change files or start programs."))


def _discard(root: Path, owner: int) -> None:
    if os.getpid() == owner:
        # The garbage collector may call this while another notebook is confined. A new context is not.
        Context().run(shutil.rmtree, root, ignore_errors=True)


class Isolation:
    """One notebook's `__main__`, helper modules and folder. It can be entered again and again."""

    def __init__(self, with_files: bool, main: ModuleType | None = None) -> None:
        self.main = main or ModuleType("__main__")
        self.scratch = Scratch(Path.cwd())
        if with_files:
            self.scratch.copy_files()
        self._modules = {"__main__": self.main}
        site = next((n for n, entry in enumerate(sys.path) if "-packages" in entry), len(sys.path))
        path = [*sys.path[:site], str(self.scratch.folder), "", *sys.path[site:]]  # Where IPython puts it.
        self._path = [entry for entry in path if entry != str(self.scratch.original)]
        self._protected: set[ModuleType] = set()
        self._changes: dict[ModuleType, dict[str, Any]] = {}  # What the notebook set, as `flower.ROWS = 5`.
        self._undo = contextlib.ExitStack()

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        with contextlib.ExitStack() as undo:
            self._undo = undo
            self._protected.clear()
            undo.enter_context(warnings.catch_warnings(action="ignore"))
            undo.callback(random.setstate, random.getstate())
            undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
            undo.callback(_put_contents_back, os.environ, dict(os.environ))
            if logging := sys.modules.get("logging"):
                undo.callback(setattr, logging.root, "handlers", logging.root.handlers[:])
            self.protect([sys, builtins, atexit, threading, *self._changes])
            for module, changes in self._changes.items():
                vars(module).update(changes)
            sys.path = self._path
            sys.dont_write_bytecode = True
            vars(atexit)["register"] = partial(_register_for_libraries, atexit.register)
            if sys.version_info < (3, 12):  # It starts threads without telling audit hooks.
                start = vars(threading)["_start_new_thread"]
                vars(threading)["_start_new_thread"] = partial(_start_audited, start)
            undo.enter_context(self._own_modules())
            undo.enter_context(self.scratch.entered())
            yield

    def protect(self, values: Iterable[object]) -> None:
        """Whatever is done from now on to the modules among these will be undone."""
        for module in values:
            if not isinstance(module, ModuleType) or module in self._protected or _is_helper(module):
                continue
            self._protected.add(module)
            self._undo.callback(self._put_back, module, dict(vars(module)))
            for table in _tables_of(module):
                self._undo.callback(_put_contents_back, table, copy.copy(table))

    def _put_back(self, module: ModuleType, before: dict[str, Any]) -> None:
        now = vars(module)
        changed = {name: now[name] for name in before if name in now and now[name] is not before[name]}
        # Importing a part of a package adds it for good.
        added = {name: now[name] for name in now.keys() - before if not isinstance(now[name], ModuleType)}
        for name in added:
            del now[name]
        now.update(before)
        # What is set in these three is set by `entered` itself, and anew each time.
        self._changes[module] = {} if module in (sys, atexit, threading) else changed | added

    @contextlib.contextmanager
    def _own_modules(self) -> Iterator[None]:
        """A helper that the kernel has imported may be older than its file, so it is set aside meanwhile."""
        inside = f"{self.scratch.original}{os.sep}"
        hidden = {name: sys.modules.pop(name) for name in self._modules.keys() & sys.modules.keys()}
        for name in sys.modules.keys() - _libraries:
            if not _is_helper(sys.modules[name]):
                _libraries.add(name)
            elif _location(sys.modules[name]).startswith(inside):
                hidden[name] = sys.modules.pop(name)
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


def _tables_of(module: ModuleType) -> list[Any]:
    """The kit's own lists, sets and dicts that a notebook can change in place, such as TRUE_COLOR."""
    if module.__name__.partition(".")[0] != "kit":
        return []
    # `dir` also has the names that are imported on first use.
    constants = [getattr(module, name) for name in dir(module) if name.isupper()]
    return [value for value in constants if type(value) in (dict, list, set)]


def _register_for_libraries(register: Callable[..., Any], function: Any, /, *args: Any, **kwargs: Any) -> Any:
    return function if is_learners(sys._getframe(1)) else register(function, *args, **kwargs)


def _start_audited(start_thread: Callable[..., Any], *args: Any) -> Any:
    sys.audit("_thread.start_new_thread")
    return start_thread(*args)


def _is_helper(module: object) -> bool:
    """Is it a learner's file or folder, or something that a notebook made up?"""
    if str(getattr(module, "__dict__", {}).get("__name__")).partition(".")[0] in sys.stdlib_module_names:
        return False
    return not is_library(_location(module))


def _location(module: object) -> str:
    """Its file, or its folder if it has none. Asking a lazy module for an attribute would load it."""
    facts = getattr(module, "__dict__", {})
    folders = getattr(facts.get("__path__"), "_path", ())
    return str(facts.get("__file__") or next(iter(folders), ""))


def _put_contents_back(container: Any, contents: Any) -> None:
    if container != contents:
        refill(container, contents)
