"""The solutions of the exercises that are not rules of a game. Those are in each game's rules.py."""

from typing import Any

from kit.banana.rules import FACES, Card
from kit.flower.actions import Action
from kit.flower.game import Round
from kit.flower.rules import Cell, Flowers, round_points
from kit.tutor.exercise import Function

Tree = Any  # A GameTree. Learners use a leaf's score without asking whether it is None, and so do we.
Games = list[tuple[list[int], list[int]]]


def insects_in_hand(on_board: int) -> int:
    """How many of a player's 5 insects are not on the board."""
    in_hand = 5 - on_board
    return in_hand


def test_neighbors(neighbors: Function) -> None:
    """Pass if neighbors is right, and fail an assert if it has a bug."""
    assert neighbors((1, 1)) == {(0, 1), (2, 1), (1, 0), (1, 2)}
    assert neighbors((0, 0)) == {(0, 1), (1, 0)}
    assert neighbors((3, 4)) == {(2, 4), (3, 3)}


def test_cards_after(cards_after: Function) -> None:
    """Pass if cards_after is right, and fail an assert if it has a bug."""
    cases = [(10, 3, 2, 3, 7), (0, 4, 1, 3, 1), (1, 1, 2, 5, 0), (4, 0, 3, 0, 4)]
    for held, gained, mistakes, tokens, expected in cases:
        assert cards_after(held, gained, mistakes, tokens) == expected


def test_flip(flip: Function) -> None:
    """Pass if flip is right, and fail an assert if it has a bug."""
    assert flip(Card("yellow", "strawberry")) == Card("red", "banana")
    for card in FACES:
        assert flip(flip(card)) == card


def remember(snapshots: list[Flowers]) -> Flowers:
    """Every tile that is in any of the snapshots."""
    known = {}
    for snapshot in snapshots:
        for cell in snapshot:
            known[cell] = snapshot[cell]
    return known


def winning_actions(position: Round) -> list[Action]:
    """The actions with which the player to act wins at once."""
    found = []
    for action in position.actions():
        after = position.apply(action)
        if after.winner == position.player:
            found.append(action)
    return found


def is_safe(position: Round, action: Action) -> bool:
    """False if the opponent can win straight after this action."""
    after = position.apply(action)
    if after.player == position.player:
        return True
    return len(winning_actions(after)) == 0


def choose_action(position: Round, wishes: list[Action]) -> Action:
    """A winning action, or else the first safe wish, or else the first wish."""
    wins = winning_actions(position)
    if wins:
        return wins[0]
    for action in wishes:
        if is_safe(position, action):
            return action
    return wishes[0]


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


def sole_leader(cards: list[int]) -> int | None:
    """The player who alone has the most cards, or None."""
    most = max(cards)
    if cards.count(most) > 1:
        return None
    return cards.index(most)


def leads_kept(games: Games) -> list[bool]:
    """For each game with a half-time leader: did that player win alone?"""
    outcomes = []
    for half_time, end in games:
        leader = sole_leader(half_time)
        if leader is not None:
            outcomes.append(sole_leader(end) == leader)
    return outcomes


def estimate(outcomes: list[bool]) -> tuple[float, float]:
    """The share of the outcomes that are True, and its margin of error."""
    n = len(outcomes)
    share = sum(outcomes) / n
    margin = 2 * (share * (1 - share) / n) ** 0.5
    return (share, margin)


def diagonal_points(insects: set[Cell], flowers: Flowers) -> int:
    """The points as round_points gives them, but with 2 for four on a diagonal."""
    points = round_points(insects, flowers)
    for top, slant in [(0, 1), (1, 1), (3, -1), (4, -1)]:
        if all((row, top + slant * row) in insects for row in range(4)):
            return max(points, 2)
    return points


def starter_share(winners: list[int | None]) -> float:
    """The share of the rounds that player 0 won, with a draw counting half."""
    wins = winners.count(0)
    draws = winners.count(None)
    return (wins + draws / 2) / len(winners)
