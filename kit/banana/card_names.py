"""What colors, things and cards are called. These are labels: they stand alone, or after a colon."""

from kit.banana.rules import Card
from kit.language import pgettext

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


def name_of(color_or_thing: str) -> str:
    return _NAMES.get(color_or_thing, color_or_thing)


def card_name(card: Card | None) -> str:
    if card is None:
        return pgettext("pile", "empty")
    # Translators: where a color would have to agree with its thing, set it apart: "{thing} ({color})".
    return pgettext("card", "{color} {thing}", color=name_of(card[0]), thing=name_of(card[1]))
