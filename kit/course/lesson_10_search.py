"""Lesson 10: Search."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

from kit.course.tools.trees import GameTree
from kit.language import _, ngettext
from kit.learner_code.fault import shorten
from kit.learner_code.forms import NUMBER, Form, Misshapen, list_of, literal, whole_number
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake
from kit.view.svg import Picture

# --- What several exercises use ---

# A GameTree. Learners use a leaf's score without asking whether it is None, and so do we.
Tree = Any


@cache
def _tree_cases() -> list[Arguments]:
    """Uneven trees with ties, zeros, losses and double turns, as the real game's have."""
    dice = Random(10)

    def grow(depth: int, scores: range, odd: float) -> Any:
        """`odd` is the chance of an early leaf, and that of a double turn."""
        if depth == 0 or dice.random() < odd:
            return dice.choice(scores)
        kind = tuple if dice.random() < odd else list
        return kind(grow(depth - 1, scores, odd) for _child in range(dice.randint(1 if odd else 2, 3)))

    written: list[Any] = [[3, 5], [5, 3], [[3, 5], [2, 9]], [[2, 9], [3, 5]], 4, [4, [6, 2]], [[3], [3, 9]]]
    written += [[[4, [6, 1]]], [[4, [4, 1]]], [5, [[[2, 9], 7], 8]], [0, -2], [-4, -2], [[97, 99], [-98]]]
    written += [[[[[[[[1, 2]]]]]]], [4, (2, 6)], [[(2, 6), 4]], [2, 2, 2, 2, 7, 2]]
    kinds = [(range(1, 10), 0.0), (range(-2, 3), 0.15), (range(-99, 100), 0.15)]
    grown = [[grow(depth, *kind), grow(depth, *kind)] for depth in (1, 2, 3) for kind in kinds * 5]
    found = [GameTree(branches) for branches in written] + [GameTree([3, 5], my_turn=False)]
    found += sorted((GameTree(tree, my_turn=n % 4 > 0) for n, tree in enumerate(grown)), key=count_leaves)
    return [(tree,) for tree in found]


def _folded(mine: Function, theirs: Function, leaf: Function = lambda tree: tree.score) -> Function:
    """A recursion that combines the children's answers with `mine` on my turn, and `theirs` on theirs."""

    def fold(tree: Tree) -> Any:
        values = [fold(child) for child in tree.children]
        if not values:
            return leaf(tree)
        return mine(values) if tree.my_turn else theirs(values)

    return fold


# --- count_leaves ---


def count_leaves(tree: Tree) -> int:
    """The number of leaves in the tree."""
    if not tree.children:
        return 1
    leaves = 0
    for child in tree.children:
        leaves += count_leaves(child)
    return leaves


COUNT_LEAVES = Exercise(
    count_leaves,
    cases=_tree_cases,
    form=NUMBER,
    picture=lambda case, expected, actual: case[0].draw(caption=_("The leaves are the boxes.")),
    hints=[
        _("total has the right shape: a base case, and then a loop over the children."),
        _("Start with the base case. If a tree is just one leaf, how many leaves does it have?"),
        _(
            "Any other tree has as many leaves as all its children together. "
            "Ask count_leaves for each child's."
        ),
    ],
    gaps=["1", "count_leaves(child)"],
    mistakes=[
        Mistake(
            "adds-scores",
            _("Adding up the scores instead of counting"),
            _("Your function adds up the scores. A leaf counts as one leaf, whatever is written on it."),
            _folded(sum, sum),
        ),
        Mistake(
            "leaf-counts-nothing",
            _("Always counting 0 leaves"),
            _(
                "Your function always gets 0. "
                "Does a single leaf answer 1, and do you add up what the children return?"
            ),
            _folded(sum, sum, lambda leaf: 0),
        ),
        Mistake(
            "counts-choices",
            _("Counting the choices as well as the leaves"),
            _("Your function counts the triangles too. Only the ends of the tree are leaves."),
            [
                _folded(lambda counts: 1 + sum(counts), lambda counts: 1 + sum(counts), lambda leaf: 1),
                _folded(lambda c: len(c) + sum(c), lambda c: len(c) + sum(c), lambda leaf: 0),
            ],
        ),
        Mistake(
            "one-level",
            _("Counting only the children"),
            _("Your function counts the children, but a child may be a whole tree with many leaves."),
            [lambda tree: len(tree.children), lambda tree: len(tree.children) or 1],
        ),
    ],
)

# --- minimax ---


def minimax(tree: Tree) -> Any:
    """What the tree is worth to me if both players choose their best."""
    if not tree.children:
        return tree.score
    values = [minimax(child) for child in tree.children]
    if tree.my_turn:
        return max(values)
    return min(values)


def _alternating(tree: Tree, my_turn: bool) -> Any:
    if not tree.children:
        return tree.score
    values = [_alternating(child, not my_turn) for child in tree.children]
    return max(values) if my_turn else min(values)


