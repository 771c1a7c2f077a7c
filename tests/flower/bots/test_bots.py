import json
from dataclasses import replace
from itertools import count, pairwise

import pytest
from flower_games import LAYOUT, after, finish_turn, position, random_positions

from kit import RuleFault, flower
from kit.flower import Move, Pass, Place, Round, Withdraw
from kit.flower.bots.levels import ask, remembered
from kit.learner_code import guard

LEVELS = ["random", "easy", "medium", "hard"]


def bots(level, nodes=2000):
    return [flower.bot(level, seed=seed, nodes=nodes) for seed in range(5)]


def can_win_now(state):
    return any(state.apply(action).winner is not None for action in state.actions())


@pytest.mark.parametrize("withdraw", ["all", "any"])
@pytest.mark.parametrize("level", LEVELS)
def test_every_level_acts_legally_everywhere(level, withdraw):
    bot = flower.bot(level, seed=1, nodes=1)
    states = [s for seed in range(3) for s in random_positions(seed, 40, withdraw) if s.winner is None]
    assert any(state.may_pass for state in states)
    assert all(bot(state.view()) in state.actions() for state in states)


@pytest.mark.parametrize("level", LEVELS)
def test_bots_keep_to_wrong_rules_too(level):
    wrong = {
        "move_insect": lambda insects, start, end: insects | {end},
        "step_targets": lambda start, occupied: flower.neighbors(start),
        "round_points": lambda insects, flowers: 0,
        "next_turn": lambda player, actions_left, withdrew: (
            (player, actions_left - 1) if actions_left > 1 else (1 - player, 3)
        ),
    }
    bot = flower.bot(level, seed=1, nodes=300)
    for state in random_positions(1, 30, using=wrong):
        assert bot(state.view()) in state.actions()


@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_bot_wins_when_it_can_and_blocks_when_it_must(level):
    for bot in bots(level, nodes=1):
        assert finish_turn(position("B.F/B.F/B.F"), bot).winner == 0
        assert finish_turn(position("B.F/B.F/B.F", player=1), bot).winner == 1
        assert not can_win_now(finish_turn(position("B.F/B.F/..F"), bot))


@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_bot_uses_both_actions_of_a_double_turn(level):
    for bot in bots(level):
        assert finish_turn(position("B/B", actions_left=2), bot).winner == 0
        assert bot(position("B/B/B/B", may_pass=True).view()) == Pass()
        two_threats = position("F.F/F.F/F", actions_left=2, withdraw="any")
        assert not can_win_now(finish_turn(two_threats, bot))


def after_a_look_at(cell, drawing, *, shuffles=0, **turn):
    """The position drawn, after a firebug stepped right from `cell` and both sides shuffled to and fro."""
    goal = position(drawing)
    row, col = cell
    stepped = (row, col + 1)
    state = Round(LAYOUT, (goal.insects[0], goal.insects[1] - {stepped} | {cell}), player=1, **turn)
    state = state.apply(Move(cell, stepped))
    there_and_back = [Move((0, 0), (0, 1)), Move((3, 4), (2, 4)), Move((0, 1), (0, 0)), Move((2, 4), (3, 4))]
    return after(state, *there_and_back * shuffles)


def test_hard_remembers_a_flower_that_easy_has_forgotten():
    lately, long_ago = (after_a_look_at((3, 3), "B/.B/..B/....F", shuffles=n).view() for n in (0, 10))
    assert {bot(lately) for bot in bots("easy")} == {Place((3, 3))}
    assert {bot(long_ago) for bot in bots("easy")} != {Place((3, 3))}
    assert {bot(long_ago) for bot in bots("hard")} == {Place((3, 3))}


def test_hard_prefers_more_points():
    # Three daisies that are also three of a column, and the fourth daisy just seen at (3, 3).
    flowers = LAYOUT | {(1, 0): "daisy", (1, 1): LAYOUT[1, 0], (2, 0): "daisy", (2, 2): LAYOUT[2, 0]}
    start = Round(flowers, ({(0, 0), (1, 0), (2, 0)}, {(3, 3)}), player=1)
    for leave in Move((3, 3), (3, 4)), Withdraw({(3, 3)}):
        assert {finish_turn(start.apply(leave), bot).points for bot in bots("hard")} == {3}
    column_now_or_daisies_next = Round(flowers, ({(0, 0), (1, 0), (2, 0), (3, 0)}, {(2, 3)}), may_pass=True)
    assert {finish_turn(column_now_or_daisies_next, bot).winner for bot in bots("hard")} == {0}


