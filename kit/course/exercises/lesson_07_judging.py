"""Lesson 07: count_mistakes, cards_after and award_tokens."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from kit.banana.display.picture import draw
from kit.banana.rules import FACES, MAX_TOKENS, matches
from kit.course.cases.cards import task_pairs, telling_cards
from kit.course.cases.tally_picture import Row, counted, tally
from kit.course.mistakes import lesson_07_judging as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.language import _, ngettext
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="07_judging")


def _grab_cases() -> list[Arguments]:
    dice = random.Random(0)
    first = task_pairs()[0]
    cases = [
        ([], first),
        *(([card] * copies, first) for card in telling_cards(first, dice) for copies in (1, 2)),
    ]
    for tasks in task_pairs():
        cases.append((dice.choices(telling_cards(tasks, dice), k=dice.choice([1, 2, 3, 4, 6, 12])), tasks))
    cases.append((list(FACES[::2]), first))
    return sorted(cases, key=lambda case: len(case[0]) or 1.5)


def _one_grab_fewer(case: Arguments) -> Iterator[Arguments]:
    grabbed, tasks = case
    return ((grabbed[:at] + grabbed[at + 1 :], tasks) for at in range(len(grabbed)))


def _draw_grabs(case: Arguments, expected: int, actual: Any) -> Picture:
    grabbed, tasks = case
    title = _("Grabbed")
    marks = {(title, at): "right" if matches(card, tasks) else "wrong" for at, card in enumerate(grabbed)}
    caption = ngettext("That is {n} mistake.", "That is {n} mistakes.", expected)
    return draw({_("Tasks"): tasks, title: grabbed}, marks=marks, caption=caption)


COUNT_MISTAKES = _exercise(
    "count_mistakes",
    cases=_grab_cases,
    smaller=_one_grab_fewer,
    picture=_draw_grabs,
    hints=[
        _("A grabbed card is a mistake if it doesn't match. You have a function that says whether it does."),
        _("Keep a counter that starts at 0. Two equal wrong cards are two mistakes."),
        _(
            "Loop over grabbed, and add 1 for each card where not matches(card, tasks). "
            "Return after the loop."
        ),
    ],
    gaps=["0", "not matches(card, tasks)"],
    mistakes=mistakes.COUNT_MISTAKES,
)


def _judgings() -> list[Arguments]:
    cases = product([0, 1, 2, 3, 5, 12, 40], [0, 1, 2, 4, 11], [0, 1, 2, 3, 7], range(MAX_TOKENS + 1))
    return sorted(cases, key=sum)


def _draw_judging(case: Arguments, expected: int, actual: Any) -> Picture:
    held, gained, mistakes, tokens = case
    rows = [
        counted(_("Held"), held, "card"),
        counted(_("Gained"), gained, "card"),
        counted(_("Mistakes"), mistakes, "mistake"),
        counted(_("Tokens"), tokens, "token"),
        counted(_("Now has"), expected, "card", "right"),
    ]
    return tally(rows if actual is ... else [*rows, counted(_("Yours"), actual, "card", "wrong")])


CARDS_AFTER = _exercise(
    "cards_after",
    cases=_judgings,
    picture=_draw_judging,
    hints=[
        _(
            "Work one out by hand: 4 cards held, 3 gained, 2 mistakes, 3 tokens. "
            "Each mistake costs one card per token."
        ),
        _("The gains are added first, so they can pay for the penalty, which is mistakes times tokens."),
        _("Held plus gained, minus the penalty. If that is below zero, the answer is 0: max can do that."),
    ],
    gaps=["mistakes * tokens", "held + gained - penalty", "max(left, [[0]])"],
    mistakes=mistakes.CARDS_AFTER,
)


def _standings() -> list[Arguments]:
    dice = random.Random(0)
    some_tokens = [(1, 1), (0, 0), (2, 1), (1, 3), (4, 4), (5, 1), (1, 5), (5, 5), (4, 5)]
    cases = [
        (list(cards), list(tokens)) for tokens in some_tokens for cards in product([2, 1, 0, 10], repeat=2)
    ]
    for players, repeats in [(3, 5), (4, 2), (5, 1)]:
        for ranks in list(product(range(3), repeat=players)) * repeats:
            worth = dice.choice([(0, 1, 2), (0, 3, 7), (2, 9, 10), (8, 21, 30)])
            cases.append(([worth[rank] for rank in ranks], dice.choices([0, 1, 1, 2, 3, 4, 5], k=players)))
    return cases


def _one_player_fewer(case: Arguments) -> Iterator[Arguments]:
    cards, tokens = case
    for player in range(len(cards)) if len(cards) > 2 else ():
        yield cards[:player] + cards[player + 1 :], tokens[:player] + tokens[player + 1 :]


def _draw_tokens(case: Arguments, expected: list[int], actual: Any) -> Picture:
    rows = []
    for player, (cards, before, after) in enumerate(zip(*case, expected, strict=True)):
        label = ngettext("Player {player}, {n} card", "Player {player}, {n} cards", cards, player=player)
        rows.append(
            Row(label, _("had {before}, now has {after}", before=before, after=after), "token", after)
        )
        if actual is not ... and len(actual) == len(expected) and actual[player] != after:
            rows.append(counted(_("Yours"), actual[player], "token", "wrong"))
    return tally(rows)


AWARD_TOKENS = _exercise(
    "award_tokens",
    cases=_standings,
    smaller=_one_player_fewer,
    picture=_draw_tokens,
    hints=[
        _("Who leads? max(all_cards) is the most that anybody has, and several players may have that many."),
        _(
            "A player gets a token if three things hold: "
            "they have the most cards, that is more than 0, and they have fewer than 5 tokens."
        ),
        _(
            "Copy all_tokens with list(). Go through the players with enumerate, add 1 in the copy for "
            "each who deserves it, and return the copy."
        ),
    ],
    gaps=["max(all_cards)", "cards > 0", "all_tokens[player] < MAX_TOKENS"],
    mistakes=mistakes.AWARD_TOKENS,
)

EXERCISES = [COUNT_MISTAKES, CARDS_AFTER, AWARD_TOKENS]
