"""One test for each rule of Tactic Flower, F1 to F16, through the public engine."""

from collections import Counter

import pytest
from flower_games import DAISIES, LAYOUT, after, position

from kit import IllegalAction, flower
from kit.flower import Match, Move, Pass, Place, Round, Withdraw


def ends(state, start):
    return {action.end for action in state.actions() if isinstance(action, Move) and action.start == start}


def refused(state, action, rule):
    assert action not in state.actions()
    with pytest.raises(IllegalAction, match=rf"\({rule}\)"):
        state.apply(action)


def win_round(match, side, points):
    """Play out the round so that this side wins it, while the other places one insect and walks it about."""
    flowers = match.round.flowers
    beds = [{cell for cell in flowers if flowers[cell] == kind} for kind in flower.FLOWERS]
    columns = [{(row, col) for row in range(4)} for col in range(5)]
    rows = [{(row, col) for col in range(5)} for row in range(4)]
    goal = next(
        cells
        for cells in {1: columns, 2: rows, 3: beds}[points]
        if len(cells) == 4 or not any(bed < cells for bed in beds)
    )
    while (state := match.round).winner is None:
        if state.player == side:
            match = match.apply(Place(min(goal - state.insects[side])))
        else:
            harmless = (
                a
                for a in reversed(state.actions()[:-1])
                if getattr(a, "end", getattr(a, "cell", None)) not in goal
            )
            match = match.apply(next(harmless))
    assert match.results[-1] == (side, points)
    return match


def play_rounds(*results):
    match = Match(seed=1)
    for number, (side, points) in enumerate(results):
        match = win_round(match.next_round() if number else match, side, points)
    return match


def test_f1_twenty_tiles_are_shuffled_and_laid_face_down_in_four_rows_of_five():
    dealt = Round.deal(seed=1)
    assert set(dealt.flowers) == {(row, col) for row in range(4) for col in range(5)}
    assert dealt.visible == {}
    assert len({tuple(Round.deal(seed).flowers.values()) for seed in range(20)}) == 20
    refused(dealt, Place((4, 0)), "F1")
    refused(dealt, Place((0, -1)), "F1")
    refused(position("B"), Move((0, 0), (-1, 0)), "F1")


def test_f2_there_are_four_tiles_of_each_of_five_flowers():
    kinds = ["daisy", "poppy", "tulip", "sunflower", "bluebell"]
    assert Counter(Round.deal(seed=2).flowers.values()) == dict.fromkeys(kinds, 4)


def test_f3_each_player_has_five_insects_in_hand_at_first():
    dealt = Round.deal(seed=3)
    assert dealt.insects == (set(), set())
    assert (dealt.in_hand(0), dealt.in_hand(1)) == (5, 5)
    assert dealt.apply(Place((0, 0))).insects == ({(0, 0)}, set())


def test_f4_a_tile_is_face_up_exactly_while_an_insect_stands_on_it():
    placed = after(position(), Place((0, 0)), Place((3, 0)))
    assert placed.visible == {(0, 0): "daisy", (3, 0): "tulip"}
    assert placed.apply(Move((0, 0), (0, 1))).visible == {(0, 1): "poppy", (3, 0): "tulip"}


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("winner", [0, 1])
def test_f5_the_chosen_player_starts_and_then_the_loser(first, winner):
    match = Match(seed=1, first=first)
    assert match.round.player == first
    assert win_round(match, winner, 1).next_round().round.player == 1 - winner


def test_f6_an_insect_from_the_hand_goes_on_any_free_tile():
    state = position("BF")
    assert {a.cell for a in state.actions() if isinstance(a, Place)} == set(flower.CELLS) - {(0, 0), (0, 1)}
    refused(state, Place((0, 0)), "F6")
    refused(state, Place((0, 1)), "F6")
    refused(position("BBB/BB"), Place((3, 3)), "F6")


def test_f7_an_insect_steps_or_jumps_and_never_diagonally():
    assert ends(position("/.B"), (1, 1)) == {(0, 1), (1, 0), (1, 2), (2, 1)}
    assert ends(position("BF/B"), (0, 0)) == {(0, 2), (2, 0)}
    refused(position("B"), Move((0, 0), (1, 1)), "F7")
    refused(position("B/.F"), Move((0, 0), (2, 2)), "F7")
    refused(position("B"), Move((0, 0), (0, 2)), "F7")
    refused(position("BFF"), Move((0, 0), (0, 3)), "F7")
    refused(position("BF"), Move((0, 0), (0, 1)), "F7")
    refused(position("BF"), Move((0, 1), (0, 2)), "F7")
    turned = position("BF/..F").apply(Move((0, 0), (2, 2)))
    assert set(turned.visible) == {(0, 1), (1, 2), (2, 2)}


def test_f8_a_chain_may_stop_captures_nothing_takes_no_step_and_never_ends_on_its_start():
    ring = position("BF/F.F/.F")
    assert ends(ring, (0, 0)) == {(0, 2), (2, 2), (2, 0)}
    assert ring.apply(Move((0, 0), (2, 2))).insects[1] == ring.insects[1]
    refused(ring, Move((0, 0), (0, 0)), "F8")
    refused(ring, Move((0, 0), (0, 3)), "F7")
    refused(position("B.F"), Move((0, 0), (0, 3)), "F7")


