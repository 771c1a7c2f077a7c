"""What the Blue Banana exercises share: pairs of tasks, telling cards, and the ways to get matching wrong."""

import random
from collections.abc import Callable
from functools import cache

from kit.banana.rules import FACES, Card, flip, matches, wanted
from kit.language import _
from kit.tutor.exercise import Function, Mistake

PILES = 8


@cache
def task_pairs() -> list[list[Card]]:
    """Each face as the first task and as the second: with a stranger, then with each kind of relative."""
    dice = random.Random(0)

    strangers = [[a, dice.choice([b for b in FACES if not {*a, *flip(a)} & {*b}])] for a in FACES]
    relatives = []
    for face in FACES:
        color, thing = face
        others = [other for other in FACES if other != face]
        same_color = dice.choice([other for other in others if other.color == color])
        same_thing = dice.choice([other for other in others if other.thing == thing])
        crossed = dice.choice([other for other in others if other.color == flip(face).color])
        relatives += [[face, other] for other in (same_color, same_thing, crossed, flip(face), face)]
    return strangers + [pair[::-1] for pair in strangers] + relatives


def telling_cards(tasks: list[Card], dice: random.Random) -> list[Card]:
    """One card for each way of relating to the two tasks: by either side's color or thing, or not at all."""
    marks = [*tasks, *map(flip, tasks)]
    kinds: dict[tuple[bool, ...], Card] = {}
    for card in dice.sample(FACES, len(FACES)):
        kinds.setdefault(tuple(same for m in marks for same in (m[0] == card[0], m[1] == card[1])), card)
    return [kinds[kind] for kind in sorted(kinds, key=sum)]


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
        Mistake(
            "tasks-own-color",
            _("Matching the task's own color and thing"),
            _(
                "Your function looks for what the task card shows. It should look for what is on its back: "
                "the thing's true color, and the color's true thing."
            ),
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
            ],
        ),
        Mistake(
            "and-for-or",
            _("Wanting both the color and the thing"),
            _(
                "Your function wants a card to have a wanted color and a wanted thing. "
                "One of the two is enough."
            ),
            [built_on(_both), built_on(lambda card, tasks: flip(card) in tasks)],
        ),
        Mistake(
            "one-task-only",
            _("Looking at only one task"),
            _("Your function goes by only one of the two tasks. A card may match either."),
            [
                built_on(lambda card, tasks: _hits(card, tasks)[0]),
                built_on(lambda card, tasks: _hits(card, tasks)[1]),
            ],
        ),
        Mistake(
            "needs-both-tasks",
            _("Wanting a card to match both tasks"),
            _("Your function wants a card to match both tasks. Matching one of them is enough."),
            built_on(lambda card, tasks: all(_hits(card, tasks))),
        ),
        Mistake(
            "exactly-one-hit",
            _("Rejecting a card that matches twice"),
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
            ],
        ),
        Mistake(
            "colors-only",
            _("Matching only by color"),
            _("Your function finds only the wanted colors. A card that shows a wanted thing matches too."),
            built_on(lambda card, tasks: card.color in wanted(tasks)[0]),
        ),
        Mistake(
            "things-only",
            _("Matching only by thing"),
            _("Your function finds only the wanted things. A card with a wanted color matches too."),
            built_on(lambda card, tasks: card.thing in wanted(tasks)[1]),
        ),
        Mistake(
            "upside-down",
            _("Mixing up right and wrong cards"),
            _(
                "Your function has it the wrong way round: "
                "it treats the matching cards as the ones that don't match."
            ),
            built_on(lambda card, tasks: not matches(card, tasks)),
        ),
    ]
