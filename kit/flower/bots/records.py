"""The record of a round between two bots, its file, and the tally of a bot's rounds."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from kit.errors import IllegalAction
from kit.flower.actions import Action, read_action, written
from kit.flower.contracts import RULEBOOK
from kit.flower.game import Round
from kit.flower.rules import COLS, ROWS
from kit.language import _, ngettext
from kit.learner_code.fault import shorten
from kit.learner_code.rulebook import Using

FORMAT = "tactic-flower-round"
VERSION = 1
LARGEST_FILE = 10 * 2**20
Z = 1.96  # standard deviations that hold 95%

# What stands for a bot: its name, or in a tournament its entry, since a student may have any name.
Name = TypeVar("Name")


@dataclass(frozen=True, repr=False)
class Record(Generic[Name]):
    """A round from its deal to its end. With no winner it was a draw."""

    names: tuple[Name, Name]  # who had the butterflies, and who the firebugs
    start: Round
    actions: tuple[Action, ...]
    winner: Name | None = None
    points: int = 0
    forfeit: str | None = None  # why the loser could not play on, if that decided the round

    def positions(self) -> list[Round]:
        """The round as dealt, then after each action."""
        return list(accumulate(self.actions, Round.apply, initial=self.start))

    @property
    def loser(self) -> Name | None:
        return None if self.winner is None else self.names[1 - self.names.index(self.winner)]

    @property
    def ending(self) -> str:
        after = len(self.actions)
        if self.forfeit is not None:
            told = ngettext(
                "{name} forfeits after {n} action.",
                "{name} forfeits after {n} actions.",
                after,
                name=self.loser,
            )
            return f"{told} {self.forfeit}"
        if self.winner is None:
            return ngettext("A draw after {n} action.", "A draw after {n} actions.", after)
        won = ngettext("{name} wins {n} point.", "{name} wins {n} points.", self.points, name=self.winner)
        return won + " " + ngettext("The round took {n} action.", "The round took {n} actions.", after)

    def __repr__(self) -> str:
        first, second = self.names
        return _(
            "{first} (butterflies) against {second} (firebugs): {ending}",
            first=first,
            second=second,
            ending=self.ending,
        )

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
            "actions": [written(action) for action in self.actions],
            "winner": self.winner,
            "points": self.points,
            "forfeit": self.forfeit,
        }
        # A file may lack these two, as the first release's files do.
        if start.rules.theirs:
            contents["functions"] = {rule: start.rules.name_of(rule) for rule in start.rules.theirs}
            contents["first_actions"] = start.actions_left
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items()]
        Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


class Tally(NamedTuple):
    """One bot's rounds."""

    won: int
    drawn: int
    lost: int

    @classmethod
    def of(cls, name: Name, records: Iterable[Record[Name]]) -> "Tally":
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


def load_round(path: str | os.PathLike[str], *, using: Using = ()) -> Record[str]:
    """Read a saved round, checking every action. One played on a learner's rules needs them in `using`."""
    with Path(path).open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    given = RULEBOOK.plug(using).functions
    try:
        return _record(_contents(data), given, os.fspath(path))
    except ValueError as problem:
        raise ValueError(
            _("{file} can't be loaded. {problem}", file=Path(path).name, problem=shorten(str(problem), 900))
        ) from None


def _contents(data: bytes) -> dict[str, Any]:
    if len(data) > LARGEST_FILE:
        raise ValueError(_("It is over {size} MB, far more than any round.", size=LARGEST_FILE // 2**20))
    if not data.strip():
        raise ValueError(_("It is empty."))
    try:
        contents = json.loads(data)
    except json.JSONDecodeError as error:
        raise ValueError(_("It is cut short, or is not JSON: see line {line}.", line=error.lineno)) from None
    except (ValueError, RecursionError):
        raise ValueError(_("It is not JSON text in UTF-8.")) from None
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise ValueError(_("It is not a saved round of Tactic Flower."))
    if (version := _field(contents, "version", int)) != VERSION:
        told = _(
            "It is in version {version} of the format, and this kit reads {ours}.",
            version=version,
            ours=VERSION,
        )
        raise ValueError(told + " " + _("Update the kit.") if version > VERSION else told)
    return contents


def _record(contents: dict[str, Any], given: dict[str, Any], path: str) -> Record[str]:
    names = _names(contents, "names")
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError(_('Its "names" must be two different names.'))
    start = end = _start(contents, given, path)
    actions = []
    for number, entry in enumerate(_field(contents, "actions", list), 1):
        try:
            actions.append(read_action(entry))
            end = end.apply(actions[-1])
        except IllegalAction as refusal:
            raise ValueError(
                _("Action {number} is impossible. {refusal}", number=number, refusal=refusal)
            ) from None
    winner = None if end.winner is None else names[end.winner]
    forfeit = _field(contents, "forfeit", str, type(None))
    if forfeit is not None:
        if winner is not None:
            raise ValueError(_('It has a "forfeit", but its actions play the round to a win.'))
        winner = names[1 - end.player]
    if (stated := _field(contents, "winner", str, type(None))) != winner:
        raise ValueError(
            _(
                'Its "winner" is {stated!r}, but its "names" and "actions" give {winner!r}.',
                stated=stated,
                winner=winner,
            )
        )
    if (stated := _field(contents, "points", int)) != end.points:
        raise ValueError(
            _('Its "points" are {stated}, but its "actions" give {points}.', stated=stated, points=end.points)
        )
    return Record((names[0], names[1]), start, tuple(actions), winner, end.points, forfeit)


def _start(contents: dict[str, Any], given: dict[str, Any], path: str) -> Round:
    """The round as it was dealt, on those of the `given` functions that it was played with."""
    needed = _names(contents, "using")
    if not set(needed) <= set(given):
        raise ValueError(_advice(contents, needed, path))
    start = Round(
        _field(contents, "flowers", list),
        player=_field(contents, "first", int),
        withdraw=_field(contents, "withdraw", str),
        using={name: given[name] for name in needed},
    )
    if "first_actions" not in contents:
        return start
    first_actions = _field(contents, "first_actions", int)
    if first_actions < 1 or (first_actions > 1 and "next_turn" not in needed):
        raise ValueError(_('Its "first_actions" is {number}, which its rules forbid.', number=first_actions))
    return start._opening_with(first_actions)


def _advice(contents: dict[str, Any], needed: list[str], path: str) -> str:
    """A call that opens the file. A rule's own name may well mean the kit's function, so none is guessed."""
    names = contents.get("functions")
    names = names if isinstance(names, dict) else {}
    pairs = [f"{json.dumps(rule)}: {names.get(rule, f'my_{rule}')}" for rule in needed]
    return _(
        "It was played on somebody's own rules. Pass those functions, by the names that you gave them: "
        "{call}",
        call=f"flower.replay({json.dumps(path, ensure_ascii=False)}, using={{{', '.join(pairs)}}})",
    )


def _field(contents: dict[str, Any], key: str, *kinds: type) -> Any:
    if key not in contents:
        raise ValueError(_('It has no "{key}".', key=key))
    if type(contents[key]) not in kinds:
        sentences = {
            int: _('Its "{key}" must be a whole number.', key=key),
            str: _('Its "{key}" must be text.', key=key),
            list: _('Its "{key}" must be a list.', key=key),
        }
        raise ValueError(sentences[kinds[0]])
    return contents[key]


def _names(contents: dict[str, Any], key: str) -> list[str]:
    names: list[str] = _field(contents, key, list)
    if not all(isinstance(name, str) for name in names):
        raise ValueError(_('Its "{key}" must be a list of names.', key=key))
    return names
