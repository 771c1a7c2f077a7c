"""A match on the games page: its words, its Undo, and what it keeps."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from flower_table import COLUMN_WIN, buttons, click, players_board, push

from kit import flower
from kit.flower.bots.levels import remembered
from kit.flower.keeping import kept, resumed

SAMPLE = json.loads((Path(__file__).parents[1] / "data/flower_match_v1.json").read_text(encoding="utf-8"))
FREE_LOOK = "that would be a free look"


def after(*actions, opponent=None, **options):
    """A first round on the sample's tiles, after these actions."""
    data = SAMPLE | {"opponent": opponent, "earlier_rounds": [], "first": 0, "actions": list(actions)}
    board = players_board(kept=data, **options)
    board.clock.advance(1)
    return board


def placed(*cells):
    return [["place", cell] for cell in cells]


def fiddle(board, dice):
    luck = dice.random()
    if luck < 0.2:
        push(board, dice.choice(sorted(buttons(board))))
    elif luck < 0.4 and (drags := board.scene().drags):
        box = dice.choice(drags).box
        board.drag((box.x + 20, box.y + 20), board._at.middle(dice.choice(flower.CELLS)))
    else:
        click(board, dice.choice(flower.CELLS))
    board.clock.advance(dice.choice([0, 0, 2]))


@pytest.mark.parametrize(
    ("end", "words"),
    [
        ((1, 0), "A butterfly takes a step. It lands on a bluebell."),
        ((0, 2), "A butterfly jumps. It lands on a tulip."),
        ((2, 2), "A butterfly jumps twice. It lands on a daisy."),
        ((2, 4), "A butterfly jumps 3 times. It lands on a tulip."),
        ((0, 1), "That tile is taken."),
        ((3, 4), "No single step and no chain of jumps leads there."),
    ],
)
def test_players_read_plain_words(end, words):
    board = after(*placed((0, 0), (0, 1), (1, 2), (2, 3)))
    click(board, (0, 0), end)
    assert board.message.splitlines()[0] == words


def test_a_screen_reader_still_hears_coordinates():
    board = after()
    click(board, (1, 2))
    assert board._panel.spoken.text == "A butterfly lands on (1, 2): a poppy."
    assert "(1, 2): a butterfly, a poppy." in repr(board)


@pytest.mark.parametrize("clicks", [[(3, 3)], [(0, 0), (1, 0)]], ids=["place", "move"])
def test_an_action_that_turns_a_tile_up_stays(clicks):
    board = after(*placed((0, 0), (0, 1)))
    click(board, *clicks)
    for table in board, players_board(kept=board.kept()):
        push(table, "Undo")
        assert FREE_LOOK in table.message
        assert table.state == board.state and clicks[-1] in table.state.round.occupied


@pytest.mark.parametrize("opponent", [None, "easy"])
@pytest.mark.parametrize(("seconds", "is_undone"), [(2.9, True), (5, False)])
def test_a_withdrawal_is_undone_only_at_once(opponent, seconds, is_undone):
    board = after(*placed((0, 0), (0, 1)), opponent=opponent)
    before = board.state
    push(board, "Withdraw")
    board.clock.advance(seconds)
    push(board, "Undo")
    assert (board.state == before, FREE_LOOK in board.message) == (is_undone, not is_undone)


@pytest.mark.parametrize("detour", ["Deal again", "Withdraw", "reload"])
def test_no_detour_brings_an_old_withdrawal_back(detour):
    board = after(*placed((0, 0), (0, 1)))
    push(board, "Withdraw")
    board.clock.advance(60)
    if detour == "reload":
        board = players_board(kept=board.kept())
    else:
        push(board, detour)
        push(board, "Undo")
    push(board, "Undo")
    assert FREE_LOOK in board.message and board.state.round.occupied == {(0, 1)}


def test_a_deal_that_is_undone_after_the_bot_has_opened_never_comes_again():
    board = players_board(kept=SAMPLE | {"opponent": "easy"})
    before = board.state
    push(board, "Deal again")
    board.clock.advance(5)
    glimpsed = board.state.round
    assert glimpsed.visible
    push(board, "Undo")
    assert board.state == before
    push(board, "Deal again")
    assert board.state.round.flowers != glimpsed.flowers


@pytest.mark.parametrize("opponent", [None, "random"])
def test_a_monkey_gets_no_free_look_and_reads_no_coordinates(opponent):
    dice, board = Random(3), after(opponent=opponent)
    board.session.animated = False
    looks = {}  # for each deal, how many actions have turned a tile up
    for _ in range(400):
        fiddle(board, dice)
        deal = tuple(board.state.round.flowers.values())
        paid_for = sum(isinstance(action, flower.Place | flower.Move) for action in board.state.played)
        assert paid_for >= looks.get(deal, 0)
        looks[deal] = paid_for
        assert not re.search(r"\(\d, \d\)|problem", board.message)
    assert sum(looks.values()) > 10


