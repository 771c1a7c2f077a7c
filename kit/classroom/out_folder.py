"""The folder of results. It holds one whole run, and no file that the kit did not write is ever replaced."""

import hashlib
import json
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from kit.errors import CommandError
from kit.language import _

RECORD = ".kit-grade.json"  # What the kit wrote here, and how the class stood in earlier runs.
FORMAT = 1
DRAFT = ".kit-grade-draft-"
ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class OutFolder:
    def __init__(self, path: Path, command: str = "grade", *, hand_ins: Iterable[Path] = ()) -> None:
        """Each command keeps a record of its own, so that two can share a folder."""
        if path.resolve() in [one.resolve() for one in hand_ins]:
            raise CommandError(_("--out must be a folder of its own, not the one with the hand-ins."))
        self.path, self._record_name = path, RECORD.replace("grade", command)
        for draft in path.glob(f"{DRAFT}*"):
            if (draft / "swapping").exists():  # The computer stopped between two renames.
                self._swap(draft)
                shutil.rmtree(draft)
        record = self._record()
        self.history: list[Any] = record.get("history", [])
        self._written: dict[str, str] = record.get("files", {})

    def check(self, names: Iterable[str]) -> None:
        """Find out before the class is graded that a file is the teacher's, or that Excel has it open."""
        for name in names:
            path = self.path / name
            try:
                if path.parent.is_file() or (path.is_file() and not self._is_ours(name)) or path.is_symlink():
                    raise CommandError(
                        _(
                            "{file} was not written by the kit, was changed since, or is from its first "
                            "release, so it is kept. Move it away, or choose another --out.",
                            file=path.parent if path.parent.is_file() else path,
                        )
                    )
                if path.exists():
                    path.open("ab").close()
            except OSError as error:
                raise CommandError(
                    _(
                        "Can't write {file} ({cause}). Is it open in a program?",
                        file=path,
                        cause=error.strerror,
                    )
                ) from None

    @contextmanager
    def draft(self, *, always_there: str = "") -> Iterator[Path]:
        """A folder to write a run into. If the block ends well, its files take the last run's place.

        A page that reloads itself must be `always_there`, old or new, even during that.
        """
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=DRAFT, dir=self.path))
        try:
            (new := draft / "new").mkdir()
            yield new
            files = {name: _digest(new / name) for name in _files_in(new)}
            self.check(files)
            record = {"format": FORMAT, "files": files, "history": self.history}
            (new / self._record_name).write_text(json.dumps(record), encoding="utf-8")
            with _not_interrupted():
                old = [*filter(self._is_ours, self._written), self._record_name]
                if always_there in old:
                    (draft / "old").mkdir()
                    shutil.copy2(self.path / always_there, draft / "old")
                self._replace(draft, old)
                self._written = files
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()

    def _replace(self, draft: Path, old: list[str]) -> None:
        """All the old files leave before any new one comes, so that two runs are never mixed."""
        new = _files_in(draft / "new")
        (draft / "swapping").write_text(json.dumps(old), encoding="utf-8")
        try:
            self._swap(draft)
        except BaseException:
            _move([name for name in new if not (draft / "new" / name).exists()], self.path, draft / "new")
            _move(old, draft / "old", self.path)
            raise

    def _swap(self, draft: Path) -> None:
        if not (draft / "cleared").exists():
            old = json.loads((draft / "swapping").read_text(encoding="utf-8"))
            leaving = [name for name in old if _is_inside(name) and not (draft / "old" / name).exists()]
            _move(leaving, self.path, draft / "old")
            (draft / "cleared").touch()
        _move(_files_in(draft / "new"), draft / "new", self.path)
        with suppress(OSError):
            (self.path / "upload").rmdir()

    def _is_ours(self, name: str) -> bool:
        path = self.path / name
        return _is_inside(name) and path.is_file() and self._written.get(name) == _digest(path)

    def _record(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            record: dict[str, Any] = json.loads((self.path / self._record_name).read_bytes())
            if record["format"] != FORMAT:
                raise CommandError(
                    _("{folder} was written by a newer kit. Choose another --out.", folder=self.path)
                )
            if isinstance(record["files"], dict):
                return record
        return {}


def _files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).replace(target / name)


def _is_inside(name: str) -> bool:
    return not PurePosixPath(name).is_absolute() and ".." not in name.replace("\\", "/").split("/")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _not_interrupted() -> Iterator[None]:
    """Ctrl+C takes effect after the block."""
    came: list[int] = []
    before = {}
    if threading.current_thread() is threading.main_thread():
        before = {one: signal.signal(one, lambda number, frame: came.append(number)) for one in ENDINGS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if came:
        signal.raise_signal(came[0])
