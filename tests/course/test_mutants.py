"""Mechanical mutants of the kit's rules: each one either fails the check or behaves like the original."""

import ast
import copy
import inspect
import random
from itertools import combinations, product

import pytest

from kit import banana, flower, games
from kit.flower.layouts import shuffled_flowers
from kit.tutor import catalog
from kit.tutor.attempt import first_failure, hurried

OPERATORS = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.In, ast.NotIn],
    [ast.Is, ast.IsNot],
    [ast.And, ast.Or],
    [ast.Add, ast.Sub, ast.Mult, ast.BitOr, ast.BitAnd, ast.BitXor],
]
NAMES = [["any", "all"], ["max", "min"], ["ROWS", "COLS"], ["TRUE_COLOR", "TRUE_THING"]]


def changes(node, local_names):
    """The nodes that may stand in this one's place."""
    for family in OPERATORS:
        if type(node) in family:
            yield from (other() for other in family if other is not type(node))
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (-1, 1))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        for family in [*NAMES, local_names]:
            yield from (
                ast.Name(other, ast.Load()) for other in family if node.id in family and other != node.id
            )
    if isinstance(node, ast.BoolOp):
        yield from (
            ast.BoolOp(node.op, [*node.values[:n], *node.values[n + 1 :]] * 2)
            for n in range(len(node.values))
        )
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.List | ast.Tuple) and isinstance(node.ctx, ast.Load):
        yield from (type(node)(node.elts[:n] + node.elts[n + 1 :], ast.Load()) for n in range(len(node.elts)))
    if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.If):
        yield ast.Pass()
    if isinstance(node, ast.If):
        yield ast.If(ast.Constant(True), node.body, node.orelse)
    if isinstance(node, ast.For | ast.While):
        once = copy.copy(node)
        once.body = [*node.body, ast.Break()]
        yield once


def mutants(function):
    tree = ast.parse(inspect.getsource(function)).body[0]
    del tree.body[0]  # The docstring.
    tree.returns = None
    for parameter in tree.args.args:
        parameter.annotation = None

    class Mutate(ast.NodeTransformer):
        def __init__(self, place, choice):
            self.place, self.choice, self.seen, self.changed = place, choice, 0, False

        def visit(self, node):
            self.seen += 1
            options = list(changes(node, function.__code__.co_varnames)) if self.seen == self.place else []
            if self.choice < len(options):
                self.changed = True
                return options[self.choice]
            return self.generic_visit(node)

    for place in range(1, len(list(ast.walk(tree))) + 1):
        for choice in range(99):
            mutate = Mutate(place, choice)
            source = ast.unparse(
                ast.fix_missing_locations(mutate.visit(ast.parse(ast.unparse(tree)).body[0]))
            )
            if not mutate.changed:
                break
            namespace = dict(function.__globals__)
            exec(compile(source, "<mutant>", "exec"), namespace)
            yield source, namespace[function.__name__]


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
