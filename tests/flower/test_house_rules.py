"""Each idea that lesson 12 suggests, written as a learner would, then played and measured on its bench."""

import json
import random
from pathlib import Path

import pytest

import kit
from kit import banana, flower
from kit.flower import Move, Place

LESSON = Path(__file__).parents[2] / "notebooks" / "solutions" / "12_house_rules.ipynb"
CELLS = ["".join(cell["source"]) for cell in json.loads(LESSON.read_text(encoding="utf-8"))["cells"]]
DIAGONALS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def free_at(start, offsets, occupied):
    cells = {(start[0] + down, start[1] + right) for down, right in offsets}
    return {cell for cell in cells if flower.in_bounds(cell)} - occupied


def diagonal_steps(start, occupied):
    return flower.step_targets(start, occupied) | free_at(start, DIAGONALS, occupied)


def rook(start, occupied):
    found = set()
    for way in flower.DIRECTIONS:
        here = start
        while ahead := free_at(here, [way], occupied):
            found.add(here := ahead.pop())
    return found


def knight(start, occupied):
    return free_at(
        start, [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a * b) == 2], occupied
    )


def diagonal_jumps(start, occupied):
    ways = [(2 * a, 2 * b) for a, b in DIAGONALS if (start[0] + a, start[1] + b) in occupied]
    return flower.single_jumps(start, occupied) | free_at(start, ways, occupied)


def edge(occupied):
    return {(row, col) for row, col in flower.place_targets(occupied) if row in (0, 3) or col in (0, 4)}


def lonely(occupied):
    return {cell for cell in flower.place_targets(occupied) if not flower.neighbors(cell) & occupied}


def corners(insects, flowers):
    return max(flower.round_points(insects, flowers), {(0, 0), (0, 4), (3, 0), (3, 4)} <= insects)


def l_shape(insects, flowers):
    found = any({(row + 1, col), (row + 2, col), (row + 2, col + 1)} <= insects for row, col in insects)
    return max(flower.round_points(insects, flowers), found)


def two_pairs(insects, flowers):
    counts = {"daisy": 0, "poppy": 0, "tulip": 0, "sunflower": 0, "bluebell": 0}
    for cell in insects:
        counts[flowers[cell]] += 1
    return max(flower.round_points(insects, flowers), sum(n >= 2 for n in counts.values()) == 2)


def two_actions(player, actions_left, withdrew):
    return (player, 1) if actions_left == 2 and not withdrew else (1 - player, 2)


def start(using, mine=((0, 0),), theirs=((1, 1),)):
    return flower.Round(flower.sample_flowers(), (mine, theirs), using=using)


def goes(using):
    return start(using).targets((0, 0))


def lands(using):
    return {action.cell for action in start(using).actions() if isinstance(action, Place)}


def wins(*cells):
    return lambda using: start(using, cells[1:]).apply(Place(cells[0])).points == 1


IDEAS = {
    "diagonal steps": (
        "step_targets",
        diagonal_steps,
        lambda u: (1, 1) in start(u, theirs=()).targets((0, 0)),
    ),
    "sliding like a chess rook": ("step_targets", rook, lambda u: len(goes(u)) == 7),
    "knight's moves": ("step_targets", knight, lambda u: goes(u) == {(1, 2), (2, 1)}),
    "diagonal jumps": ("single_jumps", diagonal_jumps, lambda u: (2, 2) in goes(u)),
    "land only at the edge": ("place_targets", edge, lambda u: len(lands(u)) == 13),
    "never beside an insect": ("place_targets", lonely, lambda u: len(lands(u)) == 14),
    "the four corners": ("round_points", corners, wins((0, 0), (0, 4), (3, 0), (3, 4))),
    "an L shape": ("round_points", l_shape, wins((0, 2), (1, 2), (2, 2), (2, 3))),
    "two pairs of flowers": ("round_points", two_pairs, wins((0, 0), (1, 2), (0, 4), (1, 4))),
    "two actions every turn": (
        "next_turn",
        two_actions,
        lambda u: flower.Match(using=u).round.actions_left == 2,
    ),
}


@pytest.fixture(autouse=True)
def keep_the_dice():
    before = random.getstate()
    yield
    random.setstate(before)


def the_test_bench():
    bench = {"kit": kit, "flower": flower, "random": random, "three_rules": {}}
    for name in "quick_bot", "starter_share", "playtest":
        source = next(cell for cell in CELLS if cell.startswith(f"def {name}"))
        exec(source.partition("\n\n\n[play_round")[0].partition("\n\n\nplaytest")[0], bench)
    return bench["playtest"]


def test_a_rule_that_allows_no_first_action_gets_no_score(capsys):
    the_test_bench()("Nowhere", {"place_targets": lambda occupied: set()}, 2)
    assert capsys.readouterr().out.startswith("By these rules nobody can make a first action")


@pytest.mark.parametrize("idea", IDEAS)
def test_an_idea_does_what_it_says_and_can_be_measured(idea, capsys):
    rule, function, does_it = IDEAS[idea]
    assert any(f"| `{rule}(" in line and idea in line for cell in CELLS for line in cell.splitlines())
    assert does_it({rule: function})
    the_test_bench()(idea, {rule: function}, 2)
    assert "The starter scores" in capsys.readouterr().out
    result = flower.arena({"a": "easy", "b": "random"}, 2, seed=1, max_actions=20, using={rule: function})
    assert [record.forfeit for record in result.rounds] == [None, None]


@pytest.mark.parametrize(
    "using",
    [
        {"matches": lambda card, tasks: card[0] in banana.wanted(tasks)[0]},
        {"cards_after": lambda held, gained, mistakes, tokens: held + 2 * gained},
        {"award_tokens": lambda all_cards, all_tokens: all_tokens},
    ],
)
def test_a_banana_idea_changes_the_simulation(using):
    usual, changed = banana.simulate(seed=1)[-1], banana.simulate(seed=1, using=using, progress=True)[-1]
    assert changed.phase == "over"
    assert (changed.cards, changed.tokens) != (usual.cards, usual.tokens)


def test_an_unknown_tile_completes_no_pair_but_does_complete_a_shape():
    using = {"round_points": two_pairs}
    view = start(using, {(0, 0), (1, 2), (0, 4)}).view()
    assert view.imagine().apply(Place((1, 4))).points == 0
    assert view.imagine({(1, 4): "bluebell"}).apply(Place((1, 4))).points == 1
    assert start(using, {(0, 0), (1, 0), (2, 0)}).view().imagine().apply(Place((3, 0))).points == 1


def test_a_bot_that_tries_every_move_asks_a_rule_once():
    asked = []
    position = start({"step_targets": lambda start, occupied: asked.append(start) or knight(start, occupied)})
    assert len([position.apply(action) for action in position.actions() if isinstance(action, Move)]) == 2
    assert asked == [(0, 0)]


def test_the_advice_for_a_saved_round_opens_it(tmp_path):
    using, path = {"next_turn": two_actions, "round_points": corners}, tmp_path / "house.json"
    record = flower.arena({"a": "easy", "b": "easy"}, 1, seed=1, max_actions=20, using=using).rounds[0]
    record.save(path)
    with pytest.raises(ValueError, match="own rules") as caught:
        flower.replay(path)
    replay = eval(str(caught.value).partition("them: ")[2])
    assert replay.record.positions() == record.positions()
    replay.close()
