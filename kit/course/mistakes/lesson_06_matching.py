"""The mistakes that learners make in lesson 06."""

from collections.abc import Callable
from typing import Any

from kit.banana.rules import (
    COLORS,
    THINGS,
    TRUE_COLOR,
    TRUE_THING,
    Card,
    flip,
    matches,
    matching_piles,
    wanted,
)
from kit.course.cases.cards import PILES
from kit.language import _
from kit.tutor.exercise import Function, Mistake

Matches = Callable[[Card, list[Card]], bool]


def _hits(card: Card, tasks: list[Card]) -> list[bool]:
    return [matches(card, [task]) for task in tasks]


def _both(card: Card, tasks: list[Card]) -> bool:
    colors, things = wanted(tasks)
    return card.color in colors and card.thing in things


def _unflipped(card: Card, tasks: list[Card]) -> bool:
    return any(card.color == task.color or card.thing == task.thing for task in tasks)


def matching_mistakes(built_on: Callable[[Matches], Function]) -> list[Mistake]:
    """What can be wrong with matching. `built_on(matches)` solves the exercise if `matches` is right."""
    return [
        Mistake("tasks-own-color", _("Matching the task's own color and thing"),
            _("Your function looks for what the task card shows. It should look for what is on its back: "
              "the thing's true color, and the color's true thing."),
            [
                built_on(_unflipped),
                built_on(lambda card, tasks: _unflipped(card, tasks) or matches(card, tasks)),
                built_on(lambda card, tasks: any(card.color in (t.color, flip(t).color) for t in tasks)),
                built_on(
                    lambda card, tasks: any(
                        card.color == t.color or card.thing == flip(t).thing for t in tasks
                    )
                ),
                built_on(
                    lambda card, tasks: any(
                        card.color == flip(t).color or card.thing == t.thing for t in tasks
                    )
                ),
            ]),
        Mistake("and-for-or", _("Wanting both the color and the thing"),
            _("Your function wants a card to have a wanted color and a wanted thing. "
              "One of the two is enough."),
            [built_on(_both), built_on(lambda card, tasks: flip(card) in tasks)]),
        Mistake("one-task-only", _("Looking at only one task"),
            _("Your function goes by only one of the two tasks. A card may match either."),
            [
                built_on(lambda card, tasks: _hits(card, tasks)[0]),
                built_on(lambda card, tasks: _hits(card, tasks)[1]),
            ]),
        Mistake("needs-both-tasks", _("Wanting a card to match both tasks"),
            _("Your function wants a card to match both tasks. Matching one of them is enough."),
            built_on(lambda card, tasks: all(_hits(card, tasks)))),
        Mistake("exactly-one-hit", _("Rejecting a card that matches twice"),
            _("Your function rejects a card that matches in two ways. Matching twice is still matching."),
            [
                built_on(lambda card, tasks: sum(_hits(card, tasks)) == 1),
                built_on(lambda card, tasks: any(matches(card, [t]) and card != flip(t) for t in tasks)),
                built_on(lambda card, tasks: matches(card, tasks) and not _both(card, tasks)),
                built_on(
                    lambda card, tasks: (
                        sum(a == b for t in tasks for a, b in zip(card, flip(t), strict=True)) == 1
                    )
                ),
            ]),
        Mistake("colors-only", _("Matching only by color"),
            _("Your function finds only the wanted colors. A card that shows a wanted thing matches too."),
            built_on(lambda card, tasks: card.color in wanted(tasks)[0])),
        Mistake("things-only", _("Matching only by thing"),
            _("Your function finds only the wanted things. A card with a wanted color matches too."),
            built_on(lambda card, tasks: card.thing in wanted(tasks)[1])),
        Mistake("upside-down", _("Mixing up right and wrong cards"),
            _("Your function has it the wrong way round: "
              "it treats the matching cards as the ones that don't match."),
            built_on(lambda card, tasks: not matches(card, tasks))),
    ]  # fmt: skip


FLIP = [
    Mistake("thing-first", _("Putting the thing before the color"),
        _("Your card has its thing first. A card is (color, thing)."),
        lambda card: flip(card)[::-1]),
    Mistake("words-swapped", _("Only swapping the two words"),
        _("Your function only swaps the two words. Each must be looked up: "
          "a thing's true color, a color's true thing."),
        lambda card: card[::-1]),
    Mistake("half-flipped", _("Changing only the color or only the thing"),
        _("Your function changes only half of the card. "
          "On the back, both the color and the thing are different."),
        [
            lambda card: (TRUE_COLOR[card.thing], card.thing),
            lambda card: (card.color, TRUE_THING[card.color]),
        ]),
    Mistake("not-flipped", _("Returning the card unflipped"),
        _("Your function gives the same card back. It should give the other side."),
        lambda card: card),
    Mistake("one-slip", _("Pairing a color or a thing wrongly"),
        _("Half of your card is right, but the other word has the wrong partner. "
          "Check how that word is spelled and paired, or let TRUE_COLOR and TRUE_THING do the work."),
        lambda card: (flip(card).color, "hat") if card.color == "purple" else flip(card),
        sign=lambda case, expected, actual: (actual[0] == expected[0]) != (actual[1] == expected[1])),
]  # fmt: skip