def _realist_at_the_top(tree: Tree) -> Any:
    choose = max if tree.my_turn else min
    return choose(map(_folded(max, max), tree.children), default=tree.score)


MINIMAX = Exercise(
    minimax,
    cases=_tree_cases,
    form=NUMBER,
    picture=lambda case, expected, actual: case[0].draw(values=True),
    hints=[
        _("Start from best_dream. Its base case is right as it is."),
        _("Gather what the children are worth, by calling minimax on each. Then choose one of those values."),
        _("tree.my_turn says who chooses: I take the largest value, and they take the smallest."),
    ],
    gaps=["minimax(child)", "max(values)", "min(values)"],
    mistakes=[
        Mistake(
            "optimist",
            _("Taking the maximum at every level"),
            _("Your function expects the opponent to help. Where they choose, they take the worst for me."),
            _folded(max, max),
        ),
        Mistake(
            "pessimist",
            _("Taking the minimum at every level"),
            _("Your function takes the smallest value even where I choose. There I take the best for me."),
            _folded(min, min),
        ),
        Mistake(
            "sides-swapped",
            _("Swapping max and min"),
            _("Your players choose the wrong way around. High scores are good for me."),
            _folded(min, max),
        ),
        Mistake(
            "best-starts-at-zero",
            _("Starting the best value at 0"),
            _(
                "Your function seems to start from a best value of 0. "
                "Every child may be worse than that, or better: scores can be far below 0, and far above."
            ),
            [
                _folded(lambda values: max(0, *values), min),
                _folded(max, lambda values: min(0, *values)),
                _folded(lambda values: max(0, *values), lambda values: min(0, *values)),
            ],
        ),
        Mistake(
            "takes-turns",
            _("Assuming that the players always take turns"),
            _(
                "Your function assumes who chooses next. "
                "A player can choose twice in a row, so ask each tree."
            ),
            [lambda tree: _alternating(tree, tree.my_turn), lambda tree: _alternating(tree, True)],
        ),
        Mistake(
            "one-look-ahead",
            _("Staying an optimist below the first level"),
            _(
                "Your function is a realist only at the top. "
                "Does it call minimax for the children, or still best_dream?"
            ),
            _realist_at_the_top,
        ),
    ],
)

# --- alphabeta ---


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


class Search(NamedTuple):
    value: Any
    looked: int


def _counting_looks(search: Function, tree: GameTree, alpha: int, beta: int) -> Search:
    """Run the search on a new copy of the tree, and count the leaves whose score it reads."""
    unread = GameTree(tree.branches, my_turn=tree.my_turn)
    value = NUMBER.read(search(unread, alpha, beta))
    return Search(shorten(literal(value.answer)) if isinstance(value, Misshapen) else value, unread.looked)


def _tell_looks(case: Arguments, expected: Search, actual: Search) -> str:
    if actual.value == expected.value:
        return ngettext(
            "The value is right, but it looked at {n} leaf. Leaves needed: {enough}.",
            "The value is right, but it looked at {n} leaves. Leaves needed: {enough}.",
            actual.looked,
            enough=expected.looked,
        )
    told = _("It returned {value}. It should be {right}.", value=actual.value, right=expected.value)
    return f"{told} {_('Is a return missing after a loop?')}" if actual.value == "None" else told


def _draw_pruning(case: Arguments, expected: Search, actual: Any) -> Picture:
    tree = GameTree(case[0].branches, my_turn=case[0].my_turn)
    alphabeta(tree, *case[1:])
    caption = _("The crossed-out leaves can't matter.") if tree.looked < count_leaves(tree) else ""
    return tree.draw(values=True, skipped=True, caption=caption)


