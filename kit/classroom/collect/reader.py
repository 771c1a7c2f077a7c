"""Reads folders and zips into one tree of files, with the noise set aside.

A zip's entries are copied out under numbers, never under their own names, so none can land anywhere else.
"""

import errno
import itertools
import os
import re
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from kit.classroom.collect import zips
from kit.classroom.collect.files import MB, NOTEBOOK, File, Folder, Node
from kit.classroom.collect.names import readable
from kit.language import _
from kit.tutor.saved_work.files import MAX_BYTES

MAX_FOLDER_DEPTH = 40
WORTH_UNPACKING = re.compile(r".*\.(ipynb.*|py|json|txt|md|zip)|[^.]*", re.I | re.S)
DOCUMENT = re.compile(r".*\.(pdf|png|jpe?g|gif|heic|mp4|mov|docx?|pptx?|odt|html?)", re.I | re.S)
MACHINE_FAULTS = {
    errno.EIO,
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.EFBIG,
}

# What lies among hand-ins but is nobody's work.
HIDDEN = re.compile(r"\..*|__macosx|__pycache__|node_modules|thumbs\.db|desktop\.ini|~\$.*", re.I | re.S)
ENVIRONMENT = {"pyvenv.cfg", "conda-meta", "bin", "etc", "include", "lib", "lib64", "scripts", "share"}
CLONE = {"kit", "tests", "docs", "benchmarks", "binder", "hub", "conftest.py"}
RESULTS = {"grades.csv", "results.csv", "files.csv", "report.html", "live.js", "feedback", "upload"}

Entries = list[tuple[list[str], zipfile.ZipInfo]]


