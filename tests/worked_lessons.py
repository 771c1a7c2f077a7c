"""Working in a saved lesson, as an editor that keeps no history does."""

import itertools
import os
import time

from kit.tutor.saved_work import files, versions

_seconds = itertools.count(int(time.time()) + 100, 10)


def now():
    """A clock that never stands still."""
    return next(_seconds)


def save(path, notebook):
    path.write_bytes(files.as_bytes(notebook))
    os.utime(path, (now(),) * 2)


def cell_of(notebook, exercise):
    return next(cell for cell in reversed(notebook["cells"]) if f"def {exercise}(" in cell["source"])


def answer(path, exercise, value, *, shows_a_pass=False):
    """Make the exercise return this, and give the text of its cell."""
    notebook = files.read_document(path)
    cell = cell_of(notebook, exercise)
    head = next(line for line in cell["source"].splitlines() if line.startswith(f"def {exercise}("))
    cell["source"] = f"{head}\n    return {value}"
    for check in notebook["cells"]:
        if check["source"] == f"kit.check({exercise})":
            shown = {"output_type": "display_data", "data": {"text/html": f"✓ {exercise}: passed!"}}
            check["outputs"] = [shown | {"metadata": {}}] * shows_a_pass
    save(path, notebook)
    return cell["source"]


def type_into(path, code, **more):
    """Add a cell at the end."""
    notebook = files.read_document(path)
    cell = {"cell_type": "code", "id": f"own-{now()}", "metadata": {}, "execution_count": None, "outputs": []}
    notebook["cells"].append(cell | {"source": code} | more)
    save(path, notebook)


def answer_in(path, exercise):
    return cell_of(files.read_document(path), exercise)["source"]


def code_of(path):
    return [cell["source"] for cell in files.read_document(path)["cells"]]


def texts_in(path):
    """All that the lesson and "My versions" show."""
    records = versions.field(files.read_document(path), "metadata", versions.HISTORY, "cells").values()
    return {*code_of(path), *(one.source for record in records for one in versions.versions_in(record))}
