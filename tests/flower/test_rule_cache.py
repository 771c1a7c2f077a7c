"""The remembered answers are those of rules.py, even after somebody has changed a rule there."""

import random

import pytest

from kit import flower
from kit.flower import rule_cache, rules


def test_play_is_the_same_with_and_without_the_cache():
    # A function of the learner's that every moving and scoring rule builds on turns the cache off.
    using = {"in_bounds": lambda cell: cell in rules.CELLS, "full_row": lambda own: rules.full_row(own)}
    dice, points = random.Random(1), set()
    for seed in range(12):
        position = flower.Round.deal(seed, withdraw=["all", "any"][seed % 2])
        while actions := position.actions():
            asked, action = position.with_rules(using), dice.choice(actions)
            position = position.apply(action)
            if position.winner is not None or dice.random() < 0.02:
                assert (asked.actions(), asked.apply(action)) == (actions, position)
            if dice.random() < 0.002:
                break
        points.add(position.points)
    assert points - {0}


def test_every_side_scores_as_the_rules_say():
    dice, flowers = random.Random(1), flower.sample_flowers()
    sides = [dice.sample(rules.CELLS, dice.randint(0, 5)) for _ in range(5000)]
    sides.append([(1, col) for col in range(5)])
    expected = [rules.round_points(set(side), flowers) for side in sides]
    assert [rule_cache.USUAL.points(frozenset(side), flowers) for side in sides] == expected
    assert set(expected) == {0, 1, 2, 3}


@pytest.mark.parametrize("more", [(), ((1, 1), (1, -1), (-1, 1), (-1, -1))], ids=["usual", "diagonal jumps"])
def test_the_moves_follow_the_jump_rule(monkeypatch, more):
    monkeypatch.setattr(rules, "DIRECTIONS", rules.DIRECTIONS + more)
    dice = random.Random(1)
    for start in rules.CELLS:
        moves = rule_cache.Moves(start)
        for _ in range(50):
            occupied = {start, *dice.sample(rules.CELLS, 8)}
            bits = sum(rule_cache.BIT[cell] for cell in occupied)
            ends = rules.step_targets(start, occupied) | rules.jump_targets(start, occupied)
            assert {move.end for move in moves[bits & moves.in_sight]} == ends
