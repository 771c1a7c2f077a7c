"""Reads a roster of any kind, and gives the files that go back: that roster filled in, and the feedback."""

import re
from collections.abc import Mapping, Sequence

from kit.classroom.collect.register import Learner, Register, on_roster
from kit.classroom.roster import class_list, moodle_worksheet
from kit.classroom.roster.canvas_gradebook import CanvasGradebook
from kit.classroom.roster.class_list import ClassList
from kit.classroom.roster.moodle_worksheet import MoodleWorksheet
from kit.classroom.roster.roster import Graded, Roster, Upload, zipped
from kit.classroom.roster.sheets import as_text, read_sheet
from kit.errors import CommandError
from kit.language import _

HEADINGS = [moodle_worksheet.IDENTIFIER, *class_list.HEADINGS]


def read(name: str, content: bytes, lessons: Sequence[str] = (), assignment: str | None = None) -> Roster:
    sheet = read_sheet(name, content, lambda cell: any(known.fullmatch(cell) for known in HEADINGS))
    roster: Roster
    if header := MoodleWorksheet.header_in(sheet):
        roster = MoodleWorksheet(sheet, header)
    elif header := CanvasGradebook.header_in(sheet, is_expected=bool(assignment)):
        roster = CanvasGradebook(sheet, header, lessons, assignment)
    else:
        roster = ClassList(sheet)
    if not roster.people:
        raise CommandError(_("{file} names no students. It should have one on each row.", file=name))
    if sheet.is_one_of_several:
        note = _("Of its sheets, {title} was read. To use another, copy it into a new workbook.")
        roster.notes.append(note.format(title=sheet.title))
    return roster


def fill(roster: Roster, register: Register, marks: Mapping[str, Graded]) -> Upload:
    """`marks` are by the learners' keys. Whoever has none keeps their row."""
    upload, rows = Upload(), [list(row) for row in roster.rows]
    feedback: dict[str, bytes] = {}
    zeros = []
    for person, learner in on_roster(roster.people, register).items():
        if graded := marks.get(learner.key):
            place = roster.places[person]
            if graded.total == 0:
                zeros.append(learner.name)
            upload.notes += roster.fill(rows[place], learner, graded)
            upload.notes += _about_the_mark(roster, roster.rows[place], rows[place], learner, graded)
            if isinstance(entry := roster.feedback(person, learner, graded), str):
                upload.notes.append(entry)
            else:
                feedback.setdefault(*entry)
    upload.notes += roster.about_zeros(zeros)
    width = max(map(len, rows))
    for place in roster.places.values():
        rows[place] += [""] * (width - len(rows[place]))
    upload.files[roster.name] = roster.sheet.written([list(map(_harmless, row)) for row in rows])
    upload.files["feedback.zip"] = zipped(feedback)
    return upload


def _about_the_mark(
    roster: Roster, before: list[str], after: list[str], learner: Learner, graded: Graded
) -> list[str]:
    old, new = ("" if roster.mark_column is None else row[roster.mark_column] for row in (before, after))
    has_mark = re.search(r"\w", old)
    if graded.total is None and has_mark:
        return [_("{name} keeps the mark {old}, since nothing could be read.", name=learner.name, old=old)]
    if graded.total is None:
        return [_("{name} gets no mark, since nothing could be read.", name=learner.name)]
    if has_mark and roster.points(old) != roster.points(new):
        return [_("The mark of {name} changes from {old} to {new}.", name=learner.name, old=old, new=new)]
    return []


def _harmless(cell: str) -> str:
    """A number is no formula, and neither is the dash that Moodle writes for no date."""
    return cell if re.fullmatch(r"\s*[-+]?[\d.,]*%?\s*", cell) else as_text(cell)
