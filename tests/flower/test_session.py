"""A match in progress, with no widget and no browser."""

import re
from random import Random

import pytest
from flower_table import LAYOUT

from kit import flower
from kit.flower import messages
from kit.flower.session import Session
from kit.view.clock import SimulatedClock


def session_at(butterflies=(), firebugs=(), *, using=(), opponent=None, **turn):
    match = flower.Match(1, using=using, position=flower.Round(LAYOUT, (butterflies, firebugs), **turn))
    return Session(match, opponent, seed=1, clock=SimulatedClock())


def test_the_bot_answers_on_the_clock_and_undo_takes_both_actions_back():
    session = session_at(opponent="random")
    before = session.state
    session.choose((0, 0))
    assert session.attempt(lambda: session.choose((1, 1))) and "not your turn" in session.message
    session.clock.advance(1)
    assert [len(side) for side in session.state.round.insects] == [1, 1]
    session.undo()
    assert session.state == before


@pytest.mark.parametrize(
    ("cell", "using", "wins"),
    [
        ((3, 0), {}, True),
        ((3, 1), {}, False),
        ((3, 0), {"full_column": lambda insects: False}, False),
        ((3, 1), {"full_row": lambda insects: len(insects) == 4}, True),
    ],
)
def test_it_says_when_a_pass_would_win(cell, using, wins):
    session = session_at({(0, 0), (1, 0), (2, 0)}, using=using, actions_left=2)
    session.choose(cell)
    assert ("Press Pass to win" in session.message) == wins
    session.pass_turn()
    assert (session.state.round.winner == 0) == wins


def test_a_house_move_is_not_called_a_jump_or_said_to_be_forbidden():
    session = session_at({(0, 0)}, using={"neighbors": lambda cell: {(1, 1), (2, 1)}})
    session.choose((0, 0))
    session.attempt(lambda: session.choose((0, 1)))
    assert "your neighbors does not" in session.message
    session.choose((2, 1))
    assert "moves from (0, 0) to (2, 1)" in session.message
    assert "diagonal" not in messages.how_to_play(session.rules)
    assert "never diagonally" in messages.how_to_play(session_at().rules)


def test_a_house_turn_is_not_said_to_have_two_actions():
    assert "two actions" not in messages.how_to_play(session_at(using={"next_turn": lambda *_: (1, 1)}).rules)


@pytest.mark.parametrize("seed", range(6))
def test_a_monkey_is_told_no_rule_number_and_undoes_one_command_at_a_time(seed):
    dice, session = Random(seed), session_at(withdraw=["all", "any"][seed % 2])
    commands = [session.withdraw, session.pass_turn, session.go_on, session.deal_again, session.new_game]
    states = [session.state]
    for _ in range(400):
        luck = dice.random()
        if luck < 0.1 and len(states) > 1:
            session.undo()
            states.pop()
            assert session.state == states[-1]
            continue
        session.attempt(
            dice.choice(commands) if luck < 0.15 else lambda: session.choose(dice.choice(flower.CELLS))
        )
        if session.state != states[-1]:
            states.append(session.state)
        assert session.highlights.shown == session.state.round.visible
        assert not re.search(r"\bF\d", session.message) and not session.notice()
        session.clock.advance(dice.choice([0, 0.1, 1]))
    assert len(states) > 20
