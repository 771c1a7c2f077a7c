"""Lesson 06: flip, wanted, matches and matching_piles."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from kit.banana.display.picture import draw
from kit.banana.rules import COLORS, FACES, THINGS, Card, flip, matches
from kit.course.cases.cards import PILES, task_pairs, telling_cards
from kit.course.mistakes import lesson_06_matching as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.language import _
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="06_matching")


def _draw_flip(case: Arguments, expected: Card, actual: Any) -> Picture:
    if actual is ... or actual == expected or actual.color not in COLORS or actual.thing not in THINGS:
        return draw({_("The card, and its back"): [case[0], expected]})
    title = _("The card, its back, your answer")
    return draw({title: [case[0], expected, actual]}, marks={(title, 1): "right", (title, 2): "wrong"})


FLIP = _exercise(
    "flip",
    cases=[(face,) for face in FACES],
    picture=_draw_flip,
    hints=[
        _(
            "The back of a yellow strawberry is a red banana. "
            "Where does red come from, and where does banana?"
        ),
        _("TRUE_COLOR[thing] gives a thing's true color, and TRUE_THING[color] gives a color's true thing."),
        _(
            "The back's color comes from the front's thing, and its thing from the front's color. "
            "Put them in a Card."
        ),
    ],
    gaps=["TRUE_COLOR[[[thing]]]", "TRUE_THING[color]"],
    mistakes=mistakes.FLIP,
)


def _draw_wanted(case: Arguments, expected: tuple[set[str], set[str]], actual: Any) -> Picture:
    backs = [flip(task) for task in case[0]]
    found = [actual is ... or (back.color in actual[0] and back.thing in actual[1]) for back in backs]
    marks = {(_("Their backs"), at): "missing" for at, complete in enumerate(found) if not complete}
    return draw({_("Tasks"): case[0], _("Their backs"): backs}, marks=marks)


WANTED = _exercise(
    "wanted",
    cases=lambda: [(tasks,) for tasks in task_pairs()],
    picture=_draw_wanted,
    hints=[
        _("The back of a task card shows what is wanted. You have a function for backs."),
        _("You need two separate sets, one for colors and one for things. Each task adds one word to each."),
        _(
            "Loop over the tasks, flip each, and add the back's color and thing to their sets. "
            "Return both, colors first."
        ),
    ],
    gaps=["flip(task)", "colors.add([[color]])", "things.add([[thing]])"],
    mistakes=mistakes.WANTED,
)


def _match_cases() -> list[Arguments]:
    dice = random.Random(0)
    pairs = task_pairs()
    thorough = [
        (card, tasks) for tasks in pairs[:8] + pairs[112:122] for card in FACES[:: 1 + (tasks != pairs[0])]
    ]
    sampled = [(card, tasks) for tasks in pairs for card in dice.sample(telling_cards(tasks, dice), 2)]
    # Every task with a card that matches only by its color, and one that matches only by its thing.
    for tasks in pairs[:56]:
        single = [card for card in FACES if not matches(card, tasks[1:]) and card != flip(tasks[0])]
        for side in (0, 1):
            sampled.append(
                (dice.choice([card for card in single if card[side] == flip(tasks[0])[side]]), tasks)
            )
    return thorough + sampled + [(flip(tasks[0]), tasks) for tasks in pairs[::4]]


def _draw_match(case: Arguments, expected: bool, actual: Any) -> Picture:
    card, tasks = case
    mark = (
        {}
        if actual is ... or actual == expected
        else {(_("The card"), 0): "missing" if expected else "extra"}
    )
    caption = _("It matches.") if expected else _("It does not match.")
    rows = {_("The two tasks, then their backs"): [*tasks, *map(flip, tasks)], _("The card"): [card]}
    return draw(rows, marks=mark, caption=caption)


MATCHES = _exercise(
    "matches",
    cases=_match_cases,
    picture=_draw_match,
    hints=[
        _("wanted(tasks) already tells you which colors and which things to look for."),
        _(
            "Unpack its answer with colors, things = wanted(tasks). "
            "Then there are two questions to ask with in."
        ),
        _("Is the card's color among the colors? Is its thing among the things? One yes is enough."),
    ],
    gaps=["wanted(tasks)", "color in colors or thing in things"],
    mistakes=mistakes.MATCHES,
)


def _pile_cases() -> list[Arguments]:
    dice = random.Random(0)
    cases = []
    for number, tasks in enumerate(task_pairs()):
        telling = telling_cards(tasks, dice)
        tops: list[Card | None] = [dice.choice(telling) for _ in range(PILES)]
        for pile in dice.sample(range(PILES), dice.choice([0, 0, 0, 1, 2, 5])):
            tops[pile] = None
        cases.append((tops, tasks))
        if number < 16:
            alone = flip(tasks[0]) if number < PILES else telling[0]
            cases.append(([alone if pile == number % PILES else None for pile in range(PILES)], tasks))
    tasks = task_pairs()[0]
    cases += [([None] * PILES, tasks), ([flip(tasks[0])] * PILES, tasks), ([tasks[0]] * PILES, tasks)]
    return sorted(cases, key=lambda case: sum(top is not None for top in case[0]) or 1.5)


def _one_pile_emptied(case: Arguments) -> Iterator[Arguments]:
    tops, tasks = case
    return (([*tops[:pile], None, *tops[pile + 1 :]], tasks) for pile in reversed(range(PILES)) if tops[pile])


def _draw_piles(case: Arguments, expected: set[int], actual: Any) -> Picture:
    tops, tasks = case
    wrong = expected if actual is ... else (expected ^ actual) & set(range(PILES))
    kinds = {
        pile: "target" if actual is ... else "missing" if pile in expected else "extra" for pile in wrong
    }
    piles = _("Piles")
    marks = {(piles, pile): kind for pile, kind in kinds.items()}
    return draw({_("Tasks"): tasks, piles: tops}, marks=marks, numbered=[piles])


MATCHING_PILES = _exercise(
    "matching_piles",
    cases=_pile_cases,
    smaller=_one_pile_emptied,
    picture=_draw_piles,
    hints=[
        _(
            "The answer holds pile numbers, not cards. "
            "enumerate(tops) gives you each number with its top card."
        ),
        _("An empty pile's top is None. Test for that before you ask whether it matches."),
        _(
            "Start with an empty set. For each number and top: "
            "if top is not None and it matches, add the number."
        ),
    ],
    gaps=["top is not None", "matches(top, tasks)", "piles.add([[number]])"],
    mistakes=mistakes.MATCHING_PILES,
)

EXERCISES = [FLIP, WANTED, MATCHES, MATCHING_PILES]
