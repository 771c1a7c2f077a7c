"""A throwaway copy of a learner's folder, and an audit hook that keeps saved code from writing elsewhere.

It guards against accidents, not against attacks: those are for the sandbox of `kit grade`.
"""

import contextlib
import itertools
import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from kit.language import _
from kit.tutor.saved_work import folder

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
_active: dict[int, "Scratch"] = {}


class Refused(PermissionError):
    """Saved code tried something that a kernel would allow, but that reading must not do."""


class Scratch:
    """Lives as long as the functions that were loaded in it are being checked."""

    def __init__(self, original: Path) -> None:
        self.original = original
        self.root = Path(tempfile.mkdtemp(prefix="kit-")).resolve()
        weakref.finalize(self, _discard, self.root, os.getpid())
        self.folder = self.here = self.root / "lessons"
        self.folder.mkdir()

    def copy_files(self) -> None:
        room = MAX_BYTES
        for path in itertools.islice(folder.work_in(self.original), MAX_FILES):
            with contextlib.suppress(OSError):
                if (size := path.stat().st_size) <= room and not path.is_relative_to(self.root):
                    copy = self.folder / path.relative_to(self.original)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
                    room -= size

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        _listen()
        thread, temporary, back = threading.get_ident(), tempfile.tempdir, os.getcwd()
        outer = _active.get(thread)
        with contextlib.suppress(OSError):  # The notebook may have removed the folder that it was in.
            os.chdir(self.root)
            os.chdir(self.here)
        _active[thread], tempfile.tempdir = self, str(self.root)
        try:
            yield
        finally:
            del _active[thread]
            _active.update({thread: outer} if outer else {})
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


def is_active() -> bool:
    return threading.get_ident() in _active


@cache
def _listen() -> None:
    sys.addaudithook(_audit)  # A hook can't be removed, so it is added once, and idles between readings.


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _WATCHED or not (scratch := _active.get(threading.get_ident())):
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
        # The garbage collector may call this in the middle of another notebook's reading.
        paused = _active.pop(threading.get_ident(), None)
        try:
            shutil.rmtree(root, ignore_errors=True)
        finally:
            _active.update({threading.get_ident(): paused} if paused else {})
