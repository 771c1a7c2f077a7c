"""What the Blue Banana exercises share: pairs of tasks, telling cards, and the ways to get matching wrong."""

import random
from collections.abc import Callable
from functools import cache

from kit.banana.rules import FACES, Card, flip, matches, wanted
from kit.language import _
from kit.tutor.exercise import Function, Mistake

# --- Cases ---

# The lessons' own example, and four cards of which the first and the last match it.
TASKS = [Card("yellow", "strawberry"), Card("green", "whale")]
CARDS = [Card("red", "hat"), Card("yellow", "whale"), Card("green", "hat"), Card("pink", "frog")]


@cache
def task_pairs() -> list[list[Card]]:
    """Each face as the first task and as the second: with a stranger, then with each kind of relative."""
    dice = random.Random(0)
    strangers = [[face, _stranger_to(face, dice)] for face in FACES]
    relatives = [[face, other] for face in FACES for other in _relatives_of(face, dice)]
    return strangers + [pair[::-1] for pair in strangers] + relatives


def _stranger_to(face: Card, dice: random.Random) -> Card:
    """A card that shares no color and no thing with either side of this one."""
    words = {*face, *flip(face)}
    return dice.choice([other for other in FACES if words.isdisjoint(other)])


def _relatives_of(face: Card, dice: random.Random) -> list[Card]:
    others = [other for other in FACES if other != face]
    same_color = dice.choice([other for other in others if other.color == face.color])
    same_thing = dice.choice([other for other in others if other.thing == face.thing])
    color_of_back = dice.choice([other for other in others if other.color == flip(face).color])
    return [same_color, same_thing, color_of_back, flip(face), face]


def telling_cards(tasks: list[Card], dice: random.Random) -> list[Card]:
    """One card for each way of relating to the two tasks: by either side's color or thing, or not at all."""
    sides = [*tasks, *map(flip, tasks)]
    kinds: dict[tuple[bool, ...], Card] = {}
    for card in dice.sample(FACES, len(FACES)):
        kind = tuple(word in side for side in sides for word in card)
        kinds.setdefault(kind, card)
    return [kinds[kind] for kind in sorted(kinds, key=sum)]


# --- Mistakes ---

# A version of matches, right or wrong.
Matches = Callable[[Card, list[Card]], bool]


def _tasks_matched(card: Card, tasks: list[Card]) -> list[bool]:
    return [matches(card, [task]) for task in tasks]


def _has_color_and_thing(card: Card, tasks: list[Card]) -> bool:
    colors, things = wanted(tasks)
    return card.color in colors and card.thing in things


def _matches_a_front(card: Card, tasks: list[Card]) -> bool:
    return any(card.color == task.color or card.thing == task.thing for task in tasks)


def _front_color_or_back_thing(card: Card, tasks: list[Card]) -> bool:
    return any(card.color == task.color or card.thing == flip(task).thing for task in tasks)


def _back_color_or_front_thing(card: Card, tasks: list[Card]) -> bool:
    return any(card.color == flip(task).color or card.thing == task.thing for task in tasks)


def _matches_by_one_word(card: Card, tasks: list[Card]) -> bool:
    return sum(word in flip(task) for task in tasks for word in card) == 1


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
                built_on(_matches_a_front),
                built_on(lambda card, tasks: _matches_a_front(card, tasks) or matches(card, tasks)),
                built_on(lambda card, tasks: any(card.color in (t.color, flip(t).color) for t in tasks)),
                built_on(_front_color_or_back_thing),
                built_on(_back_color_or_front_thing),
            ],
        ),
        Mistake(
            "and-for-or",
            _("Wanting both the color and the thing"),
            _(
                "Your function wants a card to have a wanted color and a wanted thing. "
                "One of the two is enough."
            ),
            [built_on(_has_color_and_thing), built_on(lambda card, tasks: flip(card) in tasks)],
        ),
        Mistake(
            "one-task-only",
            _("Looking at only one task"),
            _("Your function goes by only one of the two tasks. A card may match either."),
            [
                built_on(lambda card, tasks: _tasks_matched(card, tasks)[0]),
                built_on(lambda card, tasks: _tasks_matched(card, tasks)[1]),
            ],
        ),
        Mistake(
            "needs-both-tasks",
            _("Wanting a card to match both tasks"),
            _("Your function wants a card to match both tasks. Matching one of them is enough."),
            built_on(lambda card, tasks: all(_tasks_matched(card, tasks))),
        ),
        Mistake(
            "exactly-one-hit",
            _("Rejecting a card that matches twice"),
            _("Your function rejects a card that matches in two ways. Matching twice is still matching."),
            [
                built_on(lambda card, tasks: sum(_tasks_matched(card, tasks)) == 1),
                built_on(lambda card, tasks: any(matches(card, [t]) and card != flip(t) for t in tasks)),
                built_on(lambda card, tasks: matches(card, tasks) and not _has_color_and_thing(card, tasks)),
                built_on(_matches_by_one_word),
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
