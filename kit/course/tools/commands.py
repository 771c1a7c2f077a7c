"""The commands of the beginners' unit, which move a butterfly or pick a card.

In a check, the puzzle gives the board and reads what was done. In any other cell, the butterfly starts at
the top left, and all that the cell did is drawn when it ends.
"""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from kit import banana, flower
from kit.banana.rules import COLORS, THINGS, Card
from kit.errors import BadCommand, plainly
from kit.flower.rules import CELLS, Cell
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.forms import brief
from kit.tutor import catalog
from kit.tutor.exercise import Function
from kit.view.svg import Picture

NAMES = ("right", "left", "up", "down", "pick")
MOST_COMMANDS = 60


@dataclass(frozen=True)
class Garden:
    """A puzzle's board. The butterfly is to visit every flower, and to stop on one."""

    flowers: Mapping[Cell, str] = field(default_factory=dict)
    firebugs: tuple[Cell, ...] = ()
    start: Cell = (0, 0)


@dataclass
class Trip:
    """What the commands did. After a bump into a firebug or the edge, the butterfly stays where it is."""

    garden: Garden
    path: list[Cell]
    bump: Cell | None = None
    cards: list[Card] = field(default_factory=list)

    @classmethod
    def through(cls, garden: Garden) -> "Trip":
        return cls(garden, [garden.start])

    @property
    def has_moved(self) -> bool:
        return len(self.path) > 1 or self.bump is not None

    @property
    def saw_every_flower(self) -> bool:
        return self.garden.flowers.keys() <= set(self.path)

    @property
    def has_arrived(self) -> bool:
        return not self.bump and self.saw_every_flower and self.path[-1] in self.garden.flowers

    @property
    def mishap(self) -> str:
        if not self.bump:
            return ""
        return _("Bump! That is a firebug.") if self.bump in CELLS else _("Bump! That is the edge.")

    def draw(self, caption: str = "") -> Picture:
        return flower.draw(
            ([self.path[-1]], self.garden.firebugs),
            flowers=self.garden.flowers,
            path=[*self.path, self.bump] if self.bump else self.path,
            caption=f"{caption} {self.mishap}".strip(),
            size=280,
        )


# The last of these is the trip that commands add to.
_trips: list[Trip] = []


def right(steps: int = 1) -> None:
    """Move the butterfly to the right."""
    _fly(0, 1, steps)


def left(steps: int = 1) -> None:
    """Move the butterfly to the left."""
    _fly(0, -1, steps)


def up(steps: int = 1) -> None:
    """Move the butterfly up."""
    _fly(-1, 0, steps)


def down(steps: int = 1) -> None:
    """Move the butterfly down."""
    _fly(1, 0, steps)


def pick(*words: str) -> None:
    """Pick a card by its color and its thing, as in pick("red", "frog")."""
    if len(words) != 2:
        raise _refusal(_how_to_pick(words))
    color, thing = words
    if isinstance(color, list):
        raise _refusal(_("pick wants one color, but it got a whole list: {value}.", value=brief(color)))
    if isinstance(thing, list):
        raise _refusal(_("pick wants one thing, but it got a whole list: {value}.", value=brief(thing)))
    if color not in list(COLORS):
        message = _("pick needs a color first, but it got {value}. The colors are: {known}.")
        raise _refusal(message.format(value=brief(color), known=", ".join(COLORS)))
    if thing not in list(THINGS):
        message = _("pick needs a thing after the color, but it got {value}. The things are: {known}.")
        raise _refusal(message.format(value=brief(thing), known=", ".join(THINGS)))
    _current_trip().cards.append(Card(color, thing))


@guard.idle_while_loading
def puzzle(name: str) -> Any:
    """The picture of a puzzle's first case."""
    exercise = catalog.find(name)
    return exercise.picture(*exercise.examples[0], ...) if exercise.picture else None


def record(garden: Garden, function: Function, *arguments: Any) -> Trip:
    """What the function's commands do on this board."""
    _trips.append(Trip.through(garden))
    try:
        function(*arguments)
        return _trips[-1]
    finally:
        _trips.pop()


def _refusal(message: str) -> BadCommand:
    return plainly(BadCommand(message))


def _how_to_pick(words: tuple[str, ...]) -> str:
    # Python joins two texts that have no comma between them.
    match = re.fullmatch(rf"({'|'.join(COLORS)})\W*({'|'.join(THINGS)})", str(words[0])) if words else None
    if match and len(words) == 1:
        message = _("Put a comma between the color and the thing, each in its own quotes: {code}")
        return message.format(code=f'pick("{match[1]}", "{match[2]}")')
    return _('pick needs a color and then a thing, as in pick("red", "frog").')


def _fly(rows: int, columns: int, steps: int) -> None:
    if isinstance(steps, str):
        raise _refusal(
            _("The command needs a number of steps, but it got the text {value}.", value=brief(steps))
        )
    if type(steps) is not int or steps < 0:
        raise _refusal(
            _("The command needs a number of steps, 0 or more, but it got {value}.", value=brief(steps))
        )
    trip = _current_trip()
    for _step in range(steps):
        if trip.bump:
            return
        row, col = trip.path[-1]
        onto = (row + rows, col + columns)
        if onto in CELLS and onto not in trip.garden.firebugs:
            trip.path.append(onto)
        else:
            trip.bump = onto


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _current_trip() -> Trip:
    if not _trips:
        shell = _shell()
        if shell is None or guard.is_active():  # Nobody would see this trip.
            return Trip.through(Garden())
        _trips.append(Trip.through(Garden()))
        shell.events.register("post_run_cell", _show_trip)
    trip = _trips[-1]
    if len(trip.path) + len(trip.cards) > MOST_COMMANDS:
        message = _("That is more than {n} steps and cards. Does a loop run too often?", n=MOST_COMMANDS)
        raise _refusal(message)
    return trip


def _show_trip(result: object) -> None:
    from IPython.display import display

    _shell().events.unregister("post_run_cell", _show_trip)
    trip = _trips.pop()
    if trip.has_moved or not trip.cards:
        display(trip.draw())
    if trip.cards:
        display(banana.draw(trip.cards))
