"""Lesson 06: flip, wanted, matches and matching_piles."""

import random
from collections.abc import Iterator
from typing import Any

from kit.banana.display.picture import draw
from kit.banana.rules import (
    COLORS,
    FACES,
    THINGS,
    TRUE_COLOR,
    TRUE_THING,
    Card,
    flip,
    matches,
    matching_piles,
    wanted,
)
from kit.course.cases.cards import Matches, matching_mistakes, rule, task_pairs, telling_cards
from kit.drawing.svg import Picture
from kit.tutor.exercise import Arguments, Mistake

LESSON = "06_matching"
PILES = 8


def _draw_flip(case: Arguments, expected: Card, actual: Any) -> Picture:
    if actual is ... or actual == expected or actual.color not in COLORS or actual.thing not in THINGS:
        return draw({"The card, and its back": [case[0], expected]})
    title = "The card, its back, your answer"
    return draw({title: [case[0], expected, actual]}, marks={(title, 1): "right", (title, 2): "wrong"})


FLIP = rule(
    "flip",
    lesson=LESSON,
    cases=[(face,) for face in FACES],
    picture=_draw_flip,
    hints=[
        "The back of a yellow strawberry is a red banana. Where does red come from, and where does banana?",
        "TRUE_COLOR[thing] gives a thing's true color, and TRUE_THING[color] gives a color's true thing.",
        "The back's color comes from the front's thing, and its thing from the front's color. "
        "Put them in a Card.",
    ],
    mistakes=[
        Mistake(
            "thing-first",
            "put the thing before the color",
            "Your card has its thing first. A card is (color, thing).",
            [lambda card: flip(card)[::-1]],
        ),
        Mistake(
            "words-swapped",
            "only swap the two words",
            "Your function only swaps the two words. Each must be looked up: "
            "a thing's true color, a color's true thing.",
            lambda card: card[::-1],
        ),
        Mistake(
            "half-flipped",
            "change only the color or only the thing",
            "Your function changes only half of the card. "
            "On the back, both the color and the thing are different.",
            [
                lambda card: (TRUE_COLOR[card.thing], card.thing),
                lambda card: (card.color, TRUE_THING[card.color]),
            ],
        ),
        Mistake(
            "not-flipped",
            "return the card unflipped",
            "Your function gives the same card back. It should give the other side.",
            lambda card: card,
        ),
        Mistake(
            "one-slip",
            "pair a color or a thing wrongly",
            "Half of your card is right, but the other word has the wrong partner. "
            "Check how that word is spelled and paired, or let TRUE_COLOR and TRUE_THING do the work.",
            lambda card: (flip(card).color, "hat") if card.color == "purple" else flip(card),
            sign=lambda case, expected, actual: (actual[0] == expected[0]) != (actual[1] == expected[1]),
        ),
    ],
)


def _draw_wanted(case: Arguments, expected: tuple[set[str], set[str]], actual: Any) -> Picture:
    backs = [flip(task) for task in case[0]]
    found = [actual is ... or (back.color in actual[0] and back.thing in actual[1]) for back in backs]
    marks = {("Their backs", at): "missing" for at, complete in enumerate(found) if not complete}
    return draw({"Tasks": case[0], "Their backs": backs}, marks=marks)


WANTED = rule(
    "wanted",
    lesson=LESSON,
    cases=lambda: [(tasks,) for tasks in task_pairs()],
    picture=_draw_wanted,
    hints=[
        "The back of a task card shows what is wanted. You have a function for backs.",
        "You need two separate sets, one for colors and one for things. Each task adds one word to each.",
        "Loop over the tasks, flip each, and add the back's color and thing to their sets. "
        "Return both, colors first.",
    ],
    mistakes=[
        Mistake(
            "tasks-own-color",
            "take the task's own color and thing",
            "Your function takes what the task cards show. What is wanted is on their backs.",
            [
                lambda tasks: zip(*tasks, strict=True),
                lambda tasks: wanted([*tasks, *map(flip, tasks)]),
                lambda tasks: (wanted(tasks)[0], {task.thing for task in tasks}),
                lambda tasks: ({task.color for task in tasks}, wanted(tasks)[1]),
            ],
        ),
        Mistake(
            "things-first",
            "return the things first",
            "Your two sets are the wrong way round. The colors come first, then the things.",
            lambda tasks: wanted(tasks)[::-1],
        ),
        Mistake(
            "one-task-only",
            "look at only one task",
            "Your function goes by only one of the two tasks. Each adds a color and a thing.",
            [lambda tasks: wanted(tasks[:1]), lambda tasks: wanted(tasks[1:])],
        ),
        Mistake(
            "letters",
            "put single letters into the sets",
            "Your sets hold single letters. "
            'set("red") and .update("red") take a word apart; .add("red") keeps it whole.',
            lambda tasks: [set("".join(words)) for words in wanted(tasks)],
            sign=lambda case, expected, actual: any(len(word) == 1 for words in actual for word in words),
        ),
        Mistake(
            "sets-mixed",
            "mix colors and things in one set",
            "Your sets have colors and things mixed together. Each kind needs a set of its own.",
            lambda tasks: [set().union(*wanted(tasks))] * 2,
            sign=lambda case, expected, actual: any(
                words & {*COLORS} and words & {*THINGS} for words in actual
            ),
        ),
    ],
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
        {} if actual is ... or actual == expected else {("The card", 0): "missing" if expected else "extra"}
    )
    caption = f"It {'matches' if expected else 'does not match'}."
    rows = {"The two tasks, then their backs": [*tasks, *map(flip, tasks)], "The card": [card]}
    return draw(rows, marks=mark, caption=caption)


