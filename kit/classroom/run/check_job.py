"""What a worker does for `kit grade`: it loads a student's notebook, and checks the exercises.

It says what it is about to do before each step, so that a crash or a hang costs only that step.
"""

import pickle
from base64 import b64decode
from importlib import import_module
from pathlib import Path
from typing import Any

from kit import games
from kit.classroom.run.inside import Send, seed_chance
from kit.classroom.run.libraries import MissingLibraries
from kit.tutor import catalog, loader
from kit.tutor.saved_work.cells import defs_in

# A teacher's files lie where libraries do, so that their solutions are refused like the kit's.
OWN = "site-packages"


def prepare(shared: Path) -> None:
    for file in sorted(shared.glob(f"{OWN}/*/*")):
        catalog.add_exercises_from(file)
    for built in shared.glob("*.cases"):
        _take_cases(built.name, built.read_bytes())
    for game in games.GAMES:
        game.room("rules")
    # A failed check imports and compiles most of what any student's will need.
    wrong = "import kit\ndef in_bounds(cell):\n    return True"  # not text
    loader.load([wrong]).report("in_bounds").picture  # noqa: B018
    import_module("kit.tutor.saved_work.shell").prepare()  # The teacher's own process needs no IPython.


def _take_cases(file: str, content: bytes) -> None:
    """Fill an exercise's two cached properties."""
    exercise = catalog.find(file.removesuffix(".cases"))
    vars(exercise)["examples"] = pickle.loads(content)
    exercise.answer_form  # noqa: B018


def load(order: dict[str, Any], send: Send) -> loader.Work:
    """Load the notebook without the statements to skip, and announce each of the others before it runs."""

    def allow(number: int) -> bool:
        if number in order["skip"]:
            return False
        send(statement=number)
        return True

    return loader.load(order["cells"], order["exercises"], allow=allow)


def begin(order: dict[str, Any], send: Send) -> None:
    for file, content in order["cases"].items():
        _take_cases(file, b64decode(content))
    libraries = MissingLibraries(order["cells"])
    notebook = load(order, send)
    send(loaded=True)
    used_in_loading = libraries.take_used()
    for name in order["exercises"]:
        send(checking=name, code=_cell_of(name, notebook)[:6000])
        seed_chance(0)
        report = notebook.report(name, "name")
        send(
            status=report.status,
            mistake=report.mistake or "",
            message=report.message[:5000],
            details=report.details[:10_000],
            svg=getattr(report.picture, "svg", ""),
            stand_ins=" ".join(report.stand_ins),
            lacks=" ".join(sorted(used_in_loading | libraries.take_used())),
        )


def _cell_of(name: str, notebook: loader.Work) -> str:
    """The whole cell that the answer is in, so that its line numbers are those in the report."""
    for cell in reversed(notebook.replay_of(name).notebook.cells):
        is_bound = any(name in statement.binds for statement in cell.statements)
        if is_bound or (isinstance(cell.error, SyntaxError) and name in defs_in(cell.source)):
            return cell.source
    return ""
