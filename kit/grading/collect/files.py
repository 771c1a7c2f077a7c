"""Folders and zips as one tree of files, without the noise and within stated limits.

A zip's entries are copied out under numbers, never under their own names, so none can land anywhere else.
"""

import contextlib
import itertools
import os
import re
import shutil
import struct
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kit.tutor.saved_work.notebook_file import MAX_BYTES as MAX_FILE_BYTES

MB = 1024 * 1024
MAX_ZIP_BYTES = 2048 * MB
MAX_ZIP_ENTRIES = 20_000
MAX_ZIP_DEPTH = 4
MAX_FOLDER_DEPTH = 40

NOISE = re.compile(r"\..*|__macosx|__pycache__|node_modules|thumbs\.db|desktop\.ini|~\$.*", re.I | re.S)
WORTH_UNPACKING = re.compile(r".*\.(ipynb.*|py|json|txt|zip)|[^.]*", re.I | re.S)
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError)


@dataclass(eq=False)
class File:
    """A file that was handed in. `path` is where to read it; `problem` says why that can't be done."""

    name: str
    where: str
    path: Path | None = None
    modified: float = 0
    problem: str = ""
    handed_in: float = 0  # Later is larger. Only some schools' systems tell these two.
    attempt: float = 0


@dataclass(eq=False)
class Folder:
    """A folder, or a zip that could be opened."""

    name: str
    where: str
    children: list["File | Folder"] = field(default_factory=list)

    def files(self) -> Iterator[File]:
        for child in self.children:
            yield from child.files() if isinstance(child, Folder) else [child]


class Refused(Exception):
    """A zip that is past a limit. The text continues a sentence that starts with its name."""


@dataclass
class Allowance:
    """What one zip, together with the zips inside it, may still put on the disk."""

    size: int = MAX_ZIP_BYTES
    entries: int = MAX_ZIP_ENTRIES

    def take(self, entries: list[zipfile.ZipInfo]) -> None:
        size = sum(entry.file_size for entry in entries)
        if len(entries) > self.entries:
            raise Refused(f"takes the zip over the limit of {MAX_ZIP_ENTRIES:,} entries")
        if size > self.size:
            raise Refused(f"unpacks to more than the limit of {MAX_ZIP_BYTES // MB // 1024} GB")
        self.size -= size
        self.entries -= len(entries)


class Reader:
    """Reads paths into trees. Zips are unpacked into `scratch`; nothing else is written."""

    def __init__(self, scratch: Path, avoid: Iterable[Path] = ()) -> None:
        self._avoid = {path.resolve() for path in avoid}
        self._copies = (scratch / str(number) for number in itertools.count())

    def read(self, path: Path) -> File | Folder:
        name = readable(Path(os.path.abspath(path)).name)
        return self._read(path.resolve(), name, name, depth=0)

    def _read(self, path: Path, name: str, where: str, depth: int) -> File | Folder:
        try:
            if path.is_symlink():  # It could lead to the teacher's solutions, or to a classmate's.
                return File(name, where, problem="is a link, and links are not followed")
            if path.is_file():
                stat = path.stat()
                file = File(name, where, path, stat.st_mtime, _too_big(name, stat.st_size))
                return self._opened(file, Allowance(), depth=1)
            if not path.is_dir():
                return File(name, where, problem="is neither a file nor a folder")
            if depth > MAX_FOLDER_DEPTH:
                return File(name, where, problem=f"lies more than {MAX_FOLDER_DEPTH} folders deep")
            found = [child for child in sorted(path.iterdir()) if child not in self._avoid]
            inside = {child: readable(child.name) for child in found if not _is_noise(child)}
        except OSError as error:
            return File(name, where, problem=f"could not be read ({error.strerror})")
        children = [self._read(child, own, f"{where}/{own}", depth + 1) for child, own in inside.items()]
        return Folder(name, where, children)

    def _opened(self, file: File, allowance: Allowance, depth: int) -> File | Folder:
        """The folder inside a zip. Any other file stays as it is."""
        if file.path is None or file.problem or not _is_zip(file.name, file.path):
            return file
        try:
            if depth > MAX_ZIP_DEPTH:
                raise Refused(f"is past the limit of {MAX_ZIP_DEPTH} zips inside one another")
            if _declared_entries(file.path) > MAX_ZIP_ENTRIES:
                raise Refused(f"has more than the limit of {MAX_ZIP_ENTRIES:,} entries")
            with zipfile.ZipFile(file.path) as archive:
                return self._unpack(archive, file, allowance, depth)
        except Refused as refusal:
            return File(file.name, file.where, problem=str(refusal))
        except (*ZIP_DAMAGE, OSError):
            return File(file.name, file.where, problem="is a damaged zip, perhaps cut short")

    def _unpack(self, archive: zipfile.ZipFile, file: File, allowance: Allowance, depth: int) -> Folder:
        Allowance().take(archive.infolist())
        routes = {entry: route for entry in archive.infolist() if (route := _route(entry))}
        wanted = [entry for entry, route in routes.items() if _is_wanted(entry, route[-1])]
        allowance.take(wanted)
        to_copy = set(wanted)

        root = Folder(re.sub(r"(?i)\.zip$", "", file.name), file.where)
        folders: dict[tuple[str, ...], Folder] = {(): root}
        for entry, route in sorted(routes.items(), key=lambda item: item[1]):
            if entry.is_dir():
                _folder_at(route, folders)
                continue
            parent, name = _folder_at(route[:-1], folders), route[-1]
            problem = _too_big(name, entry.file_size)
            child = File(name, f"{parent.where}/{name}", modified=_modified(entry), problem=problem)
            if entry in to_copy:
                self._copy_out(archive, entry, child)
            parent.children.append(self._opened(child, allowance, depth + 1))
        return root

    def _copy_out(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: File) -> None:
        if entry.flag_bits & 1:
            file.problem = "is locked with a password"
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile puts no bound on the memory that the other methods take.
            file.problem = "is compressed in an unusual way: unpack the zip first"
        else:
            copy = next(self._copies).with_suffix(".py" if file.name.lower().endswith(".py") else "")
            try:
                with archive.open(entry) as packed, copy.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                file.path = copy
            except ZIP_DAMAGE:
                file.problem = "is damaged inside its zip"
            except OSError as error:
                file.problem = f"could not be unpacked ({error.strerror})"


