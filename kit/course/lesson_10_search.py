"""Lesson 10: recursion, minimax and alpha-beta."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

from kit.course.tools.trees import GameTree
from kit.learner_code.fault import shorten
from kit.learner_code.forms import NUMBER, Form, Misshapen, literal
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake

LESSON = "10_search"
Tree = Any  # A GameTree. Learners use a leaf's score without asking whether it is None, and so do we.


def count_leaves(tree: Tree) -> int:
    """The number of leaves in the tree."""
    if not tree.children:
        return 1
    leaves = 0
    for child in tree.children:
        leaves += count_leaves(child)
    return leaves


def minimax(tree: Tree) -> Any:
    """What the tree is worth to me if both players choose their best."""
    if not tree.children:
        return tree.score
    values = [minimax(child) for child in tree.children]
    if tree.my_turn:
        return max(values)
    return min(values)


def alphabeta(tree: Tree, alpha: int, beta: int) -> Any:
    """What the tree is worth, without looking at leaves that can't matter."""
    if not tree.children:
        return tree.score
    for child in tree.children:
        value = alphabeta(child, alpha, beta)
        if tree.my_turn:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if tree.my_turn else beta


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
        return (
            f"returned the right value, but looked at {actual.looked} leaves. {expected.looked} are enough."
        )
    advice = " Is a return missing after a loop?" * (actual.value == "None")
    return f"returned {actual.value}. It should be {expected.value}.{advice}"


def draw_pruning(arguments: Arguments, expected: Search, actual: Any) -> Any:
    tree = GameTree(arguments[0].branches, my_turn=arguments[0].my_turn)
    alphabeta(tree, *arguments[1:])
    caption = "The crossed-out leaves can't matter." * (tree.looked < count_leaves(tree))
    return tree.draw(values=True, skipped=True, caption=caption)


def folded(mine: Function, theirs: Function, leaf: Function = lambda tree: tree.score) -> Function:
    """A recursion that combines the children's answers in its own way."""

    def fold(tree: Tree) -> Any:
        values = [fold(child) for child in tree.children]
        return (mine if tree.my_turn else theirs)(values) if values else leaf(tree)

    return fold


def alternating(tree: Tree, my_turn: bool) -> Any:
    values = [alternating(child, not my_turn) for child in tree.children]
    return (max if my_turn else min)(values) if values else tree.score


def pruning(
    tree: Tree,
    alpha: int,
    beta: int,
    *,
    stops: Callable[[Tree, int, int], bool] = lambda tree, alpha, beta: alpha >= beta,
    hands_down: Callable[[Tree, int, int], tuple[int, int]] = lambda tree, alpha, beta: (alpha, beta),
    gives: Callable[[Tree, int, int], int] = lambda tree, alpha, beta: alpha if tree.my_turn else beta,
) -> Any:
    """Alpha-beta with one of its three decisions replaced."""
    if not tree.children:
        return tree.score
    for child in tree.children:
        value = pruning(
            child, *hands_down(tree, alpha, beta), stops=stops, hands_down=hands_down, gives=gives
        )
        alpha, beta = (max(alpha, value), beta) if tree.my_turn else (alpha, min(beta, value))
        if stops(tree, alpha, beta):
            break
    return gives(tree, alpha, beta)


