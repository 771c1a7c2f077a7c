"""Lesson 06: Matching cards."""

import random
from collections.abc import Iterator
from typing import Any

from kit import banana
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
from kit.course.shared.cards import CARDS, TASKS, Matches, matching_mistakes, task_pairs, telling_cards
from kit.language import _
from kit.learner_code.forms import TRUTH, Form, set_of, word
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---


def _match_cases() -> list[Arguments]:
    dice = random.Random(0)
    pairs = task_pairs()
    cases = [(card, pairs[0]) for card in FACES]
    # Every second card with some more tasks: strangers, and then relatives.
    cases += [(card, tasks) for tasks in pairs[1:8] + pairs[112:122] for card in FACES[::2]]
    cases += [(card, tasks) for tasks in pairs for card in dice.sample(telling_cards(tasks, dice), 2)]
    cases += [(card, tasks) for tasks in pairs[:56] for card in _half_matches(tasks, dice)]
    return cases + [(flip(tasks[0]), tasks) for tasks in pairs[::4]]


def _half_matches(tasks: list[Card], dice: random.Random) -> list[Card]:
    """Two cards that match only the first task: one by its color alone, and one by its thing alone."""
    back = flip(tasks[0])
    others = [card for card in FACES if not matches(card, tasks[1:]) and card != back]
    by_color = dice.choice([card for card in others if card.color == back.color])
    by_thing = dice.choice([card for card in others if card.thing == back.thing])
    return [by_color, by_thing]


def _draw_match(case: Arguments, expected: bool, actual: Any) -> Picture:
    card, tasks = case
    marks = {}
    if actual is not ... and actual != expected:
        marks[_("The card"), 0] = "missing" if expected else "extra"
    caption = _("It matches.") if expected else _("It does not match.")
    rows = {_("The two tasks, then their backs"): [*tasks, *map(flip, tasks)], _("The card"): [card]}
    return banana.draw(rows, marks=marks, caption=caption)


# --- flip ---


def _draw_flip(case: Arguments, expected: Card, actual: Any) -> Picture:
    if actual is ... or actual == expected or actual.color not in COLORS or actual.thing not in THINGS:
        return banana.draw({_("The card, and its back"): [case[0], expected]})
    title = _("The card, its back, your answer")
    return banana.draw({title: [case[0], expected, actual]}, marks={(title, 1): "right", (title, 2): "wrong"})


FLIP = rule_exercise(
    "flip",
    cases=[(face,) for face in FACES],
    picture=_draw_flip,
    showcase=(TASKS[0],),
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
    mistakes=[
        Mistake(
            "thing-first",
            _("Putting the thing before the color"),
            _("Your card has its thing first. A card is (color, thing)."),
            lambda card: flip(card)[::-1],
        ),
        Mistake(
            "words-swapped",
            _("Only swapping the two words"),
            _(
                "Your function only swaps the two words. Each must be looked up: "
                "a thing's true color, a color's true thing."
            ),
            lambda card: card[::-1],
        ),
        Mistake(
            "half-flipped",
            _("Changing only the color or only the thing"),
            _(
                "Your function changes only half of the card. "
                "On the back, both the color and the thing are different."
            ),
            [
                lambda card: (TRUE_COLOR[card.thing], card.thing),
                lambda card: (card.color, TRUE_THING[card.color]),
            ],
        ),
        Mistake(
            "not-flipped",
            _("Returning the card unflipped"),
            _("Your function gives the same card back. It should give the other side."),
            lambda card: card,
        ),
        Mistake(
            "one-slip",
            _("Pairing a color or a thing wrongly"),
            _(
                "Half of your card is right, but the other word has the wrong partner. "
                "Check how that word is spelled and paired, or let TRUE_COLOR and TRUE_THING do the work."
            ),
            lambda card: (flip(card).color, "hat") if card.color == "purple" else flip(card),
            sign=lambda case, expected, actual: (actual[0] == expected[0]) != (actual[1] == expected[1]),
        ),
    ],
)

# --- wanted_colors ---


def wanted_colors(tasks: list[Card]) -> set[str]:
    """The colors on the backs of the tasks."""
    colors = set()
    for task in tasks:
        back = flip(task)
        colors.add(back.color)
    return colors


def _draw_backs(case: Arguments, expected: set[str], actual: Any) -> Picture:
    return banana.draw({_("Tasks"): case[0], _("Their backs"): [flip(task) for task in case[0]]})


WANTED_COLORS = Exercise(
    wanted_colors,
    extra=True,
    cases=lambda: [(tasks,) for tasks in task_pairs()],
    form=Form(_("a set of colors"), set_of(word)),
    picture=_draw_backs,
    showcase=(TASKS,),
    hints=[
        _("Use the recipe: start with an empty set, loop over the tasks, add, and return at the end."),
        _("flip(task) gives you the back of a task."),
        _("The back is a Card, so .color gives its color. Add that to your set."),
    ],
    gaps=["flip(task)", "back.color"],
    mistakes=[
        Mistake(
            "not-flipped",
            _("Taking the tasks' own colors"),
            _("Your function gives the colors on the fronts. The wanted colors are on the backs."),
            lambda tasks: {task.color for task in tasks},
        ),
        Mistake(
            "one-task",
            _("Looking at only one task"),
            _("Your function goes by only one of the two tasks. Each of them wants a color."),
            [lambda tasks: wanted_colors(tasks[:1]), lambda tasks: wanted_colors(tasks[1:])],
        ),
    ],
)

