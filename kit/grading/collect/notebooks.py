"""What the handed-in files define. They are read by the tutor's reader and parsed, never run."""

import re
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from kit.grading.collect.files import MB, File
from kit.tutor.saved_work import loader
from kit.tutor.saved_work.notebook_file import UnreadableNotebook, read_cells

MAX_CODE_BYTES = 2 * MB

NOTEBOOK = re.compile(r".*\.(ipynb|py)( ?\(\d+\))?(\.json|\.txt)?", re.I)
MAYBE_RENAMED = re.compile(r".*\.(json|txt|ipynb[^.]*)|[^.]*", re.I)


@dataclass(frozen=True)
class Contents:
    """`defines` maps each exercise in a file to whether it has been written. `problem` follows its name."""

    defines: Mapping[str, bool] = field(default_factory=dict)
    problem: str = ""


class Shelf:
    """Remembers what each file defines, but not its code, so that a large class takes little memory."""

    def __init__(self) -> None:
        self._known: dict[File, Contents] = {}
        self._reading = threading.RLock()  # One notebook at a time, since each may be 100 MB.

    def contents(self, file: File) -> Contents:
        with self._reading:
            if file not in self._known:
                try:
                    self._known[file] = Contents(loader.definitions(self.cells(file)))
                except UnreadableNotebook as error:
                    self._known[file] = Contents(problem=str(error))
                except (RecursionError, MemoryError):
                    self._known[file] = Contents(problem="has code that is nested too deeply to read")
            return self._known[file]

    def cells(self, file: File) -> list[str]:
        if file.problem:
            raise UnreadableNotebook(file.problem)
        if file.path is None or not (NOTEBOOK.fullmatch(file.name) or MAYBE_RENAMED.fullmatch(file.name)):
            raise UnreadableNotebook(f"is a {file.name.rpartition('.')[2].upper()} file, not a notebook")
        with self._reading:
            cells = read_cells(file.path)
        if sum(map(len, cells)) > MAX_CODE_BYTES:
            raise UnreadableNotebook(f"has more than the limit of {MAX_CODE_BYTES // MB} MB of code")
        return cells

    def is_notebook(self, file: File) -> bool:
        """Whether it has a notebook's name, readable or not, or holds exercises under any other."""
        return bool(NOTEBOOK.fullmatch(file.name) or self.contents(file).defines)

    def answered(self, files: Iterable[File]) -> set[str]:
        """The exercises that have been written in these files."""
        return {name for file in files for name, written in self.contents(file).defines.items() if written}

    def exercises(self, files: Iterable[File]) -> set[str]:
        """The exercises in these files, written or not."""
        return {name for file in files for name in self.contents(file).defines}
