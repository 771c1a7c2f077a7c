"""`kit.pack` and `kit.restore`: carry work off a server that keeps no files, and bring it back.

A pack is a zip of the files, with a manifest that says when each was saved.
Format 1 holds only the notebooks of one folder. Format 2 holds other files and subfolders too.
"""

import contextlib
import itertools
import json
import os
import re
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from kit import templating
from kit.language import _
from kit.learner_code import guard
from kit.tutor.saved_work import history, isolation, kernel
from kit.tutor.saved_work.files import (
    OUTBOX,
    UnreadableNotebook,
    create,
    document_in,
    is_notebook,
    out_of_sight,
    replacing,
    shipped_lessons,
    work_in,
)

FORMAT = 2
MANIFEST = "kit-pack.json"
SETTINGS = "kit.toml"  # The teacher's, so a pack never carries it.
MAX_BYTES = 500_000_000  # of a zip's contents, when it is restored
MAX_OTHER_FILES = 1000  # Beside the notebooks, which are all packed.
MAX_OTHER_BYTES = 50 * 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_ODD_MANIFEST = (LookupError, TypeError, AttributeError)
NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
HOUSEKEEPING = re.compile(r"\s*|import kit|(# *)?kit\.(pack|restore)\(.*\)\s*(#.*)?")  # not text


class PackedFile(NamedTuple):
    saved: float
    name: str  # with / between folders
    content: bytes


class _Refused(Exception):
    """The zip is sound, but can't be restored."""


@dataclass(frozen=True, repr=False)
class Packed(os.PathLike[str]):
    """A zip of a learner's work. It serves as a path, and shows as a download link."""

    path: Path
    warnings: tuple[str, ...] = ()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        where = f"{OUTBOX}/{readable(self.path.name)}"
        done = _("Your saved work is in {file}. Download it and keep it.", file=where)
        return _printable("\n".join([done, *self.warnings]))

    def _repr_html_(self) -> str:
        name = readable(self.path.name)
        link = f"{OUTBOX}/{quote(name)}"
        return templating.render("tutor/templates/packed.html", name=name, link=link, warnings=self.warnings)


@guard.idle_while_loading
def pack(name: str | None = None) -> Packed:
    """Zip the work saved in this folder and its subfolders. Give your name if it is for your teacher."""
    _refuse_while_checking()
    if not isinstance(name, str | None):
        raise TypeError(_('Put your name in quotes, like this: kit.pack("Ada Lovelace")'))
    here = Path.cwd()
    files, left_out = _worth_packing(here)
    if not any(is_notebook(path.name) for path in files):
        nothing = _("There is no saved notebook in {folder} to pack.", folder=here)
        raise FileNotFoundError(out_of_sight() or nothing)
    name = (name or "").strip() or None
    stem = _file_name(name[:60]).strip(". ") if name else ""
    target = here / OUTBOX / f"{stem or 'my-lessons'}.zip"
    target.parent.mkdir(exist_ok=True)
    write_zip(target, name, here, files)
    warnings = kernel.warnings()
    if left_out:
        names = ", ".join(readable(path.name) for path in left_out[:5])
        if len(left_out) > 5:
            names += ", ..."
        warnings.append(_("Left out, because too big, too many or unreadable: {files}", files=names))
    return Packed(target, tuple(warnings))


@guard.idle_while_loading
def restore(path: str | os.PathLike[str] | None = None) -> None:
    """Bring back the work from a zip that `pack` made. Work that is already here is kept.

    With no path, it uses every such zip in this folder.
    """
    _refuse_while_checking()
    here = Path.cwd()
    archives = [Path(path)] if path is not None else _zips_in(here) or _zips_in(here / OUTBOX)
    if not archives:
        nothing = _("There is no zip from kit.pack() here. Drag yours into the list of files.")
        raise FileNotFoundError(out_of_sight() or nothing)
    files, refusals = [], []
    for archive in archives:
        try:
            with zipfile.ZipFile(archive) as opened:
                files += _files_in(opened, readable(archive.name))
        except _Refused as refusal:
            refusals.append(str(refusal))
        except _DAMAGE + _ODD_MANIFEST:
            damaged = _("Cannot restore {file}: it is damaged. If it is yours, upload it again.")
            refusals.append(damaged.format(file=readable(archive.name)))
    if len(refusals) == len(archives):
        raise ValueError("\n".join(refusals))
    # The newest version of a lesson gets the lesson's name.
    news = sorted(line for file in sorted(files, reverse=True) if (line := _put_back(*file)))
    last = (
        _("Open them from the list of files. If one was open already, close it first, without saving.")
        if news
        else _("Nothing to restore: all the work in your zip is here already.")
    )
    print(_printable("\n".join([*news, *refusals, last])))


def _refuse_while_checking() -> None:
    if isolation.is_checking():
        raise RuntimeError(_("Notebooks are not packed or restored while your code is being checked."))


def _worth_packing(here: Path) -> tuple[list[Path], list[Path]]:
    """The files to pack, and those that had to be left out."""
    files, left_out = [], []
    room, others = MAX_OTHER_BYTES, itertools.count(1)
    for path in work_in(here):
        place = path.relative_to(here)
        if path.name == MANIFEST or str(place) == SETTINGS:
            continue
        if not os.access(path, os.R_OK):
            left_out.append(path)
        elif is_notebook(path.name):
            if not _is_kits_solution(path, place):
                files.append(path)
        elif (size := path.stat().st_size) <= room and next(others) <= MAX_OTHER_FILES:
            files.append(path)
            room -= size
        else:
            left_out.append(path)
    return files, left_out


