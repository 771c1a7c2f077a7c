"""Where the lessons are, and how a lesson file is read and written."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kit.language import _

Notebook = dict[str, Any]
Cell = dict[str, Any]

PATTERN = "[0-9][0-9]_*.ipynb"


class LessonError(ValueError):
    """A lesson that cannot be found, read or built."""


def shipped_folder() -> Path:
    """The lessons that came with the kit: inside an installed package, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if (folder / "solutions").is_dir():
            return folder
    raise LessonError(_("This copy of the kit has no lessons. Install it again."))


def checkout_folder() -> Path | None:
    """The `notebooks` folder of the checkout that holds the current folder, if there is one."""
    here = Path.cwd()
    folders = (parent / "notebooks" for parent in (here, *here.parents))
    return next((folder for folder in folders if (folder / "solutions").is_dir()), None)


def lessons_in(folder: Path, names: Sequence[str] = ()) -> list[Path]:
    """The folder's lessons in course order: all, or those named."""
    return choose(sorted(path for path in folder.iterdir() if path.match(PATTERN)), names)


def choose(lessons: list[Path], names: Sequence[str]) -> list[Path]:
    """Those named by number, name or path, as in ["3", "4,scoring"]. With no names, all."""
    from kit.tutor.lesson_names import meant_by

    known, chosen = [path.stem for path in lessons], set()
    for name in (word for words in names for word in words.split(",")):
        if not (found := meant_by(name, known)):
            message = _(
                "There is no lesson {name!r}. The lessons are: {known}.", name=name, known=", ".join(known)
            )
            raise LessonError(message)
        chosen.update(found)
    return [path for path in lessons if path.stem in chosen or not names]


def read(path: Path) -> Notebook:
    """A notebook in which each cell has an id, and its source as one string."""
    try:
        notebook: Notebook = json.loads(path.read_text(encoding="utf-8-sig"))
        for number, cell in enumerate(notebook["cells"], 1):
            cell["source"] = "".join(cell["source"])
            cell.setdefault("id", f"cell-{number}")
            cell.setdefault("metadata", {})
    except (ValueError, KeyError, TypeError) as error:
        raise LessonError(_("{file} is not a notebook: {error}", file=path, error=error)) from None
    return notebook


def as_text(cells: list[Cell], **metadata: object) -> str:
    """A notebook file, laid out as Jupyter saves one, that says nothing of the machine that made it."""
    from nbformat import from_dict
    from nbformat.v4.nbjson import writes

    notebook = {
        "cells": cells,
        "metadata": {
            "kernelspec": {
                "display_name": "Python 3 (ipykernel)",
                "language": "python",
                "name": "python3",
            },  # not text
            "language_info": {"name": "python"},
            **metadata,
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return f"{writes(from_dict(notebook))}\n"


def write(path: Path, text: str) -> None:
    """Replace the file in one step, so that an interrupted build leaves no half of a lesson."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(path)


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
