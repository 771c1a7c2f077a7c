"""The folder of results. One run at a time writes it, and no file that the kit did not write is replaced."""

import hashlib
import json
import shutil
import signal
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from kit.errors import CommandError
from kit.language import _

FORMAT = 2
DRAFT = ".kit-draft"
LOCK = ".kit-lock"
ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class OutFolder:
    """`read_back` is a file that the command has read, and so may replace whoever wrote it."""

    def __init__(self, path: Path, record: Path, read_back: str) -> None:
        self.path, self.record, self._read_back = path, record, read_back
        # A file has two digests while it is being replaced.
        self.written = _digests_in(record)

    def check(self, names: Iterable[str]) -> None:
        """Find out before the class is graded that a file is the teacher's, or that Excel has it open."""
        for name in names:
            path = self.path / name
            with _writing(path):
                is_foreign = path.is_file() and name != self._read_back and not self._is_ours(name)
                if is_foreign or path.parent.is_file() or path.is_symlink():
                    raise CommandError(
                        _(
                            "{file} was not written by the kit, was changed since, or is from its first "
                            "release, so it is kept. Move it away, or choose another --out.",
                            file=path.parent if path.parent.is_file() else path,
                        )
                    )
                if path.exists():
                    path.open("ab").close()

    def write(self, files: Mapping[str, bytes], *, keep: tuple[str, ...] = ()) -> None:
        """The files take the place of the last run's, but for those whose names start as in `keep`.

        All are written aside first, and then renamed, so none is ever half there.
        """
        digests = {name: [hashlib.sha256(content).hexdigest()] for name, content in files.items()}
        self.check(files)
        drafts = {name: self.path / DRAFT / str(number) for number, name in enumerate(files)}
        for name, draft in drafts.items():
            draft.write_bytes(files[name])
        kept = {name: its for name, its in self.written.items() if name.startswith(keep)}
        stale = [name for name in self.written.keys() - files.keys() - kept.keys() if self._is_ours(name)]
        with _not_interrupted():
            # The markbook goes first: the pages can be made again, and an old record may hold its only copy.
            if self._read_back in drafts:
                drafts.pop(self._read_back).replace(self.path / self._read_back)
            self._note(self.written | {name: self.written.get(name, []) + digests[name] for name in files})
            for name in stale:
                with _writing(self.path / name):
                    (self.path / name).unlink()
            for name, draft in drafts.items():
                with _writing(path := self.path / name):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    draft.replace(path)
            self._note(kept | digests)

    def _note(self, written: dict[str, list[str]]) -> None:
        draft = self.path / DRAFT / "record"
        draft.write_text(json.dumps({"format": FORMAT, "files": written}), encoding="utf-8")
        draft.replace(self.record)
        self.written = written

    def _is_ours(self, name: str) -> bool:
        path = self.path / name
        is_inside = not PurePosixPath(name).is_absolute() and ".." not in name.replace("\\", "/").split("/")
        if not is_inside or not path.is_file():
            return False
        return hashlib.sha256(path.read_bytes()).hexdigest() in self.written.get(name, [])


@contextmanager
def opened(path: Path, command: str, hand_ins: Iterable[Path], read_back: str = "") -> Iterator[OutFolder]:
    """Each command keeps a record of its own, so that two can share a folder."""
    if path.resolve() in [one.resolve() for one in hand_ins]:
        raise CommandError(_("--out must be a folder of its own, not the one with the hand-ins."))
    # A closed terminal ends the run as Ctrl+C does, which clears away drafts and students' processes.
    sudden = [number for number in ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
    with _handling(sudden, signal.default_int_handler), ExitStack() as stack:
        try:
            if not path.exists():
                path.mkdir(parents=True)
                stack.callback(_remove_if_empty, path)
            (path / LOCK).touch()
            stack.enter_context(_locked(path / LOCK))
            shutil.rmtree(path / DRAFT, ignore_errors=True)
            (path / DRAFT).mkdir()
        except OSError as error:
            message = _("Can't write in {folder} ({cause}). Choose another --out.")
            raise CommandError(message.format(folder=path, cause=error.strerror)) from None
        stack.callback(shutil.rmtree, path / DRAFT, ignore_errors=True)
        yield OutFolder(path, path / f".kit-{command}.json", read_back)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with the process even if that is killed."""
    with closing(sqlite3.connect(path, timeout=0)) as connection:
        try:
            connection.execute("PRAGMA journal_mode = OFF")  # not text
            connection.execute("BEGIN EXCLUSIVE")  # not text
        except sqlite3.OperationalError:
            raise CommandError(
                _("Another run of the kit is using {folder}. Wait for it, or stop it.", folder=path.parent)
            ) from None
        try:
            yield
        finally:
            connection.close()
            with suppress(OSError):
                path.unlink()


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        path.rmdir()


def _digests_in(record: Path) -> dict[str, list[str]]:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        data = json.loads(record.read_bytes())
        if data["format"] > FORMAT:
            raise CommandError(
                _("{folder} was written by a newer kit. Choose another --out.", folder=record.parent)
            )
        return {name: [its] if data["format"] == 1 else its for name, its in data["files"].items()}
    return {}


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(
            _("Can't write {file} ({cause}). Is it open in a program?", file=path, cause=error.strerror)
        ) from None


@contextmanager
def _not_interrupted() -> Iterator[None]:
    """Ctrl+C takes effect after the block."""
    came: list[int] = []
    with _handling(ENDINGS, lambda number, frame: came.append(number)):
        yield
    if came:
        signal.raise_signal(came[0])


@contextmanager
def _handling(signals: Iterable[int], handler: Callable[[int, Any], object]) -> Iterator[None]:
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            for number in signals:
                undo.callback(signal.signal, number, signal.signal(number, handler))
        yield
