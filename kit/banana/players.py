"""Who sits at the table: people with their keys, and bots with their levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kit.banana.game import PLAYERS
from kit.language import _, pgettext

Target = int | Literal["banana"]  # a pile, or the blue banana

# The table as three rows of three. A person's nine keys are given in the same order.
TARGETS: tuple[Target, ...] = (0, 1, 2, 3, "banana", 4, 5, 6, 7)

# None of these edits a notebook, should the table lose the focus in the middle of a race. No more are safe.
NOTEBOOK_KEYS = ("qwesfgthn", "789uiojkl", "p[];'\\,./", "", "")
# The games page has the whole keyboard: four blocks of three by three, and the bottom row.
_LEFT, _MIDDLE, _RIGHT, _FAR, _BOTTOM = "123qweasd", "456rtyfgh", "789uiojkl", "0-=p[];'\\", "zxcvbnm,."
_SIGNS = {
    "Minus": "-",
    "Equal": "=",
    "BracketLeft": "[",
    "BracketRight": "]",
    "Semicolon": ";",
    "Quote": "'",
    "Backslash": "\\",
    "Comma": ",",
    "Period": ".",
    "Slash": "/",
}

_BOT_NAMES = ("Kiki", "Momo", "Coco", "Lulu", "Bobo")


@dataclass(frozen=True)
class Level:
    """Typical times in seconds, and the chance of each slip."""

    read: float  # working out what the two tasks want
    glance: float  # deciding on one card
    reach: float  # moving the hand
    doubt: float  # a last look round before taking the banana
    overlook: float  # passing over a matching card
    misread: float  # grabbing a wrong card; doubled when it has a task's own color or thing
    spots_one: bool = False  # a round's first card catches its eye, so that even a slow bot takes part


LEVELS = {
    "easy": Level(read=3.5, glance=3.0, reach=1.1, doubt=4.0, overlook=0.10, misread=0.10, spots_one=True),
    "medium": Level(read=3.5, glance=1.0, reach=0.65, doubt=1.8, overlook=0.06, misread=0.03),
    "hard": Level(read=1.8, glance=0.45, reach=0.4, doubt=0.7, overlook=0.03, misread=0.012),
}
LEVEL_NAMES = {
    "easy": pgettext("level", "easy"),
    "medium": pgettext("level", "medium"),
    "hard": pgettext("level", "hard"),
}


def levels_named(names: Sequence[str]) -> list[Level]:
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise ValueError(
            _("`bots` lists one level for each bot, like ['easy', 'hard']. It got {names!r}.", names=names)
        )
    for name in names:
        if name not in list(LEVELS):
            raise ValueError(_("A bot's level is 'easy', 'medium' or 'hard', not {name!r}.", name=name))
    return [LEVELS[name] for name in names]


@dataclass(frozen=True)
class Seat:
    name: str
    level: str | None = None  # None for a person
    keys: str = ""
    is_you: bool = False  # the only person


def numbered_seats(players: int) -> tuple[Seat, ...]:
    """Players as the engine knows them."""
    return tuple(Seat(_("Player {number}", number=player)) for player in range(players))


def seat_players(
    people: int, bots: Sequence[str], keys: Sequence[str] | None = None, *, for_players: bool = False
) -> tuple[Seat, ...]:
    """People first, then bots."""
    if not isinstance(people, int) or people not in range(PLAYERS.stop):
        raise ValueError(_("`people` is 0 to 5. It got {value!r}.", value=people))
    players = people + len(levels_named(bots))
    if players not in PLAYERS:
        raise ValueError(
            _("Blue Banana is for 2 to 5 players, people and bots together, not {number}.", number=players)
        )
    own_keys: Sequence[str] = NOTEBOOK_KEYS
    if keys is not None:
        own_keys = _checked(keys, people)
    elif for_players:
        own_keys = (_LEFT, _RIGHT) if people == 2 else (_LEFT, _MIDDLE, _RIGHT, _FAR, _BOTTOM)
    if people == 1:
        seats = [Seat(pgettext("player", "You"), keys=own_keys[0], is_you=True)]
    else:
        seats = [Seat(_("Player {number}", number=n + 1), keys=own_keys[n]) for n in range(people)]
    return (*seats, *(Seat(name, level) for name, level in zip(_BOT_NAMES, bots, strict=False)))


def aim_of(key: str, code: str, seats: Sequence[Seat]) -> tuple[int, Target] | None:
    """Whose key this is, and what it reaches for. `code` is the browser's name for the key's place.

    Digits and signs go by their place, since a Czech keyboard has letters, dead keys and other signs there.
    """
    at_place = code.removeprefix("Digit") if code.startswith("Digit") else _SIGNS.get(code, "")
    for meant in (key,) if key.isascii() and key.isalpha() and len(key) == 1 else (at_place, key):
        for player, seat in enumerate(seats):
            if meant in list(seat.keys):
                return player, TARGETS[seat.keys.index(meant)]
    return None


def _checked(keys: Sequence[str], people: int) -> list[str]:
    is_list = isinstance(keys, Sequence) and not isinstance(keys, str) and len(keys) == people
    if not is_list or not all(isinstance(own, str) and len(own.lower()) == len(TARGETS) for own in keys):
        sentence = _(
            "`keys` lists nine keys for each person ({people} here), row by row with the banana in the "
            "middle, like ['qweasdzxc', 'uiojklm,.']. It got {keys!r}."
        )
        raise ValueError(sentence.format(people=people, keys=keys))
    lowered = [own.lower() for own in keys]
    every = "".join(lowered)
    for key in every:
        if key.isspace() or every.count(key) > 1:
            raise ValueError(_("The key {key!r} would have two jobs. Choose another one in `keys`.", key=key))
    return lowered
