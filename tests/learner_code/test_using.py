"""`using=` on the engines. The boards' own tests show what a player then sees."""

import pickle

import pytest
from answers import defined

import kit
from kit import banana, flower
from kit.flower import Move, Place

FLOWERS = flower.sample_flowers()


def position(using, mine=((0, 0),), theirs=((0, 1),)):
    return flower.Round(FLOWERS, (mine, theirs), using=using)


def neighbors(cell):
    return flower.neighbors(cell) | {(1, 1)}


def step_targets(start, occupied):
    return flower.neighbors(start) - occupied


@pytest.mark.parametrize(
    "using", [[neighbors], [neighbors, step_targets], {"neighbors": neighbors}, neighbors]
)
def test_steps_follow_the_learners_neighbors(using):
    assert position(using).apply(Move((0, 0), (1, 1))).insects[0] == {(1, 1)}


def test_two_games_never_affect_each_other():
    theirs, plain = position([neighbors]), position([step_targets])
    assert (1, 1) in theirs.targets((0, 0))
    assert (1, 1) not in plain.targets((0, 0)) | flower.neighbors((0, 0)) | position(()).targets((0, 0))
    assert theirs.rules.theirs == ("neighbors",)


def test_both_games_accept_one_mapping():
    everything = {"neighbors": neighbors, "flip": lambda card: card}
    assert flower.Match(using=everything).rules.theirs == ("neighbors",)
    assert banana.Game.deal(using=everything).rules.theirs == ("flip",)


def test_the_kits_own_function_is_not_the_learners():
    played = position([flower.neighbors])
    assert played.rules.theirs == ()
    assert pickle.loads(pickle.dumps(played)).rules is position(()).rules


@pytest.mark.parametrize(
    "answer", [[(1, 1)], ([1, 1], [1, 1]), iter([(1.0, True)]), {(1, 1): 0}.keys(), frozenset({(1, 1)})]
)
def test_any_collection_serves_for_a_set(answer):
    assert position({"step_targets": lambda *_: answer}).targets((0, 0)) == {(1, 1), (0, 2)}


def test_a_function_gets_fresh_plain_arguments():
    def visible_flowers(occupied, flowers):
        assert (type(occupied), type(flowers)) == (set, dict)
        occupied.clear()
        flowers.clear()
        return {}

    played = position([visible_flowers])
    assert played.visible == {}
    assert len(played.flowers) == 20 and len(played.view().visible) == 2


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise NotImplementedError", "is not written yet"),
        ("return 1 / 0", r"ZeroDivisionError.*line 2, in single_jumps: return 1 / 0"),
        ("while True: pass", "never finishes.*line 2"),
        ("while True: yield start", "never finishes"),
        ("return __import__('itertools').repeat(start)", "never finishes"),
        ("print(start)", "returned nothing"),
        ("return 'up'", 'returned "up". The game needs: a set'),
        ("return (0, 2)", "needs: a set of"),
        ("return {(start[0] + 2, 0)}", r"\(4, 0\) is off the board"),
    ],
)
def test_a_fault_names_the_learners_function(body, words):
    faulty = defined(f"def single_jumps(start, occupied):\n    {body}")
    with pytest.raises(kit.RuleFault, match=f"Your single_jumps .*{words}") as caught:
        position([faulty]).actions()
    assert caught.value.function == "single_jumps"


def test_a_cell_off_the_board_is_blamed_on_the_rule_that_allowed_it():
    with pytest.raises(kit.RuleFault, match=r"your in_bounds.*off the board"):
        position({"in_bounds": lambda cell: True}).actions()


def test_a_state_reached_by_wrong_rules_is_not_validated():
    five = [(0, 0), (0, 2), (1, 3), (2, 2), (3, 4)]
    played = position({"move_insect": lambda insects, start, end: insects | {end}}, five)
    assert len(played.apply(Move((0, 0), (1, 0))).insects[0]) == 6


def test_a_refusal_by_a_wrong_rule_says_whose_it_is():
    with pytest.raises(kit.IllegalAction, match="your place_targets"):
        position({"place_targets": lambda occupied: set()}).apply(Place((3, 3)))


@pytest.mark.parametrize(
    ("using", "error", "words"),
    [
        (["neighbors"], TypeError, "no quotes"),
        ([{(0, 1)}], TypeError, "takes functions"),
        ({"neighbours": neighbors}, ValueError, "Did you mean neighbors"),
        ([lambda cell: set()], ValueError, "Name its rule"),
    ],
)
def test_a_bad_using_gets_a_clear_error(using, error, words):
    with pytest.raises(error, match=words):
        position(using)
