"""Lesson 05: Turns and matches."""

from itertools import product
from typing import Any

from kit.course.shared.tally_picture import Row, tally
from kit.flower.contracts import TURN, WINNER
from kit.flower.rules import SIDES, match_winner, next_turn
from kit.language import _, ngettext
from kit.learner_code.forms import Form, list_of, whole_number
from kit.tutor.exercise import Arguments, Exercise, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---

Results = list[tuple[int, int]]

_SIDE_LABELS = (_("Butterflies"), _("Firebugs"))


_ROUNDS = [(winner, points) for points in (1, 2, 3) for winner in (0, 1)]


def _short_matches() -> list[Results]:
    """Every way that up to three rounds can go. One round shows more than none, so it comes first."""
    return [list(results) for count in (1, 0, 2, 3) for results in product(_ROUNDS, repeat=count)]


def _match_cases() -> list[Arguments]:
    """The short matches, and each fourth round after a tie."""
    played = _short_matches()
    tied = [results for results in played if len(results) == 3 and match_winner(results) is None]
    played += [[*results, last] for results in tied for last in _ROUNDS]
    return [(results,) for results in played]


def _winner_row(label: str, winner: int | None, verdict: str) -> Row:
    if winner in (0, 1):
        words = _("the firebugs win") if winner else _("the butterflies win")
        return Row(label, words, SIDES[winner], 1, verdict)
    return Row(label, _("play another round") if winner is None else _("no such player"), verdict=verdict)


def _draw_match(case: Arguments, expected: int | None, actual: Any) -> Picture:
    rows = [] if case[0] else [Row(_("Rounds"), _("none played yet"))]
    for number, (winner, points) in enumerate(case[0], 1):
        words = ngettext("{side}: {n} point", "{side}: {n} points", points, side=_SIDE_LABELS[winner])
        rows.append(Row(_("Round {number}", number=number), words, SIDES[winner], points))
    rows.append(_winner_row(_("Result"), expected, "right"))
    if actual is not ... and actual != expected:
        rows.append(_winner_row(_("Yours"), actual, "wrong"))
    return tally(rows)


# --- after_action ---


def after_action(player: int, actions_left: int) -> tuple[int, int]:
    """The state after an ordinary action."""
    if actions_left > 1:
        return (player, actions_left - 1)
    return (1 - player, 1)


AFTER_ACTION = Exercise(
    after_action,
    extra=True,
    begun=True,
    cases=[(0, 1), (1, 1), (0, 2), (1, 2)],
    form=TURN,
    hints=[
        _("With two actions left, the same player goes on, and has one action fewer."),
        _("With one action left, it is the other player's turn."),
        _("The gaps are actions_left - 1 and 1 - player."),
    ],
    gaps=["actions_left - 1", "1 - player"],
    mistakes=[
        Mistake(
            "same-player",
            _("Never changing the player"),
            _("Your function leaves the turn with the same player after their last action."),
            lambda player, actions_left: (player, 1),
        ),
        Mistake(
            "action-not-used",
            _("Not using up an action"),
            _("Your function leaves the player with both actions. One of them has just been used."),
            lambda player, actions_left: (player, 2) if actions_left > 1 else (1 - player, 1),
        ),
    ],
)

# --- next_turn ---


def _turn_row(label: str, turn: tuple[int, int], verdict: str | None = None) -> Row:
    player, actions = turn
    if player not in (0, 1):
        return Row(label, _("no such player"), verdict=verdict)
    words = ngettext("{side}: {n} action", "{side}: {n} actions", actions, side=_SIDE_LABELS[player])
    return Row(label, words[:40], SIDES[player], actions, verdict)


def _draw_turn(case: Arguments, expected: tuple[int, int], actual: Any) -> Picture:
    action = Row(_("Action"), _("withdraw") if case[2] else _("place or move"))
    rows = [_turn_row(_("Before"), case[:2]), action, _turn_row(_("Afterwards"), expected, "right")]
    if actual is not ...:
        rows.append(_turn_row(_("Yours"), actual, "wrong"))
    return tally(rows)


