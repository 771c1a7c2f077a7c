"""The rules of Blue Banana, as a good learner would write them. The engine runs these very functions."""

from typing import NamedTuple


class Card(NamedTuple):
    """One face of a card."""

    color: str
    thing: str


TRUE_COLOR = {
    "banana": "yellow",
    "frog": "green",
    "whale": "blue",
    "eggplant": "purple",
    "flamingo": "pink",
    "strawberry": "red",
    "basketball": "orange",
    "hat": "black",
}
TRUE_THING = {color: thing for thing, color in TRUE_COLOR.items()}
THINGS = tuple(TRUE_COLOR)
COLORS = tuple(TRUE_THING)
FACES = tuple(Card(color, thing) for color in COLORS for thing in THINGS if TRUE_COLOR[thing] != color)
MAX_TOKENS = 5


def flip(card: Card) -> Card:
    """The back of the card."""
    color, thing = card
    return Card(TRUE_COLOR[thing], TRUE_THING[color])


def wanted(tasks: list[Card]) -> tuple[set[str], set[str]]:
    """The colors and the things that the tasks ask for."""
    colors = set()
    things = set()
    for task in tasks:
        color, thing = flip(task)
        colors.add(color)
        things.add(thing)
    return colors, things


def matches(card: Card, tasks: list[Card]) -> bool:
    """Does the card have a wanted color or show a wanted thing?"""
    color, thing = card
    colors, things = wanted(tasks)
    return color in colors or thing in things


def matching_piles(tops: list[Card | None], tasks: list[Card]) -> set[int]:
    """The numbers of the piles whose top card matches."""
    piles = set()
    for number, top in enumerate(tops):
        if top is not None and matches(top, tasks):
            piles.add(number)
    return piles


def count_mistakes(grabbed: list[Card], tasks: list[Card]) -> int:
    """How many of the grabbed cards are wrong."""
    mistakes = 0
    for card in grabbed:
        if not matches(card, tasks):
            mistakes += 1
    return mistakes


def cards_after(held: int, gained: int, mistakes: int, tokens: int) -> int:
    """One player's number of cards after the judging."""
    penalty = mistakes * tokens
    left = held + gained - penalty
    return max(left, 0)


def award_tokens(all_cards: list[int], all_tokens: list[int]) -> list[int]:
    """Everybody's tokens, after each leader has been given one."""
    most = max(all_cards)
    new_tokens = list(all_tokens)
    for player, cards in enumerate(all_cards):
        if cards == most and cards > 0 and all_tokens[player] < MAX_TOKENS:
            new_tokens[player] += 1
    return new_tokens
