"""The first game, played by what its words and pointers say."""

import pytest
from banana.tables import control, drawn, press

from kit import banana
from kit.banana.display.layout import middle_of
from kit.banana.first_game import STEPS


def play_step(table):
    step = table.session.step
    for target in step.targets:
        press(table, target)
    if not step.targets:
        table.clock.advance(3)
        control(table, table.session.next_step).click()
    table.clock.advance(3)


def test_what_each_step_says_is_true_of_the_table(for_players):
    table = for_players(3, ["hard"], teach=True)
    table.clock.advance(600)
    assert table.state.grabs == ((), ())
    table.press(*middle_of(table.places.tasks))
    table.clock.advance(1)
    assert "Tasks | red | ?" in drawn(table)
    game = table.state
    assert banana.matching_piles(game.tops, game.tasks[:1]) == set(STEPS[1].targets)
    play_step(table)
    assert banana.matching_piles(table.state.tops, game.tasks) == set(STEPS[2].targets)
    play_step(table)
    assert banana.matching_piles(table.state.tops, game.tasks) == set()
    play_step(table)
    assert (table.state.cards, table.state.tokens) == ((5, 0), (2, 1))
    play_step(table)
    play_step(table)
    assert table.state.verdict[0].wrong == (("yellow", "hat"),)
    assert table.state.verdict[0].lost == 2
    assert "1 mistake \N{MULTIPLICATION SIGN} 2 tokens" in drawn(table)
    assert table.is_teaching
    play_step(table)
    assert not table.is_teaching
    assert (table.state.round, table.state.cards, len(table.places.pads)) == (0, (0, 0, 0, 0), 3)
    assert not table.session.undos


def test_a_wrong_try_is_explained_and_costs_nothing(for_players):
    table = for_players(teach=True)
    play_step(table)
    play_step(table)
    before = table.state
    assert table.session.pointed_at == []
    for target in (2, "banana"):
        press(table, target)
        assert (table.state, table.message) == (before, STEPS[2].hint)
        assert "Not this!" in drawn(table)
    assert table.session.pointed_at == [7]


@pytest.mark.parametrize("steps", range(len(STEPS)))
def test_each_step_can_be_kept_and_skipped(for_players, steps):
    table = for_players(0, ["hard", "hard"], teach=True, using={"flip": lambda card: card})
    for _ in range(steps):
        play_step(table)
    table.on_away()
    again = for_players(kept=table.kept(), using={"flip": lambda card: card})
    assert (again.state, again.message) == (table.state, STEPS[steps].words)
    control(again, "Skip").click()
    assert (again.is_teaching, again.session.people, again.state.rules.theirs) == (False, 0, ("flip",))
    assert again.message == "Press Start to watch the bots race."


def test_the_keys_alone_get_through(for_players):
    table = for_players(teach=True)
    for key in ["Enter", "2", "a", "d", "w", "Enter", "ArrowUp", "Enter", "Enter"]:
        table.type_key(key)
        table.clock.advance(3)
    assert not table.is_teaching
