"""Who meets whom, and what a bot's process can and can't do."""

import asyncio
from collections import Counter
from dataclasses import replace

import pytest
from classroom.builders import BOXES

from kit.classroom.out_folder import opened
from kit.classroom.run.grader import open_box
from kit.classroom.tournament import players
from kit.classroom.tournament.entries import Entry, secret_of
from kit.classroom.tournament.referee import Referee, batches
from kit.flower.game import Round

RANDOM = Entry("random", level="random")


@pytest.fixture(scope="module", params=BOXES)
def workers(request):
    with open_box(request.param, players.FOR_BOTS, 1, print) as box:
        yield box


def refereed(workers, task):
    async def run():
        async with Referee(workers.box, "secret") as referee:
            return await task(referee)

    return workers.run(run()).result()


def rounds_of(workers, body, *, before="", deals=("a",)):
    code = f"import gc, os, sys\n{before}\ndef my_bot(view):\n{body}\n    return view.actions()[0]"
    return refereed(workers, lambda referee: referee.meet(Entry("Ada", cells=[code]), RANDOM, deals))


@pytest.mark.parametrize("count", [2, 30, 37, 38, 39, 300])
def test_everybody_meets_as_many_others_and_nobody_twice(count):
    pairs = [pair for batch in batches(count) for pair in batch]
    assert len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == len(pairs)
    assert Counter(bot for pair in pairs for bot in pair) == dict.fromkeys(range(count), min(count - 1, 36))


def test_the_seed_alone_does_not_give_the_deals():
    ada, bea, other = (Entry("x", cells=[code]) for code in "abc")
    assert secret_of([ada, bea], 1) == secret_of([bea, RANDOM, ada], 1)
    assert len({secret_of([ada, bea], 1), secret_of([ada, other], 1), secret_of([ada, bea], 2)}) == 3


def test_no_hidden_flower_is_in_a_bots_process(workers):
    deal = dict(Round.deal("secret a").flowers)
    search = f"""
    if len(view.history) in (2, 3):
        layouts = [one.flowers for one in gc.get_objects() if "flower.game._State" in str(type(one))]
        assert layouts and all(str(layout) != {str(deal)!r} for layout in layouts)"""
    assert [played.forfeit for played in rounds_of(workers, search)] == [None, None]


def test_the_limit_is_steps_also_when_counting_begins_late(workers):
    body = "    if len(view.history) in (4, 5):\n        for n in range({}): view.imagine()"
    assert [played.forfeit for played in rounds_of(workers, body.format(10_000))] == [None, None]
    for played in rounds_of(workers, body.format(100_000)):
        assert "thinks for too long" in played.forfeit
        assert len(played.actions) in (4, 5)


def test_a_crash_costs_only_its_round(workers):
    crashed, whole = rounds_of(workers, "    if view.player == 0: os.abort()")
    assert (crashed.winner, whole.forfeit) == (RANDOM, None)
    assert "crash" in crashed.forfeit


def test_a_statement_that_brings_the_process_down_is_left_out(workers):
    entry = Entry(
        "Ada", cells=["import os\nx = os.abort()", "def my_bot(view):\n    return view.actions()[0] or x"]
    )
    assert refereed(workers, lambda referee: referee.play((entry, RANDOM), "a")).forfeit is None


def test_one_endless_calculation_is_stopped_and_not_waited_for_again(workers, monkeypatch):
    monkeypatch.setattr(workers.box, "limits", replace(workers.box.limits, seconds=1))
    entry = Entry("Ada", cells=["def my_bot(view):\n    sum(range(10**15))"])
    refereed(workers, lambda referee: referee.warm_up(entry))
    # With no box, the bot can't be started again.
    rounds = asyncio.run(Referee(None, "secret").meet(entry, RANDOM, ["a"]))
    assert ["still running" in played.forfeit for played in rounds] == [True, True]


def test_notes_hidden_in_the_kit_are_gone_in_the_next_round(workers):
    body = "    assert len(view.history) > 1 or not hasattr(type(view), 'note')\n    type(view).note = 1"
    assert [played.forfeit for played in rounds_of(workers, body)] == [None, None]


def test_a_bot_that_keeps_notes_and_throws_dice_plays_the_same_in_every_box(workers):
    body = "    seen.append(1)\n    return view.actions()[random.randrange(len(seen)) % 2]"

    def actions(using):
        return [played.actions for played in rounds_of(using, body, before="import random\nseen = []")]

    with open_box("none", players.FOR_BOTS, 1, print) as plain:
        assert actions(plain) == actions(workers)


def test_a_missing_library_is_named_only_if_the_bot_uses_it(workers):
    assert [played.forfeit for played in rounds_of(workers, "", before="import seaborn")] == [None, None]
    for played in rounds_of(workers, "    return seaborn.best(view)", before="import seaborn"):
        assert "uses seaborn, which is neither" in played.forfeit


def test_grades_and_a_tournament_can_share_a_folder(tmp_path):
    for command, name in [("grade", "grades.csv"), ("tournament", "standings.csv")] * 2:
        with opened(tmp_path, command, []) as out:
            out.write({name: command.encode()})
    assert {path.name for path in tmp_path.glob("*.csv")} == {"grades.csv", "standings.csv"}
