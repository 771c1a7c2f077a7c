"""Who sits at the table, and which keys are theirs."""

from collections.abc import Sequence
from dataclasses import dataclass

from kit.banana.bots import Target, levels_named
from kit.banana.game import PLAYERS
from kit.language import _, pgettext

# The table as three rows of three. A person's nine keys are given in the same order.
PLACES: tuple[Target, ...] = (0, 1, 2, 3, "banana", 4, 5, 6, 7)

# None of these edits a notebook, should the table lose the focus in the middle of a race.
DEFAULT_KEYS = ("qwesfgthn", "789uiojkl", "p[];'\\,./")

LEVEL_NAMES = {
    "easy": pgettext("level", "easy"),
    "medium": pgettext("level", "medium"),
    "hard": pgettext("level", "hard"),
}

_DIGITS = dict(zip("ýáíè_ç", "789789", strict=True))  # where Czech and French keyboards have 7, 8 and 9
_BOT_NAMES = ("Kiki", "Momo", "Coco", "Lulu", "Bobo")


@dataclass(frozen=True)
class Seat:
    name: str
    level: str | None = None  # None for a person
    keys: str = ""
    is_you: bool = False  # the only person


def numbered_seats(players: int) -> tuple[Seat, ...]:
    """Players as the engine knows them."""
    return tuple(Seat(_("Player {number}", number=player)) for player in range(players))


def seat_players(people: int, bots: Sequence[str], keys: Sequence[str] | None = None) -> tuple[Seat, ...]:
    """People first, then bots."""
    if not isinstance(people, int) or people not in range(len(DEFAULT_KEYS) + 1):
        raise ValueError(_("`people` is 0 to 3: they share one keyboard. It got {value!r}.", value=people))
    players = people + len(levels_named(bots))
    if players not in PLAYERS:
        raise ValueError(
            _("Blue Banana is for 2 to 5 players, people and bots together, not {number}.", number=players)
        )
    names = (
        [pgettext("player", "You")] if people == 1 else [seat.name for seat in numbered_seats(people + 1)[1:]]
    )
    own_keys = DEFAULT_KEYS if keys is None else _checked(keys, people)
    return (
        *(Seat(name, keys=own, is_you=people == 1) for name, own in zip(names, own_keys, strict=False)),
        *(Seat(name, level) for name, level in zip(_BOT_NAMES, bots, strict=False)),
    )


def aim_of(key: str, seats: Sequence[Seat]) -> tuple[int, Target] | None:
    """Whose key this is, and what it reaches for."""
    for meant in (key, _DIGITS.get(key)):
        for player, seat in enumerate(seats):
            if meant in list(seat.keys):
                return player, PLACES[seat.keys.index(str(meant))]
    return None


def _checked(keys: Sequence[str], people: int) -> list[str]:
    is_list = isinstance(keys, Sequence) and not isinstance(keys, str) and len(keys) == people
    if not is_list or not all(isinstance(own, str) and len(own.lower()) == len(PLACES) for own in keys):
        raise ValueError(
            _(
                "`keys` lists nine keys for each person ({people} here), row by row with the banana in the "
                "middle, like ['qweasdzxc', 'uiojklm,.']. It got {keys!r}.",
                people=people,
                keys=keys,
            )
        )
    lowered = [own.lower() for own in keys]
    every = "".join(lowered)
    for key in every:
        if key.isspace() or every.count(key) > 1:
            raise ValueError(_("The key {key!r} would have two jobs. Choose another one in `keys`.", key=key))
    return lowered
