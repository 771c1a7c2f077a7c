"""What an arena found: scores with their uncertainty, as a table and a chart."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from typing import NamedTuple

from kit.flower.bots.records import Record
from kit.language import _, ngettext
from kit.learner_code.fault import shorten
from kit.templating import render
from kit.view.scene import INK, PAPER, Circle, Line, Rect, Scene, Shape, Text
from kit.view.svg import Picture

Z = 1.96  # standard deviations that hold 95%
KEY = _("A draw counts half. With endless rounds, a score would most likely end up within its interval.")


class Tally(NamedTuple):
    """One bot's rounds."""

    won: int
    drawn: int
    lost: int

    @classmethod
    def of(cls, name: str, records: Iterable[Record]) -> "Tally":
        winners = [record.winner for record in records if name in record.names]
        won, drawn = winners.count(name), winners.count(None)
        return cls(won, drawn, len(winners) - won - drawn)

    @property
    def score(self) -> float:
        return (self.won + self.drawn / 2) / sum(self)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1. With draws it is on the wide side."""
        score, n = self.score, sum(self)
        middle = (score + Z**2 / (2 * n)) / (1 + Z**2 / n)
        reach = Z * sqrt(score * (1 - score) / n + (Z / (2 * n)) ** 2) / (1 + Z**2 / n)
        return max(0.0, min(score, middle - reach)), min(1.0, max(score, middle + reach))

    def cells(self) -> list[str]:
        low, high = self.interval
        return [*map(str, self), f"{self.score:.1%}", _("{low:.0%} to {high:.0%}", low=low, high=high)]


@dataclass(frozen=True, repr=False)
class Standings:
    """An arena's result. `rounds` holds every round's record, in the order played."""

    names: tuple[str, ...]
    rounds: tuple[Record, ...]

    @property
    def scores(self) -> dict[str, float]:
        """Each bot's share of its rounds, a draw counting half."""
        return {name: Tally.of(name, self.rounds).score for name in self.names}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Each score's 95% interval."""
        return {name: Tally.of(name, self.rounds).interval for name in self.names}

    def chart(self) -> Picture:
        """The scores as bars, with their intervals."""
        left, span, pitch = 150, 340, 34
        ranked = self._ranked()
        bottom = 14 + pitch * len(ranked)
        shapes: list[Shape] = [Rect(0, 0, 560, bottom + 34, 10, fill=PAPER)]
        for percent in range(0, 101, 25):
            x, even = left + span * percent / 100, percent == 50
            shapes.append(Line(((x, 10), (x, bottom)), stroke=INK if even else "#d5d2c6", dash=4 * even))
            shapes.append(Text(x, bottom + 16, f"{percent}%", size=13))
        for row, (name, tally) in enumerate(ranked):
            y = 12 + pitch * (row + 0.5)
            low, score, high = (left + span * share for share in sorted([tally.score, *tally.interval]))
            shapes += [
                Text(left - 12, y, shorten(name, 17), size=14, anchor="end"),
                Rect(left, y - 11, score - left, 22, fill="#8cc56f"),
                Line(((low, y), (high, y)), stroke=INK, pen=2),
                *(Line(((x, y - 6), (x, y + 6)), stroke=INK, pen=2) for x in (low, high)),
                Circle(score, y, 4, fill=INK),
                Text(548, y, f"{tally.score:.0%}", size=14, bold=True, anchor="end"),
            ]
        words = ", ".join(f"{name} {tally.score:.0%}" for name, tally in ranked)
        return Picture(
            Scene(560, bottom + 34, tuple(shapes), _("A chart of the scores: {scores}.", scores=words))
        )

    def _ranked(self) -> list[tuple[str, Tally]]:
        return sorted(((name, Tally.of(name, self.rounds)) for name in self.names), key=lambda x: -x[1].score)

    def _tables(self) -> list[list[list[str]]]:
        """The bots and, when there are several pairs, the pairs. Each table begins with its headings."""
        headings = [_("won"), _("drawn"), _("lost"), _("score"), _("95% interval")]
        ranked = dict(self._ranked())
        bots = [[_("bot"), *headings]] + [[name, *tally.cells()] for name, tally in ranked.items()]
        pairs = [[_("pair"), *headings]] + [
            [
                _("{name} against {other}", name=name, other=other),
                *Tally.of(name, (r for r in self.rounds if other in r.names)).cells(),
            ]
            for name, other in combinations(ranked, 2)
        ]
        return [bots, pairs] if len(ranked) > 2 else [bots]

    def _notes(self) -> list[str]:
        notes = [KEY]
        for name in self.names:
            if lost := [n for n, record in enumerate(self.rounds) if record.forfeit and record.loser == name]:
                notes.append(
                    ngettext(
                        "{name} forfeited {n} round, first in .rounds[{first}]: {reason}",
                        "{name} forfeited {n} rounds, first in .rounds[{first}]: {reason}",
                        len(lost),
                        name=name,
                        first=lost[0],
                        reason=self.rounds[lost[0]].forfeit,
                    )
                )
        return notes

    def __repr__(self) -> str:
        return "\n\n".join([*map(text_table, self._tables()), "\n".join(self._notes())])

    def _repr_html_(self) -> str:
        tables = [(headings, rows) for headings, *rows in self._tables()]
        return render(
            "flower/bots/templates/standings.html",
            tables=tables,
            chart=self.chart().html,
            notes=self._notes(),
        )


def text_table(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)
