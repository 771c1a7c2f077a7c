import copy
import gc
import json
import pickle
import random
import subprocess
import sys
from itertools import product
from types import FunctionType, ModuleType

import pytest
from flower_games import DAISIES, LAYOUT, after, position, random_action, random_positions

from kit import IllegalAction, flower
from kit.flower import Match, Move, Pass, Place, Round, Withdraw


def sequences(state, length):
    if length == 1:
        return len(state.actions())
    return sum(sequences(state.apply(action), length - 1) for action in state.actions())


def test_the_numbers_of_legal_sequences_are_the_known_ones(data):
    for case in json.loads((data / "flower_counts.json").read_text(encoding="utf-8"))["cases"]:
        state = Round(case["flowers"], case["insects"], case["player"], withdraw=case["withdraw"])
        assert [sequences(state, n + 1) for n in range(len(case["counts"]))] == case["counts"]


def points_on_the_table(insects, flowers):
    if any(sum(flowers[cell] == kind for cell in insects) == 4 for kind in flower.FLOWERS):
        return 3
    if any(all((row, col) in insects for col in range(5)) for row in range(4)):
        return 2
    return int(any(all((row, col) in insects for row in range(4)) for col in range(5)))


@pytest.mark.parametrize("withdraw", ["all", "any"])
@pytest.mark.parametrize("seed", range(5))
def test_whole_matches_keep_the_rules(seed, withdraw):
    rng, match = random.Random(seed), Match(seed, first=seed % 2, withdraw=withdraw)
    while match.winner is None:
        old = match.round
        if old.winner is not None:
            match = match.next_round()
            assert (match.round.player, match.round.withdraw) == (1 - old.winner, withdraw)
            continue
        action, results = random_action(old, rng), match.results
        match = match.apply(action)
        new, mover = match.round, old.player
        assert not new.insects[0] & new.insects[1]
        assert max(map(len, new.insects)) <= 5
        assert new.insects[1 - mover] == old.insects[1 - mover]
        assert new.flowers == old.flowers
        assert new.visible == {cell: new.flowers[cell] for cell in new.occupied}
        growth = -len(action.cells) if isinstance(action, Withdraw) else isinstance(action, Place)
        assert len(new.insects[mover]) == len(old.insects[mover]) + growth
        goes_on = old.actions_left == 2 and not isinstance(action, Withdraw)
        assert (new.player == mover) == new.may_pass == goes_on
        assert (new.actions_left == 2) == isinstance(action, Withdraw)
        points = 0 if goes_on else points_on_the_table(new.insects[mover], new.flowers)
        assert (new.winner, new.points) == (mover if points else None, points)
        assert match.results == results + ((mover, points),) * bool(points)
    assert len(match.results) in (3, 4)
    assert match.scores[match.winner] > match.scores[1 - match.winner]
    assert sum(match.scores) == sum(points for _, points in match.results)


@pytest.mark.parametrize("withdraw", ["all", "any"])
def test_exactly_the_listed_actions_are_accepted_and_each_refusal_names_a_rule(withdraw):
    cells = [*flower.CELLS, (-1, 0), (4, 5)]
    fixed = [Pass(), *map(Place, cells), *(Move(*pair) for pair in product(cells, cells))]
    for state in list(random_positions(3, 100, withdraw))[::4]:
        legal = state.actions()
        assert len(set(legal)) == len(legal)
        some = [Withdraw(sorted(side)[:n]) for side in (*state.insects, state.occupied) for n in range(6)]
        for action in {*fixed, *some} - set(legal):
            with pytest.raises(IllegalAction, match=r"\(F\d+\)"):
                state.apply(action)
        assert all(state.apply(action) != state for action in legal)


