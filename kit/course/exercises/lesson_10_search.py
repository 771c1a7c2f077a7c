"""Lesson 10: recursion, minimax and alpha-beta."""

from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

from kit.course.mistakes import lesson_10_search as mistakes
from kit.course.solutions import alphabeta, count_leaves, minimax
from kit.course.tools.trees import GameTree
from kit.language import _, ngettext
from kit.learner_code.fault import shorten
from kit.learner_code.forms import NUMBER, Form, Misshapen, literal
from kit.tutor.exercise import Arguments, Exercise, Function

_exercise = partial(Exercise, lesson="10_search")


@cache
def trees() -> list[GameTree]:
    """Uneven trees with ties, zeros, losses and double turns, as the real game's have."""
    dice = Random(10)

    def grow(depth: int, scores: range, odd: float) -> Any:
        if depth == 0 or dice.random() < odd:
            return dice.choice(scores)
        kind = tuple if dice.random() < odd else list
        return kind(grow(depth - 1, scores, odd) for _ in range(dice.randint(1 if odd else 2, 3)))

    written: list[Any] = [[3, 5], [5, 3], [[3, 5], [2, 9]], [[2, 9], [3, 5]], 4, [4, [6, 2]], [[3], [3, 9]]]
    written += [[[4, [6, 1]]], [[4, [4, 1]]], [5, [[[2, 9], 7], 8]], [0, -2], [-4, -2], [[97, 99], [-98]]]
    written += [[[[[[[[1, 2]]]]]]], [4, (2, 6)], [[(2, 6), 4]], [2, 2, 2, 2, 7, 2]]
    kinds = [(range(1, 10), 0.0), (range(-2, 3), 0.15), (range(-99, 100), 0.15)]
    grown = [[grow(depth, *kind), grow(depth, *kind)] for depth in (1, 2, 3) for kind in kinds * 5]
    found = [GameTree(branches) for branches in written] + [GameTree([3, 5], my_turn=False)]
    found += sorted((GameTree(tree, my_turn=n % 4 > 0) for n, tree in enumerate(grown)), key=count_leaves)
    return found


class Search(NamedTuple):
    value: Any
    looked: int


def counting_looks(search: Function, tree: GameTree, alpha: int, beta: int) -> Search:
    unread = GameTree(tree.branches, my_turn=tree.my_turn)
    value = NUMBER.read(search(unread, alpha, beta))
    return Search(shorten(literal(value.answer)) if isinstance(value, Misshapen) else value, unread.looked)


def tell(arguments: Arguments, expected: Search, actual: Search) -> str:
    if actual.value == expected.value:
        return ngettext(
            "The value is right, but it looked at {n} leaf. Leaves needed: {enough}.",
            "The value is right, but it looked at {n} leaves. Leaves needed: {enough}.",
            actual.looked,
            enough=expected.looked,
        )
    told = _("It returned {value}. It should be {right}.", value=actual.value, right=expected.value)
    return f"{told} {_('Is a return missing after a loop?')}" if actual.value == "None" else told


def draw_pruning(arguments: Arguments, expected: Search, actual: Any) -> Any:
    tree = GameTree(arguments[0].branches, my_turn=arguments[0].my_turn)
    alphabeta(tree, *arguments[1:])
    caption = _("The crossed-out leaves can't matter.") * (tree.looked < count_leaves(tree))
    return tree.draw(values=True, skipped=True, caption=caption)


EXERCISES = [
    _exercise(
        count_leaves,
        cases=lambda: [(tree,) for tree in trees()],
        form=NUMBER,
        picture=lambda arguments, expected, actual: arguments[0].draw(caption=_("The leaves are the boxes.")),
        hints=[
            _("total has the right shape: a base case, and then a loop over the children."),
            _("Start with the base case. If a tree is just one leaf, how many leaves does it have?"),
            _(
                "Any other tree has as many leaves as all its children together. "
                "Ask count_leaves for each child's."
            ),
        ],
        gaps=["1", "count_leaves(child)"],
        mistakes=mistakes.COUNT_LEAVES,
    ),
    _exercise(
        minimax,
        cases=lambda: [(tree,) for tree in trees()],
        form=NUMBER,
        picture=lambda arguments, expected, actual: arguments[0].draw(values=True),
        hints=[
            _("Start from best_dream. Its base case is right as it is."),
            _(
                "Gather what the children are worth, by calling minimax on each. "
                "Then choose one of those values."
            ),
            _("tree.my_turn says who chooses: I take the largest value, and they take the smallest."),
        ],
        gaps=["minimax(child)", "max(values)", "min(values)"],
        mistakes=mistakes.MINIMAX,
    ),
    _exercise(
        alphabeta,
        cases=lambda: [(tree, -1000, 1000) for tree in trees()],
        form=Form(NUMBER.words, lambda search: search),
        trial=counting_looks,
        accept=lambda case, expected, actual: (
            actual.value == expected.value and actual.looked <= expected.looked
        ),
        tell=tell,
        picture=draw_pruning,
        hints=[
            _(
                "After the base case, you need two loops: one for my turn and one for theirs. "
                "In both, a child's value is alphabeta(child, alpha, beta)."
            ),
            _(
                "They want low values, so on their turn beta falls. "
                "I want high ones, so on my turn alpha rises."
            ),
            _(
                "In each loop: get the value, update your own number with max or min, and break if alpha "
                ">= beta. After my loop return alpha, and after theirs return beta."
            ),
        ],
        gaps=["max(alpha, value)", "min(beta, value)", "alpha >= beta"],
        mistakes=mistakes.ALPHABETA,
    ),
]
