"""Where the lessons are, and how a lesson file is read and written."""

import re
from pathlib import Path
from typing import Any

from kit.errors import CommandError
from kit.language import _
from kit.tutor.saved_work.files import UnreadableNotebook, as_bytes, read_document, replacing, shipped_lessons

Notebook = dict[str, Any]
Cell = dict[str, Any]

PATTERN = re.compile(r"\d\d[a-z]?_.*\.ipynb")
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}  # not text
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"


def shipped_folder() -> Path:
    if folder := shipped_lessons():
        return folder
    raise CommandError(_("This copy of the kit has no lessons. Install it again."))


def checkout_folder() -> Path | None:
    """The `notebooks` folder of the checkout that holds the current folder, if there is one."""
    here = Path.cwd()
    folders = (parent / "notebooks" for parent in (here, *here.parents))
    return next((folder for folder in folders if (folder / "solutions").is_dir()), None)


def lessons_in(folder: Path) -> list[Path]:
    """The folder's lessons, in course order."""
    return sorted(path for path in folder.iterdir() if PATTERN.fullmatch(path.name))


def read(path: Path) -> Notebook:
    """A notebook in which each cell has an id of its own, and its source as one string."""
    try:
        notebook = read_document(path)
    except UnreadableNotebook as error:
        raise CommandError(error.about(path.name)) from None
    taken = set()
    for number, cell in enumerate(notebook["cells"], 1):
        cell.setdefault("id", f"cell-{number}")
        while cell["id"] in taken:  # Some editors copy a cell with its id.
            cell["id"] = f"{cell['id'][:50]}-{number}"
        taken.add(cell["id"])
        cell.setdefault("cell_type", "code")
        cell.setdefault("metadata", {})
    return notebook


def as_text(cells: list[Cell], **metadata: object) -> str:
    """A notebook file, laid out as Jupyter saves one, that says nothing of the machine that made it."""
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, **metadata}
    return as_bytes({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}).decode()


def write(path: Path, text: str) -> None:
    """Replace the file in one step, so that an interrupted build leaves no half of a lesson."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
