"""Mechanical mutants of the kit's rules: each one either fails the check or behaves like the original."""

import random
from collections import Counter
from itertools import combinations, product

import pytest
from mutants import mutants, of_the_solution

from kit import banana, flower, games
from kit.flower.layouts import shuffled_flowers
from kit.tutor import catalog
from kit.tutor.attempt import first_failure, hurried


def wide_domain(name):
    """Far more inputs than the checker uses, made without its help, to tell which mutants are harmless."""
    dice, cells, faces = random.Random(1), flower.CELLS, banana.FACES

    def tasks():
        return dice.choices(faces, k=2)

    def some(most):
        return set(dice.sample(cells, dice.randint(0, most)))

    def board():
        start = dice.choice(cells)
        between = [cell for cell in cells if (sum(cell) - sum(start)) % 2]
        return start, {start, *dice.sample(between, dice.randint(0, 8)), *some(1)}

    def path():
        start, occupied = board()
        return (
            start,
            dice.choice([c for c in cells if c != start and (sum(c) - sum(start)) % 2 == 0]),
            occupied,
        )

    def move():
        start, end, *others = dice.sample(cells, dice.randint(2, 6))
        return {start, *others}, start, end

    def standings():
        players = dice.randint(2, 5)
        return dice.choices(range(4), k=players), dice.choices(range(6), k=players)

    hands = [set(hand) for size in range(6) for hand in combinations(cells, size)]
    rounds, layout = list(product((0, 1), (1, 2, 3))), shuffled_flowers(99)
    threes = [list(results) for count in range(4) for results in product(rounds, repeat=count)]
    whole = {
        "in_bounds": ((cell,) for cell in product(range(-30, 30), repeat=2)),
        "neighbors": zip(cells),
        "full_column": zip(hands),
        "full_row": zip(hands),
        "four_flowers": ((hand, layout) for hand in hands),
        "round_points": ((hand, layout) for hand in hands),
        "next_turn": product((0, 1), (1, 2), (False, True)),
        "match_winner": zip(
            threes + [[*r, x] for r in threes[43:] if flower.match_winner(r) is None for x in rounds]
        ),
        "flip": zip(faces),
        "cards_after": product(range(15), range(8), range(8), range(6)),
    }
    sampled = {
        "visible_flowers": lambda: (some(10), layout),
        "place_targets": lambda: (some(10),),
        "step_targets": board,
        "move_insect": move,
        "single_jumps": board,
        "jump_targets": board,
        "jump_path": path,
        "wanted": lambda: (tasks(),),
        "matches": lambda: (dice.choice(faces), tasks()),
        "matching_piles": lambda: (dice.choices([*faces, *[None] * 9], k=8), tasks()),
        "count_mistakes": lambda: (dice.choices(faces, k=dice.randint(0, 9)), tasks()),
        "award_tokens": standings,
    }
    return list(whole[name]) if name in whole else [sampled[name]() for _ in range(6000)]


@pytest.mark.parametrize("name", games.rule_names())
def test_every_mutant_that_changes_behavior_is_caught(name, record_property):
    exercise = catalog.find(name)
    made = dict(mutants(exercise.solution))
    survivors = {s: m for s, m in made.items() if not first_failure(exercise, m, budget=hurried(exercise))}
    record_property("mutants", (len(made), len(survivors)))
    assert len(made) > 2 * len(survivors)
    for case in wide_domain(name) if survivors else ():
        right = exercise.answer(exercise.solution, case)
        for source, mutant in survivors.items():
            assert exercise.is_right(case, right, exercise.answer(mutant, case)), f"{source}\non {case}"


@pytest.mark.slow
def test_the_report_on_a_mutant_points_at_the_changed_line():
    """A sample of what benchmarks/mutant_lines.py counts."""
    found = [
        one for exercise in catalog.everything().values() for one in of_the_solution(exercise, 3, seed=0)
    ]
    counts = Counter(one.where for one in found)
    assert counts["at the line"] >= 0.85 * len(found) > 150
    assert counts["elsewhere"] <= 0.01 * len(found), [one for one in found if one.where == "elsewhere"]
