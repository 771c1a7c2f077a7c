"""A finished tournament, and the table that follows from its rounds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kit.classroom.tournament.entries import Entry
from kit.classroom.tournament.referee import Played
from kit.flower.bots.records import Record, Tally
from kit.flower.game import Round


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
        return Counter(one.forfeit for one in self.rounds if one.forfeit and one.loser is self.entry)


@dataclass(frozen=True)
class Results:
    table: Sequence[Row]
    rounds: Sequence[Played]
    final: Sequence[Played]
    without_bot: Mapping[str, str]
    borrowers: Sequence[Entry]
    deals: int
    seed: int
    secret: str

    @property
    def champion(self) -> Entry:
        """If the final is level, the table decides."""
        return max(self.final[0].seats, key=[played.winner for played in self.final].count)

    def record(self, played: Played) -> Record:
        """The round, with its seats called "0" and "1", since a student may have any name."""
        winner = str(played.seats.index(played.winner)) if played.winner else None
        start = Round.deal(f"{self.secret} {played.deal}")
        return Record(("0", "1"), start, played.actions, winner, played.points, played.forfeit)


def table_of(entries: Sequence[Entry], rounds: Iterable[Played]) -> list[Row]:
    """Best first. Among equal scores, more wins come first, and then the order of `entries`."""
    own: dict[Entry, list[Played]] = defaultdict(list)
    for played in rounds:
        for entry in played.seats:
            own[entry].append(played)
    tallies = {entry: tally_of(entry, own[entry]) for entry in entries}
    students = [entry for entry in entries if not entry.level]
    numbers = {entry: number for number, entry in enumerate(students, 1)}
    scores = sorted((tallies[entry].score for entry in students), reverse=True)
    return [
        Row(
            entry,
            numbers.get(entry, 0),
            None if entry.level else scores.index(tally.score) + 1,
            tally,
            own[entry],
        )
        for entry, tally in sorted(tallies.items(), key=lambda item: (-item[1].score, -item[1].won))
    ]


def tally_of(entry: Entry, rounds: Iterable[Played]) -> Tally:
    winners = [played.winner for played in rounds]
    won, drawn = winners.count(entry), winners.count(None)
    return Tally(won, drawn, len(winners) - won - drawn)


def finalists(table: Sequence[Row]) -> list[Entry]:
    """The two best students. A lone student meets the best yardstick."""
    chosen = sorted(table, key=lambda row: row.rank is None)[:2]
    return [row.entry for row in table if row in chosen]
