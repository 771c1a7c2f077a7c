"""One class on the desk: its markbook, and the files that were last dropped on it."""

import json
from base64 import b64decode, b64encode
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kit.classroom.grading import Grading
from kit.classroom.markbook import assignments
from kit.classroom.markbook.book import Markbook
from kit.classroom.run.jobs import Job
from kit.errors import CommandError
from kit.tutor import catalog


@dataclass
class Drop:
    """A download and its sheet. They belong together, though they may be dropped one after the other."""

    paths: list[Path] = field(default_factory=list)
    sheet: tuple[str, bytes] | None = None
    column: str | None = None  # Of a Canvas gradebook.
    before: Markbook | None = None  # The markbook without these hand-ins, should they be for other work.
    is_filed: bool = False
    is_confirmed: bool = False  # The teacher has said that it is for the work in hand.


class Class:
    def __init__(self, name: str, book: Markbook | None = None) -> None:
        self.name = name
        self.grading = Grading(book or Markbook())
        self.drop = Drop()
        self.is_downloaded = True
        self._sheet: tuple[str, bytes, str | None] | None = None  # The roster of the work in hand.
        self._sheets: dict[str, tuple[str, bytes, str | None]] = {}  # Those of earlier work.
        self.last_sheet: tuple[str, bytes] | None = None
        self._drops_in_doubt: dict[str, Drop] = {}

    def take(self, paths: list[Path], sheet: tuple[str, bytes] | None) -> None:
        is_complete = (paths and self.drop.paths) or (sheet and self.drop.sheet)
        if is_complete and self.drop.is_filed:
            self._put_the_drop_away()
        if paths:
            self.drop.paths = paths
            self.drop.before = deepcopy(self.grading.book)
        self.drop.sheet = sheet or self.drop.sheet
        # What this computer could not mark last time gets another try.
        book = self.grading.book
        book.checked = {key: one for key, one in book.checked.items() if one.is_lasting}

    def choose(self, words: str) -> None:
        """Go on to other work. Hand-ins that did not fit the work in hand are marked for it instead."""
        book, before = self.grading.book, self.drop.before
        if before and (self.suggestion() or self.grading.slip() or not self.drop.is_filed):
            book.records, book.assignments = deepcopy((before.records, before.assignments))
        elif self.drop.paths or self.grading.work.is_chosen:
            self._put_the_drop_away()
        self._sheet = None
        self.grading.choose([words] if words != assignments.WHOLE_COURSE else [])
        if not (self.drop.sheet or self.drop.paths) and (known := self._sheets.get(self.grading.work.name)):
            self.drop = Drop(sheet=known[:2], column=known[2])

    def _put_the_drop_away(self) -> None:
        if self._sheet:
            self._sheets[self.grading.work.name] = self._sheet
        self.drop = Drop()

    def answer(self, doubt: str, text: str) -> bool:
        """False if the files that it is about must be dropped again."""
        self.grading.book.register.answer(doubt, text)
        self.drop = self._drops_in_doubt.get(doubt, self.drop)
        return doubt in self._drops_in_doubt

    def collect(self) -> list[Job]:
        drop = self.drop
        drop.is_filed = False
        if drop.sheet:
            # One that can't be read must not stop the next drop.
            sheet, drop.sheet = drop.sheet, None
            self.last_sheet = sheet
            self.grading.set_roster(*sheet, drop.column)
            drop.sheet, self._sheet = sheet, (*sheet, drop.column)
        try:
            jobs = self.grading.collect(drop.paths)
        finally:
            if self.grading.roster is None:  # It was another assignment's.
                drop.sheet = self._sheet = None
        self._drops_in_doubt |= {doubt.id: drop for doubt in self.grading.found.doubts}
        return jobs

    def suggestion(self) -> str:
        """The parts that most of the hand-ins answer, if they look like other work than that in hand."""
        work, hand_ins = self.grading.work, self.grading.found.hand_ins
        counts = Counter(name for one in hand_ins for name in one.answered if name in catalog.everything())
        marked = {name for name in counts if catalog.find(name).own_marks or not catalog.find(name).extra}
        common = {name for name in marked if 2 * counts[name] > len(hand_ins)}
        earlier = self.drop.before.assignments if self.drop.before else []
        new = common - {name for one in earlier if one.is_chosen for name in one.exercises}
        if self.drop.is_confirmed or (work.is_chosen and new & set(work.exercises)):
            return ""
        return assignments.words_for(new)

    def as_json(self) -> dict[str, Any]:
        sheet = self._sheet and [self._sheet[0], b64encode(self._sheet[1]).decode(), self._sheet[2]]
        return {
            "name": self.name,
            "markbook": json.loads(self.grading.saved()),
            "work": self.grading.work.name,
            "sheet": sheet,
            "is_downloaded": self.is_downloaded,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Class":
        made = cls(data["name"], Markbook.from_bytes(json.dumps(data["markbook"]).encode()))
        made.choose(data["work"])
        made.is_downloaded = data["is_downloaded"]
        if data["sheet"]:
            name, content, column = data["sheet"]
            made.drop = Drop(sheet=(name, b64decode(content)), column=column)
            with suppress(CommandError):  # Without its download, a sheet may no longer be sure to fit.
                made.collect()
                made.grading.add()
            made.drop = Drop()
        return made
