"""One run of `kit grade`, from the paths to the files that it writes."""

from collections.abc import Mapping, Sequence

from tqdm import tqdm

from kit.classroom import PROGRESS_BAR, Say, doubts
from kit.classroom.collect.files import Shelf
from kit.classroom.collect.hand_in import HandIn
from kit.classroom.collect.hand_ins import Collection, collect
from kit.classroom.collect.register import Register
from kit.classroom.options import Options
from kit.classroom.out_folder import OutFolder
from kit.classroom.reports import feedback, tables, weeks
from kit.classroom.reports.class_report import ClassReport, Live
from kit.classroom.results import Mark, Result
from kit.classroom.roster import upload
from kit.classroom.roster.roster import Graded, Roster
from kit.classroom.run.grader import open_grader
from kit.classroom.run.jobs import Checked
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

    def collect(self, shelf: Shelf | None = None) -> Collection:
        options, people = self.options, self.roster.people if self.roster else ()
        return collect(
            options.paths,
            self.exercises,
            Register(),
            people=people,
            layout=options.layout,
            avoid=[options.out],
            shelf=shelf,
        )

    def results(self, hand_ins: Sequence[HandIn], checked: Mapping[str, Checked]) -> list[Result]:
        results: dict[str, Result] = {}
        for one in hand_ins:
            missing = Mark("unsolved", _("No function of this name was handed in."))
            result = results.setdefault(one.learner, Result(one.name, dict.fromkeys(self.counted, missing)))
            marks = {name: Mark("error", why) for name, why in one.lost.items()} | one.marks(checked)
            for name, mark in marks.items():
                (result.marks if name in self.counted else result.extras)[name] = mark
            result.started |= {catalog.find(name).lesson for name in one.answered if name in marks}
            result.problems, result.is_readable = one.problems, one.is_readable
            result.notes += one.notes + one.skipped(checked)
            result.files += one.files
        return list(results.values())

    def publish(self, found: Collection, results: Sequence[Result], live: Live | None = None) -> ClassReport:
        chosen = bool(self.options.lessons)
        pages = feedback.file_names(result.student for result in results)
        report = ClassReport(
            results, self.counted, pages, self.protection, chosen, self.options.hide_names, live=live
        )
        doubt = doubts.about_lessons(found, results, self.counted, chosen)
        if doubt:
            report.warnings.append(doubt)
        report.notes += found.notes + [(one.where, one.question) for one in found.doubts]
        report.notes += [
            (result.student, note) for result in results for note in result.problems + result.notes
        ]
        report.notes += [(file.file, file.reason) for file in found.left_out]
        nobodys = found.left_out + found.ignored
        with self.out.draft(always_there="report.html" if live else "") as folder:
            (folder / "feedback").mkdir()
            paths = {student: folder / "feedback" / name for student, name in pages.items()}
            for result in results:
                feedback.write(paths[result.student], result, chosen=chosen)
            if roster := self.roster:
                if not live:
                    doubts.refuse_zeros(doubt, roster, results, chosen)
                keys, held = (
                    {one.name: one.learner for one in found.hand_ins},
                    doubts.without_answers(results),
                )
                marks = {
                    keys[one.student]: Graded(
                        one.total if one.is_readable else None,
                        len(one.marks),
                        "",
                        paths[one.student].read_bytes(),
                        feedback.as_markdown(one, pictures=True),
                        feedback.as_markdown(one, pictures=False),
                    )
                    for one in results
                    if one.student not in held
                }
                filled = upload.fill(roster, found.register, marks)
                (folder / "upload").mkdir()
                for name, content in filled.files.items():
                    (folder / "upload" / name).write_bytes(content)
                report.absent = found.absent
                report.unplaced = dict.fromkeys(
                    found.strangers, _("Nobody who is left on the roster has this name or number.")
                )
                report.warnings += found.warnings
                report.notes[:0] = [(roster.name, note) for note in roster.notes + filled.notes]
            if live:
                (folder / "live.js").write_text(f'window.kitVersion = "{live.version}";\n', encoding="ascii")
            else:
                report.weeks = self.out.history = weeks.so_far(results, [], self.out.history)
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
        return upload.read(path.name, path.read_bytes(), graded, self.options.assignment)


def grade_class(options: Options, say: Say) -> None:
    run = Grading(options, say)
    found = run.collect()
    if not (found.hand_ins or found.doubts):
        raise CommandError(_("There are no hand-ins in {paths}.", paths=", ".join(map(str, options.paths))))
    for download, systems in found.systems.items():
        say(_("{download} was read as: {systems}.", download=download, systems=", ".join(systems)))
    run.out.check(f"feedback/{name}" for name in feedback.file_names(h.name for h in found.hand_ins).values())
    jobs = [job for hand_in in found.hand_ins for job in hand_in.jobs]
    with open_grader(options, {name for job in jobs for name in job.exercises}, say) as grader:
        run.protection = grader.protection
        done = tqdm(grader.check(jobs), _("Grading"), len(jobs), bar_format=PROGRESS_BAR)
        checked = {job.key: result for job, result in done}
    _sum_up(run, run.publish(found, run.results(found.hand_ins, checked)))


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