class Reader:
    """Zips are unpacked into `scratch`; nothing else is written. What is passed over goes to `ignored`."""

    def __init__(self, scratch: Path, avoid: Iterable[Path] = ()) -> None:
        self.ignored: list[File] = []
        self._scratch, self._avoid = scratch.resolve(), {path.resolve() for path in avoid}
        self._copies = (scratch / str(number) for number in itertools.count())

    def read(self, path: Path, inside: str = "") -> Node:
        name = readable(Path(os.path.abspath(path)).name)
        return self._read(path.resolve(), name, f"{inside}/{name}" if inside else name, depth=0)

    def ignore(self, node: Node, reason: str) -> None:
        self.ignored.append(File(node.name, node.where, ignored=reason))

    def _read(self, path: Path, name: str, where: str, depth: int) -> Node:  # noqa: C901
        try:
            if path.is_symlink():  # A link could lead to the teacher's solutions, or to a classmate's.
                return File(
                    name, where, problem=_("{file} is a link, and links are not followed.", file=name)
                )
            if path.is_file():
                stat = path.stat()
                file = File(name, where, path, stat.st_mtime, _too_big(name, stat.st_size))
                return self._opened(file, zips.Allowance(), depth=1)
            if not path.is_dir():
                return File(name, where, problem=_("{file} is neither a file nor a folder.", file=name))
            if depth > MAX_FOLDER_DEPTH:
                return File(name, where, problem=_("{file} lies too many folders deep.", file=name))
            beside = set(os.listdir(path))
        except OSError as error:
            if error.errno in MACHINE_FAULTS:
                raise
            return File(
                name, where, problem=_("{file} could not be read ({cause}).", file=name, cause=error.strerror)
            )
        folder = Folder(name, where)
        for child in (path / own for own in sorted(beside)):
            own = readable(child.name)
            if reason := why_ignored(own, beside, partial(_holds, child)):
                self.ignore(File(own, f"{where}/{own}"), reason)
            elif child != self._scratch:
                node = self._read(child, own, f"{where}/{own}", depth + 1)
                if not self._is_only_results(node, child):
                    folder.children.append(node)
        return self._without_solutions(folder, beside)

    def _is_only_results(self, node: Node, path: Path) -> bool:
        """The folder of results is no student, unless somebody's notebook lies in it."""
        is_results = path in self._avoid or (_holds(path, "results.csv") and _holds(path, "report.html"))
        if not is_results or any(NOTEBOOK.fullmatch(file.name) for file in node.files()):
            return False
        for file in node.files():
            self.ignore(file, _("It lies among results, and is not a notebook."))
        return True

    def _opened(self, file: File, allowance: zips.Allowance, depth: int) -> Node:
        """The folder inside a zip. Any other file stays as it is."""
        if file.path is None or file.problem or not _is_zip(file.name, file.path):
            return file
        try:
            if depth > zips.MAX_DEPTH:
                raise zips.Refused(
                    _("{file} is past the limit of 4 zips inside one another.", file=file.name)
                )
            zips.Allowance().take(file.name, zips.declared_entries(file.path))
            with zipfile.ZipFile(file.path) as archive:
                sizes = [entry.file_size for entry in archive.infolist()]
                zips.Allowance().take(file.name, len(sizes), sum(sizes))
                entries = [
                    ([readable(name) for name in route[-MAX_FOLDER_DEPTH:]], entry)
                    for route, entry in zips.routes(archive)
                    if route
                ]
                root = Folder(re.sub(r"(?i)\.zip$", "", file.name), file.where)
                return self._unpack(archive, entries, root, allowance, depth)
        except zips.Refused as refusal:
            problem = str(refusal)
        except (*zips.DAMAGE, OSError) as error:
            if getattr(error, "errno", None) in MACHINE_FAULTS:
                raise
            problem = _("{file} is a damaged zip, perhaps cut short.", file=file.name)
        return File(file.name, file.where, problem=problem)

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
                self.ignore(File(name, where), reason)
                continue
            if deeper or any(entry.is_dir() for _route, entry in below):
                folder.children.append(self._unpack(archive, deeper, Folder(name, where), allowance, depth))
            for entry in (entry for route, entry in below if not route and not entry.is_dir()):
                file = File(name, where, None, zips.modified(entry), _too_big(name, entry.file_size))
                if (WORTH_UNPACKING.fullmatch(name) or is_data(name, entry.file_size)) and not file.problem:
                    allowance.take(folder.name, 1, entry.file_size)
                    self._copy_out(archive, entry, file)
                folder.children.append(self._opened(file, allowance, depth + 1))
        return self._without_solutions(folder, set(inside))

    def _copy_out(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: File) -> None:
        file.problem = zips.obstacle(entry, file.name)
        if not file.problem:
            copy = next(self._copies).with_suffix(".py" if file.name.lower().endswith(".py") else "")
            try:
                with archive.open(entry) as packed, copy.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                file.path = copy
            except zips.DAMAGE:
                file.problem = _("{file} is damaged inside its zip.", file=file.name)

    def _without_solutions(self, folder: Folder, beside: set[str]) -> Folder:
        """Takes out the answers that are not the student's: a clone's, and a teacher's own exercises."""
        if {"kit", "pyproject.toml"} <= beside:
            for copies in (child for child in folder.folders if child.name == "notebooks"):
                for solutions in (child for child in copies.folders if child.name == "solutions"):
                    self.ignore(solutions, _("It is part of a copy of the kit."))
                    copies.children.remove(solutions)
        for file in [child for child in folder.children if _adds_exercises(child)]:
            self.ignore(file, _("It is a teacher's file of exercises."))
            folder.children.remove(file)
        return folder


def is_data(name: str, size: int) -> bool:
    """Whether a notebook may import or open this file while it is graded."""
    return size <= 2 * MB and not DOCUMENT.fullmatch(name)


def _holds(folder: Path, inner: str) -> bool:
    return os.path.exists(folder / inner)


def _too_big(name: str, size: int) -> str:
    if size > MAX_BYTES and not name.lower().endswith(".zip"):
        return _("{file} is larger than the limit of {size} MB.", file=name, size=MAX_BYTES // MB)
    return ""


def _is_zip(name: str, path: Path) -> bool:
    if name.lower().endswith(".zip"):
        return True
    if not WORTH_UNPACKING.fullmatch(name):  # Word and Excel files are zips too.
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _adds_exercises(node: Node) -> bool:
    if isinstance(node, File) and node.path and not node.problem and node.name.endswith(".py"):
        with suppress(OSError):
            return b"add_exercise(" in node.path.read_bytes()
    return False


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
    if name in RESULTS and "grades.csv" in beside and "report.html" in beside:
        return _("It belongs to the results of an earlier run.")
    return ""
