"""One run of `kit grade`, from the paths to the files that it writes."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from kit.classroom import PROGRESS_BAR, Say, doubts
from kit.classroom.collect.files import FileIndex
from kit.classroom.collect.hand_ins import Collection, collect
from kit.classroom.options import Options
from kit.classroom.out_folder import OutFolder
from kit.classroom.reports import feedback, tables, weeks
from kit.classroom.reports.class_report import ClassReport, Live
from kit.classroom.results import FileOutcome, Result
from kit.classroom.roster import matching, upload
from kit.classroom.roster.roster import Roster
from kit.classroom.run.grader import cores, open_grader
from kit.classroom.run.student import Grader
from kit.errors import CommandError
from kit.language import _, ngettext
from kit.tutor import catalog

MAX_NOTES_SAID = 20
TABLES_AND_REPORT = ["grades.csv", "results.csv", "files.csv", "report.html"]


class Grading:
    """The steps of grading. All that can be refused is refused here, before any student's code runs."""

    def __init__(self, options: Options, say: Say) -> None:
        self.options, self.say = options, say
        self.exercises = options.exercises()
        self.counted = [name for name in self.exercises if not catalog.find(name).extra]
        self.out = OutFolder(options.out, hand_ins=options.paths)
        for path in options.paths:
            if not options.roster and path.suffix.lower() in (".csv", ".tsv") and path.is_file():
                say(_("If {file} is the roster, put --roster before it.", file=path.name))
        self.roster = roster = self._roster()
        if roster:
            say(_("Roster: {kind}. Names on it: {count}.", kind=roster.title, count=len(roster.people)))
        self.out.check(
            TABLES_AND_REPORT + ([f"upload/{roster.sheet.name}", "upload/feedback.zip"] if roster else [])
        )
        self.protection = ""

    def collect(self, scratch: Path, index: FileIndex | None = None) -> Collection:
        options = self.options
        found = collect(options.paths, scratch, layout=options.layout, avoid=[options.out], index=index)
        if self.roster:
            matching.name_as_on(self.roster, found.hand_ins)
        return found

    def publish(self, found: Collection, results: Sequence[Result], live: Live | None = None) -> ClassReport:  # noqa: C901
        chosen = bool(self.options.lessons)
        pages = feedback.file_names(result.student for result in results)
        report = ClassReport(
            results, self.counted, pages, self.protection, chosen, self.options.hide_names, live=live
        )
        doubt = doubts.about_lessons(found, results, self.counted, chosen)
        if doubt:
            report.warnings.append(doubt)
        report.notes += [(hand_in.student, note) for hand_in in found.hand_ins for note in hand_in.notes]
        report.notes += [
            (result.student, note) for result in results for note in result.problems + result.notes
        ]
        report.notes += [(file.where, file.ignored) for file in found.left_out]
        nobodys = [
            FileOutcome(file.where, "ignored", file.ignored) for file in found.left_out + found.ignored
        ]
        with self.out.draft(always_there="report.html" if live else "") as folder:
            (folder / "feedback").mkdir()
            paths = {student: folder / "feedback" / name for student, name in pages.items()}
            for result in results:
                feedback.write(paths[result.student], result, chosen=chosen)
            if roster := self._roster():
                hand_ins = [one for one in found.hand_ins if one.student in pages]
                matches = matching.match(roster, hand_ins)
                matches.hold_back(
                    doubts.without_answers(results), _("The hand-in answers no exercise that counts.")
                )
                try:
                    doubts.refuse_another_class(roster, matches, len(hand_ins))
                    doubts.refuse_zeros(doubt, roster, results, chosen)
                except CommandError:
                    if not live:  # In mid-lesson the report is still wanted, without an upload.
                        raise
                else:
                    by_student = {result.student: result for result in results}
                    upload.write(folder / "upload", roster, matches, by_student, paths)
                report.absent, report.unplaced = [person.label for person in matches.absent], matches.unplaced
                if matches.is_by_names_alone:
                    report.warnings.append(doubts.OTHER_NUMBERS)
                report.notes[:0] = [(roster.sheet.name, note) for note in matches.notes + roster.notes]
            if live:
                (folder / "live.js").write_text(f'window.kitVersion = "{live.version}";\n', encoding="ascii")
            else:
                report.weeks = self.out.history = weeks.so_far(results, found.weeks, self.out.history)
            tables.write_grades(folder / "grades.csv", results, self.counted)
            tables.write_results(folder / "results.csv", results)
            tables.write_files(folder / "files.csv", results, nobodys)
            report.write(folder / "report.html")
        return report

    def _roster(self) -> Roster | None:
        if (path := self.options.roster) is None:
            return None
        if not self.counted:
            raise CommandError(_("These lessons have only extras, so there are no marks for the roster."))
        if path.resolve() == (self.options.out / "upload" / path.name).resolve():
            raise CommandError(
                _("--roster must be the file as you downloaded it, not the one that the kit filled in.")
            )
        choice = self.options.choice() if self.options.lessons else {}
        graded = [name for lesson, part_ids in choice.items() for name in part_ids or [lesson]]
        return upload.read(path, graded, self.options.assignment)


