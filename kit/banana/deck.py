"""The box of 109 cards, and how it is dealt."""

from collections.abc import Iterable
from random import Random

from kit.banana.refusals import Refusal
from kit.banana.rules import COLORS, FACES, THINGS, TRUE_COLOR, Card, flip

PILES = 8
ROUNDS = 8
TASK_CARDS = 2 * ROUNDS

Cards = tuple[Card, ...]

_DESIGNS = [(face, flip(face)) for face in sorted(FACES) if face < flip(face)]  # 28 cards, both sides


def deal(rng: Random) -> tuple[tuple[Cards, ...], Cards]:
    """Eight piles and the task stack: four of each card less three, a random side up (B3, B4)."""
    cards = _DESIGNS * 3 + rng.sample(_DESIGNS, len(_DESIGNS) - 3)
    rng.shuffle(cards)
    faces = tuple(sides[rng.getrandbits(1)] for sides in cards)
    return tuple(faces[TASK_CARDS + pile :: PILES] for pile in range(PILES)), faces[:TASK_CARDS]


def as_card(value: object) -> Card:
    """A color and a thing as a Card, whether or not the box holds it."""
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise ValueError(Refusal("not-a-card", value=value))
    color, thing = value
    if color not in list(COLORS):
        raise ValueError(Refusal("not-a-color", "B1", value=color, choices=", ".join(COLORS)))
    if thing not in list(THINGS):
        raise ValueError(Refusal("not-a-thing", "B1", value=thing, choices=", ".join(THINGS)))
    return Card(color, thing)


def as_stack(values: Iterable[object]) -> Cards:
    """Cards that could come from the box."""
    if not isinstance(values, Iterable):
        raise ValueError(Refusal("not-cards", value=values))
    cards = tuple(as_card(value) for value in values)
    for color, thing in cards:
        if TRUE_COLOR[thing] == color:
            raise ValueError(Refusal("true-color", "B2", card=(color, thing)))
    return cards
