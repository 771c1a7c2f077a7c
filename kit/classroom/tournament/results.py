"""A finished tournament, and the table that follows from its rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kit.classroom.tournament.entries import Entry
from kit.classroom.tournament.referee import Played
from kit.flower.bots.records import Tally


@dataclass(frozen=True)
class Row:
    """One line of the table. A yardstick has no rank, and equal scores share one."""

    entry: Entry
    number: int  # Stands for the name while names are hidden.
    rank: int | None
    tally: Tally
    rounds: Sequence[Played]

    @property
    def forfeits(self) -> Counter[str]:
        lost = [played.record for played in self.rounds if played.loser is self.entry]
        return Counter(record.forfeit for record in lost if record.forfeit)


@dataclass(frozen=True)
class Results:
    table: Sequence[Row]
    rounds: Sequence[Played]
    final: Sequence[Played]
    without_bot: Mapping[str, str]
    borrowers: Sequence[Entry]
    deals: int
    seed: int

    @property
    def champion(self) -> Entry:
        """If the final is level, the first seat wins: it went to whoever is higher in the table."""
        winners = [played.winner for played in self.final]
        return max(self.final[0].seats, key=winners.count)


def table_of(entries: Sequence[Entry], rounds: Iterable[Played]) -> list[Row]:
    """Best first. Among equal scores, more wins come first, and then the order of `entries`."""
    own: dict[Entry, list[Played]] = defaultdict(list)
    for played in rounds:
        for entry in played.seats:
            own[entry].append(played)
    tallies = {entry: Tally.from_winners(entry, [one.winner for one in own[entry]]) for entry in entries}
    students = [entry for entry in entries if not entry.level]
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