# --- wanted ---


def _draw_wanted(case: Arguments, expected: tuple[set[str], set[str]], actual: Any) -> Picture:
    backs = [flip(task) for task in case[0]]
    found = [actual is ... or (back.color in actual[0] and back.thing in actual[1]) for back in backs]
    marks = {(_("Their backs"), at): "missing" for at, complete in enumerate(found) if not complete}
    return banana.draw({_("Tasks"): case[0], _("Their backs"): backs}, marks=marks)


WANTED = rule_exercise(
    "wanted",
    cases=lambda: [(tasks,) for tasks in task_pairs()],
    picture=_draw_wanted,
    showcase=(TASKS,),
    hints=[
        _("The back of a task card shows what is wanted. You have a function for backs."),
        _("You need two separate sets, one for colors and one for things. Each task adds one word to each."),
        _(
            "Loop over the tasks, flip each, and add the back's color and thing to their sets. "
            "Return both, colors first."
        ),
    ],
    gaps=["flip(task)", "colors.add([[color]])", "things.add([[thing]])"],
    mistakes=[
        Mistake(
            "tasks-own-color",
            _("Taking the task's own color and thing"),
            _("Your function takes what the task cards show. What is wanted is on their backs."),
            [
                lambda tasks: zip(*tasks, strict=True),
                lambda tasks: wanted([*tasks, *map(flip, tasks)]),
                lambda tasks: (wanted(tasks)[0], {task.thing for task in tasks}),
                lambda tasks: ({task.color for task in tasks}, wanted(tasks)[1]),
            ],
        ),
        Mistake(
            "things-first",
            _("Returning the things first"),
            _("Your two sets are the wrong way round. The colors come first, then the things."),
            lambda tasks: wanted(tasks)[::-1],
        ),
        Mistake(
            "one-task-only",
            _("Looking at only one task"),
            _("Your function goes by only one of the two tasks. Each adds a color and a thing."),
            [lambda tasks: wanted(tasks[:1]), lambda tasks: wanted(tasks[1:])],
        ),
        Mistake(
            "letters",
            _("Putting single letters into the sets"),
            _(
                "Your sets hold single letters. "
                'set("red") and .update("red") take a word apart; .add("red") keeps it whole.'
            ),
            lambda tasks: [set("".join(words)) for words in wanted(tasks)],
            sign=lambda case, expected, actual: any(len(word) == 1 for words in actual for word in words),
        ),
        Mistake(
            "sets-mixed",
            _("Mixing colors and things in one set"),
            _("Your sets have colors and things mixed together. Each kind needs a set of its own."),
            lambda tasks: [set().union(*wanted(tasks))] * 2,
            sign=lambda case, expected, actual: any(
                words & {*COLORS} and words & {*THINGS} for words in actual
            ),
        ),
    ],
)

# --- matches ---

MATCHES = rule_exercise(
    "matches",
    cases=_match_cases,
    picture=_draw_match,
    showcase=(CARDS[0], TASKS),
    hints=[
        _("wanted(tasks) already tells you which colors and which things to look for."),
        _(
            "Unpack its answer with colors, things = wanted(tasks). "
            "Then there are two questions to ask with in."
        ),
        _("Is the card's color among the colors? Is its thing among the things? One yes is enough."),
    ],
    gaps=["wanted(tasks)", "color in colors or thing in things"],
    mistakes=[
        *matching_mistakes(lambda judge: judge),
        Mistake(
            "always-true",
            _("Saying that every card matches"),
            _("Your function says True for every card. Print what it compares."),
            lambda card, tasks: True,
        ),
        Mistake(
            "never-true",
            _("Saying that no card matches"),
            _("Your function says False for every card. Print what it compares."),
            lambda card, tasks: False,
        ),
    ],
)

# --- matching_piles ---


_PILES = 8


def _pile_cases() -> list[Arguments]:
    dice = random.Random(0)
    cases = []
    for number, tasks in enumerate(task_pairs()):
        telling = telling_cards(tasks, dice)
        tops: list[Card | None] = [dice.choice(telling) for _pile in range(_PILES)]
        for pile in dice.sample(range(_PILES), dice.choice([0, 0, 0, 1, 2, 5])):
            tops[pile] = None
        cases.append((tops, tasks))
        # One card alone on each pile in turn: first a card that matches, then one that doesn't.
        if number < 2 * _PILES:
            alone = flip(tasks[0]) if number < _PILES else telling[0]
            cases.append(([alone if pile == number % _PILES else None for pile in range(_PILES)], tasks))
    tasks = task_pairs()[0]
    cases += [([None] * _PILES, tasks), ([flip(tasks[0])] * _PILES, tasks), ([tasks[0]] * _PILES, tasks)]
    # The fewest cards first, but one card shows more than none.
    return sorted(cases, key=lambda case: (max(_PILES - case[0].count(None), 1), not any(case[0])))


