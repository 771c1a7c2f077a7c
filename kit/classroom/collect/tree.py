"""Handed-in files and folders, wherever they came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

MB = 1024 * 1024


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
