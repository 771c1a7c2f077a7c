"""Lesson 05: next_turn and match_winner."""

from itertools import product
from typing import Any

from kit.course.cases.tally_picture import Row, counted, tally
from kit.course.cases.tiles import rule
from kit.drawing.svg import Picture
from kit.flower.rules import SIDES, match_winner, next_turn
from kit.tutor.exercise import Arguments, Mistake

LESSON = "05_turns"
Results = list[tuple[int, int]]


def _turn_row(label: str, turn: tuple[int, int], verdict: str | None = None) -> Row:
    player, actions = turn
    if player not in (0, 1):
        return Row(label, "no such player", verdict=verdict)
    return Row(label, f"{SIDES[player]}, {counted(actions, 'action')}", SIDES[player], actions, verdict)


def _draw_turn(case: Arguments, expected: tuple[int, int], actual: Any) -> Picture:
    rows = [_turn_row("Before", case[:2]), Row("They", "withdraw" if case[2] else "place or move")]
    rows.append(_turn_row("Next", expected, "right"))
    return tally(rows if actual is ... else [*rows, _turn_row("Yours", actual, "wrong")])


NEXT_TURN = rule(
    "next_turn",
    lesson=LESSON,
    cases=[(player, left, withdrew) for withdrew in (False, True) for left in (1, 2) for player in (0, 1)],
    picture=_draw_turn,
    hints=[
        "There are three things that can happen: "
        "a withdrawal, the first of two actions, or a turn's last action.",
        "A withdrawal always ends the turn, even when two actions were left. So ask about it first.",
        "After a withdrawal: the opponent, with 2. Otherwise, if 2 were left: the same player, with 1. "
        "Otherwise: the opponent, with 1. The opponent is 1 - player.",
    ],
    mistakes=[
        Mistake(
            "withdrawal-too-late",
            "let a player go on after withdrawing",
            "Your function lets a player go on after withdrawing. "
            "A withdrawal always ends the turn, also as the first of two actions.",
            lambda player, left, withdrew: next_turn(player, left, withdrew and left == 1),
            sign=lambda case, expected, actual: case[1:] == (2, True) and actual[0] == case[0],
        ),
        Mistake(
            "no-double-turn",
            "give only one action after a withdrawal",
            "After a withdrawal the opponent has two actions. Your function gives them one.",
            lambda player, left, withdrew: next_turn(player, left, False),
            sign=lambda case, expected, actual: case[2] and actual == (expected[0], 1),
        ),
        Mistake(
            "always-alternates",
            "know nothing of double turns",
            "In your function the players always take turns, one action each. A turn can also have two.",
            lambda player, left, withdrew: (1 - player, 1),
        ),
        Mistake(
            "second-action-lost",
            "take away the second of two actions",
            "Your function ends the turn after the first of two actions. The same player still has one left.",
            lambda player, left, withdrew: next_turn(player, 1, withdrew),
        ),
        Mistake(
            "withdrawer-gets-two",
            "give the two actions to the player who withdrew",
            "Your function gives the two actions to the player who withdrew. They go to the opponent.",
            lambda player, left, withdrew: (player, 2) if withdrew else next_turn(player, left, False),
        ),
        Mistake(
            "never-counts-down",
            "never use up an action",
            "Your function leaves the player with two actions after they have used one.",
            lambda player, left, withdrew: (
                (player, 2) if left == 2 and not withdrew else next_turn(player, left, withdrew)
            ),
        ),
        Mistake(
            "no-actions",
            "start a turn with no actions",
            "Your function starts a turn with 0 actions. A new turn has 1, or 2 after a withdrawal.",
            lambda player, left, withdrew: (
                (1 - player, 0) if left == 1 and not withdrew else next_turn(player, left, withdrew)
            ),
            sign=lambda case, expected, actual: actual[1] == 0,
        ),
        Mistake(
            "no-such-player",
            "number the players wrongly",
            "Your function names a player who doesn't exist. They are 0 and 1, and after 1 comes 0 again.",
            lambda player, left, withdrew: (
                player + (withdrew or left == 1),
                next_turn(player, left, withdrew)[1],
            ),
            sign=lambda case, expected, actual: actual[0] not in (0, 1) and actual[1] == expected[1],
        ),
        Mistake(
            "turn-never-passes",
            "leave the turn with the same player",
            "The turn is over, but your function leaves it with the same player.",
            lambda player, left, withdrew: (player, next_turn(player, left, withdrew)[1]),
            sign=lambda case, expected, actual: actual == (case[0], expected[1]),
        ),
        Mistake(
            "pair-backwards",
            "return the pair backwards",
            "Your pair is backwards. The player comes first, then the number of actions.",
            lambda *case: next_turn(*case)[::-1],
        ),
    ],
)


