"""Handed-in files and folders, and what they define. A file is parsed, never run."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from kit.language import _
from kit.tutor import loader
from kit.tutor.saved_work.files import UnreadableNotebook, read_cells

MB = 1024 * 1024
MAX_CODE_BYTES = 2 * MB

NOTEBOOK = re.compile(r".*\.(ipynb|py)( ?\(\d+\))?(\.json|\.txt)?", re.I)
MAYBE_RENAMED = re.compile(r".*\.(json|txt|md|ipynb[^.]*)|[^.]*", re.I)
PAPERWORK = re.compile(
    r".*\.(txt|md|csv|tsv|xlsx?|ods|json|xml|toml|ya?ml|ini|cfg|log|db|dat)|(index|onlinetext)\.html?|[^.]*",
    re.I,
)
IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.M)


@dataclass(eq=False)
class File:
    """`where` is its place as the teacher knows it, and `path` is where to read it."""

    name: str
    where: str
    path: Path | None = None
    modified: float = 0
    problem: str = ""  # Why it can't be read.
    ignored: str = ""  # Why it is nobody's work. A whole folder that is passed over is one such File.
    superseded_by: "File | None" = None
    handed_in: float = 0  # Later is larger. Only some schools' systems tell these two.
    attempt: float = 0

    def files(self) -> Iterator["File"]:
        yield self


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


@dataclass(frozen=True)
class Contents:
    """`defines` maps each exercise in a file to whether it has been written."""

    defines: Mapping[str, bool] = field(default_factory=dict)
    imports: frozenset[str] = frozenset()
    problem: str = ""


class FileIndex:
    """Remembers what each file defines, but not its code, so that a large class takes little memory."""

    def __init__(self) -> None:
        self._known: dict[File, Contents] = {}
        self._reading = threading.RLock()  # One notebook at a time, since each may be 100 MB.

    def contents(self, file: File) -> Contents:
        if file not in self._known:
            with self._reading:
                self._known[file] = self._read(file)
        return self._known[file]

    def rename(self, file: File, name: str) -> None:
        """Also in what has been found wrong with the file so far."""
        if known := self._known.get(file):
            self._known[file] = replace(known, problem=known.problem.replace(file.name, name))
        file.name, file.problem = name, file.problem.replace(file.name, name)

    def _read(self, file: File) -> Contents:
        if file.problem:
            return Contents(problem=file.problem)
        if not (file.path and (NOTEBOOK.fullmatch(file.name) or MAYBE_RENAMED.fullmatch(file.name))):
            kind = file.name.rpartition(".")[2].upper()
            return Contents(problem=_("{file} is a {kind} file, not a notebook.", file=file.name, kind=kind))
        try:
            cells = self.cells(file)
            if sum(map(len, cells)) > MAX_CODE_BYTES:
                return Contents(problem=_("{file} has more than the limit of 2 MB of code.", file=file.name))
            imports = frozenset(name for cell in cells for name in IMPORT.findall(cell))
            return Contents(loader.definitions(cells, file.name), imports)
        except UnreadableNotebook as error:
            return Contents(problem=error.about(file.name))
        except (RecursionError, MemoryError):
            return Contents(problem=_("{file} has code that is nested too deeply to read.", file=file.name))

    def cells(self, file: File) -> list[str]:
        assert file.path is not None
        with self._reading:
            return read_cells(file.path)

    def is_notebook(self, file: File) -> bool:
        """Whether it has a notebook's name, readable or not, or holds exercises under any other."""
        return bool(NOTEBOOK.fullmatch(file.name) or self.contents(file).defines)

    def is_work(self, file: File) -> bool:
        """Whether it could be meant as a hand-in, as a PDF could, and a class list could not."""
        return bool(file.problem) or not PAPERWORK.fullmatch(file.name) or self.is_notebook(file)

    def answered(self, files: Iterable[File]) -> set[str]:
        """The exercises that have been written in these files."""
        return {name for file in files for name, written in self.contents(file).defines.items() if written}

    def exercises(self, files: Iterable[File]) -> set[str]:
        """The exercises in these files, written or not."""
        return {name for file in files for name in self.contents(file).defines}