@pytest.mark.parametrize("opponent", [None, "random"])
def test_whatever_is_kept_goes_on_as_the_same_match(opponent):
    dice, board = Random(5), after(*placed(*COLUMN_WIN), opponent=opponent)
    board.session.animated = False
    for _ in range(120):
        data = board.kept()
        assert json.loads(json.dumps(data)) == data
        again = resumed(data, flower.Match())
        assert (again.state, kept(again)) == (board.state, data)
        assert again.state.round.view() == board.state.round.view()
        assert (again.opponent, again.side) == (board.session.opponent, board.session.side)
        fiddle(board, dice)


def test_the_sample_opens_with_all_that_the_bot_has_seen():
    board = players_board(kept=SAMPLE)
    match = board.state
    assert (match.scores, match.round_number, match.round.player) == ((3, 0), 2, 0)
    assert (match.round.insects, board.session.opponent) == ((set(), {(0, 2)}), "hard bot")
    seen = {(0, 0): "daisy", (1, 1): "daisy", (0, 1): "poppy", (0, 2): "tulip"}
    assert remembered(match.round.view()) == seen


def test_sides_are_swapped_on_new_tiles_and_only_before_the_person_has_acted():
    board = players_board("easy")
    push(board, "Play the firebugs")
    board.clock.advance(5)
    glimpsed = board.state.round
    assert [len(side) for side in glimpsed.insects] == [1, 0]
    assert players_board(kept=board.kept()).session.side == 1
    push(board, "Play the butterflies")
    assert board.state.round.flowers != glimpsed.flowers
    click(board, (0, 0))
    assert list(buttons(board)) == ["Undo", "Withdraw", "Pass", "New match"]


def test_a_bot_that_was_thinking_plays_on():
    board = players_board(kept=SAMPLE | {"opponent": "easy", "actions": SAMPLE["actions"][:2]})
    board.clock.advance(5)
    assert (len(board.state.played), board.state.round.player) == (3, 0)


def test_a_won_match_is_kept_with_its_result():
    data = SAMPLE | {"opponent": None, "earlier_rounds": [[0, 3], [0, 1]], "actions": placed(*COLUMN_WIN)}
    board = players_board(kept=data)
    assert "The butterflies win the match, 4 to 1!" in board.message
    assert board.kept() == json.loads(json.dumps(data))


def test_the_kits_rule_still_stands_in_after_a_reload():
    using = {"place_targets": lambda occupied: 1 / 0, "full_row": lambda insects: False}
    board = players_board(using=using)
    push(board, "Use the kit's rule")
    click(board, (0, 0))
    again = players_board(using=using, kept=board.kept())
    assert (again.state, again.state.rules.theirs) == (board.state, ("full_row",))


@pytest.mark.parametrize(
    "damage",
    [
        {"format": "tactic-flower-round"},
        {"version": 2},
        {"opponent": "expert"},
        {"side": 2},
        {"step": -1},
        {"flowers": [["poppy"] * 5] * 4},
        {"earlier_rounds": [[0, "3"]]},
        {"earlier_rounds": [[0, 1]] * 3},
        {"actions": placed((0, 0), (0, 0))},
        *({key: 7.5} for key in SAMPLE),
    ],
    ids=str,
)
def test_damaged_data_is_a_value_error(damage):
    with pytest.raises(ValueError, match=r"kept match|version"):
        players_board(kept=SAMPLE | damage)


def test_each_of_a_bots_two_actions_can_be_followed():
    board = after(*placed((0, 0), (0, 1)), opponent="easy")
    push(board, "Withdraw")
    while len(board.state.played) < 4 or board.session.progress < 1:
        board.clock.step()
    board.clock.advance(0.6)
    assert len(board.state.played) == 4
    board.clock.advance(0.2)
    assert len(board.state.played) == 5


@pytest.mark.parametrize(("opponent", "side", "last"), [(None, 0, "round"), ("easy", 1, "lose")])
def test_a_round_ends_with_its_sound(opponent, side, last):
    data = SAMPLE | {"opponent": opponent, "side": side, "first": 0, "actions": placed(*COLUMN_WIN)}
    board, heard = players_board(kept=data), []
    board.session.sound = heard.append
    board.clock.advance(5)
    assert heard == ["place", last]