NEXT_TURN = rule_exercise(
    "next_turn",
    cases=[(player, left, withdrew) for withdrew in (False, True) for left in (1, 2) for player in (0, 1)],
    picture=_draw_turn,
    hints=[
        _(
            "There are three things that can happen: "
            "a withdrawal, the first of two actions, or a turn's last action."
        ),
        _("A withdrawal always ends the turn, even when two actions were left. So ask about it first."),
        _(
            "After a withdrawal: the opponent, with 2. Otherwise, if 2 were left: the same player, with 1. "
            "Otherwise: the opponent, with 1. The opponent is 1 - player."
        ),
    ],
    gaps=["1 - player", "(opponent, 2)", "actions_left - 1"],
    mistakes=[
        Mistake(
            "withdrawal-too-late",
            _("Letting a player go on after withdrawing"),
            _(
                "Your function lets a player go on after withdrawing. "
                "A withdrawal always ends the turn, also as the first of two actions."
            ),
            lambda player, left, withdrew: next_turn(player, left, withdrew and left == 1),
            sign=lambda case, expected, actual: case[1:] == (2, True) and actual[0] == case[0],
        ),
        Mistake(
            "no-double-turn",
            _("Giving only one action after a withdrawal"),
            _("After a withdrawal the opponent has two actions. Your function gives them one."),
            lambda player, left, withdrew: next_turn(player, left, False),
            sign=lambda case, expected, actual: case[2] and actual == (expected[0], 1),
        ),
        Mistake(
            "always-alternates",
            _("Knowing nothing of double turns"),
            _("In your function the players always take turns, one action each. A turn can also have two."),
            lambda player, left, withdrew: (1 - player, 1),
        ),
        Mistake(
            "second-action-lost",
            _("Taking away the second of two actions"),
            _(
                "Your function ends the turn after the first of two actions. "
                "The same player still has one left."
            ),
            lambda player, left, withdrew: next_turn(player, 1, withdrew),
        ),
        Mistake(
            "withdrawer-gets-two",
            _("Giving the two actions to the player who withdrew"),
            _("Your function gives the two actions to the player who withdrew. They go to the opponent."),
            lambda player, left, withdrew: (player, 2) if withdrew else next_turn(player, left, False),
        ),
        Mistake(
            "never-counts-down",
            _("Never using up an action"),
            _("Your function leaves the player with two actions after they have used one."),
            lambda player, left, withdrew: (
                (player, 2) if left == 2 and not withdrew else next_turn(player, left, withdrew)
            ),
        ),
        Mistake(
            "no-actions",
            _("Answering with 0 actions"),
            _("Your function answers with 0 actions. Whoever acts next has 1, or 2 after a withdrawal."),
            lambda player, left, withdrew: (
                (1 - player, 0) if left == 1 and not withdrew else next_turn(player, left, withdrew)
            ),
            sign=lambda case, expected, actual: actual in [(0, 0), (1, 0)],
        ),
        Mistake(
            "no-such-player",
            _("Numbering the players wrongly"),
            _("Your function names a player who doesn't exist. They are 0 and 1, and after 1 comes 0 again."),
            lambda player, left, withdrew: (
                player + 1 if withdrew or left == 1 else player,
                next_turn(player, left, withdrew)[1],
            ),
            sign=lambda case, expected, actual: actual[0] not in (0, 1) and actual[1] == expected[1],
        ),
        Mistake(
            "turn-never-passes",
            _("Leaving the turn with the same player"),
            _("The turn is over, but your function leaves it with the same player."),
            lambda player, left, withdrew: (player, next_turn(player, left, withdrew)[1]),
            sign=lambda case, expected, actual: actual == (case[0], expected[1]),
        ),
        Mistake(
            "pair-backwards",
            _("Returning the pair backwards"),
            _("Your pair is backwards. The player comes first, then the number of actions."),
            lambda *case: next_turn(*case)[::-1],
        ),
    ],
)

# --- match_scores ---


def match_scores(results: Results) -> list[int]:
    """The points of player 0 and of player 1."""
    scores = [0, 0]
    for winner, points in results:
        scores[winner] += points
    return scores


MATCH_SCORES = Exercise(
    match_scores,
    extra=True,
    cases=_match_cases,
    form=Form(_("a list of two numbers"), list_of(whole_number)),
    hints=[
        _("This is the piggy bank example again. Start with scores = [0, 0]."),
        _("for winner, points in results: gives you both parts of each round."),
        _("In the loop, add points to scores[winner]. Return the list after the loop."),
    ],
    gaps=["[0, 0]", "scores[winner]"],
    mistakes=[
        Mistake(
            "counts-rounds",
            _("Counting rounds instead of points"),
            _("Your function counts the rounds. It should add up their points."),
            lambda results: match_scores([(winner, 1) for winner, points in results]),
        ),
        Mistake(
            "last-only",
            _("Keeping only each player's last round"),
            _("Your function keeps only each player's last points. Add them to what is there already."),
            lambda results: match_scores(list(dict(results).items())),
        ),
    ],
)

# --- match_winner ---


def _leader(results: Results) -> int | None:
    first, second = match_scores(results)
    return None if first == second else int(second > first)