EXERCISES = [
    Exercise(
        count_leaves,
        lesson=LESSON,
        cases=lambda: [(tree,) for tree in trees()],
        form=NUMBER,
        picture=lambda arguments, expected, actual: arguments[0].draw(caption="The leaves are the boxes."),
        hints=[
            "total has the right shape: a base case, and then a loop over the children.",
            "Start with the base case. If a tree is just one leaf, how many leaves does it have?",
            "Any other tree has as many leaves as all its children together. "
            "Ask count_leaves for each child's.",
        ],
        mistakes=[
            Mistake(
                "adds-scores",
                "add up the scores instead of counting",
                "Your function adds up the scores. A leaf counts as one leaf, whatever is written on it.",
                folded(sum, sum),
            ),
            Mistake(
                "leaf-counts-nothing",
                "count a leaf as 0",
                "Your function always gets 0, because nothing ever adds one. "
                "Does a single leaf answer 1, and do you add up what the children return?",
                folded(sum, sum, lambda leaf: 0),
            ),
            Mistake(
                "counts-choices",
                "count the choices as well as the leaves",
                "Your function counts the triangles too. Only the ends of the tree are leaves.",
                [
                    folded(lambda counts: 1 + sum(counts), lambda counts: 1 + sum(counts), lambda leaf: 1),
                    folded(lambda c: len(c) + sum(c), lambda c: len(c) + sum(c), lambda leaf: 0),
                ],
            ),
            Mistake(
                "one-level",
                "count only the children",
                "Your function counts the children, but a child may be a whole tree with many leaves.",
                [lambda tree: len(tree.children), lambda tree: len(tree.children) or 1],
            ),
        ],
    ),
    Exercise(
        minimax,
        lesson=LESSON,
        cases=lambda: [(tree,) for tree in trees()],
        form=NUMBER,
        picture=lambda arguments, expected, actual: arguments[0].draw(values=True),
        hints=[
            "Start from best_dream. Its base case is right as it is.",
            "Gather what the children are worth, by calling minimax on each. "
            "Then choose one of those values.",
            "tree.my_turn says who chooses: I take the largest value, and they take the smallest.",
        ],
        mistakes=[
            Mistake(
                "optimist",
                "take the maximum at every level",
                "Your function expects the opponent to help. Where they choose, they take the worst for me.",
                folded(max, max),
            ),
            Mistake(
                "pessimist",
                "take the minimum at every level",
                "Your function takes the smallest value even where I choose. There I take the best for me.",
                folded(min, min),
            ),
            Mistake(
                "sides-swapped",
                "swap max and min",
                "Your players choose the wrong way around. High scores are good for me.",
                folded(min, max),
            ),
            Mistake(
                "best-starts-at-zero",
                "start the best value at 0",
                "Your function seems to start from a best value of 0. Every child may be worse than that, "
                "or better: scores can be far below 0, and far above.",
                [
                    folded(lambda values: max(0, *values), min),
                    folded(max, lambda values: min(0, *values)),
                    folded(lambda values: max(0, *values), lambda values: min(0, *values)),
                ],
            ),
            Mistake(
                "takes-turns",
                "assume that the players always take turns",
                "Your function assumes who chooses next. "
                "A player can choose twice in a row, so ask each tree.",
                [lambda tree: alternating(tree, tree.my_turn), lambda tree: alternating(tree, True)],
            ),
            Mistake(
                "one-look-ahead",
                "stay an optimist below the first level",
                "Your function is a realist only at the top. Does it call minimax for the children, "
                "or still best_dream?",
                lambda tree: (max if tree.my_turn else min)(
                    map(folded(max, max), tree.children), default=tree.score
                ),
            ),
        ],
    ),
    Exercise(
        alphabeta,
        lesson=LESSON,
        cases=lambda: [(tree, -1000, 1000) for tree in trees()],
        form=Form("a whole number", lambda search: search),
        trial=counting_looks,
        accept=lambda _, expected, actual: (
            actual.value == expected.value and actual.looked <= expected.looked
        ),
        tell=tell,
        picture=draw_pruning,
        hints=[
            "After the base case, you need two loops: one for my turn and one for theirs. "
            "In both, a child's value is alphabeta(child, alpha, beta).",
            "They want low values, so on their turn beta falls. I want high ones, so on my turn alpha rises.",
            "In each loop: get the value, update your own number with max or min, and break if alpha >= "
            "beta. After my loop return alpha, and after theirs return beta.",
        ],
        mistakes=[
            Mistake(
                "never-prunes",
                "find the right value but skip nothing",
                "Your value is right, but nothing is skipped. Hand the newest alpha and beta down to each "
                "child, and leave the loop as soon as they meet.",
                partial(pruning, stops=lambda tree, alpha, beta: False),
            ),
            Mistake(
                "ties-not-pruned",
                "prune only when alpha is above beta",
                "Your search goes on when alpha equals beta. "
                "A branch that can at best tie can't change the answer.",
                partial(pruning, stops=lambda tree, alpha, beta: alpha > beta),
            ),
            Mistake(
                "prunes-one-side",
                "prune for only one of the players",
                "Your search skips children for one player only. Both loops can stop early.",
                [
                    partial(pruning, stops=lambda tree, alpha, beta: tree.my_turn and alpha >= beta),
                    partial(pruning, stops=lambda tree, alpha, beta: not tree.my_turn and alpha >= beta),
                ],
            ),
            Mistake(
                "hands-down-one",
                "hand down only one of alpha and beta",
                "Your search forgets a limit on the way down. Every child needs both alpha and beta.",
                partial(
                    pruning,
                    hands_down=lambda tree, alpha, beta: (alpha, 1000) if tree.my_turn else (-1000, beta),
                ),
            ),
            Mistake(
                "stops-at-once",
                "turn the pruning test around",
                "Your search stops after the first child. It should stop only when alpha has reached beta.",
                [
                    partial(pruning, stops=lambda tree, alpha, beta: alpha <= beta),
                    partial(pruning, stops=lambda tree, alpha, beta: True),
                ],
            ),
            Mistake(
                "mirrored-test",
                "turn the pruning test around for one player",
                "One of your two loops stops too soon. The test for stopping is the same for both players.",
                [
                    partial(pruning, stops=lambda tree, a, b: a <= b if tree.my_turn else a >= b),
                    partial(pruning, stops=lambda tree, a, b: a >= b if tree.my_turn else a <= b),
                ],
            ),
            Mistake(
                "wrong-limit",
                "return the other player's limit",
                "Your function returns the wrong one of its two numbers. "
                "Each player returns the one they changed.",
                [
                    partial(pruning, gives=lambda tree, alpha, beta: beta),
                    partial(pruning, gives=lambda tree, alpha, beta: alpha),
                    partial(pruning, gives=lambda tree, alpha, beta: beta if tree.my_turn else alpha),
                ],
            ),
        ],
    ),
]
