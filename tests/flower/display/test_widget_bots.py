"""The board against a bot."""

import pytest
from flower_table import board_at, click, push

from kit import flower


def choose(board, label, value):
    (menu,) = [option for option in board._panel.options.children if option.description == label]
    menu.value = value


@pytest.mark.parametrize("level", ["random", "easy", "medium", "hard"])
def test_each_level_is_on_offer_is_seen_to_think_and_answers(level):
    board = board_at()
    choose(board, "Against", f"{level} bot")
    click(board, (0, 0), (3, 4))
    assert "not your turn" in board.message
    assert "thinking" in board.message
    board.clock.advance(0.5)
    assert [len(side) for side in board.state.round.insects] == [1, 1]
    assert "thinking" not in board.message


def test_the_bot_starts_when_the_person_takes_the_other_side():
    board = board_at(opponent="easy")
    choose(board, "You are", 1)
    board.clock.advance(5)
    assert [len(side) for side in board.state.round.insects] == [1, 0]


def test_the_bot_takes_both_actions_of_a_double_turn():
    board = board_at({(0, 0)}, opponent=lambda view: view.actions()[0])
    push(board, "Withdraw")
    board.clock.advance(5)
    assert board.state.round.insects == (set(), {(0, 0), (0, 1)})


@pytest.mark.parametrize("seconds", [0.1, 5])
def test_undo_goes_back_to_the_persons_turn(seconds):
    board = board_at(opponent="easy")
    before = board.state
    click(board, (0, 0))
    board.clock.advance(seconds)
    push(board, "Undo")
    board.clock.advance(5)
    assert board.state == before


def test_from_code_the_bot_answers_at_once():
    board = flower.play("easy", side="firebugs", seed=1)
    board.apply(board.state.round.actions()[0])
    assert (board.state.round.player, len(board.state.round.view().history)) == (1, 3)


def test_a_closed_board_stops_its_bot():
    board = board_at(opponent="easy")
    click(board, (0, 0))
    board.close()
    assert not board.session._timers
    board.clock.advance(600)
    assert board.state.round.occupied == {(0, 0)}


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (lambda view: flower.Place((0, 0)), "not allowed"),
        (lambda view: view.flowers, "AttributeError"),
        (lambda view: print("hmm"), "hmm"),
    ],
)
def test_when_a_learners_bot_fails_the_person_may_play_its_turn(bot, words):
    board = board_at(opponent=bot)
    click(board, (0, 0))
    board.clock.advance(5)
    assert words in board.message and "could not be played" not in board.message
    click(board, (2, 2))
    assert board.state.round.insects == ({(0, 0)}, {(2, 2)})


def test_a_faulty_rule_does_not_stop_a_bot_that_can_do_without_it():
    board = board_at((), {(0, 0), (1, 0), (2, 0)}, opponent="easy", using={"jump_targets": lambda *_: 1 / 0})
    click(board, (3, 4))
    board.clock.advance(5)
    assert board.state.round.winner == 1
    assert "Your jump_targets" in board.message


def test_a_turn_that_never_comes_back_is_stopped():
    board = board_at(opponent="random", using={"next_turn": lambda *_: (1, 1)})
    board.apply(flower.Place((0, 0)))
    assert "never ends" in board.message
    push(board, "Use the kit's rule")
    board.clock.advance(5)
    assert board.state.round.player == 0