MATCH_WINNER = rule_exercise(
    "match_winner",
    cases=_match_cases,
    picture=_draw_match,
    hints=[
        _("Points decide the match, not the number of rounds won. First add up each player's points."),
        _(
            "There are two reasons to return None: "
            "fewer than 3 rounds have been played, or the points are equal."
        ),
        _(
            "Start with scores = [0, 0], and add each round's points to its winner's score. "
            "Deal with the two None cases, then return the player with the higher score."
        ),
    ],
    gaps=["scores[[[winner]]]", "len(results) < 3", "scores[0] == scores[1]"],
    mistakes=[
        Mistake(
            "counts-rounds",
            _("Counting rounds instead of points"),
            _("Your function counts the rounds that each player won. The match goes by points."),
            [
                lambda results: match_winner([(winner, 1) for winner, points in results]),
                lambda results: _leader([(winner, 1) for winner, points in results]),
            ],
            shows=lambda case: len(case[0]) >= 3,
        ),
        Mistake(
            "ends-early",
            _("Naming a winner before three rounds"),
            _("Your function names a winner too soon. All three rounds are played, however big the lead."),
            _leader,
            sign=lambda case, expected, actual: len(case[0]) < 3 and actual in (0, 1),
        ),
        Mistake(
            "tie-has-a-winner",
            _("Naming a winner on equal points"),
            _("The points are equal, but your function names a winner. A fourth round must decide."),
            lambda results: (match_winner(results) or 0) if len(results) >= 3 else None,
            sign=lambda case, expected, actual: len(case[0]) == 3 and expected is None and actual in (0, 1),
        ),
        Mistake(
            "fourth-round-ignored",
            _("Ignoring the fourth round"),
            _(
                "Your function goes wrong when there is a fourth round. "
                "After a tie it is played, and its points count too."
            ),
            lambda results: match_winner(results[:3]),
            sign=lambda case, expected, actual: len(case[0]) == 4 and actual is None,
        ),
        Mistake(
            "waits-for-four",
            _("Always waiting for a fourth round"),
            _("Your function wants another round after three, although one player is ahead."),
            lambda results: match_winner(results) if len(results) > 3 else None,
        ),
        Mistake(
            "loser-wins",
            _("Naming the loser"),
            _("Your function names the player with fewer points. The butterflies are 0 and the firebugs 1."),
            lambda results: match_winner([(1 - winner, points) for winner, points in results]),
        ),
        Mistake(
            "last-round-decides",
            _("Letting the last round decide"),
            _("Your function goes by the last round alone. The points of all rounds add up."),
            lambda results: results[-1][0] if len(results) >= 3 else None,
        ),
        Mistake(
            "points-not-player",
            _("Returning the points, not the player"),
            _("Your function returns the winner's points. It should return the winner: 0 or 1."),
            lambda results: None if match_winner(results) is None else max(match_scores(results)),
        ),
        Mistake(
            "zero-is-false",
            _("Losing a win by player 0"),
            _(
                "Your function never lets player 0 win. "
                "Careful: in an if, 0 counts as false, just as None does."
            ),
            lambda results: match_winner(results) or None,
        ),
    ],
)

# --- first_to_five ---


def first_to_five(results: Results) -> int | None:
    """The player who has 5 points or more, or None."""
    scores = [0, 0]
    for winner, points in results:
        scores[winner] += points
        if scores[winner] >= 5:
            return winner
    return None


def _races() -> list[Arguments]:
    """Matches that go on only while nobody has five."""
    played = _short_matches()
    played += [[(0, 1), (1, 1)] * 4 + [last] for last in _ROUNDS]
    return [(results,) for results in played if first_to_five(results[:-1]) is None]


def _first_with(scores: list[int], enough: range) -> int | None:
    """The first player whose score is in this range, or None."""
    return next((player for player in (0, 1) if scores[player] in enough), None)


FIRST_TO_FIVE = Exercise(
    first_to_five,
    extra=True,
    cases=_races,
    form=WINNER,
    picture=_draw_match,
    showcase=([(0, 3), (1, 2), (0, 2)],),
    hints=[
        _("Add up each player's points, as in match_scores."),
        _("The number of rounds no longer matters. A player can also go past 5 in one round."),
        _("If a player has 5 or more, return that player. If neither has, return None."),
    ],
    gaps=["scores[winner] >= 5", "None"],
    mistakes=[
        Mistake(
            "exactly-five",
            _("Needing exactly five points"),
            _("Your function needs exactly 5 points. More than 5 wins too."),
            lambda results: _first_with(match_scores(results), range(5, 6)),
        ),
        Mistake(
            "more-than-five",
            _("Needing more than five points"),
            _("Your function needs more than 5 points. Exactly 5 is enough."),
            lambda results: _first_with(match_scores(results), range(6, 99)),
        ),
    ],
)