def test_f9_withdrawing_turns_the_tiles_down_and_gives_the_opponent_two_actions():
    state = position("BB/F").apply(Withdraw({(0, 0), (0, 1)}))
    assert (set(state.visible), state.in_hand(0)) == ({(1, 0)}, 5)
    turns = []
    for col in range(4):
        turns.append((state.player, state.actions_left))
        state = state.apply(Place((3, col)))
    assert turns == [(1, 2), (1, 1), (0, 1), (1, 1)]
    refused(position("B/F"), Withdraw({(1, 0)}), "F9")


def test_f10_all_insects_are_withdrawn_or_by_the_other_reading_any_of_them():
    def withdrawals(state):
        return [set(action.cells) for action in state.actions() if isinstance(action, Withdraw)]

    assert withdrawals(position("BB")) == [{(0, 0), (0, 1)}]
    assert withdrawals(position("BB", withdraw="any")) == [{(0, 0)}, {(0, 1)}, {(0, 0), (0, 1)}]
    assert position("BB", withdraw="any").apply(Withdraw([(0, 0)])).insects[0] == {(0, 1)}
    refused(position("BB"), Withdraw({(0, 0)}), "F10")
    refused(position("F"), Withdraw(()), "F10")
    refused(position("B", withdraw="any"), Withdraw(()), "F10")


def test_f11_only_the_second_of_two_actions_may_be_passed_and_a_withdrawal_ends_the_turn():
    double = position("B", actions_left=2)
    refused(position("B"), Pass(), "F11")
    refused(double, Pass(), "F11")
    halfway = double.apply(Place((3, 3)))
    passed = halfway.apply(Pass())
    assert (passed.player, passed.actions_left, passed.insects) == (1, 1, halfway.insects)
    refused(passed, Pass(), "F11")
    for state in double, halfway:
        withdrawn = state.apply(Withdraw(state.insects[0]))
        assert (withdrawn.player, withdrawn.actions_left, withdrawn.may_pass) == (1, 2, False)


def test_f12_a_column_a_row_or_four_flowers_score_at_the_end_of_the_turn():
    for drawing, cell, points in [("B/B/B", (3, 0), 1), ("BBBB", (0, 4), 2), ("B/.B/..B", (3, 3), 3)]:
        won = position(drawing).apply(Place(cell))
        assert (won.winner, won.points, won.actions()) == (0, points, [])
        refused(won, Place((3, 4)), "F12")
    assert position("BBB").apply(Place((0, 3))).winner is None
    assert position("B/B/F").apply(Place((3, 0))).winner is None

    halfway = position("B/B/B", actions_left=2, withdraw="any").apply(Place((3, 0)))
    assert (halfway.winner, halfway.points) == (None, 0)
    assert halfway.apply(Pass()).winner == 0
    assert halfway.apply(Move((3, 0), (3, 1))).winner is None
    fifth = position("B...B/B/B/B", may_pass=True, withdraw="any")
    assert fifth.apply(Withdraw({(0, 4)})).winner == 0
    assert fifth.apply(Withdraw({(0, 0)})).winner is None


def test_f13_no_diagonals_only_the_higher_pattern_and_a_fifth_insect_spoils_nothing():
    assert (
        Round(LAYOUT | {(3, 3): LAYOUT[3, 4], (3, 4): "daisy"}, (DAISIES - {(3, 3)}, ()))
        .apply(Place((3, 3)))
        .winner
        is None
    )
    assert position("B...B/B/B").apply(Place((3, 0))).points == 1
    by_columns = {(row, col): flower.FLOWERS[col] for row, col in flower.CELLS}
    assert Round(by_columns, ({(0, 0), (1, 0), (2, 0)}, ())).apply(Place((3, 0))).points == 3
    by_rows = [[kind] * 4 + ["bluebell"] for kind in flower.FLOWERS[:4]]
    assert Round(by_rows, ({(0, 0), (0, 1), (0, 2), (0, 4)}, ())).apply(Place((0, 3))).points == 3


def test_f14_after_a_round_the_insects_go_home_and_the_tiles_are_shuffled():
    won = play_rounds((0, 1))
    dealt = won.next_round().round
    assert won.round.winner == 0
    assert (dealt.insects, dealt.visible, dealt.view().history) == ((set(), set()), {}, ())
    assert dealt.flowers != won.round.flowers
    with pytest.raises(IllegalAction, match="F14"):
        Match(seed=1).next_round()


def test_f15_more_points_win_after_three_rounds_and_a_fourth_decides_a_tie():
    by_points = play_rounds((0, 1), (0, 1), (1, 3))
    assert (by_points.scores, by_points.winner) == ((2, 3), 1)
    tied = play_rounds((0, 1), (0, 1), (1, 2))
    assert tied.winner is None
    assert win_round(tied.next_round(), 0, 1).winner == 0
    for more in by_points.next_round, by_points.redeal, lambda: by_points.apply(Pass()):
        with pytest.raises(IllegalAction, match="F15"):
            more()


def test_f16_all_three_rounds_are_played_and_a_stuck_round_is_dealt_again():
    far_ahead = play_rounds((0, 3), (0, 3))
    assert far_ahead.winner is None
    with pytest.raises(IllegalAction, match="F16"):
        far_ahead.redeal()
    stuck = far_ahead.next_round().apply(Place((0, 0)))
    again = stuck.redeal()
    assert (again.results, again.round.player, again.round.visible) == (stuck.results, 1, {})
    assert len({tuple(m.round.flowers.values()) for m in (stuck, again, again.redeal())}) == 3
