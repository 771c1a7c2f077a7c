"""The record of a round between two bots, and its file."""

import json
import os
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from kit.drawing.wording import count
from kit.errors import IllegalAction
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.contracts import RULEBOOK
from kit.flower.game import Round
from kit.flower.rules import COLS, ROWS, SIDES
from kit.learner_code.fault import shorten
from kit.learner_code.rulebook import Using

FORMAT, VERSION = "tactic-flower-round", 1
LARGEST_FILE = 10 * 2**20


@dataclass(frozen=True, repr=False)
class Record:
    """A round from its deal to its end. With no winner it was a draw."""

    names: tuple[str, str]  # who had the butterflies, and who the firebugs
    start: Round
    actions: tuple[Action, ...]
    winner: str | None = None
    points: int = 0
    forfeit: str | None = None  # why the loser could not play on, if that decided the round

    def positions(self) -> list[Round]:
        """The round as dealt, then after each action."""
        return list(accumulate(self.actions, Round.apply, initial=self.start))

    @property
    def loser(self) -> str | None:
        return None if self.winner is None else self.names[1 - self.names.index(self.winner)]

    @property
    def ending(self) -> str:
        after = f"after {count(len(self.actions), 'action')}"
        if self.forfeit is not None:
            return f"{self.loser} forfeits {after}. {self.forfeit}"
        if self.winner is None:
            return f"A draw {after}."
        return f"{self.winner} wins {count(self.points, 'point')} {after}."

    def __repr__(self) -> str:
        return f"{self.names[0]} ({SIDES[0]}) against {self.names[1]} ({SIDES[1]}): {self.ending}"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the round as JSON, for `flower.load_round`."""
        start = self.start
        contents = {
            "format": FORMAT,
            "version": VERSION,
            "names": self.names,
            "flowers": [[start.flowers[row, col] for col in range(COLS)] for row in range(ROWS)],
            "first": start.player,
            "withdraw": start.withdraw,
            "using": start.rules.theirs,
            "actions": [_written(action) for action in self.actions],
            "winner": self.winner,
            "points": self.points,
            "forfeit": self.forfeit,
        }
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items()]
        Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


def load_round(path: str | os.PathLike[str], *, using: Using = ()) -> Record:
    """Read a saved round, checking every action. One played on a learner's rules needs them in `using`."""
    with Path(path).open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    given = RULEBOOK.plug(using).functions
    try:
        return _record(_contents(data), given)
    except ValueError as problem:
        raise ValueError(f"{Path(path).name} can't be loaded. {shorten(str(problem), 300)}") from None


def _contents(data: bytes) -> dict[str, Any]:
    if len(data) > LARGEST_FILE:
        raise ValueError(f"It is over {LARGEST_FILE // 2**20} MB, far more than any round.")
    if not data.strip():
        raise ValueError("It is empty.")
    try:
        contents = json.loads(data)
    except json.JSONDecodeError as error:
        raise ValueError(f"It is cut short, or is not JSON: see line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise ValueError("It is not JSON text in UTF-8.") from None
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise ValueError("It is not a saved round of Tactic Flower.")
    if (version := _field(contents, "version", int)) != VERSION:
        advice = " Update the kit." if version > VERSION else ""
        raise ValueError(f"It is in version {version} of the format, and this kit reads {VERSION}.{advice}")
    return contents


def _record(contents: dict[str, Any], given: dict[str, Any]) -> Record:
    names, needed = _names(contents, "names"), _names(contents, "using")
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError('Its "names" must be two different names.')
    if lacking := [name for name in needed if name not in given]:
        raise ValueError(f"It was played on somebody's own rules. Pass them: using=[{', '.join(lacking)}]")
    start = end = Round(
        _field(contents, "flowers", list),
        player=_field(contents, "first", int),
        withdraw=_field(contents, "withdraw", str),
        using={name: given[name] for name in needed},
    )
    actions = []
    for number, entry in enumerate(_field(contents, "actions", list), 1):
        try:
            actions.append(_read(entry))
            end = end.apply(actions[-1])
        except IllegalAction as refusal:
            raise ValueError(f"Action {number} is impossible. {refusal}") from None
    forfeit = _field(contents, "forfeit", str, type(None))
    side = 1 - end.player if forfeit is not None and end.winner is None else end.winner
    winner = None if side is None else names[side]
    if forfeit is not None and end.winner is not None:
        raise ValueError('It has a "forfeit", but its actions play the round to a win.')
    if (stated := _field(contents, "winner", str, type(None))) != winner:
        raise ValueError(f'Its "winner" is {stated!r}, but its "names" and "actions" give {winner!r}.')
    if (stated := _field(contents, "points", int)) != end.points:
        raise ValueError(f'Its "points" are {stated}, but its "actions" give {end.points}.')
    return Record((names[0], names[1]), start, tuple(actions), winner, end.points, forfeit)


def _field(contents: dict[str, Any], key: str, *kinds: type) -> Any:
    if key not in contents:
        raise ValueError(f'It has no "{key}".')
    if type(contents[key]) not in kinds:
        wanted = {int: "a whole number", str: "text", list: "a list"}[kinds[0]]
        raise ValueError(f'Its "{key}" must be {wanted}.')
    return contents[key]


def _names(contents: dict[str, Any], key: str) -> list[str]:
    names: list[str] = _field(contents, key, list)
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f'Its "{key}" must be a list of names.')
    return names


def _written(action: Action) -> list[Any]:
    match action:
        case Place(cell):
            return ["place", cell]
        case Move(start, end):
            return ["move", start, end]
        case Withdraw():
            return ["withdraw", *sorted(action.cells)]
        case Pass():
            return ["pass"]


def _read(entry: Any) -> Action:
    match entry:
        case ["place", cell]:
            return Place(cell)
        case ["move", start, end]:
            return Move(start, end)
        case ["withdraw", *cells]:
            return Withdraw(cells)
        case ["pass"]:
            return Pass()
    raise IllegalAction('An action looks like ["place", [0, 2]] or ["move", [0, 2], [1, 2]].')