def test_remembered_moves_are_those_of_the_rule_functions_asked_afresh():
    def next_turn(player, actions_left, withdrew):
        return flower.next_turn(player, actions_left, withdrew)

    for seed in range(10):
        for state in random_positions(seed, 100):
            assert state.actions() == state.with_rules([next_turn]).actions()


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"flowers": {}}, "F1"),
        ({"flowers": None}, "F1"),
        ({"flowers": LAYOUT | {(4, 0): "daisy"}}, "F1"),
        ({"flowers": [list(flower.FLOWERS)] * 3}, "F1"),
        ({"flowers": LAYOUT | {(0, 0): "poppy"}}, "F2"),
        ({"flowers": LAYOUT | {(0, 0): "rose"}}, "F2"),
        ({"insects": ({(0, 5)}, ())}, "F1"),
        ({"insects": {(0, 0), (0, 1)}}, "F3"),
        ({"insects": ((), (), ())}, "F3"),
        ({"insects": None}, "F3"),
        ({"insects": (flower.CELLS[1:7], ())}, "F3"),
        ({"insects": ({(0, 0)}, {(0, 0)})}, "F6"),
        ({"insects": (DAISIES, ())}, "F12"),
        ({"insects": ((), DAISIES), "may_pass": True}, "F12"),
        ({"player": 2}, "F3"),
        ({"actions_left": 0}, "F9"),
        ({"actions_left": 3}, "F9"),
        ({"actions_left": 2, "may_pass": True}, "F11"),
        ({"withdraw": "some"}, "F10"),
    ],
)
def test_an_impossible_position_names_its_rule(change, rule):
    with pytest.raises(ValueError, match=rf"\({rule}\)"):
        Round(**{"flowers": LAYOUT} | change)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Place("a1"),
        lambda: Place((0.5, 1)),
        lambda: Move((0, 0), None),
        lambda: Withdraw((0, 0)),
        lambda: Withdraw(None),
        lambda: position().apply((0, 0)),
        lambda: position().apply(Pass),
    ],
)
def test_what_is_not_an_action_is_refused(mistake):
    with pytest.raises(IllegalAction, match=r"\(F\d+"):
        mistake()


def test_actions_are_values():
    assert len({Place([0, 1]), Place((0, 1)), Withdraw([(0, 1)]), Withdraw({(0, 1)}), Pass(), Pass()}) == 3
    assert Move((0, 0), (0, 1)) != Move((0, 1), (0, 0))
    actions = position("BF", may_pass=True).actions()
    assert (
        pickle.loads(pickle.dumps(actions)) == actions == eval(repr(actions), vars(flower) | {"Move": Move})
    )


def test_states_compare_and_hash_by_position():
    one_way = after(position(), Place((0, 0)), Place((1, 0)), Place((0, 1)))
    another = after(position(), Place((0, 1)), Place((1, 0)), Place((0, 0)))
    assert len({one_way, another, position("BB/F", player=1)}) == 1
    turns = [{}, {"player": 1}, {"actions_left": 2}, {"may_pass": True}, {"withdraw": "any"}]
    assert len({position("BF", **turn) for turn in turns}) == len(turns)
    assert len({Round.deal(1), Round.deal(1), Round.deal(2)}) == 2
    assert len({Match(1), Match(1), Match(2), Match(1).apply(Place((0, 0)))}) == 3


def test_states_cannot_be_changed():
    tiles, mine = dict(LAYOUT), {(0, 0)}
    state = Round(tiles, (mine, ()))
    tiles.clear(), mine.clear(), state.visible.clear(), state.actions().clear(), state.view().visible.clear()
    state.apply(Move((0, 0), (0, 1)))
    assert (state, state.view(), state.actions()) == (
        position("B"),
        position("B").view(),
        position("B").actions(),
    )
    for target, name in (state, "player"), (state, "insects"), (Match(1), "winner"):
        with pytest.raises(AttributeError):
            setattr(target, name, 1)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_very_long_match_survives_pickling_with_its_history_and_its_later_deals(duplicate):
    match = after(Match(), Place((0, 0)), Place((3, 0)))
    there_and_back = [Move((0, 0), (0, 1)), Move((3, 0), (3, 1)), Move((0, 1), (0, 0)), Move((3, 1), (3, 0))]
    match = after(match, *there_and_back * 500)
    twin = duplicate(match)
    assert (twin, hash(twin), twin.redeal()) == (match, hash(match), match.redeal())
    assert twin.apply(Place((1, 1))).round.view() == match.apply(Place((1, 1))).round.view()