def _pruning(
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
        value = _pruning(
            child, *hands_down(tree, alpha, beta), stops=stops, hands_down=hands_down, gives=gives
        )
        if tree.my_turn:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if stops(tree, alpha, beta):
            break
    return gives(tree, alpha, beta)


ALPHABETA = Exercise(
    alphabeta,
    cases=lambda: [(tree, -1000, 1000) for (tree,) in _tree_cases()],
    form=Form(NUMBER.words, lambda search: search),
    accept=lambda case, expected, actual: actual.value == expected.value and actual.looked <= expected.looked,
    trial=_counting_looks,
    tell=_tell_looks,
    picture=_draw_pruning,
    hints=[
        _(
            "After the base case, you need two loops: one for my turn and one for theirs. "
            "In both, a child's value is alphabeta(child, alpha, beta)."
        ),
        _("They want low values, so on their turn beta falls. I want high ones, so on my turn alpha rises."),
        _(
            "In each loop: get the value, update your own number with max or min, and break if alpha "
            ">= beta. After my loop return alpha, and after theirs return beta."
        ),
    ],
    gaps=["max(alpha, value)", "min(beta, value)", "alpha >= beta"],
    mistakes=[
        Mistake(
            "never-prunes",
            _("Finding the right value but skipping nothing"),
            _(
                "Your value is right, but nothing is skipped. "
                "Hand the newest alpha and beta down to each child, and leave the loop as soon as they meet."
            ),
            partial(_pruning, stops=lambda tree, alpha, beta: False),
        ),
        Mistake(
            "ties-not-pruned",
            _("Pruning only when alpha is above beta"),
            _(
                "Your search goes on when alpha equals beta. "
                "A branch that can at best tie can't change the answer."
            ),
            partial(_pruning, stops=lambda tree, alpha, beta: alpha > beta),
        ),
        Mistake(
            "prunes-one-side",
            _("Pruning for only one of the players"),
            _("Your search skips children for one player only. Both loops can stop early."),
            [
                partial(_pruning, stops=lambda tree, alpha, beta: tree.my_turn and alpha >= beta),
                partial(_pruning, stops=lambda tree, alpha, beta: not tree.my_turn and alpha >= beta),
            ],
        ),
        Mistake(
            "hands-down-one",
            _("Handing down only one of alpha and beta"),
            _("Your search forgets a limit on the way down. Every child needs both alpha and beta."),
            partial(
                _pruning,
                hands_down=lambda tree, alpha, beta: (alpha, 1000) if tree.my_turn else (-1000, beta),
            ),
        ),
        Mistake(
            "prunes-too-little",
            _("Finding the right value but skipping too little"),
            _(
                "Your value is right here, but your search skips too little. Stop as soon as alpha has "
                "reached beta or passed it, and read each leaf's score only when you get there."
            ),
            partial(_pruning, stops=lambda tree, alpha, beta: alpha == beta),
            sign=lambda case, expected, actual: bool(actual.value == expected.value),
        ),
        Mistake(
            "stops-at-once",
            _("Stopping after the first child"),
            _("Your search stops after the first child. It should stop only when alpha has reached beta."),
            [
                partial(_pruning, stops=lambda tree, alpha, beta: alpha <= beta),
                partial(_pruning, stops=lambda tree, alpha, beta: True),
            ],
        ),
        Mistake(
            "mirrored-test",
            _("Stopping too soon for one of the players"),
            _(
                "For one of the players, your search stops too soon. "
                "The test for stopping is the same for both players."
            ),
            [
                partial(_pruning, stops=lambda tree, a, b: a <= b if tree.my_turn else a >= b),
                partial(_pruning, stops=lambda tree, a, b: a >= b if tree.my_turn else a <= b),
            ],
        ),
        Mistake(
            "wrong-limit",
            _("Returning the other player's limit"),
            _(
                "Your function returns the wrong one of its two numbers. "
                "Each player returns the one they changed."
            ),
            [
                partial(_pruning, gives=lambda tree, alpha, beta: beta),
                partial(_pruning, gives=lambda tree, alpha, beta: alpha),
                partial(_pruning, gives=lambda tree, alpha, beta: beta if tree.my_turn else alpha),
            ],
        ),
    ],
)

# --- best_line ---


def best_line(tree: Tree) -> list[int]:
    """The number of the child that is chosen at each level, if both players choose their best."""
    if not tree.children:
        return []
    values = [minimax(child) for child in tree.children]
    choice = values.index(minimax(tree))
    line = [choice]
    return line + best_line(tree.children[choice])


def _always_highest(tree: Tree) -> list[int]:
    if not tree.children:
        return []
    values = [minimax(child) for child in tree.children]
    choice = values.index(max(values))
    return [choice, *_always_highest(tree.children[choice])]


BEST_LINE = Exercise(
    best_line,
    extra=True,
    cases=_tree_cases,
    form=Form(_("a list of whole numbers"), list_of(whole_number)),
    picture=lambda case, expected, actual: case[0].draw(values=True),
    hints=[
        _("At a leaf, there is nothing left to choose. Which list says that?"),
        _("The best child is worth just as much as the tree itself. .index finds the first such child."),
        _("Return a list of that child's number, joined to that child's own best line."),
    ],
    gaps=["minimax(tree)", "best_line(tree.children[choice])"],
    mistakes=[
        Mistake(
            "first-choice-only",
            _("Giving only the first choice"),
            _("Your list has only the first choice. Go on into that child, until you reach a leaf."),
            lambda tree: best_line(tree)[:1],
        ),
        Mistake(
            "opponent-helps",
            _("Letting the opponent choose what is best for me"),
            _("Your function always takes the highest value. The opponent takes the lowest."),
            _always_highest,
        ),
        Mistake(
            "backwards",
            _("Giving the choices backwards"),
            _("Your list is backwards. It should begin with the choice at the top of the tree."),
            lambda tree: best_line(tree)[::-1],
        ),
    ],
)
