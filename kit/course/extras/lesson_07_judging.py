"""Lesson 07: the step before award_tokens, and the stretch task."""

from dataclasses import replace
from itertools import product
from typing import Any

from kit import banana
from kit.course.cases.tally_picture import counted, tally
from kit.course.exercises.lesson_07_judging import AWARD_TOKENS
from kit.language import _
from kit.learner_code.forms import Form, set_of, whole_number
from kit.tutor.exercise import Arguments, Exercise, Mistake
from kit.view.svg import Picture


def leading_players(all_cards: list[int]) -> set[int]:
    """The numbers of the players with the most cards. Nobody leads with 0."""
    most = max(all_cards)
    found = set()
    for player, cards in enumerate(all_cards):
        if cards == most and cards > 0:
            found.add(player)
    return found


def tokens_with_mercy(all_cards: list[int], all_tokens: list[int]) -> list[int]:
    """The tokens as award_tokens gives them, but with one less for whoever is last."""
    tokens = banana.award_tokens(all_cards, all_tokens)
    for player, cards in enumerate(all_cards):
        if cards == min(all_cards) and cards < max(all_cards):
            tokens[player] = max(0, tokens[player] - 1)
    return tokens


def _draw_cards(case: Arguments, expected: set[int], actual: Any) -> Picture:
    return tally([counted(_("Player {n}", n=player), cards, "card") for player, cards in enumerate(case[0])])


def _mercy(all_cards: list[int], all_tokens: list[int], *, level: bool = False, floor: int = 0) -> list[int]:
    last = min(all_cards) if level or len(set(all_cards)) > 1 else None
    tokens = zip(all_cards, banana.award_tokens(all_cards, all_tokens), strict=True)
    return [max(floor, count - (cards == last)) for cards, count in tokens]


EXERCISES = [
    Exercise(leading_players, lesson="07_judging", extra=True,
        cases=[(list(cards),) for players in (2, 3, 4) for cards in product((7, 4, 0), repeat=players)][1:],
        form=Form(_("a set of players' numbers"), set_of(whole_number)),
        picture=_draw_cards,
        hints=[
            _("First find the best value: max(all_cards)."),
            _("for player, cards in enumerate(all_cards): gives you each player's number and cards."),
            _("Add the player to a set if their cards are equal to the best value, and more than 0."),
        ],
        gaps=["max(all_cards)", "cards == most and cards > 0"],
        mistakes=[
            Mistake("one-leader", _("Finding only one of the tied leaders"),
                _("Your function finds only one leader. Players who tie for the most cards all lead."),
                [lambda cards: {cards.index(max(cards))}, lambda cards: sorted(leading_players(cards))[:1]],
                shows=lambda case: len(leading_players(*case)) > 1),
            Mistake("leads-with-nothing", _("Letting a player lead with no cards"),
                _("Your function lets players lead with 0 cards. Then nobody leads."),
                lambda cards: leading_players([count + 1 for count in cards])),
            Mistake("cards-not-players", _("Returning cards instead of players"),
                _("Your function gives a number of cards. It should give the numbers of the players."),
                [lambda cards: {max(cards)} - {0}, lambda cards: {max(cards)}]),
        ]),
    replace(AWARD_TOKENS, solution=tokens_with_mercy, extra=True,
        hints=[
            _("Begin with the list that banana.award_tokens gives you."),
            _("A player is last if they have the fewest cards, and somebody else has more."),
            _("Take 1 from each player who is last. max keeps the result from going below 0."),
        ],
        gaps=["cards == min(all_cards) and cards < max(all_cards)", "max(0, tokens[player] - 1)"],
        mistakes=[
            Mistake("level-is-last", _("Taking tokens when everybody is level"),
                _("Everybody has the same number of cards here, so nobody is last."),
                lambda *case: _mercy(*case, level=True)),
            Mistake("below-zero", _("Going below zero tokens"),
                _("A player with no tokens has none to give back."),
                lambda *case: _mercy(*case, floor=-1)),
        ]),
]  # fmt: skip