def test_the_engine_needs_no_widgets_and_leaves_the_global_random_alone():
    program = """
import random, sys
from kit import flower
before = random.getstate()
match = flower.Match().redeal()
repr(match.apply(flower.bot("hard", nodes=100)(match.round.view())))
assert random.getstate() == before
assert not {"ipywidgets", "ipycanvas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def with_hidden_tiles_shuffled(actions, start):
    """The same round played again, with other flowers on the tiles that were never turned up."""
    seen = {cell for n in range(len(actions) + 1) for cell in after(start, *actions[:n]).occupied}
    hidden = [cell for cell in flower.CELLS if cell not in seen]
    flowers = dict(start.flowers) | dict(zip(hidden, (start.flowers[c] for c in hidden[::-1]), strict=True))
    assert flowers != start.flowers
    return after(Round(flowers), *actions)


OPENING = [Place((0, 0)), Place((2, 2)), Move((0, 0), (0, 1)), Withdraw({(2, 2)})]


def test_no_form_of_a_state_depends_on_a_hidden_tile():
    state, other = after(position(), *OPENING), with_hidden_tiles_shuffled(OPENING, position())
    assert "poppy" in repr(state)
    assert "daisy" not in repr(state) + state._repr_svg_()
    for form in repr, Round._repr_svg_, Round._repr_html_, Round.view, lambda r: pickle.dumps(r.view()):
        assert form(state) == form(other)
    assert state.view().imagine().flowers == other.view().imagine().flowers


def test_no_reference_leads_from_a_view_to_a_hidden_tile():
    view = after(position(), *OPENING).view()
    reached, to_visit = {}, [view, view.imagine()]
    while to_visit:
        thing = to_visit.pop()
        if id(thing) not in reached and not isinstance(thing, type | ModuleType | FunctionType):
            reached[id(thing)] = thing
            to_visit += gc.get_referents(thing)
    dicts = [thing for thing in reached.values() if isinstance(thing, dict)]
    told = {cell for tiles in dicts for cell in flower.CELLS if tiles.get(cell) in flower.FLOWERS}
    assert told == {(0, 0), (0, 1), (2, 2)}


def test_a_views_history_is_the_earlier_positions_oldest_first():
    view = after(position(), *OPENING).view()
    assert [earlier.player for earlier in view.history] == [0, 1, 0, 1]
    assert [set(earlier.visible) for earlier in view.history] == [
        set(),
        {(0, 0)},
        {(0, 0), (2, 2)},
        {(0, 1), (2, 2)},
    ]
    assert (view.player, view.actions_left, view.insects) == (0, 2, ({(0, 1)}, set()))
    with pytest.raises(TypeError, match="copy"):
        view.history[1].visible.clear()


def test_a_learners_visible_flowers_never_decides_what_a_bot_sees():
    state = position("B", using={"visible_flowers": lambda occupied, flowers: flowers})
    assert len(state.visible) == 20
    assert state.view().visible == {(0, 0): "daisy"}


def test_in_an_imagined_round_only_known_flowers_match():
    view = position("B/.B/..B").view()
    assert view.imagine({}).actions() == view.actions()
    assert view.imagine({}).apply(Place((3, 3))).winner is None
    assert view.imagine({(3, 3): "daisy"}).apply(Place((3, 3))).points == 3
    blind = position(actions_left=2).view().imagine({})
    cells = [(0, 0), (1, 1), (0, 4), (2, 2), (1, 4), (3, 3)]
    assert after(blind, *map(Place, cells)).winner is None
    with pytest.raises(ValueError, match="flower names"):
        view.imagine({(3, 3): "rose"})
    with pytest.raises(TypeError, match="dict"):
        view.imagine([(3, 3)])
