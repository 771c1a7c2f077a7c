"""Who sits at the table, and which keys are theirs."""

from collections.abc import Sequence
from dataclasses import dataclass

from kit.banana.bots.levels import Target, levels_named
from kit.banana.game import PLAYERS

# The table as three rows of three. A person's nine keys are given in the same order.
PLACES: tuple[Target, ...] = (0, 1, 2, 3, "banana", 4, 5, 6, 7)

# None of these edits a notebook, should the table lose the focus in the middle of a race.
DEFAULT_KEYS = ("qwesfgthn", "789uiojkl", "p[];'\\,./")

_DIGITS = dict(zip("ýáíè_ç", "789789", strict=True))  # where Czech and French keyboards have 7, 8 and 9
_BOT_NAMES = ("Kiki", "Momo", "Coco", "Lulu", "Bobo")


@dataclass(frozen=True)
class Seat:
    name: str
    level: str | None = None  # None for a person
    keys: str = ""

    def does(self, verb: str) -> str:
        """'You grab', but 'Kiki grabs'."""
        return f"{self.name} {verb}" + "s" * (self.name != "You")


def seat_players(people: int, bots: Sequence[str], keys: Sequence[str] | None = None) -> tuple[Seat, ...]:
    """People first, then bots."""
    if not isinstance(people, int) or people not in range(len(DEFAULT_KEYS) + 1):
        raise ValueError(f"`people` is 0 to {len(DEFAULT_KEYS)}: they share one keyboard. It got {people!r}.")
    players = people + len(levels_named(bots))
    if players not in PLAYERS:
        raise ValueError(f"Blue Banana is for 2 to 5 players, people and bots together, not {players}.")
    names = ["You"] if people == 1 else [f"Player {number + 1}" for number in range(people)]
    own_keys = DEFAULT_KEYS if keys is None else _checked(keys, people)
    return (
        *(Seat(name, keys=own) for name, own in zip(names, own_keys, strict=False)),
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
            f"`keys` lists nine keys for each person ({people} here), row by row with the banana in the "
            f"middle, like ['qweasdzxc', 'uiojklm,.']. It got {keys!r}."
        )
    lowered = [own.lower() for own in keys]
    every = "".join(lowered)
    for key in every:
        if key.isspace() or every.count(key) > 1:
            raise ValueError(f"The key {key!r} would have two jobs. Choose another one in `keys`.")
    return lowered
