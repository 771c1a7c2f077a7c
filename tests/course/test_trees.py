"""The game trees of the lesson on search."""

import pytest

from kit import GameTree, flower
from kit.course.lesson_10_search import alphabeta, count_leaves, minimax

GARDEN = flower.sample_flowers()
# The lesson's two puzzles.
WIN_IN_TWO = ({(0, 3), (1, 1), (1, 4), (2, 2), (3, 3)}, {(0, 0), (0, 1), (2, 4), (3, 1), (3, 4)})
WIN_IN_THREE = ({(0, 0), (0, 4), (1, 4), (3, 1), (3, 2)}, {(0, 1), (1, 0), (1, 2), (2, 1), (2, 3)})


def test_players_take_turns_except_at_a_tuple():
    tree = GameTree([[1, (2, 3)], (4, 5)])
    assert [child.my_turn for child in tree.children] == [False, True]
    assert not tree.children[0].children[1].my_turn
    assert (tree.score, tree.children[0].children[0].score) == (None, 1)


def test_only_reading_a_leafs_score_is_a_look():
    tree = GameTree([[3, 5], [2, 9]])
    tree.draw(values=True)
    assert (count_leaves(tree), tree.looked) == (4, 0)
    for _ in range(2):
        assert (alphabeta(tree, -1000, 1000), tree.looked) == (3, 3)
    assert repr(tree.draw(values=True, skipped=True)).splitlines()[-3:] == [
        "  they choose (worth 2):",
        "    2",
        "    9 (skipped)",
    ]


@pytest.mark.parametrize("branches", [[], [1, []], ["3"], None, flower.Round(GARDEN)])
def test_what_is_no_tree_is_refused(branches):
    with pytest.raises(ValueError, match="A tree is a whole number or a list of trees"):
        GameTree(branches)


def test_a_rounds_tree_needs_a_round_and_a_depth():
    with pytest.raises(TypeError, match="not a View"):
        GameTree.of(flower.Round(GARDEN).view(), depth=1)
    with pytest.raises(ValueError, match="from 0 to 50"):
        GameTree.of(flower.Round(GARDEN), depth=-1)


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(
    ("insects", "depth", "move"), [(WIN_IN_TWO, 3, ((2, 2), (2, 3))), (WIN_IN_THREE, 5, ((0, 0), (2, 4)))]
)
def test_each_puzzle_has_exactly_one_answer_whatever_the_hidden_tiles_are(insects, depth, move, player):
    position = flower.Round(GARDEN, insects[::-1] if player else insects, player)
    for known in position, position.view().imagine({}):
        assert alphabeta(GameTree.of(known, depth=depth - 1), -1000, 1000) == 0
        winning = [c.action for c in GameTree.of(known, depth=depth).children if alphabeta(c, 0, 1) > 0]
        assert winning == [flower.Move(*move)]


def test_a_loss_is_negative_and_withdrawing_does_not_hide_it():
    lost = flower.Round(GARDEN, WIN_IN_TWO).apply(flower.Move((2, 2), (2, 3)))
    tree = GameTree.of(lost, depth=2)
    assert isinstance(tree.children[-1].action, flower.Withdraw)
    assert {minimax(child) for child in tree.children} == {-98}
    assert tree.looked == count_leaves(tree)
