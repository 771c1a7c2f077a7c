"""One test for each rule of Blue Banana, and what every state promises."""

import json
import pickle
import random
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit import IllegalAction, banana
from kit.banana import Card, Game, Grab, Reveal, TakeBanana

TASKS = [("yellow", "strawberry"), ("green", "whale")]  # red or blue, bananas or frogs
RIGHT, WRONG = ("red", "hat"), ("pink", "hat")


def race(*piles, players=2, tokens=1, rounds=1):
    return Game(piles, TASKS * rounds, players, tokens).apply(Reveal())


def after(game, *actions):
    for action in actions:
        game = game.apply(action)
    return game


def all_cards(game):
    return [card for stack in (*game.piles, game.task_stack) for card in stack]


def test_b1_eight_things_have_their_true_colors():
    things = ["banana", "frog", "whale", "eggplant", "flamingo", "strawberry", "basketball", "hat"]
    colors = ["yellow", "green", "blue", "purple", "pink", "red", "orange", "black"]
    assert [banana.TRUE_COLOR[thing] for thing in things] == colors
    assert [banana.TRUE_THING[color] for color in colors] == things


def test_b2_a_card_is_never_true_and_its_back_is_the_opposite():
    assert banana.flip(("yellow", "strawberry")) == ("red", "banana")
    assert len(set(banana.FACES)) == 56
    assert all(banana.TRUE_COLOR[thing] != color for color, thing in banana.FACES)
    assert len({frozenset([face, banana.flip(face)]) for face in banana.FACES}) == 28


def test_b3_the_deck_is_four_of_each_card_less_three_with_either_side_up():
    for seed in range(20):
        cards = all_cards(Game.deal(seed=seed))
        copies = Counter(frozenset([card, banana.flip(card)]) for card in cards)
        assert sorted(copies.values()) == [3] * 3 + [4] * 25
        assert 30 < sum(card < banana.flip(card) for card in cards) < 80


def test_b4_sixteen_tasks_and_eight_piles_of_which_only_the_tops_show():
    game = Game.deal(seed=1)
    assert len(game.task_stack) == 16
    assert sorted(map(len, game.piles)) == [11] * 3 + [12] * 5
    assert game.tops == tuple(pile[0] for pile in game.piles)
    one = Game([[RIGHT, WRONG]], TASKS)
    other = Game([[RIGHT, ("blue", "frog")]], [("black", "frog"), ("pink", "whale")])
    assert (repr(one), one._repr_html_()) == (repr(other), other._repr_html_())
    assert "Pile 0: red hat" in repr(one)


def test_b5_players_start_with_one_token_or_none():
    assert Game.deal(players=3).tokens == (1, 1, 1)
    free = after(race([RIGHT, WRONG], tokens=0), Grab(0, 0), Grab(0, 0), TakeBanana(1))
    assert free.cards[0] == 1


def test_b6_a_card_matches_by_the_opposite_of_either_task():
    assert race([RIGHT]).tasks == tuple(TASKS)
    matching = {card for card in banana.FACES if banana.matches(card, TASKS)}
    assert matching == {
        c for c in banana.FACES if c.color in ("red", "blue") or c.thing in ("banana", "frog")
    }


def test_b7_any_grab_is_allowed_and_uncovers_the_next_card():
    game = race([WRONG, RIGHT]).apply(Grab(1, 0))
    assert (game.tops, game.cards, game.phase) == ((RIGHT,), (0, 0), "race")
    game = game.apply(Grab(1, 0))
    assert game.tops == (None,)
    with pytest.raises(IllegalAction, match=r"Pile 0 is empty.*B7"):
        game.apply(Grab(0, 0))


def test_b8_the_banana_ends_the_round():
    game = race([RIGHT], rounds=2).apply(TakeBanana(1))
    assert (game.phase, game.tasks) == ("ready", ())


def test_b9_the_tasks_are_flipped():
    judging = race([WRONG]).apply(TakeBanana(0)).judging
    assert judging.backs == (("red", "banana"), ("blue", "frog"))
    assert (judging.colors, judging.things) == ({"red", "blue"}, {"banana", "frog"})


def test_b10_right_grabs_are_kept_and_wrong_ones_leave_the_game():
    game = after(race([RIGHT, RIGHT, WRONG], tokens=0), *[Grab(0, 0)] * 3, TakeBanana(1))
    assert (game.verdict[0].right, game.verdict[0].wrong) == ((RIGHT, RIGHT), (WRONG,))
    assert (game.cards[0], game.out) == (2, 1)


def test_b11_the_banana_wins_the_tasks_unless_a_top_card_matches():
    rightly = after(race([WRONG, WRONG]), Grab(0, 0), TakeBanana(0))
    assert [verdict.banana for verdict in rightly.verdict] == [True, None]
    assert rightly.cards == (1, 0)
    early = after(race([RIGHT, RIGHT, RIGHT]), Grab(1, 0), Grab(1, 0), TakeBanana(1))
    assert [verdict.banana for verdict in early.verdict] == [None, False]
    assert (early.cards, early.out) == ((0, 1), 3)


@pytest.mark.parametrize(("tokens", "left"), [(0, 5), (1, 3), (2, 1), (3, 0)])
def test_b12_each_mistake_costs_a_card_for_each_token(tokens, left):
    game = after(race([RIGHT] * 5 + [WRONG] * 2, tokens=tokens), *[Grab(0, 0)] * 7, TakeBanana(1))
    assert (game.cards[0], game.verdict[0].lost) == (left, 5 - left)


