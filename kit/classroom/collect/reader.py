"""Reads folders and zips into one tree of files, with the noise set aside.

Zips are read in memory, so nothing is written, and a run that is killed leaves nobody's work behind.
"""

import errno
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from kit.classroom.collect import zips
from kit.classroom.collect.files import MB, NOTEBOOK, File, Folder, Node, Unreadable
from kit.classroom.collect.names import readable
from kit.classroom.results import FileOutcome
from kit.language import _
from kit.tutor.saved_work.files import MAX_BYTES

MAX_FOLDER_DEPTH = 40
MAYBE_A_ZIP = re.compile(r".*\.(ipynb.*|py|json|txt|md)|[^.]*", re.I | re.S)  # Word's files are zips too.
MACHINE_FAULTS = {errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM}

# What lies among hand-ins but is nobody's work.
HIDDEN = re.compile(r"\..*|__macosx|__pycache__|node_modules|thumbs\.db|desktop\.ini|~\$.*", re.I | re.S)
ENVIRONMENT = {"pyvenv.cfg", "conda-meta", "bin", "etc", "include", "lib", "lib64", "scripts", "share"}
CLONE = {"kit", "tests", "docs", "benchmarks", "binder", "hub", "conftest.py"}
RESULTS = re.compile(
    r"(grades|results|files|markbook|overrides)\.(csv|json)|report\.html|live\.js|feedback|upload|term"
)

Entries = list[tuple[list[str], zipfile.ZipInfo]]


class Reader:
    """What is passed over goes to `ignored`."""

    def __init__(self, avoid: Iterable[Path] = ()) -> None:
        self.ignored: list[FileOutcome] = []
        self._avoid = {path.resolve() for path in avoid}

    def read(self, path: Path, inside: str = "") -> Node:
        name = readable(Path(os.path.abspath(path)).name)
        return self._read(path.resolve(), name, f"{inside}/{name}" if inside else name, depth=0)

    def ignore(self, where: str, reason: str) -> None:
        self.ignored.append(FileOutcome(where, "ignored", reason))

    def _read(self, path: Path, name: str, where: str, depth: int) -> Node:
        try:
            if problem := _obstacle(path, name, depth):
                return File(name, where, problem=problem)
            if path.is_dir():
                return self._folder(path, Folder(name, where), depth)
            stat = path.stat()
            file = _file(name, where, partial(_bytes_at, path, name), stat.st_size, stat.st_mtime)
            file.path = path
            return self._opened(file, lambda: path.open("rb"), zips.Allowance(), depth=1)
        except OSError as error:
            return File(name, where, problem=_why_unreadable(error, name))

    def _folder(self, path: Path, folder: Folder, depth: int) -> Folder:
        beside = set(os.listdir(path))
        for child in (path / own for own in sorted(beside)):
            name = readable(child.name)
            where = f"{folder.where}/{name}"
            if reason := why_ignored(name, beside, partial(_holds, child)):
                self.ignore(where, reason)
            elif not self._is_only_results(node := self._read(child, name, where, depth + 1), child):
                folder.children.append(node)
        return self._without_solutions(folder, beside)

    def _is_only_results(self, node: Node, path: Path) -> bool:
        """The folder of results is no student, unless somebody's notebook lies in it."""
        is_results = path in self._avoid or (_holds(path, "results.csv") and _holds(path, "report.html"))
        if not is_results or any(NOTEBOOK.fullmatch(file.name) for file in node.files()):
            return False
        for file in node.files():
            self.ignore(file.where, _("It lies among results, and is not a notebook."))
        return True

    def _opened(
        self, file: File, stream: Callable[[], IO[bytes]], allowance: zips.Allowance, depth: int
    ) -> Node:
        """The folder inside a zip. Any other file stays as it is."""
        if file.problem or not _is_zip(file.name, stream):
            return file
        try:
            archive = zips.opened(file, allowance, depth)
            entries = [
                ([readable(name) for name in route[-MAX_FOLDER_DEPTH:]], entry)
                for route, entry in zips.routes(archive)
                if route
            ]
            root = Folder(re.sub(r"(?i)\.zip$", "", file.name), file.where)
            return self._unpack(archive, entries, root, allowance, depth)
        except Unreadable as refusal:
            problem = str(refusal)
        except (*zips.DAMAGE, OSError):
            problem = _("{file} is a damaged zip, perhaps cut short.", file=file.name)
        return File(file.name, file.where, modified=file.modified, problem=problem)

    def _unpack(
        self,
        archive: zipfile.ZipFile,
        entries: Entries,
        folder: Folder,
        allowance: zips.Allowance,
        depth: int,
    ) -> Folder:
        inside: dict[str, Entries] = defaultdict(list)
        for route, entry in entries:
            inside[route[0]].append((route[1:], entry))
        for name, below in sorted(inside.items()):
            where = f"{folder.where}/{name}"
            deeper = [(route, entry) for route, entry in below if route]
            if reason := why_ignored(
                name, inside, {"/".join(route) for route, _entry in deeper}.__contains__
            ):
                self.ignore(where, reason)
                continue
            if deeper or any(entry.is_dir() for _route, entry in below):
                folder.children.append(self._unpack(archive, deeper, Folder(name, where), allowance, depth))
            for entry in (entry for route, entry in below if not route and not entry.is_dir()):
                read = partial(zips.read, archive, entry, name)
                file = _file(name, where, read, entry.file_size, zips.modified(entry))
                file.problem = file.problem or zips.obstacle(entry, name)
                folder.children.append(self._opened(file, partial(archive.open, entry), allowance, depth + 1))
        return self._without_solutions(folder, set(inside))

    def _without_solutions(self, folder: Folder, beside: set[str]) -> Folder:
        """Takes out the answers that are not the student's: a clone's, and a teacher's own exercises."""
        if {"kit", "pyproject.toml"} <= beside:
            for copies in (child for child in folder.folders if child.name == "notebooks"):
                for solutions in (child for child in copies.folders if child.name == "solutions"):
                    self.ignore(solutions.where, _("It is part of a copy of the kit."))
                    copies.children.remove(solutions)
        for file in [child for child in folder.children if _adds_exercises(child)]:
            self.ignore(file.where, _("It is a teacher's file of exercises."))
            folder.children.remove(file)
        return folder


