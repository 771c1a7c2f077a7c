"""The zip that `kit.pack` makes: the files, and a manifest that says when each was saved.

Format 1 holds only the notebooks of one folder. Format 2 holds other files and subfolders too.
"""

import json
import os
import zipfile
import zlib
from pathlib import Path

from kit.language import _
from kit.tutor.saved_work.folder import is_notebook

FORMAT = 2
MANIFEST = "kit-pack.json"
SETTINGS = "kit.toml"  # The teacher's, so a pack never carries it.
MAX_BYTES = 500_000_000

SavedFile = tuple[float, str, bytes]  # When it was saved, its path with / between folders, and its content.


class _Refused(Exception):
    pass


def readable(name: str) -> str:
    """A file's name as text. In an ASCII locale, Python holds an accent as the bytes that it is made of."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def write(target: Path, owner: str | None, folder: Path, files: list[Path]) -> None:
    """If it fails, an earlier zip of that name stands, and no half of a new one is left."""
    named = {readable(path.relative_to(folder).as_posix()).replace("\\", "_"): path for path in files}
    saved = {name: max(path.stat().st_mtime, 0) for name, path in named.items()}
    draft = target.with_suffix(".draft")
    try:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(
                MANIFEST, json.dumps({"format": FORMAT, "name": owner, "saved": saved}, indent=1)
            )
            for name, path in named.items():
                archive.write(path, name)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path) -> list[SavedFile]:
    """All the files, or a ValueError that says why not."""
    file = readable(path.name)
    try:
        with zipfile.ZipFile(path) as archive:
            return _files_in(archive, file)
    except _Refused as refusal:
        raise ValueError(str(refusal)) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
    ):
        damaged = _("Cannot restore {file}: it is damaged. If it is yours, upload it again.", file=file)
        raise ValueError(damaged) from None


def all_in(folder: Path) -> list[Path]:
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
    """It is one folder down when Safari has unzipped the download and the learner has zipped it again."""
    return next((name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST), None)


def _files_in(archive: zipfile.ZipFile, file: str) -> list[SavedFile]:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        size = MAX_BYTES // 10**6
        raise _Refused(_("Cannot restore {file}: it unpacks to more than {size} MB.", file=file, size=size))
    if (manifest_name := _manifest_in(archive)) is None:
        raise _Refused(_("Cannot restore {file}: kit.pack() did not make it.", file=file))
    manifest = json.loads(archive.read(manifest_name))
    if manifest["format"] not in (1, FORMAT):
        raise _Refused(_("Cannot restore {file}: its format needs a newer kit.", file=file))
    for name, saved in manifest["saved"].items():
        is_inside = "\\" not in name and all(part and part[0] != "." for part in name.split("/"))
        fits = name != SETTINGS if manifest["format"] > 1 else is_notebook(name) and "/" not in name
        if not (is_inside and fits and 0 <= saved < 2**33):
            raise _Refused(
                _("Cannot restore {file}: its entry {name} is not saved work.", file=file, name=name)
            )
    inside = manifest_name.removesuffix(MANIFEST)
    return [(saved, name, archive.read(inside + name)) for name, saved in manifest["saved"].items()]
