from itertools import pairwise
from pathlib import Path
from random import Random
from runpy import run_path
from statistics import median

import pytest

from kit import banana
from kit.banana.bots import Bot, Race
from kit.banana.players import LEVELS
from kit.view.clock import SimulatedClock


def first_grab_time(level, seed):
    game = banana.Game.deal(seed=seed).apply(banana.Reveal())
    clock, actions = SimulatedClock(), []
    Race(lambda: game, actions.append, clock.call_later).enter({0: LEVELS[level]}, Random(seed))
    while not actions:
        clock.step()
    return clock.time()


def test_reaction_times_are_human():
    times = {level: [first_grab_time(level, seed) for seed in range(100)] for level in LEVELS}
    assert min(times["hard"]) > 1.5
    assert median(times["hard"]) < 4 < median(times["medium"]) < 8
    assert min(times["easy"]) > 2.5
    assert 4 < median(times["easy"]) < 6


def test_an_easy_bot_takes_part_in_the_rounds_and_a_modeled_beginner_wins_about_half_the_games():
    benchmark = run_path(str(Path(__file__).parents[2] / "benchmarks" / "banana_games.py"))
    wins, took_part = benchmark["against"](benchmark["BEGINNER"], "easy", games=300)
    assert 0.4 < wins < 0.6
    assert took_part > 0.99


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(LEVELS)))
def test_each_level_beats_the_one_below(weaker, stronger):
    assert sum(banana.simulate([weaker, stronger], seed=seed)[-1].winners == (1,) for seed in range(30)) > 26


def test_bots_slip_and_easy_ones_more():
    def slips(level):
        games = [game for seed in range(60) for game in banana.simulate([level] * 2, seed=seed)]
        verdicts = [verdict for game in games for verdict in game.verdict]
        return sum(len(v.wrong) for v in verdicts), sum(v.banana is False for v in verdicts)

    (easy_grabs, easy_bananas), (hard_grabs, hard_bananas) = slips("easy"), slips("hard")
    assert easy_grabs > hard_grabs > 0
    assert easy_bananas > hard_bananas > 0


def test_equal_bots_have_equal_chances_in_every_seat():
    winners = [w for seed in range(240) for w in banana.simulate(["hard"] * 3, seed=seed)[-1].winners]
    assert all(60 < winners.count(seat) < 110 for seat in range(3))


def test_a_bot_reaches_only_for_cards_that_show():
    tops = [None, banana.Card("red", "hat"), None]
    bot = Bot(LEVELS["hard"], [], lambda card: True, Random(1))
    assert [bot.think(tops)[1] for _ in range(2)] == [None, 1]


def test_a_bot_that_comes_too_late_leaves_the_card_beneath():
    tasks = [("yellow", "strawberry"), ("green", "whale")]
    games = [banana.Game([[("red", "hat"), ("pink", "hat")]], tasks).apply(banana.Reveal())]
    clock = SimulatedClock()
    race = Race(lambda: games[-1], lambda action: games.append(games[-1].apply(action)), clock.call_later)
    race.enter({1: LEVELS["hard"]}, Random(1))
    clock.step()  # it has read the tasks, and its hand is on the way
    games.append(games[-1].apply(banana.Grab(0, 0)))
    clock.step()
    assert games[-1].grabs[1] == ()


def test_a_simulation_is_eight_judgings_and_repeats_with_its_seed():
    games = banana.simulate(["easy", "medium", "hard"], seed=5, start_tokens=0)
    assert [game.phase for game in games] == ["ready"] * 7 + ["over"]
    assert games[0].judging.race.tokens == (0, 0, 0)
    assert games == banana.simulate(["easy", "medium", "hard"], seed=5, start_tokens=0)
    assert games != banana.simulate(["easy", "medium", "hard"], seed=6, start_tokens=0)


def test_bots_race_by_a_house_rule():
    games = banana.simulate(
        ["hard", "hard"], seed=2, using={"matches": lambda card, tasks: card.thing != "hat"}
    )
    verdicts = [verdict for game in games for verdict in game.verdict]
    assert sum(len(v.right) for v in verdicts) > 10 * sum(len(v.wrong) for v in verdicts)


@pytest.mark.parametrize(
    ("bots", "words"),
    [(["easy", "expert"], "not 'expert'"), ("easy", "one level for each bot"), (["easy"], "2 to 5 players")],
)
def test_bad_bots_are_refused(bots, words):
    with pytest.raises(ValueError, match=words):
        banana.simulate(bots)
