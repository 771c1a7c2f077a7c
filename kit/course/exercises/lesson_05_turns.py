"""Lesson 05: next_turn and match_winner."""

from functools import partial
from itertools import product
from typing import Any

from kit.course.cases.tally_picture import Row, tally
from kit.course.mistakes import lesson_05_turns as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.flower.rules import SIDES, match_winner
from kit.language import _, ngettext
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="05_turns")
_SIDE_LABELS = (_("Butterflies"), _("Firebugs"))


def _turn_row(label: str, turn: tuple[int, int], verdict: str | None = None) -> Row:
    player, actions = turn
    if player not in (0, 1):
        return Row(label, _("no such player"), verdict=verdict)
    words = ngettext("{side}: {n} action", "{side}: {n} actions", actions, side=_SIDE_LABELS[player])
    return Row(label, words[:40], SIDES[player], actions, verdict)


def _draw_turn(case: Arguments, expected: tuple[int, int], actual: Any) -> Picture:
    action = Row(_("Action"), _("withdraw") if case[2] else _("place or move"))
    rows = [_turn_row(_("Before"), case[:2]), action, _turn_row(_("Afterwards"), expected, "right")]
    return tally(rows if actual is ... else [*rows, _turn_row(_("Yours"), actual, "wrong")])


NEXT_TURN = _exercise(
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
    mistakes=mistakes.NEXT_TURN,
)


def _matches() -> list[Arguments]:
    rounds = [(winner, points) for points in (1, 2, 3) for winner in (0, 1)]
    played = [list(results) for count in (1, 0, 2, 3) for results in product(rounds, repeat=count)]
    tied = [results for results in played if len(results) == 3 and match_winner(results) is None]
    return [(results,) for results in played + [[*results, last] for results in tied for last in rounds]]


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
    return tally(
        rows if actual is ... or actual == expected else [*rows, _winner_row(_("Yours"), actual, "wrong")]
    )


MATCH_WINNER = _exercise(
    "match_winner",
    cases=_matches,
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
    mistakes=mistakes.MATCH_WINNER,
)

EXERCISES = [NEXT_TURN, MATCH_WINNER]
