"""The notebook that is running, and how it differs from its saved file."""

import ast
import contextlib
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from kit.language import _
from kit.tutor import catalog
from kit.tutor.attempt import first_failure
from kit.tutor.lessons import answers_among
from kit.tutor.saved_work import history, isolation
from kit.tutor.saved_work.answers import is_answer, written_in
from kit.tutor.saved_work.cells import TEXT_CELL, CodeCell, Notebook, defs_in, parse
from kit.tutor.saved_work.files import UnreadableNotebook, lessons_folder, notebooks_in, read_cells
from kit.tutor.saved_work.history import CellRun
from kit.tutor.saved_work.needs import FILES, needs_of, only_defines
from kit.tutor.saved_work.replay import Replay

QUICK_SAVE, SLOW_SAVE = 3, 30  # seconds


@dataclass(frozen=True)
class SavedFile:
    path: Path
    modified: float
    cells: list[str]


def running_notebook() -> Notebook:
    """Every cell that the kernel has run, then saved edits that it has not. Empty without IPython."""
    variables = history.shell().user_ns if history.shell() else {}
    runs, saved = _runs(), own_file()
    sources = [parse(cell).source for cell in saved.cells] if saved else []
    # A learner can find a cell only by the number beside it, which is that of its last run.
    counts = {parse(run.text).source.strip(): f"[{run.count}]" for run in runs if run.count}
    labels = {text: counts.get(text) for text in map(str.strip, sources)}

    def cell(text: str, error: BaseException | None = None, line: int | None = None) -> CodeCell:
        return parse(text).as_run(labels.get(parse(text).source.strip()), error, line)

    cells = [cell(run.text, run.error, run.line) for run in runs]
    if saved:
        cells += [replace(cell(text), ran=False) for text in _edits_not_run(runs, saved)]
    return Notebook(cells, variables, sources)


def warning(name: str, *, even_if_unsaved: bool = False) -> str:
    """For an exercise that passes in the kernel: a warning if its saved notebook would not. Otherwise ""."""
    runs, saved = _runs(), own_file()
    if not saved or not _last_defining(runs, name):
        return ""
    needed = needs_of([name], [parse(run.text) for run in runs]).names
    unsaved = [one for one in [name, *sorted(needed)] if _is_unsaved(_last_defining(runs, one), saved)]
    if (unsaved and not even_if_unsaved) or _passes_afresh(name, runs, saved):
        return ""
    if unsaved:
        return _("Your newest {name} is not saved yet. Save the notebook with Ctrl+S.", name=unsaved[0])
    # A slow autosave can give old text a new date, so saving comes first.
    return _(
        "Save with Ctrl+S, and check again. {name} passes here, but not when {file} is run from the top "
        "as it was last saved, and that is how it is graded. If this note is still here after saving, choose "
        "Kernel > Restart Kernel and Run All Cells to see what is missing.",
        name=name,
        file=saved.path.name,
    )


def warnings() -> list[str]:
    """A warning for each answer that passes in the kernel, but would not in the saved notebook."""
    notebook, found = running_notebook(), []
    for name in answers_in(notebook):
        function = notebook.variables.get(name)
        if not callable(function) or not (text := warning(name, even_if_unsaved=True)):
            continue
        with harmless(notebook, [name]):
            if first_failure(catalog.find(name), function) is None:
                found.append(text)
    return found


def answers_in(notebook: Notebook) -> list[str]:
    """The exercises that have been written in the running notebook. A house rule is none."""
    saved = own_file()
    written = {name: True for name in catalog.everything() if is_answer(notebook.variables.get(name))}
    # A cell that failed, or was not run, has left no function to look at.
    typed = written_in([cell.source for cell in notebook.cells if cell.error or not cell.ran])
    present = {*written, *written_in([cell.source for cell in notebook.cells])}
    if saved:
        present.update(written_in(saved.cells))
    answers = answers_among(present, saved.path.name if saved else own_name())
    return [name for name, is_written in (typed | written).items() if is_written and name in answers]


def harmless(notebook: Notebook, names: Collection[str]) -> contextlib.AbstractContextManager[None]:
    """Meanwhile the kernel's functions of these names can be called without changing a file."""
    return isolation.Isolation(with_files=FILES in needs_of(names, notebook.cells).names).entered()