MATCHES = rule(
    "matches",
    lesson=LESSON,
    cases=_match_cases,
    picture=_draw_match,
    hints=[
        "wanted(tasks) already tells you which colors and which things to look for.",
        "Unpack its answer with colors, things = wanted(tasks). Then there are two questions to ask with in.",
        "Is the card's color among the colors? Is its thing among the things? One yes is enough.",
    ],
    mistakes=[
        *matching_mistakes(lambda judge: judge),
        Mistake(
            "always-true",
            "say that every card matches",
            "Your function says True for every card. Does each side of your or ask a whole question?",
            lambda card, tasks: True,
        ),
        Mistake(
            "never-true",
            "say that no card matches",
            "Your function says False for every card. Print what it compares: "
            "a color with colors, a thing with things?",
            lambda card, tasks: False,
        ),
    ],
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


def _piles_by(judge: Matches) -> Any:
    return lambda tops, tasks: {pile for pile, top in enumerate(tops) if top and judge(top, tasks)}


def _draw_piles(case: Arguments, expected: set[int], actual: Any) -> Picture:
    tops, tasks = case
    wrong = expected if actual is ... else (expected ^ actual) & set(range(PILES))
    kinds = {
        pile: "target" if actual is ... else "missing" if pile in expected else "extra" for pile in wrong
    }
    rows = {"Tasks": tasks, "Piles": tops}
    return draw(rows, marks={("Piles", pile): kind for pile, kind in kinds.items()}, numbered=["Piles"])


MATCHING_PILES = rule(
    "matching_piles",
    lesson=LESSON,
    cases=_pile_cases,
    smaller=_one_pile_emptied,
    picture=_draw_piles,
    hints=[
        "The answer holds pile numbers, not cards. enumerate(tops) gives you each number with its top card.",
        "An empty pile's top is None. Test for that before you ask whether it matches.",
        "Start with an empty set. For each number and top: "
        "if top is not None and it matches, add the number.",
    ],
    mistakes=[
        Mistake(
            "counts-from-one",
            "number the piles from 1",
            "Your function numbers the piles from 1. The first pile is number 0.",
            lambda *case: {pile + 1 for pile in matching_piles(*case)},
        ),
        Mistake(
            "numbers-shift",
            "skip empty piles when numbering",
            "Your pile numbers shift after an empty pile. An empty pile keeps its place, and its number.",
            lambda tops, tasks: matching_piles([top for top in tops if top], tasks),
        ),
        Mistake(
            "stops-at-empty",
            "stop at the first empty pile",
            "Your function stops at the first empty pile. The piles after it still count.",
            lambda tops, tasks: matching_piles(tops[: [*tops, None].index(None)], tasks),
        ),
        Mistake(
            "first-of-equal-cards",
            "find only the first of two equal cards",
            "When two piles show the same card, your function finds only one of them. "
            "Each pile has its own number.",
            [
                lambda tops, tasks: {tops.index(tops[pile]) for pile in matching_piles(tops, tasks)},
                lambda tops, tasks: {
                    7 - tops[::-1].index(tops[pile]) for pile in matching_piles(tops, tasks)
                },
            ],
        ),
        Mistake(
            "pile-skipped",
            "never look at the first or last pile",
            "Your function never looks at this pile. They are numbered 0 to 7.",
            [lambda *case: matching_piles(*case) - {7}, lambda *case: matching_piles(*case) - {0}],
        ),
        Mistake(
            "one-pile-only",
            "find only one pile",
            "Your function finds only one pile, even when several match. It should collect them all.",
            [
                lambda *case: sorted(matching_piles(*case))[:1],
                lambda *case: sorted(matching_piles(*case))[-1:],
            ],
        ),
        Mistake(
            "empty-pile-matches",
            "count empty piles as matching",
            "Your function counts empty piles. With no card on it, a pile can't match.",
            lambda tops, tasks: (
                matching_piles(tops, tasks) | {pile for pile in range(PILES) if not tops[pile]}
            ),
            sign=lambda case, expected, actual: (
                expected < actual <= expected | {p for p in range(PILES) if not case[0][p]}
            ),
        ),
        *matching_mistakes(_piles_by),
    ],
)

EXERCISES = [FLIP, WANTED, MATCHES, MATCHING_PILES]
