"""Carry a learner's notebooks off a server that keeps no files, and bring them back."""

import html
import itertools
import json
import os
import re
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from kit.authoring import lessons
from kit.learner_code import guard

FORMAT = 1
MANIFEST = "kit-pack.json"
OUTBOX = "packed"  # Apart from uploads, so that packing never replaces last week's zip.
MAX_BYTES = 500_000_000
NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
HOUSEKEEPING = re.compile(r"\s*|import kit|(# *)?kit\.(pack|restore)\(.*\)\s*(#.*)?")


@dataclass(frozen=True, repr=False)
class Packed(os.PathLike[str]):
    """A zip of notebooks. It serves as a path, and shows as a download link."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Your saved notebooks are in {OUTBOX}/{self.path.name}. Download it and keep it."

    def _repr_html_(self) -> str:
        name = html.escape(self.path.name)
        return (
            f'<p><a href="{OUTBOX}/{quote(self.path.name)}" download="{name}"><b>Download {name}</b></a></p>'
            "<p>It holds your notebooks as they were last saved. To go on another day, drag it into the list "
            "of files on the left and run <code>kit.restore()</code>.</p>"
        )


def pack(name: str | None = None) -> Packed:
    """Zip the notebooks saved in this folder. Give your name if the zip is for your teacher."""
    refuse_while_checking()
    if not isinstance(name, str | None):
        raise TypeError('Put your name in quotes, like this: kit.pack("Ada Lovelace")')
    notebooks = sorted(path for path in Path.cwd().iterdir() if is_notebook(path.name) and path.is_file())
    if not notebooks:
        raise FileNotFoundError(f"There is no saved notebook in {Path.cwd()} to pack.")
    name = (name or "").strip() or None
    stem = file_name(name or "")[:60].strip(". ") or "my-lessons"
    target = Path.cwd() / OUTBOX / f"{stem}.zip"
    target.parent.mkdir(exist_ok=True)
    saved = {path.name: path.stat().st_mtime for path in notebooks}
    draft = target.with_suffix(".draft")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "name": name, "saved": saved}, indent=1))
        for path in notebooks:
            archive.write(path, path.name)
    return Packed(draft.replace(target))


def restore(path: str | os.PathLike[str] | None = None) -> None:
    """Bring back the notebooks from a zip that `pack` made. Work that is already here is kept.

    With no path, it uses every such zip in this folder.
    """
    refuse_while_checking()
    archives = [Path(path)] if path is not None else packs_in(Path.cwd()) or packs_in(Path.cwd() / OUTBOX)
    if not archives:
        raise FileNotFoundError("There is no zip from kit.pack() here. Drag yours into the list of files.")
    notebooks = [notebook for archive in archives for notebook in unpacked(archive)]
    # The newest version of a lesson gets the lesson's name.
    news = [line for notebook in sorted(notebooks, reverse=True) if (line := put_back(*notebook))]
    if news:
        print(*sorted(news), sep="\n")
        print('If one of these is open, choose File > Reload Notebook from Disk. If asked, choose "Revert".')
    else:
        print("Nothing to restore: all the work in your zip is here already.")


def refuse_while_checking() -> None:
    if guard.is_active():
        raise RuntimeError("Notebooks are not packed or restored while your code is being checked.")


def file_name(text: str) -> str:
    """The text without what this computer, or a learner's own, cannot have in a file's name."""
    encoding = sys.getfilesystemencoding()
    return NOT_IN_FILE_NAMES.sub("_", text.encode(encoding, "replace").decode(encoding))


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb") and not name.startswith(".")


def packs_in(folder: Path) -> list[Path]:
    """The zips there that are ours, or too damaged to tell: those must be reported, not passed over."""

    def is_foreign(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return manifest_in(archive) is None
        except zipfile.BadZipFile:
            return False

    return [path for path in sorted(folder.glob("*.[zZ][iI][pP]")) if path.is_file() and not is_foreign(path)]


def manifest_in(archive: zipfile.ZipFile) -> str | None:
    """It is one folder down when Safari has unzipped the download and the learner has zipped it again."""
    return next((name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST), None)


def unpacked(path: Path) -> list[tuple[float, str, bytes]]:
    """The time saved, file name and content of each notebook. All are read before any is written."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES // 10**6} MB")
            if (manifest_name := manifest_in(archive)) is None:
                raise ValueError("kit.pack() did not make it")
            manifest = json.loads(archive.read(manifest_name))
            if manifest["format"] != FORMAT:
                raise ValueError(f"it has format {manifest['format']!r}, which needs a newer kit")
            folder = manifest_name.removesuffix(MANIFEST)
            notebooks = []
            for name, saved in manifest["saved"].items():
                if not is_notebook(name) or "/" in name or "\\" in name or not 0 <= saved < 2**33:
                    raise ValueError(f"its entry {name!r} is not a saved notebook")
                notebooks.append((saved, file_name(name), archive.read(folder + name)))
            return notebooks
    except ValueError as error:
        raise ValueError(f"Cannot restore {path.name}: {error}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, AttributeError, RuntimeError):
        raise ValueError(
            f"Cannot restore {path.name}: it is damaged. Delete it, then upload it again."
        ) from None


def put_back(saved: float, name: str, content: bytes) -> str | None:
    """Write one notebook where it covers no work, and say what became of it."""
    target, work = Path(name), work_in(content)
    lesson = lessons.shipped_folder() / name
    untouched = work_in(lesson.read_bytes()) if lesson.is_file() else None
    if target.is_file():
        if work == untouched:
            return None
        if work_in(target.read_bytes()) == untouched:
            target.unlink()
    for number in itertools.count(1):
        if lessons.create(target, content):
            break
        if target.is_file() and work_in(target.read_bytes()) == work:
            return None
        target = Path(f"{Path(name).stem} (restored{f' {number}' if number > 1 else ''}).ipynb")
    os.utime(target, (saved, saved))
    return f"{name}: restored" if target.name == name else f"{name}: kept yours; the zip's is {target.name}"


def work_in(content: bytes) -> object:
    """What the learner typed, apart from the lines that pack and restore. Running a cell is not work."""
    try:
        text = "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    except (ValueError, KeyError, TypeError):
        return content
    return [line for line in text.splitlines() if not HOUSEKEEPING.fullmatch(line)]