def grade_class(options: Options, say: Say) -> None:
    run = Grading(options, say)
    with tempfile.TemporaryDirectory(prefix="kit-grade-", ignore_cleanup_errors=True) as scratch:
        found = run.collect(Path(scratch))
        _refuse_if_pointless(options.paths, found)
        for download, systems in found.systems.items():
            say(_("{download} was read as: {systems}.", download=download, systems=", ".join(systems)))
        if run.roster:
            matches = matching.match(run.roster, found.hand_ins)
            doubts.refuse_another_class(run.roster, matches, len(found.hand_ins))
        run.out.check(
            f"feedback/{name}" for name in feedback.file_names(h.student for h in found.hand_ins).values()
        )
        results = _grade_all(run, found)
    _sum_up(run, run.publish(found, results))


def _grade_all(run: Grading, found: Collection) -> list[Result]:
    files = (file for hand_in in found.hand_ins for file in hand_in.files)
    wanted = run.counted if run.options.lessons else found.index.answered(files)
    with (
        ThreadPoolExecutor(run.options.jobs or cores()) as pool,
        open_grader(run.options, wanted, run.say) as workers,
    ):
        run.protection = workers.protection
        results = pool.map(
            lambda one: Grader(run.exercises, workers).grade(one, found.index, len(found.weeks)),
            found.hand_ins,
        )
        return list(tqdm(results, _("Grading"), len(found.hand_ins), bar_format=PROGRESS_BAR))


def _refuse_if_pointless(paths: Sequence[Path], found: Collection) -> None:
    if not found.hand_ins:
        raise CommandError(_("There are no hand-ins in {paths}.", paths=", ".join(map(str, paths))))
    files = [file for hand_in in found.hand_ins for file in hand_in.files]
    if len(files) == 1 and files[0].problem and files[0].name.lower().endswith(".zip"):
        raise CommandError(_("Nothing was graded. {cause}", cause=files[0].problem))


def _sum_up(run: Grading, report: ClassReport) -> None:
    say, out = run.say, run.options.out
    for who, note in report.notes[:MAX_NOTES_SAID]:
        say(f"  {who}: {note}")
    if more := len(report.notes[MAX_NOTES_SAID:]):
        say(
            "  "
            + ngettext(
                "There is {n} more note in the report.", "There are {n} more notes in the report.", more
            )
        )
    count, most = len(report.results), len(run.counted)
    say(
        ngettext(
            "Graded {n} student. Marks are out of {most}.",
            "Graded {n} students. Marks are out of {most}.",
            count,
            most=most,
        )
    )
    if report.absent:
        say(_("Handed in nothing: {names}", names="; ".join(report.absent)))
    if unreadable := [result.student for result in report.results if not result.is_readable]:
        say(_("Nothing could be read, which grades.csv shows as 0: {names}", names="; ".join(unreadable)))
    for student, why in report.unplaced.items():
        say(_("Not in the upload: {student}. {why}", student=student, why=why))
    say(
        _(
            "Open {file}. Beside it are grades.csv, results.csv, files.csv and the feedback pages.",
            file=out / "report.html",
        )
    )
    if run.options.roster:
        say(_("The filled-in roster and feedback.zip are in {folder}.", folder=out / "upload"))
    for warning in report.warnings:  # Last, where they are seen.
        say(warning)
