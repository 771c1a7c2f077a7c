"""Handed-in files and folders, and what they define. A file is parsed, never run."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from kit.language import _
from kit.tutor import loader
from kit.tutor.saved_work.files import UnreadableNotebook, cells_in, document_in
from kit.tutor.saved_work.versions import HISTORY

MB = 1024 * 1024
MAX_CODE_BYTES = 2 * MB

NOTEBOOK = re.compile(r".*\.(ipynb|py)( ?\(\d+\))?(\.json|\.txt)?|.*\.ipynb( ?\(\d+\))?\.html?", re.I)
MAYBE_RENAMED = re.compile(r".*\.(json|txt|md|ipynb[^.]*)|[^.]*", re.I)
PAPERWORK = re.compile(
    r".*\.(txt|md|csv|tsv|xlsx?|ods|json|xml|toml|ya?ml|ini|cfg|log|db|dat)|(index|onlinetext)\.html?|[^.]*",
    re.I,
)
IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.M)


class Unreadable(Exception):
    """Its message is a sentence that names the file."""


@dataclass(eq=False)
class File:
    """`where` is its place as the teacher knows it."""

    name: str
    where: str
    read: Callable[[], bytes] = bytes  # May raise Unreadable.
    size: int = 0
    modified: float = 0
    problem: str = ""  # Why it can't be read.
    path: Path | None = None  # Unless it is in a zip.
    superseded_by: "File | None" = None

    def files(self) -> Iterator["File"]:
        yield self

    def content(self) -> bytes:
        """Empty, if it can't be read."""
        with suppress(Unreadable):
            return self.read()
        return b""


@dataclass(eq=False)
class Folder:
    """A folder, or a zip that could be opened."""

    name: str
    where: str
    children: list["File | Folder"] = field(default_factory=list)

    def files(self) -> Iterator[File]:
        for child in self.children:
            yield from child.files()

    @property
    def folders(self) -> list["Folder"]:
        return [child for child in self.children if isinstance(child, Folder)]


Node = File | Folder


@dataclass(eq=False)
class Claim:
    """What a layout says about a file or folder: whose work it is, or why it is `ignored`."""

    node: Node
    name: str = ""  # Empty, if nothing names anybody.
    id: str = ""  # The system's own for this person, if it is the same in every download.
    number: str = ""  # Tells two people of one name apart, within this download only.
    other_name: str = ""  # Such as the full name, if `name` is a user name.
    own_name: str = ""  # What the student called the file, if the system renamed it.
    handed_in: float = 0  # A later attempt beats an earlier one, whatever its files are called.
    upload: int = 0  # Canvas numbers its uploads in order, and keeps no file's time.
    is_late: bool | None = None
    note: str = ""  # For the teacher.
    ignored: str = ""
    system: str = ""
    shared: Sequence[File] = ()  # What lies beside the whole class's notebooks.


@dataclass(frozen=True, eq=False)
class Contents:
    """`defines` maps each exercise in a file to whether it has been written."""

    defines: Mapping[str, bool] = field(default_factory=dict)
    cells: Sequence[str] = ()
    document: dict[str, Any] = field(default_factory=dict)  # Without its cells, and only if it has a history.
    imports: frozenset[str] = frozenset()
    problem: str = ""


class Parser:
    """Parses each version of a file once. One that is half written stands as it was last read."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[File, Contents] = WeakKeyDictionary()
        self._versions: WeakValueDictionary[tuple[str, bytes], Contents] = WeakValueDictionary()
        self._last_readable: dict[Path | None, Contents] = {}

    def contents(self, file: File) -> Contents:
        if file not in self._known:
            self._known[file] = self._read(file)
        return self._known[file]

    def _read(self, file: File) -> Contents:
        if file.problem:
            return Contents(problem=file.problem)
        if not (NOTEBOOK.fullmatch(file.name) or MAYBE_RENAMED.fullmatch(file.name)):
            kind = file.name.rpartition(".")[2].upper()
            return Contents(problem=_("{file} is a {kind} file, not a notebook.", file=file.name, kind=kind))
        try:
            content = file.read()
        except Unreadable as error:
            return Contents(problem=str(error))
        version = file.name, hashlib.sha256(content).digest()
        contents = self._versions[version] = self._versions.get(version) or _parsed(content, file.name)
        if not contents.problem and file.path:
            self._last_readable[file.path] = contents
        return self._last_readable.get(file.path, contents)

    def is_notebook(self, file: File) -> bool:
        """Whether it has a notebook's name, readable or not, or holds exercises under any other."""
        return bool(NOTEBOOK.fullmatch(file.name) or self.contents(file).defines)

    def is_work(self, file: File) -> bool:
        """Whether it could be meant as a hand-in, as a PDF could, and a class list could not."""
        return self.is_notebook(file) or not PAPERWORK.fullmatch(file.name)

    def answered(self, files: Iterable[File]) -> set[str]:
        """The exercises that have been written in these files."""
        return {name for file in files for name, written in self.contents(file).defines.items() if written}


def _parsed(content: bytes, name: str) -> Contents:
    try:
        cells = cells_in(content, name)
        if sum(map(len, cells)) > MAX_CODE_BYTES:
            return Contents(problem=_("{file} has more than the limit of 2 MB of code.", file=name))
        imports = frozenset(module for cell in cells for module in IMPORT.findall(cell))
        return Contents(loader.definitions(cells, name), cells, _history(content), imports)
    except UnreadableNotebook as error:
        return Contents(problem=error.about(name))
    except (RecursionError, MemoryError):
        return Contents(problem=_("{file} has code that is nested too deeply to read.", file=name))


def _history(content: bytes) -> dict[str, Any]:
    with suppress(UnreadableNotebook):
        if HISTORY.encode() in content:
            return document_in(content) | {"cells": []}
    return {}