def test_b13_leaders_get_a_token_up_to_five():
    tied = after(race([RIGHT] * 2, players=3), Grab(0, 0), Grab(0, 0), TakeBanana(2))
    assert tied.tokens == (2, 1, 2)
    assert [verdict.new_token for verdict in tied.verdict] == [True, False, True]
    assert race([RIGHT]).apply(TakeBanana(0)).tokens == (1, 1)
    assert after(race([RIGHT], tokens=5), Grab(0, 0), TakeBanana(1)).tokens == (5, 5)
    assert banana.award_tokens([9, 4], [5, 1]) == [5, 1]


def test_b14_most_cards_win_after_eight_rounds():
    game = Game([[WRONG]], TASKS * 8, players=3)
    for taker in (0, 0, 0, 2, 2, 2, 1, 1):
        assert game.winners == ()
        game = after(game, Reveal(), TakeBanana(taker))
    assert (game.phase, game.cards, game.winners) == ("over", (6, 4, 6), (0, 2))
    with pytest.raises(IllegalAction, match="B14"):
        game.apply(Reveal())


def test_recorded_games(data):
    for case in json.loads((data / "banana_rounds.json").read_text(encoding="utf-8"))["cases"]:
        game = Game(case["piles"], case["task_stack"], players=case["players"])
        for played in case["rounds"]:
            game = after(
                game, Reveal(), *(Grab(*grab) for grab in played["grabs"]), TakeBanana(played["banana"])
            )
            assert (list(game.cards), list(game.tokens)) == (played["cards"], played["tokens"])
        assert game.phase == "over"


ACTIONS = st.one_of(
    st.builds(Reveal),
    st.builds(TakeBanana, st.integers(-1, 5)),
    st.builds(Grab, st.integers(0, 1), st.integers(0, 2)),
    st.builds(Grab, st.integers(-1, 5), st.integers(-1, 8)),
)


@settings(deadline=None, max_examples=50, derandomize=True)
@given(st.integers(2, 5), st.integers(), st.integers(0, 5), st.lists(ACTIONS, min_size=60, max_size=200))
def test_109_cards_after_any_actions(players, seed, tokens, actions):
    game = Game.deal(players, seed, tokens)
    for action in actions:
        try:
            game = game.apply(action)
        except IllegalAction:
            continue
        on_table = len(all_cards(game)) + len(game.tasks) + sum(map(len, game.grabs))
        assert on_table + sum(game.cards) + game.out == 109
        assert min(game.cards) >= 0
        assert max(game.tokens) <= 5


@pytest.mark.parametrize(
    ("revealed", "action", "words"),
    [
        (False, Grab(0, 0), "before the tasks.*B7"),
        (False, TakeBanana(0), "before the tasks.*B8"),
        (True, Reveal(), "The race is on.*B8"),
        (True, Grab(2, 0), "no player 2"),
        (True, Grab(-1, 0), "no player -1"),
        (True, TakeBanana("me"), "no player 'me'"),
        (True, Grab(0, 8), "no pile 8"),
        (True, Grab(0, -1), "no pile -1"),
        (True, Grab(0, 1.0), "no pile 1.0"),
        (True, Reveal, "is not Reveal"),
    ],
)
def test_illegal_actions_say_why(revealed, action, words):
    game = Game.deal(seed=1)
    with pytest.raises(IllegalAction, match=words):
        (game.apply(Reveal()) if revealed else game).apply(action)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([[("yellow", "banana")]], TASKS), "yellow.*banana.*true color.*B2"),
        (([[RIGHT]], [RIGHT, ("black", "hat")]), "B2"),
        (([[("hat", "red")]], TASKS), "'hat' is not one of the colors"),
        (([[("red", "cat")]], TASKS), "'cat' is not one of the things"),
        (([RIGHT], TASKS), "'red' is not a card"),
        (([None], TASKS), "not a list of cards"),
        (([[RIGHT]] * 9, TASKS), "1 to 8 piles"),
        (([[RIGHT]], [RIGHT]), "two cards a round"),
        (([[RIGHT]], []), "two cards a round"),
        (([[RIGHT]], TASKS * 9), "1 to 8 rounds"),
        (([[RIGHT]], TASKS, 1), "2 to 5 players"),
        (([[RIGHT]], TASKS, 6), "2 to 5 players"),
        (([[RIGHT]], TASKS, 2, -1), "0 to 5 tokens"),
    ],
)
def test_impossible_positions_say_why(arguments, words):
    with pytest.raises(ValueError, match=words):
        Game(*arguments)


def test_states_and_actions_are_values():
    luck = random.getstate()
    game = after(Game.deal(3, seed=1), Reveal(), Grab(0, 0), TakeBanana(1))
    assert random.getstate() == luck
    assert len({game, pickle.loads(pickle.dumps(game)), Game.deal(3, seed=1), Game.deal(3, seed=1)}) == 2
    assert Game.deal(seed=1) != Game.deal(seed=2)
    assert Game([[list(RIGHT)]], TASKS) == Game([[Card(*RIGHT)]], TASKS)
    assert len({Reveal(), Reveal(), Grab(0, 0), TakeBanana(0), (0, 0), (0,)}) == 5
    with pytest.raises(AttributeError):
        game.cards = (9, 9, 9)


def test_no_widget_library_is_needed_to_play_simulate_or_draw():
    script = (
        "import sys; from kit import banana; game = banana.simulate()[-1]; repr(game); game._repr_html_();"
        "sys.exit('ipywidgets' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
