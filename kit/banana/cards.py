"""The box of 109 cards: how it is dealt, what counts as a card, and what each is called."""

from collections.abc import Iterable
from random import Random

from kit.banana.rules import COLORS, FACES, THINGS, TRUE_COLOR, Card, flip
from kit.errors import impossible
from kit.language import _, pgettext

PILES = 8
ROUNDS = 8
TASK_CARDS = 2 * ROUNDS

Cards = tuple[Card, ...]

_DESIGNS = [(face, flip(face)) for face in sorted(FACES) if face < flip(face)]  # 28 cards, both sides


def deal_box(rng: Random) -> tuple[tuple[Cards, ...], Cards]:
    """Eight piles and the task stack: four of each card less three, a random side up (B3, B4)."""
    cards = _DESIGNS * 3 + rng.sample(_DESIGNS, len(_DESIGNS) - 3)
    rng.shuffle(cards)
    faces = tuple(sides[rng.getrandbits(1)] for sides in cards)
    return tuple(faces[TASK_CARDS + pile :: PILES] for pile in range(PILES)), faces[:TASK_CARDS]


def as_card(value: object) -> Card:
    """A color and a thing as a Card, whether or not the box holds it."""
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise ValueError(
            _("{value!r} is not a card. A card is a color and a thing: ('red', 'banana').", value=value)
        )
    color, thing = value
    if color not in list(COLORS):
        sentence = _("{value!r} is not one of the colors: {choices}.")
        raise impossible(sentence, "B1", value=color, choices=", ".join(COLORS))
    if thing not in list(THINGS):
        sentence = _("{value!r} is not one of the things: {choices}.")
        raise impossible(sentence, "B1", value=thing, choices=", ".join(THINGS))
    return Card(color, thing)


def as_stack(values: Iterable[object]) -> Cards:
    """Cards that could come from the box."""
    if not isinstance(values, Iterable):
        raise ValueError(_("{value!r} is not a list of cards.", value=values))
    cards = tuple(as_card(value) for value in values)
    for color, thing in cards:
        if TRUE_COLOR[thing] == color:
            sentence = _("There is no card {card!r}: no card shows a thing in its true color.")
            raise impossible(sentence, "B2", card=(color, thing))
    return cards


# Names. Each is a label, which stands alone or after a colon.

NAMES = {
    "yellow": pgettext("color", "yellow"),
    "green": pgettext("color", "green"),
    "blue": pgettext("color", "blue"),
    "purple": pgettext("color", "purple"),
    "pink": pgettext("color", "pink"),
    "red": pgettext("color", "red"),
    "orange": pgettext("color", "orange"),
    "black": pgettext("color", "black"),
    "banana": pgettext("thing", "banana"),
    "frog": pgettext("thing", "frog"),
    "whale": pgettext("thing", "whale"),
    "eggplant": pgettext("thing", "eggplant"),
    "flamingo": pgettext("thing", "flamingo"),
    "strawberry": pgettext("thing", "strawberry"),
    "basketball": pgettext("thing", "basketball"),
    "hat": pgettext("thing", "hat"),
}
# A color agrees with its thing in other languages, so each card is named whole. Keep the order.
_ROWS = {
    "yellow": _(
        "yellow banana, yellow frog, yellow whale, yellow eggplant, "
        "yellow flamingo, yellow strawberry, yellow basketball, yellow hat"
    ),
    "green": _(
        "green banana, green frog, green whale, green eggplant, "
        "green flamingo, green strawberry, green basketball, green hat"
    ),
    "blue": _(
        "blue banana, blue frog, blue whale, blue eggplant, "
        "blue flamingo, blue strawberry, blue basketball, blue hat"
    ),
    "purple": _(
        "purple banana, purple frog, purple whale, purple eggplant, "
        "purple flamingo, purple strawberry, purple basketball, purple hat"
    ),
    "pink": _(
        "pink banana, pink frog, pink whale, pink eggplant, "
        "pink flamingo, pink strawberry, pink basketball, pink hat"
    ),
    "red": _(
        "red banana, red frog, red whale, red eggplant, red flamingo, red strawberry, red basketball, red hat"
    ),
    "orange": _(
        "orange banana, orange frog, orange whale, orange eggplant, "
        "orange flamingo, orange strawberry, orange basketball, orange hat"
    ),
    "black": _(
        "black banana, black frog, black whale, black eggplant, "
        "black flamingo, black strawberry, black basketball, black hat"
    ),
}
_CARDS = {
    (color, thing): name.strip()
    for color, row in _ROWS.items()
    for thing, name in zip(THINGS, row.split(","), strict=False)
}


def name_of(color_or_thing: str) -> str:
    return NAMES.get(color_or_thing, color_or_thing)


def color_word(color: str, thing: str) -> str:
    """The color as it is written under a picture of this thing, with which it agrees."""
    return card_name(Card(color, thing)).replace(name_of(thing), "").strip()


def card_name(card: Card | None) -> str:
    if card is None:
        return pgettext("pile", "empty")
    return _CARDS.get((card[0], card[1])) or f"{name_of(card[0])} {name_of(card[1])}"
