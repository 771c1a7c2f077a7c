"""What each Blue Banana rule takes and gives, for when a learner's function replaces it."""

from collections.abc import Iterable, Sequence
from typing import Any

from kit.banana import rules
from kit.banana.rules import COLORS, THINGS, Card
from kit.language import _
from kit.learner_code import forms
from kit.learner_code.forms import NUMBER, TRUTH, Form, brief
from kit.learner_code.rulebook import Contract, Rulebook

CARD = Form(_("a card (color, thing)"), lambda answer: Card(*forms.pair_of(forms.word)(answer)))
WANTED = Form(_("two sets, (colors, things)"), forms.pair_of(forms.set_of(forms.word)))
PILES = Form(_("a set of pile numbers"), forms.set_of(forms.whole_number))
COUNTS = Form(_("a list of whole numbers"), forms.list_of(forms.whole_number))


def _cards(cards: Iterable[Card | None]) -> list[Card | None]:
    return [Card(*card) if card else None for card in cards]


def _unknown(colors: Iterable[str], things: Iterable[str]) -> str | None:
    if strange := set(colors) - set(COLORS):
        return _("The game has no color {value}.", value=brief(min(strange)))
    if strange := set(things) - set(THINGS):
        return _("The game has no thing {value}.", value=brief(min(strange)))
    return None


def _no_such_pile(piles: set[int], tops: Sequence[Card | None], tasks: Any) -> str | None:
    if strange := piles - set(range(len(tops))):
        pile = brief(min(strange))
        return _("There is no pile {pile}. The piles are 0 to {last}.", pile=pile, last=len(tops) - 1)
    return None


def _no_such_count(count: int, *arguments: Any) -> str | None:
    return None if 0 <= count < 1000 else _("A count goes from 0 to 999.")


def _no_such_tokens(tokens: list[int], all_cards: Sequence[int], all_tokens: Any) -> str | None:
    if len(tokens) != len(all_cards):
        return _("The list needs one number for each player. Players: {number}.", number=len(all_cards))
    return next(filter(None, map(_no_such_count, tokens)), None)


def _absurd(cards: int, *arguments: Any) -> str | None:
    """Falling below zero is a mistake worth seeing on the table, so only a huge number is refused."""
    return None if abs(cards) < 1_000_000 else _("That is far too many cards.")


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