def _holds(folder: Path, inner: str) -> bool:
    return os.path.exists(folder / inner)


def _obstacle(path: Path, name: str, depth: int) -> str:
    if path.is_symlink():  # A link could lead to the teacher's solutions, or to a classmate's.
        return _("{file} is a link, and links are not followed.", file=name)
    if path.is_dir():
        return _("{file} lies too many folders deep.", file=name) if depth > MAX_FOLDER_DEPTH else ""
    return "" if path.is_file() else _("{file} is neither a file nor a folder.", file=name)


def _file(name: str, where: str, read: Callable[[], bytes], size: int, modified: float) -> File:
    limit = zips.MAX_BYTES if name.lower().endswith(".zip") else MAX_BYTES
    if size > limit:
        problem = _("{file} is larger than the limit of {size} MB.", file=name, size=limit // MB)
        return File(name, where, bytes, size, modified, problem)
    return File(name, where, read, size, modified)


def _bytes_at(path: Path, name: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(_why_unreadable(error, name)) from None


def _why_unreadable(error: OSError, name: str) -> str:
    """A fault of the computer ends the run, since it is no learner's."""
    if error.errno in MACHINE_FAULTS:
        raise error
    return _("{file} could not be read ({cause}).", file=name, cause=error.strerror)


def _is_zip(name: str, stream: Callable[[], IO[bytes]]) -> bool:
    if MAYBE_A_ZIP.fullmatch(name):
        with suppress(*zips.DAMAGE), stream() as file:
            return file.read(4) == b"PK\x03\x04" or name.lower().endswith(".zip")
    return name.lower().endswith(".zip")


def _adds_exercises(node: Node) -> bool:
    is_module = isinstance(node, File) and not node.problem and node.name.endswith(".py")
    return is_module and any(b"add_exercise(" in file.content() for file in node.files())


def why_ignored(name: str, beside: Collection[str], holds: Callable[[str], bool]) -> str:
    """`beside` are the names in the same folder, and `holds` tells whether a path exists inside this one.

    Only the part that is noise goes: a student's notebook may lie right beside it.
    """
    if HIDDEN.fullmatch(name):
        return _("It is a hidden or temporary file.")
    in_environment = "pyvenv.cfg" in beside or "conda-meta" in beside
    if name in ("site-packages", "dist-packages") or (in_environment and name.lower() in ENVIRONMENT):
        return _("It is part of a Python environment.")
    in_clone = "kit" in beside and "pyproject.toml" in beside and "notebooks" in beside
    if (in_clone and name in CLONE) or (name == "kit" and holds("flower/rules.py")):
        return _("It is part of a copy of the kit.")
    if RESULTS.fullmatch(name) and "grades.csv" in beside and "report.html" in beside:
        return _("It belongs to the results of an earlier run.")
    return ""
