"""The board on a learner's rules."""

import random

import pytest
from flower_table import COLUMN_WIN, board_at, click, push

from kit import flower
from kit.flower.contracts import RULEBOOK

JUMPS = ({(0, 0)}, {(0, 1), (1, 2)})
THREE_DOWN = ({(0, 0), (1, 0), (2, 0)}, ())


def diagonal(start, occupied):
    return {(start[0] + 1, start[1] + 1)}


# rule: a wrong version, a position, clicks, and what the board says only with the wrong version
WRONG = {
    "in_bounds": (lambda cell: 0 <= cell[0] < 1 and cell[1] >= 0, JUMPS, [(0, 0)], "go to: (0, 2)."),
    "neighbors": (lambda cell: {(3, 4)} - {cell}, JUMPS, [(0, 0), (3, 4)], "(3, 4): a butterfly"),
    "visible_flowers": (lambda occupied, flowers: flowers, JUMPS, [], "(3, 3): a daisy."),
    "place_targets": (lambda occupied: set(flower.CELLS), JUMPS, [(0, 1)], "a butterfly and a firebug"),
    "step_targets": (diagonal, JUMPS, [(0, 0), (1, 1)], "(1, 1): a butterfly"),
    "move_insect": (
        lambda insects, start, end: insects | {end},
        JUMPS,
        [(0, 0), (1, 0)],
        "(0, 0): a butterfly",
    ),
    "single_jumps": (lambda start, occupied: {(3, 4)}, JUMPS, [(0, 0), (3, 4)], "(3, 4): a butterfly"),
    "jump_targets": (flower.single_jumps, JUMPS, [(0, 0)], "go to: (0, 2), (1, 0)."),
    "jump_path": (
        lambda start, end, occupied: [start, (3, 4), end],
        JUMPS,
        [(0, 0), (2, 2)],
        "way of (3, 4)",
    ),
    "full_column": (lambda insects: False, THREE_DOWN, [(3, 0)], "Firebugs to play"),
    "full_row": (lambda insects: True, JUMPS, [(3, 0)], "win the round: 2 points"),
    "four_flowers": (lambda insects, flowers: True, JUMPS, [(3, 0)], "That scores, by your rules."),
    "round_points": (lambda insects, flowers: 7, JUMPS, [(3, 0)], "win the round: 7 points"),
    "next_turn": (
        lambda player, actions_left, withdrew: (0, 1),
        JUMPS,
        [(3, 0)],
        "Butterflies to play again",
    ),
    "match_winner": (lambda results: 1, THREE_DOWN, [(3, 0)], "The firebugs win the match"),
}


def unsolved(*arguments):
    """As in a lesson."""
    raise NotImplementedError


def endless(*arguments):
    while True:
        pass


def test_every_rule_is_in_the_table():
    assert WRONG.keys() == RULEBOOK.contracts.keys()


@pytest.mark.parametrize("rule", WRONG)
def test_a_wrong_rule_changes_what_the_board_shows(rule):
    function, position, clicks, sign = WRONG[rule]
    ours, theirs = board_at(*position), board_at(*position, using={rule: function})
    for board in ours, theirs:
        click(board, *clicks)
        board.clock.advance(5)
    assert sign in f"{theirs!r} {theirs.message}"
    assert sign not in f"{ours!r} {ours.message}"
    assert theirs.scene().shapes != ours.scene().shapes
    assert theirs._panel.credit.text == f"Running on your {function.__name__.replace('<lambda>', rule)}."


@pytest.mark.parametrize("rule", WRONG)
def test_an_unsolved_rule_gets_a_kind_line_and_the_kit_can_stand_in(rule):
    board = board_at(using={rule: unsolved})
    assert "Your unsolved " in board.message
    assert "Traceback" not in board.message
    push(board, "Use the kit's rule")
    click(board, *COLUMN_WIN)
    assert board.state.scores == (1, 0)
    assert rule not in board.message
    board.clock.advance(2)
    push(board, "New match")
    assert board.state.rules.theirs == (rule,)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda start, occupied: 1 / 0, "ZeroDivisionError"),
        (lambda start, occupied: {(9, 9)}, "off the board"),
        (lambda start, occupied: None, "return"),
        (endless, "Your endless never"),
    ],
)
def test_a_fault_is_told_and_play_goes_on(function, words):
    board = board_at(*JUMPS, using={"step_targets": function})
    click(board, (0, 0))
    assert words in board.message
    assert "nowhere to go" not in board.message
    click(board, (3, 3))
    assert (3, 3) in board.state.round.insects[0]
    assert words not in board.message


def test_a_fault_in_apply_is_shown_and_not_raised():
    board = board_at(*JUMPS, using={"move_insect": lambda *_: 1 / 0})
    board.apply(flower.Move((0, 0), (1, 0)))
    assert "move_insect" in board.message
    assert board.state.round.insects[0] == {(0, 0)}


@pytest.mark.parametrize("stops", [None, [], [(0, 2), (2, 2)], [(2, 2), (0, 2), (0, 0)], [(0, 0)] * 500])
def test_a_move_is_made_whatever_jump_path_says(stops):
    board = board_at(*JUMPS, using={"jump_path": lambda *_: stops})
    click(board, (0, 0), (2, 2))
    board.clock.advance(5)
    assert board.session.progress == 1
    assert board.state.round.insects[0] == {(2, 2)}
    assert "Your jump_path found" in board.message


def test_what_a_rule_prints_is_shown_as_text():
    board = board_at(
        *JUMPS, using={"step_targets": lambda start, occupied: print("<b>at", start) or {(1, 0)}}
    )
    click(board, (0, 0))
    assert "&lt;b&gt;at (0, 0)" in board._panel.notice.value


@pytest.mark.parametrize("seed", range(12))
def test_no_mix_of_wrong_rules_breaks_the_board(seed):
    dice = random.Random(seed)
    cells = lambda *_: dice.sample(flower.CELLS, dice.randrange(9))  # noqa: E731
    answers = [cells, lambda *_: dice.randrange(3), lambda *_: (dice.randrange(2), 3), unsolved]
    using = {rule: dice.choice([WRONG[rule][0], cells, *answers]) for rule in dice.sample(sorted(WRONG), 3)}
    board = board_at(
        using=using, opponent=[None, "easy", "random"][seed % 3], withdraw=["all", "any"][seed % 2]
    )
    for _ in range(50):
        if dice.random() < 0.8:
            click(board, dice.choice(flower.CELLS))
        else:
            board.type_key(dice.choice(["w", "p", "u", "Enter"]))
        board.clock.advance(dice.choice([0, 0, 0.1, 0.5]))
        assert "ran into a problem" not in board.message
    board.clock.advance(60)
    push(board, "New match")
    assert not board.state.round.occupied


@pytest.mark.parametrize(
    ("rule", "usual"), [("full_row", "a row: 2 points"), ("match_winner", "Round 1 of 3")]
)
def test_the_picture_states_a_usual_rule_only_while_it_holds(rule, usual):
    assert usual in str(board_at().scene().shapes)
    assert usual not in str(board_at(using={rule: WRONG[rule][0]}).scene().shapes)
