"""The bitboards against the rule functions, and the search against plain minimax on the engine."""

import pytest
from flower_games import LAYOUT, random_positions
from hypothesis import given, settings
from hypothesis import strategies as st

from kit import flower
from kit.flower import Pass, Round, Withdraw
from kit.flower.bots import bitboards
from kit.flower.bots.bitboards import BIT, bits_of
from kit.flower.bots.search import INFINITY, POINT, TURN, WON, Search

cell_sets = st.sets(st.sampled_from(flower.CELLS), max_size=12)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(cell_sets)
def test_bitboards_move_as_the_rules_do(occupied):
    for start in occupied:
        expected = flower.step_targets(start, occupied) | flower.jump_targets(start, occupied)
        in_sight = bits_of(occupied) & bitboards.IN_SIGHT[BIT[start]]
        assert sum(bitboards.TARGETS[BIT[start]][in_sight]) == bits_of(expected)


@pytest.mark.parametrize("withdraw", ["all", "any"])
def test_bitboards_act_and_score_as_the_engine_does(withdraw):
    wins = set()
    for seed in range(12):
        for state in random_positions(seed, 150, withdraw):
            known = state.flowers if seed % 2 else state.visible
            sides, player = bitboards.sides(known), state.player
            me, theirs = sides[bits_of(state.insects[player])], bits_of(state.insects[1 - player])
            if state.winner is not None or me.points:
                continue
            imagined = state.view().imagine(known)
            moved, withdrawn = {}, []
            for action in state.actions():
                insects = imagined.apply(action).insects[player]
                if isinstance(action, Withdraw):
                    withdrawn.append(bits_of(insects))
                elif action != Pass():
                    moved[bits_of(insects)] = flower.round_points(insects, imagined.flowers)
            assert sorted(me.moves(theirs)) == sorted(moved)
            assert sorted(bitboards.withdrawals(me.insects, withdraw)) == sorted(withdrawn)
            assert {insects: sides[insects].points for insects in moved} == moved
            assert me.points_in_one(theirs) == max(moved.values(), default=0)
            assert {after for after in me.moves(0) if me.can_become(after, theirs)} <= set(moved)
            wins.add(me.points_in_one(theirs))
    assert wins == {0, 1, 2, 3}


def forces_a_win(state, player, turns):
    if state.winner is not None or turns == 0:
        return state.winner == player
    results = (state.apply(action) for action in state.actions())
    wins = (forces_a_win(then, player, turns - (then.player != state.player)) for then in results)
    return any(wins) if state.player == player else all(wins)


@pytest.mark.parametrize(("withdraw", "rounds"), [("all", 14), ("any", 6)])
def test_the_search_proves_just_the_wins_that_plain_minimax_proves(withdraw, rounds):
    easy = {name: flower.bot("easy", seed=1) for name in "ab"}
    verdicts = []
    for record in flower.arena(easy, rounds, seed=1, withdraw=withdraw, max_actions=60).rounds:
        for state in record.positions()[-4:-1]:
            if state.actions_left == 1 and not state.may_pass:
                mine, theirs = bits_of(state.insects[state.player]), bits_of(state.insects[1 - state.player])
                proved = Search(state.flowers, withdraw).value(mine, theirs, 2, WON, INFINITY) > WON
                assert proved == forces_a_win(state, state.player, 3), state
                verdicts.append((proved, forces_a_win(state, state.player, 1)))
    assert set(verdicts) == {(True, True), (True, False), (False, False)}


def test_a_win_is_valued_by_how_soon_it_comes_and_then_by_its_points():
    def value(butterflies):
        assert Round(LAYOUT, (butterflies, ())).winner is None
        return Search(LAYOUT, "all").value(bits_of(butterflies), 0, 2, -INFINITY, INFINITY)

    assert value({(0, 0), (1, 0), (2, 0)}) == WON + 2 * TURN + POINT
    assert value({(0, 0), (1, 1), (2, 2)}) == WON + 2 * TURN + 3 * POINT
