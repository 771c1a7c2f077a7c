"""Writes a tournament's files. Jinja escapes every name, and the scripts set them only as text."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from string import ascii_lowercase
from typing import get_args

from kit import templating
from kit.classroom.reports import feedback
from kit.classroom.reports.pages import data_uri
from kit.classroom.reports.tables import as_csv
from kit.classroom.tournament.entries import Entry, Results, Row
from kit.classroom.tournament.referee import MOST_FINAL_ROUNDS, opponents_each
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.bots.contest import MAX_ACTIONS
from kit.flower.bots.records import Record
from kit.flower.bots.turning_point import Kind, TurningPoint, turning_point
from kit.flower.display import art
from kit.flower.game import Round
from kit.flower.highlights import winning_cells
from kit.flower.rules import CELLS, COLS, FLOWERS
from kit.language import _
from kit.view.scene import Group, Scene
from kit.view.svg import Picture

PROJECTOR = "tournament.html"
STANDINGS = "standings.csv"
NOT_ENTERED = "not_entered.csv"
LEARNERS = "learners"
LETTERS = {cell: ascii_lowercase[cell[0] * COLS + cell[1]] for cell in CELLS}
LOSSES_SEARCHED = 6


def file_names(students: Sequence[Entry]) -> list[str]:
    return [PROJECTOR, STANDINGS, NOT_ENTERED, *_learners_pages(students).values()]


def borrowing() -> str:
    return _("This bot asks one of the kit's bots what to do.")


def files(results: Results, *, hide_names: bool) -> dict[str, bytes]:
    standings = [_standing(row) for row in results.table]
    students = [row for row in results.table if not row.entry.level]
    pages = _learners_pages(row.entry for row in students)
    return {
        STANDINGS: as_csv(list(standings[0]), [list(cells.values()) for cells in standings]),
        NOT_ENTERED: as_csv(["student", "reason"], results.without_bot.items()),
        PROJECTOR: _projector(results, hide_names),
        **{pages[row.entry.name]: _learner(row, results, hide_names) for row in students},
    }


def _learners_pages(students: Iterable[Entry]) -> dict[str, str]:
    names = feedback.file_names(sorted(entry.name for entry in students))
    return {student: f"{LEARNERS}/{name}" for student, name in names.items()}


def _standing(row: Row) -> dict[str, object]:
    """One line of standings.csv, by column."""
    low, high = row.tally.interval
    notes = [reason for reason, _count in row.forfeits.most_common(1)]
    if row.entry.facts.borrows:
        notes.append(borrowing())
    return {
        "rank": row.rank or "",
        "student": row.entry.name,
        "score": f"{row.tally.score:.4f}",
        "low": f"{low:.4f}",
        "high": f"{high:.4f}",
        **row.tally._asdict(),
        "forfeits": row.forfeits.total(),
        "bot": row.number or "",
        "file": row.entry.notebook,
        "note": " ".join(notes),
    }


def _alias(row: Row) -> str:
    """What is shown while names are hidden."""
    return row.entry.name if row.entry.level else _("Bot {number}", number=row.number)


def _projector(results: Results, hide_names: bool) -> bytes:
    places = {row.entry: place for place, row in enumerate(results.table)}

    def replay(record: Record[Entry]) -> dict[str, object]:
        return _replay(record) | {"seats": [places[entry] for entry in record.names]}

    data: dict[str, object] = {
        "bots": [
            {
                "name": row.entry.name,
                "alias": _alias(row),
                "rank": row.rank,
                "tally": row.tally,
                "score": row.tally.score,
                "interval": row.tally.interval,
            }
            for row in results.table
        ],
        "rounds": list(map(replay, results.rounds)),
        "final": list(map(replay, results.final)),
        "champion": places[results.champion],
        "hideNames": hide_names,
    }
    data["run"] = f"{zlib.crc32(ascii(data).encode()):x}"
    opponents = opponents_each(len(places))
    return _page("projector.html", data=data, results=results, opponents=opponents, most=MOST_FINAL_ROUNDS)


def _learner(row: Row, results: Results, hide_names: bool) -> bytes:
    lesson: dict[str, object] = {"data": None, "turn": None}
    if loss := _most_instructive(row):
        record, turn = loss
        names = {one.entry: _alias(one) if hide_names else one.entry.name for one in results.table}
        names[row.entry] = row.entry.name
        data = _replay(record)
        data |= {"names": [names[entry] for entry in record.names], "turn": turn.played, "better": None}
        if turn.better:
            data["better"] = _written(record.positions()[turn.played], turn.better)
        lesson = {"data": data, "turn": turn, "reason": record.forfeit}
    return _page("learner.html", row=row, alias=_alias(row), **lesson)


def _most_instructive(row: Row) -> tuple[Record[Entry], TurningPoint] | None:
    """Of a few lost rounds, forfeits and short ones first, the one with the plainest lesson."""
    lost = sorted(row.lost, key=lambda record: (not record.forfeit, len(record.actions)))
    turns = [(record, turning_point(record)) for record in lost[:LOSSES_SEARCHED]]
    return min(turns, key=lambda found: get_args(Kind).index(found[1].kind), default=None)


def _page(template: str, **values: object) -> bytes:
    page = templating.render(
        f"classroom/tournament/templates/{template}",
        pictures=_pictures(),
        max_actions=MAX_ACTIONS,
        **values,
    )
    return page.encode("utf-8", "replace")


def _replay(record: Record[Entry]) -> dict[str, object]:
    """A round as data for board.js, which knows no rule of the game."""
    positions = record.positions()
    return {
        "flowers": "".join(str(FLOWERS.index(record.start.flowers[cell])) for cell in sorted(CELLS)),
        "actions": " ".join(map(_written, positions, record.actions)),
        "winner": None if record.winner is None else record.names.index(record.winner),
        "points": record.points,
        "forfeit": bool(record.forfeit),
        "pattern": "".join(sorted(LETTERS[cell] for cell in winning_cells(positions[-1]))),
    }


def _written(before: Round, action: Action) -> str:
    """The seat's number, then the tiles that the action touches. A tile is a letter, row by row."""
    match action:
        case Place(cell):
            tiles = LETTERS[cell]
        case Move(start, end):
            tiles = "".join(LETTERS[stop] for stop in before.route(start, end) or [start, end])
        case Withdraw():
            tiles = "-"
        case Pass():
            tiles = "."
    return f"{before.player}{tiles}"


@cache
def _pictures() -> dict[str, str]:
    """The tiles and the insects, by their class in the style sheet."""
    shapes = {"back": art.tile(None)}
    shapes |= {f"flower-{number}": art.tile(name) for number, name in enumerate(FLOWERS)}
    shapes |= {f"insect-{seat}": (art.insect(seat, 0, 0, scale=1.5),) for seat in (0, 1)}
    return {name: data_uri(Picture(Scene(96, 96, (Group(one, 48, 48),))).svg) for name, one in shapes.items()}
