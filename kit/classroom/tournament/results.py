"""A finished tournament, and the table that follows from its rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kit.classroom.tournament.entries import Entry
from kit.flower.bots.records import Record, Tally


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
