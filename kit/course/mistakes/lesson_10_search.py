"""The mistakes that learners make in lesson 10."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kit.course.solutions import Tree
from kit.language import _
from kit.tutor.exercise import Function, Mistake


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


COUNT_LEAVES = [
    Mistake("adds-scores", _("Adding up the scores instead of counting"),
        _("Your function adds up the scores. A leaf counts as one leaf, whatever is written on it."),
        folded(sum, sum)),
    Mistake("leaf-counts-nothing", _("Always counting 0 leaves"),
        _("Your function always gets 0. "
          "Does a single leaf answer 1, and do you add up what the children return?"),
        folded(sum, sum, lambda leaf: 0)),
    Mistake("counts-choices", _("Counting the choices as well as the leaves"),
        _("Your function counts the triangles too. Only the ends of the tree are leaves."),
        [
            folded(lambda counts: 1 + sum(counts), lambda counts: 1 + sum(counts), lambda leaf: 1),
            folded(lambda c: len(c) + sum(c), lambda c: len(c) + sum(c), lambda leaf: 0),
        ]),
    Mistake("one-level", _("Counting only the children"),
        _("Your function counts the children, but a child may be a whole tree with many leaves."),
        [lambda tree: len(tree.children), lambda tree: len(tree.children) or 1]),
]  # fmt: skip


MINIMAX = [
    Mistake("optimist", _("Taking the maximum at every level"),
        _("Your function expects the opponent to help. Where they choose, they take the worst for me."),
        folded(max, max)),
    Mistake("pessimist", _("Taking the minimum at every level"),
        _("Your function takes the smallest value even where I choose. There I take the best for me."),
        folded(min, min)),
    Mistake("sides-swapped", _("Swapping max and min"),
        _("Your players choose the wrong way around. High scores are good for me."),
        folded(min, max)),
    Mistake("best-starts-at-zero", _("Starting the best value at 0"),
        _("Your function seems to start from a best value of 0. "
          "Every child may be worse than that, or better: scores can be far below 0, and far above."),
        [
            folded(lambda values: max(0, *values), min),
            folded(max, lambda values: min(0, *values)),
            folded(lambda values: max(0, *values), lambda values: min(0, *values)),
        ]),
    Mistake("takes-turns", _("Assuming that the players always take turns"),
        _("Your function assumes who chooses next. A player can choose twice in a row, so ask each tree."),
        [lambda tree: alternating(tree, tree.my_turn), lambda tree: alternating(tree, True)]),
    Mistake("one-look-ahead", _("Staying an optimist below the first level"),
        _("Your function is a realist only at the top. "
          "Does it call minimax for the children, or still best_dream?"),
        lambda t: (max if t.my_turn else min)(map(folded(max, max), t.children), default=t.score)),
]  # fmt: skip


ALPHABETA = [
    Mistake("never-prunes", _("Finding the right value but skipping nothing"),
        _("Your value is right, but nothing is skipped. "
          "Hand the newest alpha and beta down to each child, and leave the loop as soon as they meet."),
        partial(pruning, stops=lambda tree, alpha, beta: False)),
    Mistake("ties-not-pruned", _("Pruning only when alpha is above beta"),
        _("Your search goes on when alpha equals beta. "
          "A branch that can at best tie can't change the answer."),
        partial(pruning, stops=lambda tree, alpha, beta: alpha > beta)),
    Mistake("prunes-one-side", _("Pruning for only one of the players"),
        _("Your search skips children for one player only. Both loops can stop early."),
        [
            partial(pruning, stops=lambda tree, alpha, beta: tree.my_turn and alpha >= beta),
            partial(pruning, stops=lambda tree, alpha, beta: not tree.my_turn and alpha >= beta),
        ]),
    Mistake("hands-down-one", _("Handing down only one of alpha and beta"),
        _("Your search forgets a limit on the way down. Every child needs both alpha and beta."),
        partial(
            pruning, hands_down=lambda tree, alpha, beta: (alpha, 1000) if tree.my_turn else (-1000, beta)
        )),
    Mistake("prunes-too-little", _("Finding the right value but skipping too little"),
        _("Your value is right here, but your search skips too little. Stop as soon as alpha has reached"
          " beta or passed it, and read each leaf's score only when you get there."),
        partial(pruning, stops=lambda tree, alpha, beta: alpha == beta),
        sign=lambda case, expected, actual: bool(actual.value == expected.value)),
    Mistake("stops-at-once", _("Stopping after the first child"),
        _("Your search stops after the first child. It should stop only when alpha has reached beta."),
        [
            partial(pruning, stops=lambda tree, alpha, beta: alpha <= beta),
            partial(pruning, stops=lambda tree, alpha, beta: True),
        ]),
    Mistake("mirrored-test", _("Stopping too soon for one of the players"),
        _("For one of the players, your search stops too soon. "
          "The test for stopping is the same for both players."),
        [
            partial(pruning, stops=lambda tree, a, b: a <= b if tree.my_turn else a >= b),
            partial(pruning, stops=lambda tree, a, b: a >= b if tree.my_turn else a <= b),
        ]),
    Mistake("wrong-limit", _("Returning the other player's limit"),
        _("Your function returns the wrong one of its two numbers. "
          "Each player returns the one they changed."),
        [
            partial(pruning, gives=lambda tree, alpha, beta: beta),
            partial(pruning, gives=lambda tree, alpha, beta: alpha),
            partial(pruning, gives=lambda tree, alpha, beta: beta if tree.my_turn else alpha),
        ]),
]  # fmt: skip