def _one_pile_emptied(case: Arguments) -> Iterator[Arguments]:
    tops, tasks = case
    return (
        ([*tops[:pile], None, *tops[pile + 1 :]], tasks) for pile in reversed(range(_PILES)) if tops[pile]
    )


def _draw_piles(case: Arguments, expected: set[int], actual: Any) -> Picture:
    tops, tasks = case
    if actual is ...:
        kinds = dict.fromkeys(expected, "target")
    else:
        wrong = (expected ^ actual) & set(range(_PILES))
        kinds = {pile: "missing" if pile in expected else "extra" for pile in wrong}
    piles = _("Piles")
    marks = {(piles, pile): kind for pile, kind in kinds.items()}
    return banana.draw({_("Tasks"): tasks, piles: tops}, marks=marks, numbered=[piles])


def _piles_by(judge: Matches) -> Function:
    """A matching_piles that is built on this version of matches."""
    return lambda tops, tasks: {pile for pile, top in enumerate(tops) if top and judge(top, tasks)}


MATCHING_PILES = rule_exercise(
    "matching_piles",
    cases=_pile_cases,
    smaller=_one_pile_emptied,
    picture=_draw_piles,
    showcase=(CARDS, TASKS),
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
    mistakes=[
        Mistake(
            "counts-from-one",
            _("Numbering the piles from 1"),
            _("Your function numbers the piles from 1. The first pile is number 0."),
            lambda *case: {pile + 1 for pile in matching_piles(*case)},
        ),
        Mistake(
            "numbers-shift",
            _("Skipping empty piles when numbering"),
            _("Your pile numbers shift after an empty pile. An empty pile keeps its place, and its number."),
            lambda tops, tasks: matching_piles([top for top in tops if top], tasks),
        ),
        Mistake(
            "stops-at-empty",
            _("Stopping at the first empty pile"),
            _("Your function stops at the first empty pile. The piles after it still count."),
            lambda tops, tasks: matching_piles(tops[: [*tops, None].index(None)], tasks),
        ),
        Mistake(
            "first-of-equal-cards",
            _("Finding only the first of two equal cards"),
            _(
                "When two piles show the same card, your function finds only one of them. "
                "Each pile has its own number."
            ),
            [
                lambda tops, tasks: {tops.index(tops[pile]) for pile in matching_piles(tops, tasks)},
                lambda tops, tasks: {
                    7 - tops[::-1].index(tops[pile]) for pile in matching_piles(tops, tasks)
                },
            ],
        ),
        Mistake(
            "pile-skipped",
            _("Never looking at the first or last pile"),
            _("Your function never finds this pile. They are numbered 0 to 7."),
            [lambda *case: matching_piles(*case) - {7}, lambda *case: matching_piles(*case) - {0}],
        ),
        Mistake(
            "one-pile-only",
            _("Finding only one pile"),
            _("Your function finds only one pile, even when several match. It should collect them all."),
            [
                lambda *case: sorted(matching_piles(*case))[:1],
                lambda *case: sorted(matching_piles(*case))[-1:],
            ],
        ),
        Mistake(
            "empty-pile-matches",
            _("Counting empty piles as matching"),
            _("Your function counts empty piles. With no card on it, a pile can't match."),
            lambda tops, tasks: (
                matching_piles(tops, tasks) | {pile for pile in range(_PILES) if not tops[pile]}
            ),
            sign=lambda case, expected, actual: (
                expected < actual <= expected | {p for p in range(_PILES) if not case[0][p]}
            ),
        ),
        *matching_mistakes(_piles_by),
    ],
)

# --- matches_once ---


def matches_once(card: Card, tasks: list[Card]) -> bool:
    """True if the card has a wanted color or a wanted thing, but not both."""
    colors, things = banana.wanted(tasks)
    return (card.color in colors) != (card.thing in things)


MATCHES_ONCE = Exercise(
    matches_once,
    extra=True,
    cases=_match_cases,
    form=TRUTH,
    picture=_draw_match,
    hints=[
        _("Ask the same two questions as in matches: is the color wanted, and is the thing wanted?"),
        _("Exactly one answer must be True. So the two answers must be different."),
        _("!= compares True and False too. Put each question in parentheses."),
    ],
    gaps=["(card.color in colors) != (card.thing in things)"],
    mistakes=[
        Mistake(
            "both-allowed",
            _("Accepting a card that matches twice"),
            _("This card has a wanted color and a wanted thing. By the new rule, it does not match."),
            lambda card, tasks: banana.matches(card, tasks),
        ),
        Mistake(
            "both-needed",
            _("Accepting only cards that match twice"),
            _("Your function needs a wanted color and a wanted thing. It should need exactly one."),
            lambda card, tasks: banana.matches(card, tasks) and not matches_once(card, tasks),
        ),
    ],
)