def _matches() -> list[Arguments]:
    rounds = [(winner, points) for points in (1, 2, 3) for winner in (0, 1)]
    played = [list(results) for count in (1, 0, 2, 3) for results in product(rounds, repeat=count)]
    tied = [results for results in played if len(results) == 3 and match_winner(results) is None]
    return [(results,) for results in played + [[*results, last] for results in tied for last in rounds]]


def _scores(results: Results) -> list[int]:
    return [sum(points for winner, points in results if winner == player) for player in (0, 1)]


def _leader(results: Results) -> int | None:
    first, second = _scores(results)
    return None if first == second else int(second > first)


def _winner_row(label: str, winner: int | None, verdict: str) -> Row:
    if winner in (0, 1):
        return Row(label, f"the {SIDES[winner]} win", SIDES[winner], 1, verdict)
    return Row(label, "play another round" if winner is None else "no such player", verdict=verdict)


def _draw_match(case: Arguments, expected: int | None, actual: Any) -> Picture:
    rows = [
        Row(f"Round {number}", f"{SIDES[winner]}, {counted(points, 'point')}", SIDES[winner], points)
        for number, (winner, points) in enumerate(case[0], 1)
    ] or [Row("Rounds", "none played yet")]
    rows.append(_winner_row("So", expected, "right"))
    return tally(
        rows if actual is ... or actual == expected else [*rows, _winner_row("Yours", actual, "wrong")]
    )


MATCH_WINNER = rule(
    "match_winner",
    lesson=LESSON,
    cases=_matches,
    picture=_draw_match,
    hints=[
        "Points decide the match, not the number of rounds won. First add up each player's points.",
        "There are two reasons to return None: "
        "fewer than 3 rounds have been played, or the points are equal.",
        "Start with scores = [0, 0], and add each round's points to its winner's score. "
        "Deal with the two None cases, then return the player with the higher score.",
    ],
    mistakes=[
        Mistake(
            "counts-rounds",
            "count rounds instead of points",
            "Your function counts the rounds that each player won. The match goes by points.",
            [
                lambda results: match_winner([(winner, 1) for winner, _ in results]),
                lambda results: _leader([(winner, 1) for winner, _ in results]),
            ],
        ),
        Mistake(
            "ends-early",
            "name a winner before three rounds",
            "Your function names a winner too soon. All three rounds are played, however big the lead.",
            _leader,
            sign=lambda case, expected, actual: len(case[0]) < 3,
        ),
        Mistake(
            "tie-has-a-winner",
            "name a winner on equal points",
            "The points are equal, but your function names a winner. A fourth round must decide.",
            lambda results: (match_winner(results) or 0) if len(results) >= 3 else None,
            sign=lambda case, expected, actual: len(case[0]) == 3 and expected is None and actual in (0, 1),
        ),
        Mistake(
            "fourth-round-ignored",
            "ignore the fourth round",
            "Your function ignores the fourth round. After a tie it is played, and its points count too.",
            lambda results: match_winner(results[:3]),
            sign=lambda case, expected, actual: len(case[0]) == 4 and actual is None,
        ),
        Mistake(
            "waits-for-four",
            "always wait for a fourth round",
            "Your function wants another round after three, although one player is ahead.",
            lambda results: match_winner(results) if len(results) > 3 else None,
        ),
        Mistake(
            "loser-wins",
            "name the loser",
            "Your function names the player with fewer points. The butterflies are 0 and the firebugs 1.",
            lambda results: match_winner([(1 - winner, points) for winner, points in results]),
        ),
        Mistake(
            "last-round-decides",
            "let the last round decide",
            "Your function goes by the last round alone. The points of all rounds add up.",
            lambda results: results[-1][0] if len(results) >= 3 else None,
        ),
        Mistake(
            "points-not-player",
            "return the points, not the player",
            "Your function returns the winner's points. It should return the winner: 0 or 1.",
            lambda results: None if match_winner(results) is None else max(_scores(results)),
        ),
        Mistake(
            "zero-is-false",
            "lose a win by player 0",
            "Your function never lets player 0 win. Careful: in an if, 0 counts as false, just as None does.",
            lambda results: match_winner(results) or None,
        ),
    ],
)

EXERCISES = [NEXT_TURN, MATCH_WINNER]
