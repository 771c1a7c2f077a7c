"""Positions and whole games for the Tactic Flower engine's and bots' tests."""

import random

from kit import flower
from kit.flower import Round

# No row or column holds a flower twice. The daisies are on (0, 0), (1, 1), (2, 2) and (3, 3).
LAYOUT = {(row, col): flower.FLOWERS[(col - row) % 5] for row, col in flower.CELLS}
DAISIES = {(0, 0), (1, 1), (2, 2), (3, 3)}


def position(drawing="", **turn):
    """A Round on LAYOUT from rows such as "B.F../.B...": B is a butterfly and F a firebug."""
    signs = {(r, c): sign for r, row in enumerate(drawing.split("/")) for c, sign in enumerate(row)}
    return Round(LAYOUT, [{cell for cell in signs if signs[cell] == side} for side in "BF"], **turn)


def after(state, *actions):
    for action in actions:
        state = state.apply(action)
    return state


def random_positions(seed, count, withdraw="all", using=()):
    """The first positions of a round played at random, up to its end."""
    rng, state = random.Random(seed), Round.deal(seed, withdraw=withdraw, using=using)
    for _ in range(count):
        yield state
        if not state.actions():
            return
        state = state.apply(random_action(state, rng))


def random_action(state, rng):
    """Any action, though seldom a withdrawal, or else the board would never fill."""
    actions = state.actions()
    others = [action for action in actions if not isinstance(action, flower.Withdraw)]
    return rng.choice(others if others and rng.random() < 0.85 else actions)


def finish_turn(state, bot):
    player = state.player
    while state.player == player and state.winner is None:
        state = state.apply(bot(state.view()))
    return state