def readable(text: str) -> str:
    """One line, with accents in their composed form and without control characters or stray bytes."""
    with contextlib.suppress(UnicodeError):  # A UTF-8 name that an ASCII locale could not decode.
        text = text.encode("utf-8", "surrogateescape").decode("utf-8")
    unfit = ("Cc", "Cs", "Zl", "Zp")
    letters = ("\ufffd" if unicodedata.category(letter) in unfit else letter for letter in text)
    return unicodedata.normalize("NFC", "".join(letters))


def _is_noise(path: Path) -> bool:
    def holds(names: Iterable[str]) -> bool:
        return all(os.path.exists(path / name) for name in names)

    earlier_results = holds(["grades.csv", "results.csv", "report.html"])
    return bool(NOISE.fullmatch(path.name)) or holds(["pyvenv.cfg"]) or earlier_results


def _too_big(name: str, size: int) -> str:
    if size > MAX_FILE_BYTES and not name.lower().endswith(".zip"):
        return f"is larger than the limit of {MAX_FILE_BYTES // MB} MB"
    return ""


def _is_zip(name: str, path: Path) -> bool:
    if name.lower().endswith(".zip"):
        return True
    if not WORTH_UNPACKING.fullmatch(name):  # Word and Excel files are zips too.
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _declared_entries(path: Path) -> int:
    """The count in a zip's last record. Asking zipfile would read millions of entries first."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 66_000))
        tail = file.read()
    end = tail.rfind(b"PK\x05\x06")
    count = int.from_bytes(tail[end + 10 : end + 12], "little") if end >= 0 else 0
    if count == 0xFFFF and (end := tail.rfind(b"PK\x06\x06")) >= 0:
        count = int.from_bytes(tail[end + 32 : end + 40], "little")
    return count


def _route(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    """The names that lead to an entry, or none for noise."""
    names = [name for name in re.split(r"[/\\]", _entry_name(entry)) if name not in ("", ".", "..")]
    if any(NOISE.fullmatch(name) for name in names):
        return ()
    return tuple(readable(name) for name in names[-MAX_FOLDER_DEPTH:])


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """The name with its accents: many tools store UTF-8 in an extra field, or without saying so."""
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        if kind == 0x7075 and size > 5:
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    if entry.flag_bits & 0x800:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


def _is_wanted(entry: zipfile.ZipInfo, name: str) -> bool:
    return (
        not entry.is_dir() and bool(WORTH_UNPACKING.fullmatch(name)) and not _too_big(name, entry.file_size)
    )


def _modified(entry: zipfile.ZipInfo) -> float:
    try:
        return time.mktime((*entry.date_time, 0, 0, -1))
    except (OverflowError, ValueError):
        return 0


def _folder_at(route: tuple[str, ...], folders: dict[tuple[str, ...], Folder]) -> Folder:
    if route not in folders:
        parent = _folder_at(route[:-1], folders)
        folders[route] = Folder(route[-1], f"{parent.where}/{route[-1]}")
        parent.children.append(folders[route])
    return folders[route]