def _is_kits_solution(path: Path, place: Path) -> bool:
    """In a checkout, the kit's worked lessons lie beside the learner's."""
    return place.parent.name == "solutions" and _shipped(Path(*place.parts[-2:])) == _typed(path.read_bytes())


def _put_back(saved: float, name: str, content: bytes) -> str | None:
    """Write one file where it covers no work, and say what became of it."""
    own = _make_place_for(name)
    work, untouched = _typed(content), _shipped(Path(own.name))
    if own.is_file() and work == untouched:
        return None
    is_blank = own.is_file() and _typed(own.read_bytes()) == untouched
    if is_blank and not _may_be_open(own):
        own.unlink()
    if not (target := _create_beside(own, content)):
        return None
    with contextlib.suppress(OSError):
        os.utime(target, (saved, saved))
    copy = readable(target.name)
    if target == own:
        return _("{file}: restored", file=name)
    if is_blank:
        return _("{file}: it may be open, so your work is in {copy}. Go on there.", file=name, copy=copy)
    return _("{file}: kept yours; the zip's is {copy}", file=name, copy=copy)


def _make_place_for(name: str) -> Path:
    """The path for a file of the zip. Its folders are made."""
    path = Path(*map(_file_name, name.split("/")))
    while blocked := [parent for parent in path.parents if parent.exists() and not parent.is_dir()]:
        path = Path(f"{blocked[0]}_", path.relative_to(blocked[0]))  # A file has the name of its folder.
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _create_beside(own: Path, content: bytes) -> Path | None:
    """Write the file under its own name, or the first free one like it. None if one has this work already."""
    target, copies = own, 0
    while not create(target, content):
        if target.is_file() and _typed(target.read_bytes()) == _typed(content):
            return None
        copies += 1
        mark = f"restored {copies}" if copies > 1 else "restored"  # not text
        target = own.with_stem(f"{own.stem} ({mark})")
    return target


def _may_be_open(lesson: Path) -> bool:
    """A tab that shows a lesson saves it again, over whatever was restored under its name."""
    if (lesson.parent / ".ipynb_checkpoints" / f"{lesson.stem}-checkpoint.ipynb").exists():
        return True  # Jupyter makes this file when it first opens a notebook.
    if not history.shell():
        return False
    if kernel.own_name():
        return kernel.own_name() == lesson.name
    running = kernel.own_file()
    return b"kit.restore(" in lesson.read_bytes() or bool(running and running.path == lesson.absolute())


def _shipped(place: Path) -> object:
    lessons = shipped_lessons()
    return _typed((lessons / place).read_bytes()) if lessons and (lessons / place).is_file() else None


def _typed(content: bytes) -> object:
    """What the learner typed, apart from the lines that pack and restore. Running a cell is not work."""
    try:
        text = "\n".join(cell["source"] for cell in document_in(content)["cells"])
    except UnreadableNotebook:
        return content
    return [line for line in text.splitlines() if not HOUSEKEEPING.fullmatch(line)]


def _file_name(text: str) -> str:
    """The text without what this computer, or a learner's own, cannot have in a file's name."""
    return os.fsdecode(NOT_IN_FILE_NAMES.sub("_", text).encode("utf-8", "replace"))


def _printable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def readable(name: str) -> str:
    """A file's name as text. In an ASCII locale, Python holds an accent as the bytes that it is made of."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def write_zip(target: Path, owner: str | None, folder: Path, files: list[Path]) -> None:
    """If it fails, an earlier zip of that name stands, and no half of a new one is left."""
    named = {readable(path.relative_to(folder).as_posix()).replace("\\", "_"): path for path in files}
    saved = {name: max(path.stat().st_mtime, 0) for name, path in named.items()}
    with (
        replacing(target) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "name": owner, "saved": saved}, indent=1))
        for name, path in named.items():
            archive.write(path, name)


def _zips_in(folder: Path) -> list[Path]:
    """The zips there that are ours, or too damaged to tell: those must be reported, not passed over."""

    def is_foreign(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return _manifest_in(archive) is None
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return False

    zips = sorted(folder.glob("*.[zZ][iI][pP]"))
    return [path for path in zips if path.is_file() and os.access(path, os.R_OK) and not is_foreign(path)]


def _manifest_in(archive: zipfile.ZipFile) -> str | None:
    """The manifest is one folder down when Safari has unzipped the download, and it was zipped again."""
    return next((name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST), None)


def _files_in(archive: zipfile.ZipFile, file: str) -> list[PackedFile]:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        size = MAX_BYTES // 10**6
        raise _Refused(_("Cannot restore {file}: it unpacks to more than {size} MB.", file=file, size=size))
    if (manifest_name := _manifest_in(archive)) is None:
        raise _Refused(_("Cannot restore {file}: kit.pack() did not make it.", file=file))
    manifest = json.loads(archive.read(manifest_name))
    if manifest["format"] not in (1, FORMAT):
        raise _Refused(_("Cannot restore {file}: its format needs a newer kit.", file=file))
    for name, saved in manifest["saved"].items():
        if not (_is_work(name) and 0 <= saved < 2**33):
            message = _("Cannot restore {file}: its entry {name} is not saved work.", file=file, name=name)
            raise _Refused(message)
    inside = manifest_name.removesuffix(MANIFEST)
    return [PackedFile(saved, name, archive.read(inside + name)) for name, saved in manifest["saved"].items()]


def _is_work(name: str) -> bool:
    """Could `pack` have made this entry? Any other might land outside the folder, or be hidden in it."""
    if "\\" in name or any(not part or part.startswith(".") for part in name.split("/")):
        return False
    return name != SETTINGS