WANTED = [
    Mistake("tasks-own-color", _("Taking the task's own color and thing"),
        _("Your function takes what the task cards show. What is wanted is on their backs."),
        [
            lambda tasks: zip(*tasks, strict=True),
            lambda tasks: wanted([*tasks, *map(flip, tasks)]),
            lambda tasks: (wanted(tasks)[0], {task.thing for task in tasks}),
            lambda tasks: ({task.color for task in tasks}, wanted(tasks)[1]),
        ]),
    Mistake("things-first", _("Returning the things first"),
        _("Your two sets are the wrong way round. The colors come first, then the things."),
        lambda tasks: wanted(tasks)[::-1]),
    Mistake("one-task-only", _("Looking at only one task"),
        _("Your function goes by only one of the two tasks. Each adds a color and a thing."),
        [lambda tasks: wanted(tasks[:1]), lambda tasks: wanted(tasks[1:])]),
    Mistake("letters", _("Putting single letters into the sets"),
        _("Your sets hold single letters. "
          'set("red") and .update("red") take a word apart; .add("red") keeps it whole.'),
        lambda tasks: [set("".join(words)) for words in wanted(tasks)],
        sign=lambda case, expected, actual: any(len(word) == 1 for words in actual for word in words)),
    Mistake("sets-mixed", _("Mixing colors and things in one set"),
        _("Your sets have colors and things mixed together. Each kind needs a set of its own."),
        lambda tasks: [set().union(*wanted(tasks))] * 2,
        sign=lambda case, expected, actual: any(words & {*COLORS} and words & {*THINGS} for words in actual)),
]  # fmt: skip


MATCHES = [
    *matching_mistakes(lambda judge: judge),
    Mistake("always-true", _("Saying that every card matches"),
        _("Your function says True for every card. Does each side of your or ask a whole question?"),
        lambda card, tasks: True),
    Mistake("never-true", _("Saying that no card matches"),
        _("Your function says False for every card. Print what it compares. "
          "One word is never == a set of words: to look for it in the set, use in."),
        lambda card, tasks: False),
]  # fmt: skip


def _piles_by(judge: Matches) -> Any:
    return lambda tops, tasks: {pile for pile, top in enumerate(tops) if top and judge(top, tasks)}


MATCHING_PILES = [
    Mistake("counts-from-one", _("Numbering the piles from 1"),
        _("Your function numbers the piles from 1. The first pile is number 0."),
        lambda *case: {pile + 1 for pile in matching_piles(*case)}),
    Mistake("numbers-shift", _("Skipping empty piles when numbering"),
        _("Your pile numbers shift after an empty pile. An empty pile keeps its place, and its number."),
        lambda tops, tasks: matching_piles([top for top in tops if top], tasks)),
    Mistake("stops-at-empty", _("Stopping at the first empty pile"),
        _("Your function stops at the first empty pile. The piles after it still count."),
        lambda tops, tasks: matching_piles(tops[: [*tops, None].index(None)], tasks)),
    Mistake("first-of-equal-cards", _("Finding only the first of two equal cards"),
        _("When two piles show the same card, your function finds only one of them. "
          "Each pile has its own number."),
        [
            lambda tops, tasks: {tops.index(tops[pile]) for pile in matching_piles(tops, tasks)},
            lambda tops, tasks: {7 - tops[::-1].index(tops[pile]) for pile in matching_piles(tops, tasks)},
        ]),
    Mistake("pile-skipped", _("Never looking at the first or last pile"),
        _("Your function never looks at this pile. They are numbered 0 to 7."),
        [lambda *case: matching_piles(*case) - {7}, lambda *case: matching_piles(*case) - {0}]),
    Mistake("one-pile-only", _("Finding only one pile"),
        _("Your function finds only one pile, even when several match. It should collect them all."),
        [lambda *case: sorted(matching_piles(*case))[:1], lambda *case: sorted(matching_piles(*case))[-1:]]),
    Mistake("empty-pile-matches", _("Counting empty piles as matching"),
        _("Your function counts empty piles. With no card on it, a pile can't match."),
        lambda tops, tasks: matching_piles(tops, tasks) | {pile for pile in range(PILES) if not tops[pile]},
        sign=lambda case, expected, actual: (
            expected < actual <= expected | {p for p in range(PILES) if not case[0][p]}
        )),
    *matching_mistakes(_piles_by),
]  # fmt: skip
