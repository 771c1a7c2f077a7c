"""Who takes part, from the students' bots to the kit's yardsticks, and where each stands in the table."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from kit.classroom.collect.hand_in import HandIn
from kit.classroom.collect.hand_ins import Collection
from kit.errors import CommandError
from kit.flower.bots.contest import ENTRY
from kit.flower.bots.levels import LEVELS
from kit.flower.bots.records import Record, Tally
from kit.language import _


@dataclass
class BotFacts:
    """What the referees have found out about a student's bot."""

    problem: str = ""  # If set, why it can't play at all.
    skipped: dict[int, str] = field(default_factory=dict)  # The statements that bring a process down.
    never_acts: str = ""  # If set, why the bot forfeits as soon as it is asked.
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
    """The entries, each from a learner's last hand-in with a bot, and for each who has none, the reason."""
    entries, without = {}, {}
    for hand_in in found.hand_ins:
        if (bot := hand_in.answers.get(ENTRY)) and bot.is_written:
            entries[hand_in.name] = Entry(hand_in.name, bot.file, bot.job.cells, bot.job.files)
        else:
            without[hand_in.name] = hand_in.lost.get(ENTRY) or _why_no_bot(hand_in)
    return list(entries.values()), {name: why for name, why in without.items() if name not in entries}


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


def _why_no_bot(hand_in: HandIn) -> str:
    if hand_in.problems:
        return hand_in.problems[0]
    if ENTRY in hand_in.answers:
        return _("my_bot is not written yet, or its name is misspelled.")
    return _("No function called my_bot was handed in.")


@dataclass(frozen=True)
class Row:
    """One line of the table. A yardstick has no rank, and equal scores share one."""

    entry: Entry
    number: int  # Stands for the name while names are hidden.
    rank: int | None
    tally: Tally
    rounds: Sequence[Record[Entry]]

    @property
    def lost(self) -> list[Record[Entry]]:
        return [record for record in self.rounds if record.loser is self.entry]

    @property
    def forfeits(self) -> Counter[str]:
        return Counter(record.forfeit for record in self.lost if record.forfeit)


@dataclass(frozen=True)
class Results:
    table: Sequence[Row]
    rounds: Sequence[Record[Entry]]
    final: Sequence[Record[Entry]]
    without_bot: Mapping[str, str]
    deals: int
    seed: int

    @property
    def is_tied_for_the_final(self) -> bool:
        ranks = [row.rank for row in self.table if row.rank]
        return len(ranks) > 2 and ranks[1] == ranks[2]

    @property
    def champion(self) -> Entry:
        """If the final is level, the first seat wins: it went to whoever is higher in the table."""
        winners = [record.winner for record in self.final]
        return max(self.final[0].names, key=winners.count)


def table_of(entries: Sequence[Entry], rounds: Iterable[Record[Entry]]) -> list[Row]:
    """Best first. Among equal scores, more wins come first, and then the order of `entries`."""
    own: dict[Entry, list[Record[Entry]]] = defaultdict(list)
    for record in rounds:
        for entry in record.names:
            own[entry].append(record)
    tallies = {entry: Tally.of(entry, own[entry]) for entry in entries if own[entry]}
    students = [entry for entry in tallies if not entry.level]
    scores = sorted((tallies[entry].score for entry in students), reverse=True)
    table = []
    for entry, tally in tallies.items():
        if entry.level:
            table.append(Row(entry, 0, None, tally, own[entry]))
        else:
            rank = scores.index(tally.score) + 1
            table.append(Row(entry, students.index(entry) + 1, rank, tally, own[entry]))
    return sorted(table, key=lambda row: (-row.tally.score, -row.tally.won))


def finalists(table: Sequence[Row]) -> list[Entry]:
    """The two best students. A lone student meets the best yardstick."""
    chosen = sorted(table, key=lambda row: row.rank is None)[:2]
    return [row.entry for row in table if row in chosen]
