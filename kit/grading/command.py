"""The options of `kit grade`. Its machinery is imported only when it runs, so that `kit --help` is quick."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write the grades, the class report and the feedback pages.",
)
@click.option(
    "--lesson",
    "--lessons",
    "lessons",
    metavar="LESSON",
    multiple=True,
    help="Count only these lessons: 3, 03_jump_chains or 1,2,3. The default is the whole course.",
)
@click.option(
    "--exercises",
    "exercise_files",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Python file that adds exercises of your own.",
)
@click.option("--hide-names", is_flag=True, help="Have the class report open with names hidden.")
@click.option("--require-sandbox", is_flag=True, help="Grade nothing unless bubblewrap works.")
@click.option(
    "--time-limit",
    metavar="SECONDS",
    type=click.FloatRange(1, 3600),
    default=15,
    show_default=True,
    help="The most that one exercise may take. Waiting for a busy processor does not count.",
)
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1), help="Students at once. The default is one a core."
)
def grade(
    paths: tuple[Path, ...],
    out: Path,
    lessons: tuple[str, ...],
    exercise_files: tuple[Path, ...],
    hide_names: bool,
    require_sandbox: bool,
    time_limit: float,
    jobs: int | None,
) -> None:
    """Grade notebooks, folders or zips, and write a class report.

    A PATH may be a download from Moodle, Canvas or Blackboard, an nbgrader course, or a folder or zip with
    a file, a folder or a zip for each student. The hand-ins are never changed.
    """
    from kit.grading.grade import Options, grade_class
    from kit.grading.run.process import Limits
    from kit.grading.run.runner import GradingError

    options = Options(lessons, exercise_files, Limits(time_limit), jobs, hide_names, require_sandbox)
    try:
        with _ending_like_ctrl_c():
            grade_class(paths, out, options, click.echo)
    except GradingError as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def _ending_like_ctrl_c() -> Iterator[None]:
    """Clean up after students' processes also when the terminal is closed or the command is terminated."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    changed = [number for number in numbers if on_main_thread and signal.getsignal(number) == signal.SIG_DFL]
    for number in changed:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in changed:
            signal.signal(number, signal.SIG_DFL)
