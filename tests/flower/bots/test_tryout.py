"""The ladder, the limit that it shares with kit.check, and where a lost round turned."""

import pytest

import kit
from kit import flower
from kit.flower import Place
from kit.flower.bots.records import Record
from kit.flower.bots.turning_point import turning_point


def test_a_legal_bot_is_accepted_and_its_losses_can_be_replayed():
    seen = []

    def my_bot(view):
        assert len(seen) == sum(earlier.player == view.player for earlier in view.history)
        seen.append(view.visible.clear())
        return view.actions()[0]

    tryout = flower.try_bot(my_bot, 2)
    assert (tryout.accepted, len(tryout.rounds), seen) == (True, 8, [])
    assert "Ready for the tournament" in tryout._repr_html_()
    end = tryout.lost[0].positions()[-1]
    assert tryout.lost[0].names[end.winner] != "my_bot"
    assert repr(tryout) == repr(flower.try_bot(my_bot, 2))


@pytest.mark.parametrize(("laps", "is_fast_enough"), [(140_000, True), (160_000, False)])
def test_the_check_and_the_ladder_have_one_limit(laps, is_fast_enough):
    def my_bot(view):
        for _lap in range(laps if len(view.history) == 1 else 0):
            pass
        return view.actions()[0]

    tryout = flower.try_bot(my_bot, 2)
    assert bool(kit.check(my_bot)) == tryout.accepted == is_fast_enough
    assert ("That is close" if is_fast_enough else "thinks for too long") in repr(tryout)


def test_a_call_in_place_of_a_bot_is_explained():
    with pytest.raises(TypeError, match="with no"):
        flower.try_bot(Place((0, 0)))


def turn_of(*actions):
    start = flower.Round(flower.sample_flowers())
    record = Record(("a", "b"), start, tuple(map(Place, actions)))
    end = record.positions()[-1]
    return turning_point(Record(record.names, start, record.actions, record.names[end.winner], end.points))


def test_a_block_that_was_not_made():
    assert turn_of((0, 0), (0, 3), (1, 0), (2, 2), (2, 0), (3, 4), (3, 0)) == ("no-block", 5, Place((3, 0)))


def test_a_win_that_was_missed_comes_before_a_block():
    turn = turn_of((0, 0), (0, 3), (1, 0), (1, 3), (2, 0), (2, 3), (2, 2), (3, 3))
    assert turn == ("missed-win", 6, Place((3, 0)))


def test_a_flower_that_nobody_had_seen_is_no_mistake():
    assert turn_of((0, 0), (0, 4), (1, 2), (3, 0), (2, 1), (2, 3), (3, 3)) == ("unseen", 5, None)
