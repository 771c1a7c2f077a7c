"""From one student's files to their result, by the choices that `kit.progress()` makes."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kit.grading.collect import names
from kit.grading.collect.files import MB, File
from kit.grading.collect.handins import PAPERWORK
from kit.grading.collect.notebooks import Shelf
from kit.grading.collect.roster import HandIn
from kit.grading.results import Result, Verdict
from kit.grading.run.runner import Runner, Task
from kit.tutor import catalog
from kit.tutor.saved_work import notebooks as saved
from kit.tutor.saved_work.notebook_file import UnreadableNotebook
from kit.tutor.saved_work.notebooks import Saved

NOT_HANDED_IN = Verdict("unsolved", "No function of this name was handed in.")
MAX_MODULES = 20


def grade_student(hand_in: HandIn, exercises: Sequence[str], shelf: Shelf, runner: Runner) -> Result:
    result = Result(hand_in.student)
    notebooks = _sort_files(hand_in.files, {catalog.find(name).lesson for name in exercises}, shelf, result)
    if all(notebook.problem for notebook in notebooks):
        result.problems = result.problems or ["No notebook was handed in."]
        result.verdicts = dict.fromkeys(exercises, Verdict("error", " ".join(result.problems[:5])))
        return result

    chosen = saved.choose(notebooks)
    verdicts: dict[str, Verdict] = {}
    to_check: dict[Saved, list[str]] = defaultdict(list)
    for name in exercises:
        written = name in chosen and chosen[name].defines[name]
        if not written and (lost := saved.report_on(name, None, notebooks)).status == "error":
            verdicts[name] = Verdict("error", lost.message)
        elif name in chosen:
            to_check[chosen[name]].append(name)
        if written or name in verdicts:
            result.started.add(catalog.find(name).lesson)

    tasks = []
    for notebook, its_exercises in to_check.items():
        try:
            tasks.append(Task(notebook.name, shelf.cells(notebooks[notebook]), list(its_exercises)))
        except UnreadableNotebook as error:  # It has changed since it was first read.
            verdicts |= dict.fromkeys(its_exercises, Verdict("error", f"{notebook.name} {error}."))
    verdicts |= runner.run(tasks, _modules(hand_in.files))
    for task in tasks:
        for cause in dict.fromkeys(task.skip.values()):
            result.notes.append(f"Code outside the functions of {task.name} {cause}, and was skipped.")
    if not chosen:
        result.notes.append("The hand-in has none of the exercises' functions. Were they renamed?")

    result.verdicts = {name: verdicts.get(name, NOT_HANDED_IN) for name in exercises}
    _say_which_version(to_check, notebooks, result)
    return result


def _sort_files(files: list[File], lessons: set[str], shelf: Shelf, result: Result) -> dict[Saved, File]:
    """The files that count, readable or not. What is wrong with any file is added to `result`."""
    readable = [file for file in files if shelf.is_notebook(file) and not shelf.contents(file).problem]
    covered = {catalog.find(name).lesson for name in shelf.exercises(readable)}
    times = sorted({(file.handed_in, file.modified) for file in files})
    notebooks = {}
    for file in files:
        is_notebook = file.problem or shelf.is_notebook(file)
        if not is_notebook and PAPERWORK.fullmatch(file.name):
            continue
        contents, name = shelf.contents(file), _telling_name(file, files)
        problem = f"{name} {contents.problem}." if contents.problem else None
        lesson = names.lesson_in(file.name)
        if problem and readable and lesson not in (None, *lessons):
            continue
        if problem and readable and not is_notebook and lesson in (None, *covered):
            result.notes.append(problem)  # A printout or a screenshot, beside the real thing.
            continue
        if problem:
            result.problems.append(problem)
        age = times.index((file.handed_in, file.modified))
        notebooks[Saved(name, age, contents.defines, problem=problem, attempt=file.attempt)] = file
    return notebooks


def _telling_name(file: File, files: list[File]) -> str:
    """The file's name, with its folder if that is needed to tell it from another."""
    twins = [other.where.split("/") for other in files if other.name == file.name and other is not file]
    route = file.where.split("/")
    length = next((n for n in range(1, len(route)) if all(twin[-n:] != route[-n:] for twin in twins)), 0)
    return "/".join(route[-length:])


def _say_which_version(graded: dict[Saved, list[str]], notebooks: dict[Saved, File], result: Result) -> None:
    for notebook, exercises in graded.items():
        beaten: dict[str, list[str]] = defaultdict(list)
        for name in exercises:
            versions = (None, catalog.find(name).lesson)
            rivals = [
                other.name
                for other in notebooks
                if other is not notebook and name in other.defines and names.lesson_in(other.name) in versions
            ]
            if rivals:
                beaten[" or ".join(rivals[:5])].append(name)
                verdict = result.verdicts[name]
                result.verdicts[name] = replace(
                    verdict, message=f"{verdict.message} (Graded: {notebook.name})"
                )
        for others, shared in beaten.items():
            result.notes.append(f"Graded {notebook.name}, not {others}, for {', '.join(shared)}.")


def _modules(files: list[File]) -> dict[str, bytes]:
    """The .py files that a notebook could import."""
    modules: dict[str, bytes] = {}
    for file in files:
        importable = file.name.endswith(".py") and file.name[:-3].isidentifier() and file.name.isascii()
        if importable and file.path and len(file.name) < 100 and len(modules) < MAX_MODULES:
            with contextlib.suppress(OSError):
                if file.path.stat().st_size <= MB:
                    modules[file.name] = file.path.read_bytes()
    return modules
