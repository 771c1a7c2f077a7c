"""`kit.pack` and `kit.restore`: carry work off a server that keeps no files, and bring it back."""

import contextlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from kit import templating
from kit.language import _
from kit.learner_code import guard
from kit.tutor.saved_work import folder, history, kernel, pack_file, scratch
from kit.tutor.saved_work.folder import OUTBOX, is_notebook
from kit.tutor.saved_work.notebook_file import UnreadableNotebook, document_in

MAX_OTHER_FILES = 1000  # Beside the notebooks, which are all packed.
MAX_OTHER_BYTES = 50 * 2**20
NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
HOUSEKEEPING = re.compile(r"\s*|import kit|(# *)?kit\.(pack|restore)\(.*\)\s*(#.*)?")  # not text


@dataclass(frozen=True, repr=False)
class Packed(os.PathLike[str]):
    """A zip of a learner's work. It serves as a path, and shows as a download link."""

    path: Path
    warnings: tuple[str, ...] = ()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        where = f"{OUTBOX}/{pack_file.readable(self.path.name)}"
        done = _("Your saved work is in {file}. Download it and keep it.", file=where)
        return _printable("\n".join([done, *self.warnings]))

    def _repr_html_(self) -> str:
        name = pack_file.readable(self.path.name)
        link = f"{OUTBOX}/{quote(name)}"
        return templating.render("tutor/templates/packed.html", name=name, link=link, warnings=self.warnings)


def pack(name: str | None = None) -> Packed:
    """Zip the work saved in this folder and its subfolders. Give your name if it is for your teacher."""
    _refuse_while_checking()
    if not isinstance(name, str | None):
        raise TypeError(_('Put your name in quotes, like this: kit.pack("Ada Lovelace")'))
    here = Path.cwd()
    files, left_out = _worth_packing(here)
    if not any(is_notebook(path.name) for path in files):
        nothing = _("There is no saved notebook in {folder} to pack.", folder=here)
        raise FileNotFoundError(folder.out_of_sight() or nothing)
    name = (name or "").strip() or None
    target = here / OUTBOX / f"{_file_name((name or '')[:60]).strip('. ') or 'my-lessons'}.zip"
    target.parent.mkdir(exist_ok=True)
    pack_file.write(target, name, here, files)
    warnings = kernel.warnings()
    if left_out:
        names = ", ".join(pack_file.readable(path.name) for path in left_out[:5]) + ", ..." * (
            len(left_out) > 5
        )
        warnings.append(_("Left out, because too big, too many or unreadable: {files}", files=names))
    return Packed(target, tuple(warnings))


def restore(path: str | os.PathLike[str] | None = None) -> None:
    """Bring back the work from a zip that `pack` made. Work that is already here is kept.

    With no path, it uses every such zip in this folder.
    """
    _refuse_while_checking()
    here = Path.cwd()
    archives = [Path(path)] if path is not None else pack_file.all_in(here) or pack_file.all_in(here / OUTBOX)
    if not archives:
        nothing = _("There is no zip from kit.pack() here. Drag yours into the list of files.")
        raise FileNotFoundError(folder.out_of_sight() or nothing)
    files, refusals = [], []
    for archive in archives:
        try:
            files += pack_file.read(archive)
        except ValueError as error:
            refusals.append(str(error))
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
    if guard.is_active() or scratch.is_active():
        raise RuntimeError(_("Notebooks are not packed or restored while your code is being checked."))


def _worth_packing(here: Path) -> tuple[list[Path], list[Path]]:
    """The files to pack, and those that had to be left out."""
    files, left_out, room, others = [], [], MAX_OTHER_BYTES, itertools.count(1)
    for path in folder.work_in(here):
        place = path.relative_to(here)
        if path.name == pack_file.MANIFEST or str(place) == pack_file.SETTINGS:
            continue
        if not os.access(path, os.R_OK):
            left_out.append(path)
        elif is_notebook(path.name):
            # The kit's worked lessons, which lie beside the others in a checkout, are not the learner's.
            if place.parent.name != "solutions" or _shipped(Path(*place.parts[-2:])) != _typed(
                path.read_bytes()
            ):
                files.append(path)
        elif (size := path.stat().st_size) <= room and next(others) <= MAX_OTHER_FILES:
            files.append(path)
            room -= size
        else:
            left_out.append(path)
    return files, left_out


def _put_back(saved: float, name: str, content: bytes) -> str | None:
    """Write one file where it covers no work, and say what became of it."""
    own = Path(*map(_file_name, name.split("/")))
    while blocked := [parent for parent in own.parents if parent.exists() and not parent.is_dir()]:
        own = Path(f"{blocked[0]}_", own.relative_to(blocked[0]))  # A file has the name of its folder.
    own.parent.mkdir(parents=True, exist_ok=True)
    work, untouched = _typed(content), _shipped(Path(own.name))
    if own.is_file() and work == untouched:
        return None
    is_blank = own.is_file() and _typed(own.read_bytes()) == untouched
    if is_blank and not _may_be_open(own):
        own.unlink()
    for target in _names_for(own):
        if folder.create(target, content):
            break
        if target.is_file() and _typed(target.read_bytes()) == work:
            return None
    with contextlib.suppress(OSError):
        os.utime(target, (saved, saved))
    copy = pack_file.readable(target.name)
    if target == own:
        return _("{file}: restored", file=name)
    if is_blank:
        return _("{file}: it may be open, so your work is in {copy}. Go on there.", file=name, copy=copy)
    return _("{file}: kept yours; the zip's is {copy}", file=name, copy=copy)


def _names_for(own: Path) -> Iterator[Path]:
    yield own
    for number in itertools.count(1):
        yield own.with_stem(f"{own.stem} (restored{f' {number}' if number > 1 else ''})")  # not text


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
    lessons = folder.shipped_lessons()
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
