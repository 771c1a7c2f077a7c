"""The files in a learner's folder."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from kit.language import _
from kit.learner_code.limits import IN_BROWSER

OUTBOX = "packed"  # Apart from uploads, so that packing never replaces last week's zip.
NOT_WORK = {OUTBOX, "__pycache__", "__MACOSX", "node_modules", "site-packages"}
MARKS_OF_AN_ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def work_in(folder: Path) -> Iterator[Path]:
    """Its files, nearest first, without hidden ones, zips, caches and Python environments."""
    folders = [folder]
    for here in folders:
        try:
            with os.scandir(here) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError:
            continue
        if here != folder and any(entry.name in MARKS_OF_AN_ENVIRONMENT for entry in entries):
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name in NOT_WORK or entry.name.lower().endswith(".zip"):
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(Path(entry))
            elif entry.is_file():
                yield Path(entry)


def out_of_sight() -> str:
    """Why no notebook can be seen, in a browser that keeps its files from the kernel. Otherwise ""."""
    if not IN_BROWSER:
        return ""
    if any(is_notebook(path.name) for path in itertools.islice(work_in(Path.cwd()), 1000)):
        return ""
    return _(
        "In this window, Python can't see your notebooks. That can happen in a private window, or when the "
        "address starts with http:// and not https://. To keep a notebook, choose File > Download."
    )


def shipped_lessons() -> Path | None:
    """The lessons that came with the kit: inside an installed package, beside it in a checkout."""
    package = Path(__file__).resolve().parents[2]
    return next((f for f in (package / "notebooks", package.parent / "notebooks") if f.is_dir()), None)


def create(path: Path, content: bytes) -> bool:
    """Write a new file. If the name is taken, by anything at all, leave it and return False."""
    if path.is_symlink() or path.exists():
        return False
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # Half a file would pass for the learner's own next time.
        raise
    return True
