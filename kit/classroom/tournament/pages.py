"""Writes a tournament's files. Jinja escapes every name, and the scripts set them only as text."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import get_args

from kit import templating
from kit.classroom.reports import feedback
from kit.classroom.reports.pages import data_uri
from kit.classroom.reports.tables import write_csv
from kit.classroom.tournament.entries import Entry
from kit.classroom.tournament.referee import MOST_FINAL_ROUNDS, Played, opponents_each
from kit.classroom.tournament.results import Results, Row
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

PROJECTOR, STANDINGS, NOT_ENTERED, LEARNERS = (
    "tournament.html",
    "standings.csv",
    "not_entered.csv",
    "learners",
)
COLUMNS = [
    "rank",
    "student",
    "score",
    "low",
    "high",
    "won",
    "drawn",
    "lost",
    "forfeits",
    "bot",
    "file",
    "note",
]
LOSSES_SEARCHED = 6


def file_names(students: Sequence[Entry]) -> list[str]:
    return [PROJECTOR, STANDINGS, NOT_ENTERED, *_learners_pages(students).values()]


def borrowing() -> str:
    return _("This bot asks one of the kit's bots what to do.")


def write(folder: Path, results: Results, *, hide_names: bool) -> None:
    write_csv(folder / STANDINGS, COLUMNS, (_cells(row, results) for row in results.table))
    write_csv(folder / NOT_ENTERED, ["student", "reason"], results.without_bot.items())
    _projector(folder / PROJECTOR, results, hide_names)
    (folder / LEARNERS).mkdir()
    pages = _learners_pages(row.entry for row in results.table if not row.entry.level)
    for row in results.table:
        if not row.entry.level:
            _learner(folder / pages[row.entry.name], row, results, hide_names)


def _learners_pages(students: Iterable[Entry]) -> dict[str, str]:
    names = feedback.file_names(sorted(entry.name for entry in students))
    return {student: f"{LEARNERS}/{name}" for student, name in names.items()}


def _cells(row: Row, results: Results) -> list[object]:
    entry, tally = row.entry, row.tally
    shares = [f"{share:.4f}" for share in (tally.score, *tally.interval)]
    notes = [reason for reason, _count in row.forfeits.most_common(1)]
    notes += [borrowing()] * (entry in results.borrowers)
    facts = [row.forfeits.total(), row.number or "", entry.notebook, " ".join(notes)]
    return [row.rank or "", entry.name, *shares, *tally, *facts]


def _alias(row: Row) -> str:
    return row.entry.name if row.entry.level else _("Bot {number}", number=row.number)


def _projector(path: Path, results: Results, hide_names: bool) -> None:
    places = {row.entry: place for place, row in enumerate(results.table)}

    def replay(played: Played) -> dict[str, object]:
        seats = [places[entry] for entry in played.seats]
        return replay_of(results.record(played)) | {"seats": seats, "forfeit": bool(played.forfeit)}

    data = {
        "bots": [
            {"name": row.entry.name, "alias": _alias(row), "rank": row.rank, "tally": row.tally}
            | {"score": row.tally.score, "interval": row.tally.interval}
            for row in results.table
        ],
        "rounds": list(map(replay, results.rounds)),
        "final": list(map(replay, results.final)),
        "champion": places[results.champion],
        "hideNames": hide_names,
    }
    opponents = opponents_each(len(places))
    _page("projector.html", path, data=data, results=results, opponents=opponents, most=MOST_FINAL_ROUNDS)


def _learner(path: Path, row: Row, results: Results, hide_names: bool) -> None:
    data, turn = None, None
    if lesson := _most_instructive(row, results):
        played, turn = lesson
        record, rows = results.record(played), {one.entry: one for one in results.table}
        names = [
            _alias(rows[one]) if hide_names and one is not row.entry else one.name for one in played.seats
        ]
        before = record.positions()[turn.played]
        data = replay_of(record) | {"forfeit": bool(played.forfeit), "names": names}
        data |= {"turn": turn.played, "better": turn.better and written(before, turn.better)}
    _page(
        "learner.html",
        path,
        data=data,
        row=row,
        alias=_alias(row),
        turn=turn,
        reason=lesson and lesson[0].forfeit,
        borrows=row.entry in results.borrowers,
    )


def _most_instructive(row: Row, results: Results) -> tuple[Played, TurningPoint] | None:
    """Of a few lost rounds, forfeits and short ones first, the one with the plainest lesson."""
    lost = [played for played in row.rounds if played.loser is row.entry]
    lost.sort(key=lambda played: (not played.forfeit, len(played.actions)))
    turns = [(played, turning_point(results.record(played))) for played in lost[:LOSSES_SEARCHED]]
    return min(turns, key=lambda found: get_args(Kind).index(found[1].kind), default=None)


def _page(template: str, path: Path, **values: object) -> None:
    page = templating.render(
        f"classroom/tournament/templates/{template}",
        pictures=pictures(),
        max_actions=MAX_ACTIONS,
        **values,
    )
    path.write_text(page, encoding="utf-8", errors="replace")


LETTERS = {cell: ascii_lowercase[cell[0] * COLS + cell[1]] for cell in CELLS}


def replay_of(record: Record) -> dict[str, object]:
    """A tile is a letter, row by row. Each action is its seat's number, then the tiles that it touches."""
    positions = record.positions()
    return {
        "flowers": "".join(str(FLOWERS.index(record.start.flowers[cell])) for cell in sorted(CELLS)),
        "actions": " ".join(map(written, positions, record.actions)),
        "winner": None if record.winner is None else record.names.index(record.winner),
        "points": record.points,
        "pattern": "".join(sorted(LETTERS[cell] for cell in winning_cells(positions[-1]))),
    }


def written(before: Round, action: Action) -> str:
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
def pictures() -> dict[str, str]:
    """By their class in the style sheet."""
    shapes = {"back": art.tile(None)}
    shapes |= {f"flower-{number}": art.tile(name) for number, name in enumerate(FLOWERS)}
    shapes |= {f"insect-{seat}": (art.insect(seat, 0, 0, scale=1.5),) for seat in (0, 1)}
    return {name: data_uri(Picture(Scene(96, 96, (Group(one, 48, 48),))).svg) for name, one in shapes.items()}
