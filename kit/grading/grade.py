"""One run of `kit grade`, from the paths to the files that it writes."""

import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from kit.grading.collect import handins
from kit.grading.collect.files import Reader
from kit.grading.collect.notebooks import Shelf
from kit.grading.collect.roster import HandIn
from kit.grading.reports import tables
from kit.grading.reports.pages import Pages
from kit.grading.results import Result
from kit.grading.run.process import Limits, end_strays
from kit.grading.run.runner import GradingError, Runner
from kit.grading.run.sandbox import Sandbox
from kit.grading.run.student import grade_student
from kit.tutor import catalog

MAX_NOTES_SAID = 20


@dataclass(frozen=True)
class Options:
    lessons: Sequence[str]
    exercise_files: Sequence[Path]
    limits: Limits
    jobs: int | None
    hide_names: bool
    require_sandbox: bool


def grade_class(paths: Sequence[Path], out: Path, options: Options, say: Callable[[str], None]) -> None:
    exercises = _exercises(options)
    if out.resolve() in [path.resolve() for path in paths]:
        raise GradingError("--out must be a folder of its own, not the one with the hand-ins.")
    sandbox = Sandbox.best()
    if options.require_sandbox and not sandbox.bubblewrap:
        raise GradingError(f"There is no sandbox: {sandbox.reason}.")
    say(str(sandbox))

    with tempfile.TemporaryDirectory(prefix="kit-grade-", ignore_cleanup_errors=True) as name:
        scratch, shelf = Path(name).resolve(), Shelf()
        found = handins.collect(paths, Reader(scratch, avoid=[out, scratch]), shelf)
        _refuse_if_pointless(paths, found)
        _make_writable(out)
        students = [hand_in.student for hand_in in found.hand_ins]
        pages = Pages(out, students, exercises, chosen=bool(options.lessons))
        runner = Runner(scratch, sandbox, options.limits, options.exercise_files)
        results = _grade_all(found.hand_ins, exercises, shelf, runner, pages, options.jobs or _cores())

    notes = [(result.student, note) for result in results for note in result.problems + result.notes]
    notes += [("Left out", f"{file.where} is not a notebook.") for file in found.left_out]
    tables.write_grades(out / "grades.csv", results, exercises)
    tables.write_results(out / "results.csv", results)
    pages.finish(results, notes, str(sandbox), hide_names=options.hide_names)

    for who, note in notes[:MAX_NOTES_SAID]:
        say(f"  {who}: {note}")
    if notes[MAX_NOTES_SAID:]:
        say(f"  ... and {len(notes) - MAX_NOTES_SAID} more notes, in the report.")
    say(f"Graded {len(results)} student{'s' * (len(results) != 1)}. Full marks: {len(exercises)}.")
    started = sorted({lesson for result in results for lesson in result.started})
    if not options.lessons and 0 < len(started) < len({catalog.find(name).lesson for name in exercises}):
        numbers = ",".join(lesson[:2] if lesson in catalog.lessons() else lesson for lesson in started)
        say(f"To count only the lessons that were handed in, add: --lesson {numbers}")
    say(f"Open {out / 'report.html'}. Beside it are grades.csv, results.csv and the feedback pages.")


def _grade_all(
    hand_ins: list[HandIn],
    exercises: list[str],
    shelf: Shelf,
    runner: Runner,
    pages: Pages,
    jobs: int,
) -> list[Result]:
    def grade_one(hand_in: HandIn) -> Result:
        result = grade_student(hand_in, exercises, shelf, runner)
        bar.update()
        return result

    results = []
    bar = tqdm(total=len(hand_ins), desc="Grading", unit=" students")
    pool = ThreadPoolExecutor(jobs)  # Each thread only watches a process, which does the work.
    try:
        for result in pool.map(grade_one, hand_ins):
            pages.add(result)
            results.append(result.brief())
    finally:
        runner.cancel.set()
        pool.shutdown(cancel_futures=True)
        bar.close()
        if not runner.sandbox.bubblewrap:
            end_strays(runner.scratch)
    return results


def _exercises(options: Options) -> list[str]:
    for file in options.exercise_files:
        try:
            catalog.add_exercises_from(file)
        except Exception as error:
            raise GradingError(f"{file} could not be run: {type(error).__name__}: {error}") from None
    known = catalog.exercises()
    lessons = list(dict.fromkeys(exercise.lesson for exercise in known.values()))
    chosen = set()
    for wanted in (word.strip() for words in options.lessons for word in words.split(",")):
        stem = Path(wanted).stem
        named = [lesson for lesson in lessons if stem in (lesson, lesson[3:]) or stem.zfill(2) == lesson[:2]]
        if not named:
            raise GradingError(f"No lesson {wanted!r} has exercises. Choose from: {', '.join(lessons)}.")
        chosen.update(named)
    return [name for name, exercise in known.items() if not chosen or exercise.lesson in chosen]


def _refuse_if_pointless(paths: Sequence[Path], found: handins.Collection) -> None:
    if not found.hand_ins:
        raise GradingError(f"There are no hand-ins in {', '.join(map(str, paths))}.")
    files = [file for hand_in in found.hand_ins for file in hand_in.files]
    if len(files) == 1 and files[0].problem and files[0].name.lower().endswith(".zip"):
        raise GradingError(f"Nothing was graded: {files[0].name} {files[0].problem}.")


def _make_writable(out: Path) -> None:
    """Find out now, and not after the whole class, that Excel still has last week's grades open."""
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    for path in (out / "grades.csv", out / "results.csv", out / "report.html"):
        try:
            if path.exists():
                path.open("ab").close()
        except OSError as error:
            raise GradingError(f"Can't write {path} ({error.strerror}). Is it open in a program?") from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
