"""One run of `kit grade`: opens the markbook, has the new work checked, and says what came of it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import pathvalidate
from tqdm import tqdm

from kit.classroom import PROGRESS_BAR, Say
from kit.classroom.collect.register import Doubt
from kit.classroom.grading import Grading
from kit.classroom.markbook import overrides
from kit.classroom.markbook.book import FILE, Markbook
from kit.classroom.out_folder import OutFolder, opened
from kit.classroom.reports import feedback, pages
from kit.classroom.reports.class_report import Stuck, commonest_mistakes
from kit.classroom.run.grader import open_grader
from kit.classroom.run.jobs import Job
from kit.errors import CommandError
from kit.language import _, ngettext
from kit.tutor import catalog

MAX_NOTES_SAID = 20
TABLES_AND_REPORT = [FILE, "markbook.csv", "grades.csv", "results.csv", "files.csv", "report.html"]


@dataclass(frozen=True)
class Options:
    paths: Sequence[Path]
    out: Path
    lessons: Sequence[str] = ()
    due: str | None = None
    answers: Sequence[str] = ()
    removals: Sequence[str] = ()
    exercise_files: Sequence[Path] = ()
    roster: Path | None = None
    assignment: str | None = None
    layout: str | None = None
    hide_names: bool = False
    sandbox: str | None = None
    time_limit: float = 25
    jobs: int | None = None


def grade_class(options: Options, say: Say) -> None:
    with begin(options, say) as (grading, out):
        jobs = _collect(grading, options, out, say)
        if jobs:
            with open_grader(options, {name for job in jobs for name in job.exercises}, say) as grader:
                grading.protection = grader.protection
                running = {job.key: grader.submit(job) for job in jobs}
                # This much of the report is made ready while the box starts.
                pages.load_templates()
                commonest_mistakes(grading.results())
                for key in tqdm(running, _("Grading"), bar_format=PROGRESS_BAR):
                    grading.book.checked[key] = running[key].result()
        grading.add()
        if grading.roster and (slip := grading.slip()):
            raise CommandError(slip + "\n" + _("Nothing was written, so that no wrong marks get uploaded."))
        publish(grading, options, out)
    _sum_up(grading, options.out, say)
    if grading.found.doubts:
        raise CommandError("\n".join(_how_to_answer(grading.found.doubts)))


@contextmanager
def begin(options: Options, say: Say) -> Iterator[tuple[Grading, OutFolder]]:
    """All that can be refused without the hand-ins is refused here."""
    for file in options.exercise_files:
        catalog.add_exercises_from(file)
    with opened(options.out, "grade", options.paths, read_back=FILE) as out:
        book = _open_markbook(out)
        if not (options.paths or options.roster or book.learners):
            raise CommandError(
                _("There is no markbook in {folder} yet. Name the hand-ins to grade.", folder=out.path)
            )
        for name in options.removals:
            book.remove(name)
        for answer in options.answers:
            doubt, _equals, text = answer.partition("=")
            if not (text.strip() and options.paths):
                raise CommandError(_("Write --answer as ID=ANSWER, and name the same hand-ins again."))
            book.register.answer(doubt, text)
        grading = Grading(book)
        if options.paths or options.lessons or options.due is not None:
            grading.choose(options.lessons, options.due)
        _read_roster(grading, options, say)
        roster = grading.roster
        out.check(TABLES_AND_REPORT + ([f"upload/{roster.name}", "upload/feedback.zip"] if roster else []))
        yield grading, out


def publish(
    grading: Grading, options: Options, out: OutFolder, stuck: Sequence[Stuck] | None = None
) -> dict[str, bytes]:
    """Each assignment's upload has a copy of its own, since the next one's may have the same names."""
    if (path := out.path / overrides.FILE).exists():
        overrides.read(grading.book, path.read_bytes())
    files = grading.files(hide_names=options.hide_names, stuck=stuck)
    folder = pathvalidate.sanitize_filename(grading.work.name[:100], "_")
    uploads = {name.removeprefix("upload/"): files[name] for name in files if name.startswith("upload/")}
    files |= {f"uploads/{folder}/{name}": content for name, content in uploads.items()}
    out.write(files, keep=("upload/", "uploads/"))
    return files


def _open_markbook(out: OutFolder) -> Markbook:
    if (out.path / FILE).exists():
        return Markbook.from_bytes((out.path / FILE).read_bytes())
    if FILE in out.written:
        message = _("{file} is missing. Put it back, or choose another --out to start a new markbook.")
        raise CommandError(message.format(file=out.path / FILE))
    return Markbook.from_bytes(out.record.read_bytes()) if out.written else Markbook()


def _read_roster(grading: Grading, options: Options, say: Say) -> None:
    if (path := options.roster) is None:
        for path in options.paths:
            if path.suffix.lower() in (".csv", ".tsv", ".xlsx") and path.is_file():
                say(_("If {file} is the roster, put --roster before it.", file=path.name))
        return
    if any(path.resolve().is_relative_to((options.out / name).resolve()) for name in ("upload", "uploads")):
        raise CommandError(
            _("--roster must be the file as you downloaded it, not the one that the kit filled in.")
        )
    work = grading.work
    roster = grading.set_roster(path.name, path.read_bytes(), options.assignment)
    say(_("Roster: {kind}. Names on it: {count}.", kind=roster.title, count=len(roster.people)))
    if grading.work is not work:
        say(_("{file} is the sheet of {work}.", file=roster.name, work=grading.work.name))


def _collect(grading: Grading, options: Options, out: OutFolder, say: Say) -> list[Job]:
    jobs = grading.collect(options.paths, options.layout, avoid=[options.out])
    while grading.found.doubts and sys.stdin.isatty() and _ask(grading, grading.found.doubts[0], say):
        jobs = grading.collect(options.paths, options.layout, avoid=[options.out])
    found = grading.found
    found.refuse_if_empty(options.paths)
    for download, systems in found.systems.items():
        say(_("{download} was read as: {systems}.", download=download, systems=", ".join(systems)))
    if found.new and grading.book.learners:
        say(_("New in the markbook: {names}", names="; ".join(found.new)))
    if (path := out.path / overrides.FILE).exists():  # A mistake in it is told before any code runs.
        known = grading.book.assignments
        trial = Markbook(found.register, known if grading.work in known else [*known, grading.work])
        overrides.read(trial, path.read_bytes())
    names = feedback.file_names(learner.name for learner in found.register.learners.values())
    out.check(f"{folder}/{name}" for name in names.values() for folder in ("feedback", "term"))
    return jobs


def _ask(grading: Grading, doubt: Doubt, say: Say) -> bool:
    """False if the teacher leaves the question for later."""
    choices = dict(enumerate(doubt.choices, 1))
    say(doubt.question)
    for number, choice in choices.items():
        say(f"  {number}. {doubt.choices[choice]}")
    prompt = _("A number, or Enter for later")
    if doubt.takes_a_name:
        prompt = _("A number or a name, or Enter for later")
    while text := click.prompt(prompt, default="", show_default=False).strip():
        if answer := choices.get(int(text)) if text.isdecimal() else doubt.takes_a_name and text:
            grading.book.register.answer(doubt.id, answer)
            return True
    return False


def _how_to_answer(doubts: Sequence[Doubt]) -> Iterator[str]:
    yield _("The rest is graded. To answer a question, give the same command again with one of its lines.")
    for doubt in doubts:
        yield doubt.question
        choices = doubt.choices | ({_("NAME"): _("Another student")} if doubt.takes_a_name else {})
        for choice, words in choices.items():
            # A shell would act on some signs in a name, so such a one is left for the teacher to type.
            is_plain = all(sign.isalnum() or sign in " ,.'()-_@" for sign in choice)
            yield f'  --answer "{doubt.id}={choice if is_plain else _("NAME")}"   ({words})'


def _say_notes(notes: Sequence[tuple[str, str]], say: Say) -> None:
    for who, note in notes[:MAX_NOTES_SAID]:
        say(f"  {who}: {note}")
    if more := len(notes[MAX_NOTES_SAID:]):
        rest = ngettext(
            "There is {n} more note in the report.", "There are {n} more notes in the report.", more
        )
        say(f"  {rest}")


def _sum_up(grading: Grading, out: Path, say: Say) -> None:
    remarks, results = grading.remarks, [one for one in grading.results() if not one.is_absent]
    old = set(remarks.old_notes)
    _say_notes([note for note in remarks.notes if note not in old], say)
    count, most = len({one.learner for one in grading.found.hand_ins}), len(grading.work.exercises)
    if count:
        say(
            ngettext(
                "Graded {n} student. Marks are out of {most}.",
                "Graded {n} students. Marks are out of {most}.",
                count,
                most=most,
            )
        )
    else:
        say(_("Nothing new was graded. Marks are out of {most}.", most=most))
    lists = {
        _("Handed in nothing: {names}"): remarks.absent,
        _("Late: {names}"): [one.student for one in results if one.is_late],
        _("Nothing could be read, so they have no mark: {names}"): [
            one.student for one in results if one.total is None and not one.is_readable
        ],
        _("Your own mark stands for: {names}"): [one.student for one in grading.results() if one.is_teachers],
        _("Assignments in the markbook: {names}"): [work.name for work in grading.book.assignments],
    }
    for text, names in lists.items():
        if names:
            say(text.format(names="; ".join(names)))
    for student, why in remarks.unplaced.items():
        say(_("Not in the upload: {student}. {why}", student=student, why=why))
    where = _("Open {file}. Beside it are markbook.csv, grades.csv, the feedback and the term reports.")
    say(where.format(file=out / "report.html"))
    if grading.roster:
        say(_("The filled-in roster and feedback.zip are in {folder}.", folder=out / "upload"))
    elif (out / "upload").is_dir():
        say(_("{folder} is from an earlier run. To renew it, add --roster.", folder=out / "upload"))
    for warning in remarks.warnings:  # Last, where they are seen.
        say(warning)
