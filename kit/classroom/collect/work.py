"""One student's notebooks, as the tutor's `choose` takes them, and the files that each needs beside it."""

import re
from collections import Counter
from contextlib import suppress

import pathvalidate

from kit.classroom.collect.files import MB, File, FileIndex
from kit.classroom.collect.reader import is_data
from kit.classroom.collect.students import HandIn
from kit.tutor.loader import Saved
from kit.tutor.saved_work.versions import MANIFEST

MAX_BESIDE, MAX_BYTES_BESIDE = 200, 16 * MB


class StudentWork:
    def __init__(self, hand_in: HandIn, index: FileIndex) -> None:
        self.hand_in, self.index = hand_in, index
        ages = {
            file: (file.handed_in, file.modified, claim.week)
            for claim in hand_in.claims
            for file in claim.node.files()
            if not file.superseded_by
        }
        self._files = sorted(ages, key=lambda file: (file.attempt, ages[file]))
        ranks = {age: rank for rank, age in enumerate(sorted(set(ages.values())))}
        uses = Counter(file.name for file in ages)
        self.notebooks: dict[Saved, File] = {}
        for file in filter(index.is_work, ages):
            contents = index.contents(file)
            name = file.name if uses[file.name] == 1 else _telling_name(file, self._files)
            notebook = Saved(
                name, ranks[ages[file]], contents.defines, [], contents.problem or None, file.attempt
            )
            self.notebooks[notebook] = file

    def is_imported(self, file: File) -> bool:
        imports = (self.index.contents(one).imports for one in self.notebooks.values())
        return file.name.endswith(".py") and any(file.name[:-3] in its for its in imports)

    def beside(self, notebook: Saved) -> dict[str, bytes]:
        """Modules and data, by their paths from the notebook. A module from elsewhere lands beside it."""
        home = self.notebooks[notebook].where.rpartition("/")[0] + "/"
        near: dict[str, File] = {}
        far: dict[str, File] = {}
        for file in self.hand_in.shared + self._files:
            folder = file.where.rpartition("/")[0] + "/"
            if folder.startswith(home):
                near[folder.removeprefix(home) + file.name] = file
            elif file.name.endswith(".py"):
                far[file.name] = file
        found: dict[str, bytes] = {}
        paths = {name: file.path for name, file in (far | near).items() if ".ipynb" not in name.lower()}
        folders = {name[: slash.start()].lower() for name in paths for slash in re.finditer("/", name)}
        room = MAX_BYTES_BESIDE
        for name in sorted(paths, key=lambda name: (not name.endswith(".py"), name.count("/")))[:MAX_BESIDE]:
            if not _is_safe(name) or name.lower() in folders or name == MANIFEST or not (path := paths[name]):
                continue
            with suppress(PermissionError, FileNotFoundError):
                if is_data(name, size := path.stat().st_size) and size <= room:
                    found[name], room = path.read_bytes(), room - size
        return found


def _is_safe(path: str) -> bool:
    """Whether every file system takes this path, and it stays inside its folder."""
    return len(path) < 120 and all(
        pathvalidate.is_valid_filename(step) and not step.startswith(".") for step in path.split("/")
    )


def _telling_name(file: File, files: list[File]) -> str:
    """The end of the file's path, long enough to tell it from others of its name."""
    twins = [other.where.split("/") for other in files if other.name == file.name and other is not file]
    route = file.where.split("/")
    length = next((n for n in range(1, len(route)) if all(twin[-n:] != route[-n:] for twin in twins)), 0)
    return "/".join(route[-length:])