def test_the_last_tiles_are_deduced():
    state = position()
    for cell in (cell for cell in flower.CELLS if LAYOUT[cell] != "daisy"):
        assert "daisy" not in remembered(state.view()).values()
        state = state.apply(Place(cell))
        if state.may_pass or state.insects[state.player]:
            state = state.apply(Withdraw(state.insects[state.player]))
    assert remembered(state.view()) == LAYOUT


def test_hard_avoids_a_position_that_it_has_been_in():
    start = position("B...B/.B//.B.BF")
    for bot, again in zip(bots("hard"), bots("hard"), strict=True):
        first = bot(start.view())
        loop = [first, Move((3, 4), (2, 4)), Move(first.end, first.start), Move((2, 4), (3, 4))]
        assert again(after(start, *loop * 5).view()) != first


def test_hard_keeps_the_forced_win_in_every_known_position(data):
    for case in json.loads((data / "flower_tactics.json").read_text(encoding="utf-8"))["cases"]:
        wins = [{"place": Place, "move": Move}[kind](*cells) for kind, *cells in case["wins"]]
        assert flower.bot("hard", nodes=200_000)(Round(case["flowers"], case["insects"]).view()) in wins


def test_a_seed_and_nodes_repeat_a_game_whatever_the_clock_says():
    def game(seed, **change):
        bot, state = replace(flower.bot("hard", seed=seed, nodes=500), **change), Round.deal(1)
        return [state := state.apply(bot(state.view())) for _ in range(6)]

    assert game(1) == game(1, clock=count(step=100).__next__) != game(2)


def test_thinking_stops_when_the_seconds_are_up():
    ticks = count()
    bot = replace(flower.bot("hard", seconds=20), clock=ticks.__next__)
    assert bot(position().view()) in position().actions()
    assert next(ticks) == 21


@pytest.mark.slow
def test_each_level_beats_the_one_below():
    for weaker, stronger in pairwise(LEVELS):
        players = {level: flower.bot(level, nodes=2000) for level in (weaker, stronger)}
        assert flower.arena(players, 30, seed=1).intervals[stronger][0] > 0.5


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: flower.bot("expert"), "'random', 'easy', 'medium', 'hard'"),
        (lambda: flower.bot("hard", seconds=1, nodes=1), "not both"),
        (lambda: flower.bot("hard", seconds=0), "above 0"),
        (lambda: flower.bot("hard", seconds=float("nan")), "above 0"),
        (lambda: flower.bot("hard", nodes="many"), "above 0"),
        (lambda: flower.bot("easy")(position()), r"round\.view\(\)"),
        (lambda: flower.bot("easy")(position("F/F/F/F").view()), "over"),
    ],
)
def test_misuse_is_explained(make, words):
    with pytest.raises((ValueError, TypeError), match=words):
        make()


def looping(view):
    while True:
        pass


def unsolved(view):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (looping, "Your looping never finishes"),
        (unsolved, "not written yet"),
        (lambda view: view.flowers, "AttributeError"),
        (lambda view: None, "return missing"),
        (lambda view: (1, 1), r"\(1, 1\), which is not an action"),
        (lambda view: view.actions(), "not an action"),
        (lambda view: Place((0, 0)), r"is taken"),
        (lambda view: Pass(), "first of two"),
    ],
)
def test_a_learners_faulty_bot_is_explained(bot, words, monkeypatch):
    monkeypatch.setattr(guard, "BOT_BUDGET", guard.Budget(steps=10_000, seconds=5))
    with pytest.raises(RuleFault, match=words):
        ask(bot, position("F").view())


def test_a_learners_bot_may_print_and_may_build_on_the_kits(capsys):
    def chatty(view):
        print("thinking")
        return flower.bot("hard", nodes=100)(view)

    assert ask(chatty, position("B/B/B").view()) == Place((3, 0))
    assert capsys.readouterr().out == "thinking\n"
