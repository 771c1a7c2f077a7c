"""What colors, things and cards are called. These are labels: they stand alone, or after a colon."""

from kit.banana.rules import THINGS, Card
from kit.language import _, pgettext

_NAMES = {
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
    return _NAMES.get(color_or_thing, color_or_thing)


def card_name(card: Card | None) -> str:
    if card is None:
        return pgettext("pile", "empty")
    return _CARDS.get((card[0], card[1])) or f"{name_of(card[0])} {name_of(card[1])}"