def own_name() -> str:
    """The running notebook's file name, if Jupyter has told the kernel. A renaming does not reach it."""
    shell = history.shell()
    told = shell and (shell.user_ns.get("__session__") or shell.user_ns.get("__vsc_ipynb_file__"))
    return os.path.basename(told) if isinstance(told, str) else ""


def own_file() -> SavedFile | None:
    """The running notebook as last saved: the one that Jupyter names, or that has most of the cells run."""
    if not (ran := {run.text.strip() for run in _runs()}):
        return None
    if own_name():
        with contextlib.suppress(OSError):  # It may have been renamed.
            return _read(lessons_folder() / own_name())
    with contextlib.suppress(OSError):
        files = [file for path in notebooks_in(lessons_folder()) if (file := _read(path))]
        counts = [len(ran & {cell.strip() for cell in file.cells}) for file in files]
        most = max(counts, default=0)
        if most and counts.count(most) == 1:
            return files[counts.index(most)]
    return None


def _runs() -> list[CellRun]:
    return [] if isolation.is_checking() else history.follow()


def _read(path: Path) -> SavedFile | None:
    status = path.stat()
    return _read_version(path, status.st_mtime, status.st_size)


@lru_cache(maxsize=32)
def _read_version(path: Path, modified: float, size: int) -> SavedFile | None:
    """The date and the size are there to tell the cache when the file has changed."""
    try:
        cells = read_cells(path)
    except UnreadableNotebook:
        return None
    return SavedFile(path, modified, [cell for cell in cells if not cell.startswith(TEXT_CELL)])


def _is_unsaved(run: CellRun | None, saved: SavedFile) -> bool:
    return run is not None and saved.modified <= run.time and not _is_among(run.text, saved.cells)


def _edits_not_run(runs: list[CellRun], saved: SavedFile) -> list[str]:
    """The saved cells with a function that was run, then changed, and has not been run since."""
    newest = {name: cell for cell in saved.cells for name in _functions_in(cell)}
    edits = []
    for name, cell in newest.items():
        run = _last_defining(runs, name)
        # A slow autosave can land after the run, and hold what was there before it.
        lag = SLOW_SAVE if _is_among(cell, [one.text for one in runs]) else QUICK_SAVE
        if not run or saved.modified <= run.time + lag:
            continue
        # With two versions in the notebook, the learner may well have chosen to run the upper one.
        is_choice = _is_among(run.text, saved.cells) and _is_among(cell, [one.text for one in runs])
        if not is_choice and _functions_in(cell)[name] != _functions_in(run.text).get(name):
            edits.append(cell)
    return list(dict.fromkeys(edits))


@lru_cache(maxsize=512)
def _functions_in(cell: str) -> dict[str, str]:
    """Each function's code, without comments and spacing. In a cell that doesn't compile, the whole text."""
    parsed = parse(cell)
    if parsed.error:
        return dict.fromkeys(defs_in(cell), cell.strip())
    nodes = [statement.node for statement in parsed.statements]
    return {node.name: ast.dump(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def _last_defining(runs: list[CellRun], name: str) -> CellRun | None:
    for run in reversed(runs):
        if name in _functions_in(run.text) or any(name in one.binds for one in parse(run.text).statements):
            return run
    return None


def _is_among(text: str, cells: Sequence[str]) -> bool:
    return any(text.strip() == cell.strip() for cell in cells)


def _passes_afresh(name: str, runs: list[CellRun], saved: SavedFile) -> bool:
    here, there = _origin(name, [run.text for run in runs]), _origin(name, saved.cells)
    if here is not None and here == there:
        return True
    replay = Replay(saved.cells, [name])
    with replay.entered():
        function = replay.notebook.variables.get(name)
        return callable(function) and first_failure(catalog.find(name), function) is None


def _origin(name: str, cells: Sequence[str]) -> list[str] | None:
    """The statements that the function comes from. None if files, which may have changed, play a part."""
    needs = needs_of([name], [parse(cell) for cell in cells])
    steps = [statement for cell in needs.statements for statement in cell]
    # Plain definitions leave no trace of earlier tries, so only the last of each counts.
    if all(only_defines(step) and "*" not in step.binds for step in steps):
        last = {bound: step for step in steps for bound in step.binds}
        steps = [last[bound] for bound in sorted(last)]
    return None if FILES in needs.names else [step.data or ast.dump(step.node) for step in steps]
