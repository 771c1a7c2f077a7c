import random
from collections import Counter

import pytest

from kit import RuleFault, flower
from kit.flower import Pass, Place
from kit.flower.bots.records import Tally
from kit.learner_code import guard


def careless(view):
    return random.choice(view.actions())


def test_every_pair_plays_the_same_deals_from_both_seats():
    result = flower.arena({"a": "easy", "b": "medium", "c": careless}, rounds=4, seed=1)
    games = Counter((record.names, record.start) for record in result.rounds)
    assert set(games.values()) == {1}
    assert (len(games), len({names for names, _ in games}), len({start for _, start in games})) == (12, 6, 2)
    assert sum(result.scores.values()) == pytest.approx(1.5)
    for record in result.rounds:
        end = record.positions()[-1]
        assert (record.winner, record.points) == (record.names[end.winner], end.points)


def test_a_seed_repeats_everything_and_the_global_random_is_left_alone():
    players, before = {"mine": careless, "easy": flower.bot("easy")}, random.getstate()
    first, second, other = (flower.arena(players, rounds=4, seed=seed) for seed in (1, 1, 2))
    assert first.rounds == second.rounds != other.rounds
    assert (repr(first), first._repr_html_()) == (repr(second), second._repr_html_())
    assert random.getstate() == before


def test_at_the_action_limit_a_round_is_a_draw_that_counts_half():
    result = flower.arena({"a": "random", "b": "random"}, rounds=3, max_actions=4, withdraw="any")
    assert [(r.winner, len(r.actions), r.start.withdraw) for r in result.rounds] == [(None, 4, "any")] * 3
    assert result.scores == {"a": 0.5, "b": 0.5}


def test_a_faulty_bot_forfeits_only_that_round_with_the_reason(monkeypatch):
    monkeypatch.setattr(guard, "BOT_BUDGET", guard.Budget(steps=10_000, seconds=5))

    def loop():
        while True:
            pass

    faults = iter([lambda: 1 / 0, loop, Pass, lambda: exit()])  # A list would be put back after each round.

    def flaky(view):
        return next(faults, lambda: careless(view))()

    result = flower.arena({"flaky": flaky, "other": "random"}, rounds=5, seed=1, max_actions=4)
    for record, words in zip(
        result.rounds, ["ZeroDivisionError", "never finishes", "first of two", "exit"], strict=False
    ):
        assert (record.winner, record.loser) == ("other", "flaky")
        assert words in record.forfeit
    assert result.rounds[4].forfeit is None
    assert result.scores == {"flaky": 0.1, "other": 0.9}
    assert "flaky forfeited 4 rounds, first in .rounds[0]: Your flaky stopped" in repr(result)


def test_house_rules_are_played_and_their_faults_are_no_bots_forfeit():
    players = {"a": careless, "b": "random"}
    quick = flower.arena(players, 2, using={"round_points": lambda insects, flowers: 5})
    assert [(record.winner, record.points) for record in quick.rounds] == [("a", 5), ("b", 5)]
    stuck = flower.arena(players, 2, using={"place_targets": lambda occupied: set()})
    assert stuck.scores == {"a": 0.5, "b": 0.5}
    with pytest.raises(RuleFault, match="round_points"):
        flower.arena(players, 2, using={"round_points": lambda insects, flowers: None})


def test_prints_are_shown_but_cannot_flood_the_page(capsys):
    def chatty(view):
        print("hmm " * 20)
        return careless(view)

    flower.arena({"chatty": chatty, "b": "random"}, rounds=10, seed=1)
    printed = capsys.readouterr().out
    assert printed.startswith("hmm") and printed.endswith("left out.)\n") and len(printed) < 2100


def test_intervals_are_wilsons():
    assert Tally(81, 0, 182).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Tally(20, 0, 0).interval == pytest.approx((0.8389, 1), abs=1e-4)
    assert Tally(0, 0, 20).interval[0] == 0


def test_names_stay_text_in_the_table_and_the_chart():
    result = flower.arena({"<b>&": "easy", "Zoë": "random", "x": "random"}, rounds=2, seed=1)
    assert "<b>" not in result._repr_html_() + result.chart().svg
    assert "&lt;b&gt;&amp; against" in result._repr_html_()
    assert f"Zoë {result.scores['Zoë']:.0%}" in repr(result.chart())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"bots": [careless, careless]}, "dict"),
        ({"bots": {"a": careless}}, "two bots"),
        ({"bots": {"a": careless, "b": Place((0, 0))}}, "not a bot"),
        ({"bots": {"a": careless, "b": "expert"}}, "no level"),
        ({"rounds": 0}, "rounds"),
        ({"rounds": 2.5}, "rounds"),
        ({"max_actions": -1}, "max_actions"),
        ({"withdraw": "some"}, "F10"),
    ],
)
def test_misuse_is_explained(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        flower.arena(**{"bots": {"a": "easy", "b": "easy"}} | arguments)


def test_no_arena_runs_while_a_notebook_is_being_loaded():
    assert "being checked" in str(guard.call(flower.arena, {"a": "easy", "b": "easy"}).fault.error)
