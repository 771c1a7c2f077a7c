"""What each Blue Banana rule takes and gives, for when a learner's function replaces it."""

from collections.abc import Iterable, Sequence
from typing import Any

from kit.banana import rules
from kit.banana.rules import COLORS, THINGS, Card
from kit.learner_code import forms
from kit.learner_code.fault import shorten
from kit.learner_code.forms import NUMBER, TRUTH, Form, literal
from kit.learner_code.rulebook import Contract, Rulebook

CARD = Form("a card (color, thing)", lambda answer: Card(*forms.pair_of(forms.word)(answer)))
WANTED = Form("two sets, (colors, things)", forms.pair_of(forms.set_of(forms.word)))
PILES = Form("a set of pile numbers", forms.set_of(forms.whole_number))
COUNTS = Form("a list of whole numbers", forms.list_of(forms.whole_number))


def _cards(cards: Iterable[Card | None]) -> list[Card | None]:
    return [card and Card(*card) for card in cards]


def _unknown(colors: Iterable[str], things: Iterable[str]) -> str | None:
    if strange := set(colors) - set(COLORS):
        return f"{shorten(literal(min(strange)), 40)} as a color, and the game has no such color"
    if strange := set(things) - set(THINGS):
        return f"{shorten(literal(min(strange)), 40)} as a thing, and the game has no such thing"
    return None


def _no_such_pile(piles: set[int], tops: Sequence[Card | None], tasks: Any) -> str | None:
    if strange := piles - set(range(len(tops))):
        return f"pile {shorten(literal(min(strange)), 40)}, but the piles are numbered 0 to {len(tops) - 1}"
    return None


def _no_such_count(count: int, *arguments: Any) -> str | None:
    return None if 0 <= count < 1000 else f"{shorten(literal(count), 40)}, but a count goes from 0 to 999"


def _no_such_tokens(tokens: list[int], all_cards: Sequence[int], all_tokens: Any) -> str | None:
    if len(tokens) != len(all_cards):
        return f"{shorten(literal(tokens), 40)}, but there are {len(all_cards)} players"
    return next(filter(None, map(_no_such_count, tokens)), None)


def _absurd(cards: int, *arguments: Any) -> str | None:
    """Falling below zero is a mistake worth seeing on the table, so only a huge number is refused."""
    return None if abs(cards) < 1_000_000 else f"{shorten(literal(cards), 40)}, far too many cards"


RULEBOOK = Rulebook(
    rules,
    {
        "flip": Contract((Card._make,), CARD, lambda back, card: _unknown([back.color], [back.thing])),
        "wanted": Contract((_cards,), WANTED, lambda sets, tasks: _unknown(*sets)),
        "matches": Contract((Card._make, _cards), TRUTH),
        "matching_piles": Contract((_cards, _cards), PILES, _no_such_pile),
        "count_mistakes": Contract((_cards, _cards), NUMBER, _no_such_count),
        "cards_after": Contract((int, int, int, int), NUMBER, _absurd),
        "award_tokens": Contract((list, list), COUNTS, _no_such_tokens),
    },
)
