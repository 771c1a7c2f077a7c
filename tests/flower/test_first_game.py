"""The first game, which teaches the rules."""

import pytest
from flower_table import buttons, click, players_board, push

from kit import flower
from kit.flower.first_game import STEPS


def at_step(number, opponent="easy", **options):
    data = players_board(opponent, teach=True).kept() | {"step": number}
    board = players_board(kept=data, **options)
    board.clock.advance(5)
    return board


def do(board, action):
    match action:
        case flower.Place(cell):
            click(board, cell)
        case flower.Move(start, end):
            click(board, start, end)
        case _:
            push(board, type(action).__name__)
    board.clock.advance(5)


@pytest.mark.parametrize("opponent", [None, "hard"])
def test_the_steps_score_what_they_say_and_lead_into_the_chosen_match(opponent):
    board = players_board(opponent, teach=True, using={"round_points": lambda insects, flowers: 0})
    points = []
    for number, step in enumerate(STEPS):
        assert board.is_teaching and board.message == f"{step.rule}\n{step.task}"
        assert board.state == at_step(number).state  # so a reload finds the same position
        do(board, step.action)
        if step.outcome:
            assert board.message == step.outcome
            if won := board.state.round.points:
                assert f"{won} point" in step.outcome
                points.append(won)
            push(board, "Start the match" if step is STEPS[-1] else "Next")
            board.clock.advance(5)
    assert points == [1, 3, 2]
    assert not board.is_teaching
    assert (board.kept()["opponent"], board.state.rules.theirs) == (opponent, ("round_points",))
    assert (board.state.scores, board.state.round.occupied) == ((0, 0), set())


@pytest.mark.parametrize("number", range(len(STEPS)))
def test_each_step_can_be_skipped_for_good_even_while_the_firebugs_reply(number):
    board = at_step(number)
    board.session.attempt(lambda: board.session._play(STEPS[number].action))
    push(board, "Skip")
    board.clock.advance(9)
    push(board, "Undo")
    assert not board.is_teaching and "Skip" not in buttons(board)
    assert (board.state.scores, board.state.round.occupied) == ((0, 0), set())
    assert board.state.round.flowers != flower.sample_flowers()


@pytest.mark.parametrize(
    ("number", "action", "words"),
    [
        (0, flower.Place((0, 0)), "first try this"),
        (1, flower.Move((2, 0), (3, 1)), "never move diagonally"),
        (2, flower.Move((1, 0), (0, 0)), "first try this"),
        (2, flower.Move((1, 0), (1, 2)), "only its last tile"),
        (3, flower.Withdraw([]), "first try this"),
        (4, flower.Place((0, 0)), "It is marked now"),
    ],
)
def test_a_wrong_try_is_explained_and_costs_nothing(number, action, words):
    board = at_step(number)
    before = board.state
    do(board, action)
    assert words in board.message and STEPS[number].task in board.message
    assert board.state == before


def test_the_forgotten_poppy_is_marked_only_after_a_wrong_try():
    board = at_step(4)
    assert "Marked" not in repr(board)
    unmarked = set(board.scene().shapes)
    click(board, (0, 0))
    spots = {(shape.x, shape.y) for shape in set(board.scene().shapes) - unmarked}
    assert board._at.middle((2, 0)) in spots
    assert "Marked: (2, 0)." in repr(board)


def test_an_outcome_stays_through_a_second_enter_and_stray_clicks():
    board = at_step(2)
    click(board, (1, 0), (3, 2))
    board.type_key("Enter")
    click(board, (0, 0))
    board.type_key("w")
    board.clock.advance(5)
    assert board.message == STEPS[2].outcome
    board.type_key("Enter")
    assert STEPS[3].task in board.message
