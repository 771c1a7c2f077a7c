"""Who takes part: the students who handed in a bot, and the kit's own bots as yardsticks."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from kit.classroom.collect.hand_ins import Collection
from kit.classroom.collect.work import StudentWork
from kit.errors import CommandError
from kit.flower.bots.contest import ENTRY
from kit.flower.bots.levels import LEVELS
from kit.language import _
from kit.tutor import catalog
from kit.tutor.loader import Saved, choose
from kit.tutor.saved_work.files import UnreadableNotebook

SEQUEL = "10_search"  # A bot in this lesson is an improvement on the one in its own.


@dataclass
class BotFacts:
    """What the referees have found out about a student's bot."""

    problem: str = ""  # If set, why it can't play at all.
    skipped: dict[int, str] = field(default_factory=dict)  # The statements that bring a process down.
    is_heavy: bool = False  # The bot thinks so hard that its steps are always counted.
    borrows: bool = False  # The bot asks one of the kit's bots.


@dataclass(frozen=True, eq=False)
class Entry:
    """A student's notebook with the files beside it, or else one of the kit's levels."""

    name: str
    notebook: str = ""
    cells: Sequence[str] = field(default=(), repr=False)
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    level: str | None = None
    facts: BotFacts = field(default_factory=BotFacts, repr=False)


def students(found: Collection) -> tuple[list[Entry], dict[str, str]]:
    """The entries, and for each student who has none, the reason."""
    entries, without = [], {}
    for hand_in in found.hand_ins:
        work = StudentWork(hand_in, found.index)
        notebook = _with_the_bot(work)
        if notebook is None:
            without[hand_in.student] = _why_no_bot(work)
            continue
        file = work.notebooks[notebook]
        try:
            cells = found.index.cells(file)
        except UnreadableNotebook as error:
            raise CommandError(error.about(file.where)) from None
        entries.append(Entry(hand_in.student, notebook.name, cells, work.beside(notebook)))
    return entries, without


def yardsticks(words: Iterable[str]) -> list[Entry]:
    levels = {level.strip().lower() for word in words for level in word.split(",")}
    if unknown := levels - LEVELS.keys():
        level = min(unknown)
        raise CommandError(
            _("There is no level {level!r}. Choose from {levels}.", level=level, levels=", ".join(LEVELS))
        )
    return [Entry(_("Kit: {level}", level=level), level=level) for level in LEVELS if level in levels]


def secret_of(entries: Iterable[Entry], seed: int) -> str:
    """All chance flows from this. A bot can guess the seed but not the others' code, so not the deals."""
    code = sorted(ascii(list(entry.cells)) for entry in entries if not entry.level)
    return hashlib.sha256(ascii((seed, code)).encode()).hexdigest()


def _with_the_bot(work: StudentWork) -> Saved | None:
    """The notebook that `kit grade` would check, unless the sequel has a bot from as late an attempt."""
    written = [notebook for notebook in work.notebooks if notebook.defines.get(ENTRY)]
    if not written:
        return None
    usual = choose(written)[ENTRY]
    sequels = [one for one in written if one.is_lesson(SEQUEL) and one.attempt >= usual.attempt]
    return choose(sequels).get(ENTRY, usual)


def _why_no_bot(work: StudentWork) -> str:
    has_readable = any(not notebook.problem for notebook in work.notebooks)
    for notebook in work.notebooks:
        may_hold_it = notebook.is_lesson(catalog.find(ENTRY).lesson) or notebook.is_lesson(SEQUEL)
        if notebook.problem and (may_hold_it or not has_readable):
            return notebook.problem
    if any(ENTRY in notebook.defines for notebook in work.notebooks):
        return _("my_bot is not written yet, or its name is misspelled.")
    return _("No function called my_bot was handed in.")
