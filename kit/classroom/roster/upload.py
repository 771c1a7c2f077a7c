"""Reads a roster of any kind, and writes the folder `upload/`."""

import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from kit.classroom.reports.tables import as_text
from kit.classroom.results import Result
from kit.classroom.roster import class_list, moodle_worksheet
from kit.classroom.roster.canvas_gradebook import CanvasGradebook
from kit.classroom.roster.class_list import ClassList
from kit.classroom.roster.matching import Matches
from kit.classroom.roster.moodle_worksheet import MoodleWorksheet
from kit.classroom.roster.roster import Roster, number, read_sheet
from kit.errors import CommandError
from kit.language import _

HEADINGS = [moodle_worksheet.IDENTIFIER, class_list.NAME, class_list.LOGIN]


def read(path: Path, lessons: Sequence[str] = (), assignment: str | None = None) -> Roster:  # noqa: C901
    table = read_sheet(path, lambda cell: any(known.fullmatch(cell) for known in HEADINGS))
    roster: Roster
    if header := MoodleWorksheet.header_in(table):
        roster = MoodleWorksheet(table, header)
    elif header := CanvasGradebook.header_in(table):
        roster = CanvasGradebook(table, header, lessons, assignment)
    else:
        roster = ClassList(table)
    if not roster.people:
        raise CommandError(_("{file} names no students. It should have one on each row.", file=path.name))
    uses = Counter(person.name for person in roster.people)
    for place, person in enumerate(roster.people, 1):
        person.label = f"{person.name} ({person.number or place})" if uses[person.name] > 1 else person.name
    for person in roster.people:
        if roster.system and any(person.row[len(roster.header) :]):
            raise CommandError(
                _(
                    "In {file}, the row of {name} has more cells than the headings.",
                    file=path.name,
                    name=person.name,
                )
            )
    if roster.system and not table.encoding.startswith("utf-8"):
        roster.notes.append(
            _(
                "The roster's encoding is {name}, and is kept. The upload must be told so.",
                name=table.encoding,
            )
        )
    if roster.system == "moodle" and table.separator != ",":
        roster.notes.append(
            _(
                "Its separator is {sign}, and is kept. Choose that when you upload it.",
                sign=repr(table.separator),
            )
        )
    return roster


def write(
    folder: Path, roster: Roster, matches: Matches, results: Mapping[str, Result], pages: Mapping[str, Path]
) -> None:
    """`results` and the feedback `pages` are by student. Whoever handed in nothing keeps their row."""
    folder.mkdir()
    with zipfile.ZipFile(folder / "feedback.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        written = set()
        for person, hand_in in matches.pairs.items():
            result, page, before = results[hand_in.student], pages[hand_in.student], list(person.row)
            roster.fill(person, result)
            old, new = (row[roster.mark_column] if roster.mark_column else "" for row in (before, person.row))
            has_mark = re.search(r"\w", old)
            if not result.is_readable:
                kept = _(
                    "{name} keeps the mark {old}, since nothing could be read.", name=person.label, old=old
                )
                none = _("{name} gets no mark, since nothing could be read.", name=person.label)
                roster.notes.append(kept if has_mark else none)
            elif has_mark and number(old) != number(new):
                roster.notes.append(
                    _("The mark of {name} changes from {old} to {new}.", name=person.label, old=old, new=new)
                )
            for name, content in roster.feedback(person, hand_in, result, page):
                if name not in written:
                    written.add(name)
                    archive.writestr(name, content)
    for person in roster.people:
        for column in roster.name_columns:
            person.row[column] = as_text(person.row[column])
        person.row += [""] * (len(roster.header) - len(person.row))
    (folder / roster.sheet.name).write_bytes(roster.sheet.written(roster.rows))
