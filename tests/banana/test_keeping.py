"""A game on the games page goes on after a reload."""

import json
from pathlib import Path

import pytest
from banana.tables import control, drawn, press, start

from kit.banana import Grab, Reveal, TakeBanana

SAMPLE = json.loads((Path(__file__).parents[1] / "data" / "banana_game_v1.json").read_text(encoding="utf-8"))
ROUND = [Reveal(), Grab(0, 0), Grab(2, 5), TakeBanana(1)]


@pytest.mark.parametrize(
    ("actions", "stage"),
    [([], "waiting"), (ROUND + ROUND[:2], "paused"), (ROUND, "judging"), (ROUND * 8, "judging")],
)
def test_a_kept_game_goes_on_where_it_was(for_players, actions, stage):
    table = for_players(2, ["hard"])
    for action in actions:
        table.apply(action)
    again = for_players(kept=json.loads(json.dumps(table.kept())))
    again.clock.advance(600)
    assert (again.state, again.state.round, again.session.stage) == (table.state, table.state.round, stage)
    assert again.session.seats == table.session.seats
    assert again.kept() == table.kept()


def test_the_first_format_opens(for_players):
    table = for_players(kept=SAMPLE)
    assert table.message == "Your game is back. Press Resume."
    assert "?" in drawn(table)
    assert [seat.name for seat in table.session.seats] == ["Player 1", "Player 2", "Kiki"]
    press(start(table), 3, person=1)
    assert (table.state.round, [len(grabs) for grabs in table.state.grabs]) == (2, [1, 1, 0])


def test_a_new_game_after_a_kept_one_starts_with_one_token(for_players):
    table = for_players(kept=SAMPLE | {"tokens": [4, 1, 2]})
    control(table, "New game").click()
    assert (table.state.round, table.state.tokens) == (0, (1, 1, 1))


@pytest.mark.parametrize(
    "data",
    [
        [],
        "game",
        {},
        *(SAMPLE | {name: None} for name in SAMPLE if name != "taker"),
        SAMPLE | {"version": 2},
        SAMPLE | {"people": 3},
        SAMPLE | {"taker": 3},
        SAMPLE | {"step": 99},
        SAMPLE | {"tasks": []},
        SAMPLE | {"cards": [1, "2", 3]},
        SAMPLE | {"piles": [[["yellow", "banana"]]] * 8},
        SAMPLE | {"task_stack": SAMPLE["task_stack"][1:]},
    ],
)
def test_other_data_is_refused(for_players, data):
    with pytest.raises(ValueError, match="not a game of Blue Banana"):
        for_players(kept=data)
