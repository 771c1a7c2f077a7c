"""The mistakes that learners make in lesson 05."""

from kit.flower.rules import match_winner, next_turn
from kit.language import _
from kit.tutor.exercise import Mistake

Results = list[tuple[int, int]]


NEXT_TURN = [
    Mistake("withdrawal-too-late", _("Letting a player go on after withdrawing"),
        _("Your function lets a player go on after withdrawing. "
          "A withdrawal always ends the turn, also as the first of two actions."),
        lambda player, left, withdrew: next_turn(player, left, withdrew and left == 1),
        sign=lambda case, expected, actual: case[1:] == (2, True) and actual[0] == case[0]),
    Mistake("no-double-turn", _("Giving only one action after a withdrawal"),
        _("After a withdrawal the opponent has two actions. Your function gives them one."),
        lambda player, left, withdrew: next_turn(player, left, False),
        sign=lambda case, expected, actual: case[2] and actual == (expected[0], 1)),
    Mistake("always-alternates", _("Knowing nothing of double turns"),
        _("In your function the players always take turns, one action each. A turn can also have two."),
        lambda player, left, withdrew: (1 - player, 1)),
    Mistake("second-action-lost", _("Taking away the second of two actions"),
        _("Your function ends the turn after the first of two actions. The same player still has one left."),
        lambda player, left, withdrew: next_turn(player, 1, withdrew)),
    Mistake("withdrawer-gets-two", _("Giving the two actions to the player who withdrew"),
        _("Your function gives the two actions to the player who withdrew. They go to the opponent."),
        lambda player, left, withdrew: (player, 2) if withdrew else next_turn(player, left, False)),
    Mistake("never-counts-down", _("Never using up an action"),
        _("Your function leaves the player with two actions after they have used one."),
        lambda player, left, withdrew: (
            (player, 2) if left == 2 and not withdrew else next_turn(player, left, withdrew)
        )),
    Mistake("no-actions", _("Answering with 0 actions"),
        _("Your function answers with 0 actions. Whoever acts next has 1, or 2 after a withdrawal."),
        lambda player, left, withdrew: (
            (1 - player, 0) if left == 1 and not withdrew else next_turn(player, left, withdrew)
        ),
        sign=lambda case, expected, actual: actual in [(0, 0), (1, 0)]),
    Mistake("no-such-player", _("Numbering the players wrongly"),
        _("Your function names a player who doesn't exist. They are 0 and 1, and after 1 comes 0 again."),
        lambda player, left, withdrew: (
            player + (withdrew or left == 1),
            next_turn(player, left, withdrew)[1],
        ),
        sign=lambda case, expected, actual: actual[0] not in (0, 1) and actual[1] == expected[1]),
    Mistake("turn-never-passes", _("Leaving the turn with the same player"),
        _("The turn is over, but your function leaves it with the same player."),
        lambda player, left, withdrew: (player, next_turn(player, left, withdrew)[1]),
        sign=lambda case, expected, actual: actual == (case[0], expected[1])),
    Mistake("pair-backwards", _("Returning the pair backwards"),
        _("Your pair is backwards. The player comes first, then the number of actions."),
        lambda *case: next_turn(*case)[::-1]),
]  # fmt: skip


def _scores(results: Results) -> list[int]:
    return [sum(points for winner, points in results if winner == player) for player in (0, 1)]


def _leader(results: Results) -> int | None:
    first, second = _scores(results)
    return None if first == second else int(second > first)


MATCH_WINNER = [
    Mistake("counts-rounds", _("Counting rounds instead of points"),
        _("Your function counts the rounds that each player won. The match goes by points."),
        [
            lambda results: match_winner([(winner, 1) for winner, points in results]),
            lambda results: _leader([(winner, 1) for winner, points in results]),
        ],
        shows=lambda case: len(case[0]) >= 3),
    Mistake("ends-early", _("Naming a winner before three rounds"),
        _("Your function names a winner too soon. All three rounds are played, however big the lead."),
        _leader,
        sign=lambda case, expected, actual: len(case[0]) < 3 and actual in (0, 1)),
    Mistake("tie-has-a-winner", _("Naming a winner on equal points"),
        _("The points are equal, but your function names a winner. A fourth round must decide."),
        lambda results: (match_winner(results) or 0) if len(results) >= 3 else None,
        sign=lambda case, expected, actual: len(case[0]) == 3 and expected is None and actual in (0, 1)),
    Mistake("fourth-round-ignored", _("Ignoring the fourth round"),
        _("Your function ignores the fourth round. After a tie it is played, and its points count too."),
        lambda results: match_winner(results[:3]),
        sign=lambda case, expected, actual: len(case[0]) == 4 and actual is None),
    Mistake("waits-for-four", _("Always waiting for a fourth round"),
        _("Your function wants another round after three, although one player is ahead."),
        lambda results: match_winner(results) if len(results) > 3 else None),
    Mistake("loser-wins", _("Naming the loser"),
        _("Your function names the player with fewer points. The butterflies are 0 and the firebugs 1."),
        lambda results: match_winner([(1 - winner, points) for winner, points in results])),
    Mistake("last-round-decides", _("Letting the last round decide"),
        _("Your function goes by the last round alone. The points of all rounds add up."),
        lambda results: results[-1][0] if len(results) >= 3 else None),
    Mistake("points-not-player", _("Returning the points, not the player"),
        _("Your function returns the winner's points. It should return the winner: 0 or 1."),
        lambda results: None if match_winner(results) is None else max(_scores(results))),
    Mistake("zero-is-false", _("Losing a win by player 0"),
        _("Your function never lets player 0 win. Careful: in an if, 0 counts as false, just as None does."),
        lambda results: match_winner(results) or None),
]  # fmt: skip
