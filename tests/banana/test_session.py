"""A game in progress, with no widget and no browser."""

import re
from functools import partial
from random import Random

import pytest

from kit.banana import Game, Grab, Reveal, TakeBanana
from kit.banana.players import TARGETS, seat_players
from kit.banana.session import Session
from kit.view.clock import SimulatedClock


def session_of(people=2, bots=(), using=()):
    seats = seat_players(people, bots)
    return Session(Game.deal(len(seats), seed=1, using=using), seats, seed=1, clock=SimulatedClock())


@pytest.mark.parametrize(
    ("actions", "stage"),
    [
        ([Reveal(), Grab(0, 0)], "paused"),
        ([Reveal(), TakeBanana(0)], "judging"),
        ([Reveal(), TakeBanana(0)] * 8, "judging"),
    ],
)
def test_a_game_that_was_left_for_a_new_one_comes_back(actions, stage):
    session = session_of(1, ["hard"])
    for action in actions:
        session.apply(action)
    old = session.state
    session.new_game()
    session.new_game()
    session.undo()
    session.clock.advance(600)
    assert (session.state, session.stage) == (old, stage)


def test_going_back_keeps_the_new_game_too():
    session = session_of()
    session.apply(Reveal())
    session.new_game()
    session.apply(Reveal())
    new = session.state
    session.undo()
    assert session.state != new
    session.undo()
    assert session.state == new


def test_the_cards_stay_covered_from_a_pause_until_the_race_is_on_again():
    session = session_of()
    session.apply(Reveal())
    session.pause()
    session.go_on()
    while session.stage != "race":
        assert session.is_covered
        session.clock.step()
    assert not session.is_covered


def test_a_house_rule_is_not_explained_by_the_usual_one():
    session = session_of(using={"flip": lambda card: card, "cards_after": lambda *counts: 5})
    assert "opposite" not in session.message
    session.apply(Reveal())
    session.apply(TakeBanana(0))
    assert "Player 1: had 0 + won 0, 1 mistake, your rule: 5 cards." in session.message


@pytest.mark.parametrize("seed", range(6))
def test_a_monkey_grabs_one_card_at_a_time_and_only_in_a_race(seed):
    dice, session, stages = Random(seed), session_of(1, ["hard"]), set()
    for _ in range(600):
        reach = partial(session.reach, 0, dice.choice(TARGETS))
        commands = [reach, session.go_on, session.pause, session.undo, session.new_game]
        command, before, stage = dice.choices(commands, [50, 30, 5, 1, 1])[0], session.state, session.stage
        session.attempt(command)
        if command is reach:
            assert len(session.state.grabs[0]) <= len(before.grabs[0]) + 1
            assert stage == "race" or session.state is before
        before, stage = session.state, session.stage
        session.clock.advance(dice.choice([0, 0.2, 2]))
        assert stage in ("race", "countdown") or session.state is before
        assert not re.search(r"\bB\d", session.message) and not session.notice()
        stages.add(stage)
    assert stages >= {"countdown", "race", "paused", "judging"}
