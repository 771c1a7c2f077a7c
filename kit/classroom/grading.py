"""A teacher's work on one markbook, for the command and the desk. It runs no code and writes no file.

grading = Grading(Markbook.from_bytes(saved))
grading.choose(["3.1"], due="2027-03-01")
for job in grading.collect(paths):
    grading.book.checked[job.key] = what_a_box_makes_of(job)
grading.add()
grading.files()
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kit.classroom.collect.files import Parser
from kit.classroom.collect.hand_in import HandIn
from kit.classroom.collect.hand_ins import Collection, collect
from kit.classroom.collect.register import on_roster
from kit.classroom.markbook import assignments, standing
from kit.classroom.markbook.assignments import Assignment
from kit.classroom.markbook.book import FILE, Markbook
from kit.classroom.markbook.record import Record
from kit.classroom.markbook.standing import Result
from kit.classroom.reports import feedback, tables
from kit.classroom.reports.class_report import ClassReport, Remarks, Stuck
from kit.classroom.roster import upload
from kit.classroom.roster.roster import Graded, Roster
from kit.classroom.run.jobs import Job
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog


class Grading:
    """`work` is the assignment in hand, and `found` what was last collected for it."""

    def __init__(self, book: Markbook) -> None:
        self.book = book
        self.work = book.find(book.latest) or next(reversed(book.assignments), assignments.named_by([]))
        self.found = Collection(book.register)
        self.roster: Roster | None = None
        self.remarks = Remarks()  # As of the last `files`.
        self.protection = ""
        self._parser = Parser()
        self._is_named = False  # Whether the teacher chose the work in hand.
        self._was_graded = False  # Whether any of it had come in before the last `collect`.
        self._before: dict[tuple[str, str], float] = {}  # Marks that may rise, by learner and assignment.
        self._news: list[tuple[str, str]] = []  # Notes from the last `add`.

    def choose(self, words: Sequence[str], due: str | None = None) -> None:
        """Take up the work that `--lesson` names. It is set once it has a due date or an answer."""
        work = self.book.find(",".join(words) or assignments.WHOLE_COURSE)
        if work is None or not work.lessons.keys() - catalog.everything().keys():
            named = assignments.named_by(words)
            work = work or named
            work.lessons |= named.lessons  # The course may have gained a small step since.
        self.work, self.found, self.roster = work, Collection(self.book.register), None
        self._is_named, self._before, self._news = True, {}, []
        if due is not None:
            self.set_due(due)

    def set_due(self, due: str) -> None:
        if not self.work.is_chosen:
            raise CommandError(_("--due needs --lesson, to say which work is due."))
        self.work.due = due and assignments.due_date(due)
        self._set()

    def set_roster(self, name: str, content: bytes, column: str | None = None) -> Roster:
        """A class list, or this work's sheet from Moodle or Canvas. Its people join at the next `add`.

        If no work was chosen, a sheet that the markbook knows takes up its own assignment.
        """
        if not self.work.exercises:
            raise CommandError(_("These lessons have only extras, so there are no marks for the roster."))
        parts = [word for word in self.work.name.split(",") if "." in word]
        titles = parts or list(self.work.by_lesson(self.work.exercises))
        self.roster = upload.read(name, content, titles if self.work.is_chosen else [], column)
        if not self._is_named and len(owners := self._owners(self.roster)) == 1:
            self.work = owners[0]
        return self.roster

    def collect(
        self, paths: Sequence[Path], layout: str | None = None, avoid: Iterable[Path] = ()
    ) -> list[Job]:
        """Find whose work is whose. Gives the jobs whose results `book.checked` lacks."""
        known = catalog.everything()
        if paths and (unknown := [name for name in self.work.exercises if name not in known]):
            message = _("The kit does not know {names}. Give their file with --exercises.")
            raise CommandError(message.format(names=", ".join(unknown)))
        people = self.roster.people if self.roster else ()
        set_before = {name: None for work in self._other_work() for name in work.exercises}
        found = collect(
            paths,
            self._asked(),
            self.book.register,
            set_before=[name for name in set_before if name in known and name not in self.work.lessons],
            people=people,
            layout=layout,
            avoid=avoid,
            parser=self._parser,
        )
        if self.roster and (cause := self._why_not_its_sheet(self.roster, found.hand_ins)):
            self.roster = None
            raise CommandError(cause)
        self.found = found
        self._look_back()
        jobs = {job.key: job for one in self.found.hand_ins for job in one.jobs}
        return [job for key, job in jobs.items() if key not in self.book.checked]

    def is_ready(self, hand_in: HandIn) -> bool:
        return all(job.key in self.book.checked for job in hand_in.jobs)

    def add(self, hand_ins: Iterable[HandIn] | None = None) -> None:
        """Enter the hand-ins that have been checked. It may be called again as more results come."""
        book, found, waiting = self.book, self.found, set[str]()
        book.register, self._news = found.register, []
        settled = {one.id for one in book.doubts if one.where.partition("/")[0] in found.systems}
        settled.update(one.id for one in found.doubts)
        if found.hand_ins:
            settled.update(book.register.answers)
        book.doubts = [one for one in book.doubts if one.id not in settled] + found.doubts
        for one in found.hand_ins if hand_ins is None else hand_ins:
            if one.learner in waiting or not self.is_ready(one):
                waiting.add(one.learner)  # Their later hand-ins must not overtake this one.
                continue
            book.removed = [key for key in book.removed if key != one.learner]
            self._enter(one)
        self._take_the_sheets_times()
        is_answered = any(not (one.is_blank or one.is_absent) for one in self.results())
        if found.hand_ins and is_answered and (self.work.is_chosen or not book.assignments):
            self._set()
            self._remember_its_numbers()
        book.latest = self.work.name if self.work in book.assignments else book.latest

    def results(self) -> list[Result]:
        """Everybody's, in the work in hand."""
        return [standing.result_of(self.book, one, self.work) for one in standing.in_order(self.book)]

    def slip(self) -> str:
        """Why the marks should go to no roster: the work in hand is not what came in."""
        results = [one for one in self.results() if one.is_readable and not one.is_absent]
        is_for_a_system = self.roster and self.roster.system and not self.work.is_chosen
        is_slip = is_for_a_system or all(one.is_blank for one in results)
        return self._about_the_lessons(results) if is_slip else ""

    def saved(self) -> bytes:
        """The markbook's file. Work that nobody has answered was named by mistake, and leaves no zeros."""
        records, asked = dict(self.book.records), self._asked()
        if self.work not in self.book.assignments:
            for key, record in self.book.records.items():
                kept = [one for one in record.deliveries if one.written or one.asked != asked]
                records[key] = replace(record, deliveries=kept)
        return replace(self.book, records=records).to_bytes()

    def files(self, *, hide_names: bool = False, stuck: Sequence[Stuck] | None = None) -> dict[str, bytes]:
        """Every sheet and page, by its name in the class's folder."""
        book, work, results = self.book, self.work, self.results()
        shown = [one for one in results if not one.is_absent or one.is_teachers]
        progress = [standing.progress_of(book, learner) for learner in standing.in_order(book)]
        # In the order in which they joined, so that a newcomer takes nobody's page.
        names = feedback.file_names(learner.name for learner in book.learners)
        pages = {
            one.student: feedback.page(one, work)
            for one in results
            if not one.is_absent or one.is_teachers or one.comment
        }
        self.remarks = self._remarks(results)
        files = {
            FILE: self.saved(),
            "markbook.csv": tables.markbook(progress, book.assignments, len(standing.what_was_set(book))),
            "grades.csv": tables.grades(results, work.exercises),
            "results.csv": tables.verdicts(results),
            "files.csv": tables.files(results, self.found.left_out + self.found.ignored),
            **{f"feedback/{names[student]}": page for student, page in pages.items()},
            **{f"term/{names[one.learner.name]}": feedback.term_page(book, one) for one in progress},
        }
        if self.roster and not self.slip():
            files |= self._upload(self.roster, shown, pages)
        report = ClassReport(
            work, shown, book.assignments, progress, names, self.remarks, self.protection, hide_names, stuck
        )
        return files | {"report.html": report.page()}

    def _asked(self) -> list[str]:
        known = catalog.everything()
        return [name for name in self.work.lessons if name in known]

    def _set(self) -> None:
        if self.work not in self.book.assignments:
            self.book.assignments.append(self.work)

    def _other_work(self) -> list[Assignment]:
        return [one for one in self.book.assignments if one.is_chosen and one != self.work]

    def _look_back(self) -> None:
        """Notes how things stand before the hand-ins are entered, and which earlier answers to check."""
        book, exercises = self.book, set(self.work.exercises)
        assigned = [one.lessons.keys() for one in book.assignments if one.is_chosen or one == self.work]
        self._was_graded = any(
            one.written and exercises.issubset(one.asked) and any(its >= set(one.asked) for its in assigned)
            for record in book.records.values()
            for one in record.deliveries
        )
        self._before = {}
        for one in self.found.hand_ins:
            one.mended = book.records.get(one.learner, Record()).worth_checking(one.mended)
            for work in self._other_work():
                if not one.mended.keys().isdisjoint(work.exercises):
                    learner = self.found.register.learners[one.learner]
                    self._before[one.learner, work.name] = standing.result_of(book, learner, work).total or 0

    def _enter(self, hand_in: HandIn) -> None:
        record, checked = self.book.records.setdefault(hand_in.learner, Record()), self.book.checked
        for work in self._other_work():
            record.mend(hand_in, work.exercises, checked)
        if self._would_make_a_false_zero(hand_in):
            self._news.append(
                (hand_in.name, _("The hand-in holds nothing of this work, and changes nothing."))
            )
        elif record.add(hand_in, self._asked(), checked):
            self._news.append((hand_in.name, _("The markbook has work with a later date, and that counts.")))

    def _would_make_a_false_zero(self, hand_in: HandIn) -> bool:
        """Once the work has been graded, a hand-in with none of it may well be another week's."""
        book, marks = self.book, hand_in.marks(self.book.checked)
        holds_any = hand_in.lost or any(
            one.is_written or marks[name].status == "passed" for name, one in hand_in.answers.items()
        )
        if holds_any or not self._was_graded:
            return False
        learner = book.register.learners[hand_in.learner]
        return standing.result_of(book, learner, standing.whole_of(book, self.work)).total is None

    def _take_the_sheets_times(self) -> None:
        here = {one.learner for one in self.found.hand_ins}
        dated = [one for one in self.roster.people if one.handed_in] if self.roster else []
        for person, learner in on_roster(dated, self.book.register).items():
            record = self.book.records.get(learner.key, Record())
            if not record.date(person.ids[0], person.handed_in) and learner.key not in here:
                note = _("The worksheet has a later date than the work that was graded. Download it again.")
                self._news.append((learner.name, note))

    def _owners(self, roster: Roster) -> list[Assignment]:
        """The assignments that this sheet, or the download that goes with it, was used for."""
        numbers = roster.known_by
        if roster.system == "moodle":  # A number may be a group's or another site's, as its name shows.
            numbers = {person.ids[0] for person in on_roster(roster.people, self.book.register)}
        return [work for work in self.book.assignments if not numbers.isdisjoint(work.known_by)]

    def _why_not_its_sheet(self, roster: Roster, hand_ins: Sequence[HandIn]) -> str:
        work, owners = self.work, self._owners(roster)
        if not roster.system or work in owners:
            return ""
        has_another = any(number.startswith(f"{roster.system}:") for number in work.known_by)
        sources = {one.source for one in hand_ins} - {""}
        # A teacher may use one assignment of the system all term, or correct the parts that they named.
        is_used_again = hand_ins and (not sources or sources & roster.known_by)
        is_corrected = any(work.lessons.keys() & one.lessons.keys() for one in owners)
        if owners and (has_another or not work.is_chosen or not (is_used_again or is_corrected)):
            return _(
                "{file} is the sheet of {owner}, so it can't take the marks of {work}. "
                "Choose {owner}, or give the sheet of {work}.",
                file=roster.name,
                owner=owners[-1].name,
                work=work.name,
            )
        if has_another and not hand_ins and (roster.system == "moodle" or not self._is_named):
            return _(
                "{file} is not the sheet that {work} was graded with. "
                "Choose the work that it is for, and give its download too.",
                file=roster.name,
                work=work.name,
            )
        return ""

    def _remember_its_numbers(self) -> None:
        """Work that has numbers takes none of another's: a later week's download may be graded for it."""
        work, numbers = self.work, {one.source for one in self.found.hand_ins} - {""}
        if self.roster and (not numbers or numbers & self.roster.known_by):
            numbers |= self.roster.known_by
        is_anothers = any(numbers.intersection(one.known_by) for one in self._other_work())
        if work.is_chosen and not (work.known_by and is_anothers):
            work.known_by = sorted(numbers.union(work.known_by))

    def _about_mended_work(self) -> list[str]:
        risen: dict[str, list[str]] = {}
        for (key, name), before in self._before.items():
            learner, work = self.book.register.learners.get(key), self.book.find(name)
            now = standing.result_of(self.book, learner, work) if learner and work else None
            if now and (now.total or 0) > before:
                text = _("{student} now has {mark}, late") if now.is_late else _("{student} now has {mark}")
                risen.setdefault(name, []).append(text.format(student=now.student, mark=f"{now.total:g}"))
        warning = _(
            "Later work raised marks in {work}: {marks}. If you uploaded its sheet, fill that in again."
        )
        return [warning.format(work=name, marks="; ".join(marks)) for name, marks in risen.items()]

    def _upload(self, roster: Roster, results: list[Result], pages: dict[str, bytes]) -> dict[str, bytes]:
        held = dict.fromkeys(_mostly_blank(results), _("The hand-in answers no exercise that counts."))
        held |= {
            one.student: _("Not all of the work could be marked.")
            for one in results
            if one.is_readable and one.waiting and not one.is_teachers
        }
        marks = {
            one.key: Graded(
                one.total,
                len(one.marks),
                one.comment,
                pages[one.student],
                feedback.as_markdown(one, pictures=True),
                feedback.as_markdown(one, pictures=False),
            )
            for one in results
            if one.student not in held
        }
        filled = upload.fill(roster, self.book.register, marks)
        self.remarks.unplaced = held | dict.fromkeys(
            self.found.strangers, _("Nobody who is left on the roster has this name or number.")
        )
        self.remarks.notes[:0] = [(roster.name, note) for note in roster.notes + filled.notes]
        return {f"upload/{name}": content for name, content in filled.files.items()}

    def _remarks(self, results: list[Result]) -> Remarks:
        found, doubts = self.found, self.book.doubts
        kept = [(one.student, note) for one in results for note in one.problems + one.notes]
        here = {one.name for one in found.hand_ins}
        old = [note for note in kept if note[0] not in here]
        notes = found.notes + kept + list(dict.fromkeys(self._news))
        notes += [(file.file, file.reason) for file in found.left_out]
        # Their work may be here: it is in doubt, or is still being checked.
        in_doubt = here | {choice for doubt in doubts for choice in doubt.choices}
        absent = [one.student for one in results if one.is_absent and one.student not in in_doubt]
        if self.roster:
            absent = [student for student in absent if student in found.absent]
        plain = [*found.warnings, *_about_unmarked(results), *self._about_lateness()]
        plain += self._about_mended_work()
        warnings = [*plain, self._about_the_lessons([one for one in results if not one.is_absent])]
        warnings += [_("Not graded until you answer: {question}", question=one.question) for one in doubts]
        return Remarks(list(filter(None, warnings)), notes, absent, for_any_reader=plain, old_notes=old)

    def _about_lateness(self) -> Iterator[str]:
        deadline = self.work.deadline
        undated = [one for one in self.found.hand_ins if one.clock == "download" and one.is_late is None]
        if deadline and any(one.when >= deadline for one in undated):
            yield _(
                "The download does not say when work was handed in, so it can't show who was late. "
                "For Moodle, add its grading worksheet as the roster."
            )

    def _about_the_lessons(self, results: list[Result]) -> str:
        answered = {name for one in self.found.hand_ins for name in one.answered} & catalog.exercises().keys()
        if blank := _mostly_blank(results):
            doubt = _(
                "Hand-ins with no answer to any exercise that counts: {count} of {all}.",
                count=len(blank),
                all=len(results),
            )
            words = assignments.words_for(answered - self.work.lessons.keys())
            return f"{doubt} {_('Did you mean --lesson {numbers}?', numbers=words)}" if words else doubt
        work = self.work
        if not work.is_chosen and 0 < len(work.by_lesson(answered)) < len(work.by_lesson(work.exercises)):
            return _(
                "Marks are out of the whole course. To count only what came in, add: --lesson {numbers}",
                numbers=assignments.words_for(answered),
            )
        return ""


def _mostly_blank(results: Sequence[Result]) -> list[str]:
    """Those who answered nothing that counts, if they are most of the class. A few such are ordinary."""
    readable = [one for one in results if one.is_readable and one.marks]
    blank = [one.student for one in readable if one.is_blank]
    return blank if 2 * len(blank) > len(readable) else []


def _about_unmarked(results: Sequence[Result]) -> list[str]:
    causes: dict[str, dict[str, None]] = {}
    for result in results:
        for mark in result.marks.values():
            if mark.status == "unmarked" and not result.is_teachers:
                causes.setdefault(mark.message, {})[result.student] = None
    warning = _(
        "Not marked, through no fault of theirs: {names}. {cause} "
        "Mend that and grade again, or give a mark yourself."
    )
    return [warning.format(names="; ".join(students), cause=cause) for cause, students in causes.items()]
