import gc
import weakref

import pytest
from flower_table import COLUMN_WIN, LAYOUT, board_at, click, frames_of, push
from ipywidgets import Widget
from ipywidgets.widgets.widget import _instances as open_widgets

import kit
from kit import flower
from kit.flower.display import art, table
from kit.flower.display.arrangement import WIDE
from kit.learner_code import guard
from kit.view.scene import Group


def face_of(board, cell):
    """The flower drawn on a tile, or None."""
    tile = next(s for s in board.scene().shapes if isinstance(s, Group) and (s.x, s.y) == table.middle(cell))
    drawn = [part.shapes for part in tile.shapes]
    return next((name for name, shapes in art.FLOWERS.items() if shapes in drawn), None)


def test_a_click_places_an_insect_and_turns_its_tile_up():
    board = board_at()
    click(board, (1, 2))
    assert board.state.round.insects == ({(1, 2)}, set())
    assert "A butterfly lands on (1, 2): a poppy." in board.message
    board.clock.advance(1)
    assert [cell for cell in flower.CELLS if face_of(board, cell)] == [(1, 2)]


def test_picking_an_insect_lights_its_targets_and_picking_it_again_puts_it_down():
    board = board_at({(0, 0)}, {(0, 1), (0, 3)})
    before = board.scene()
    click(board, (0, 0))
    assert "It can go to: (0, 2), (0, 4), (1, 0)." in repr(board)
    assert board.scene().shapes != before.shapes
    click(board, (0, 0))
    assert board.scene() == before


def test_a_chain_is_flown_hop_by_hop_with_its_stops_face_down():
    board = board_at({(0, 0)}, {(0, 1), (1, 2)})
    click(board, (0, 0), (2, 2))
    places = []
    while board.session.progress < 1:
        assert face_of(board, (0, 0)) is face_of(board, (0, 2)) is None
        flying = [s for s in board.scene().shapes if getattr(s, "shapes", 0) == art.INSECTS[0] and s.rotate]
        places += [(s.x, s.y) for s in flying]
        board.clock.advance(0.005)
    x, y = WIDE.perch((0, 2))
    assert any(abs(px - x) + abs(py - y) < 8 for px, py in places)
    assert places[-1] == WIDE.perch((2, 2))
    assert face_of(board, (2, 2)) == "daisy"


def test_with_animation_off_a_move_is_one_frame():
    board = board_at({(0, 0)}, {(0, 1)}, animate=False)
    click(board, (0, 0))
    frames = frames_of(board)
    click(board, (0, 2))
    assert face_of(board, (0, 2)) == "tulip"
    assert not board.clock.step()
    assert len(frames) == 1


@pytest.mark.parametrize(
    ("clicks", "reason"),
    [
        ([(0, 1)], "is not yours"),
        ([(0, 0), (1, 1)], "never move diagonally"),
        ([(0, 0), (0, 1)], "is taken"),
        ([(0, 0), (3, 4)], "No single step and no chain"),
    ],
)
def test_a_refused_click_says_why(clicks, reason):
    board = board_at({(0, 0)}, {(0, 1)})
    before = board.state
    click(board, *clicks)
    assert reason in board.message
    assert board.state == before


@pytest.mark.parametrize(
    ("label", "reason"), [("Pass", "first of two"), ("Withdraw", "at least one"), ("Undo", "nothing to undo")]
)
def test_a_refused_button_says_why(label, reason):
    board = board_at()
    push(board, label)
    assert reason in board.message


def test_withdrawing_gives_two_actions_of_which_the_second_may_be_passed():
    board = board_at({(0, 0), (3, 4)})
    push(board, "Withdraw")
    assert "Firebugs to play, with 2 actions" in board.message
    click(board, (2, 2))
    assert "again, or pass" in board.message
    push(board, "Pass")
    assert (board.state.round.player, board.state.round.insects) == (0, (set(), {(2, 2)}))


def test_where_any_may_withdraw_the_player_picks_which():
    board = board_at({(0, 0), (0, 1), (3, 4)}, withdraw="any")
    push(board, "Withdraw")
    click(board, (0, 0), (0, 1), (3, 4), (0, 1))
    push(board, "Withdraw")
    assert board.state.round.insects[0] == {(0, 1)}


def test_the_winning_pattern_stays_until_the_next_round_is_asked_for():
    board = board_at()
    click(board, *COLUMN_WIN)
    board.clock.advance(60)
    click(board, (3, 4))
    assert "Winning pattern: (0, 0), (1, 0), (2, 0), (3, 0)." in repr(board)
    assert "A full column!" in board.message
    push(board, "Next round")
    assert (board.state.scores, board.state.round.player, board.state.round.occupied) == ((1, 0), 1, set())


@pytest.mark.parametrize("label", ["Deal again", "New match"])
def test_new_tiles_can_be_undone(label):
    board = board_at({(0, 0)})
    before = board.state
    push(board, label)
    assert board.state.round.flowers != LAYOUT
    assert not board.state.round.occupied
    push(board, "Undo")
    assert board.state == before


def test_the_cursor_stays_on_the_board_and_enter_acts_on_it():
    board = board_at()
    for key in ["ArrowUp", "ArrowLeft", *["ArrowRight"] * 9, "ArrowDown", "Enter"]:
        board.type_key(key)
    assert board.state.round.insects[0] == {(1, 4)}
    board.type_key("U")
    assert not board.state.round.occupied


def test_nothing_that_is_sent_depends_on_a_hidden_tile(monkeypatch):
    def traffic(layout):
        board, sent = board_at(layout=layout), []
        with monkeypatch.context() as patch:
            patch.setattr(Widget, "_send", lambda _, data, buffers=None: sent.append((data, buffers)))
            for cell in [(0, 0), (0, 1), (3, 4), (1, 2), (0, 0), (2, 2)]:  # the chain stops on (0, 2)
                click(board, cell)
                board.clock.advance(2)
        page = board._repr_mimebundle_()
        return str((sent, page["text/html"], page["text/plain"])).replace(board._surface.canvas.model_id, "")

    def swapped(a, b):
        assert LAYOUT[a] != LAYOUT[b]
        return LAYOUT | {a: LAYOUT[b], b: LAYOUT[a]}

    traffic(LAYOUT)  # the art is sent only once
    assert traffic(LAYOUT) == traffic(swapped((0, 2), (3, 1)))
    assert traffic(LAYOUT) != traffic(swapped((2, 2), (3, 0)))


def test_apply_plays_from_code_and_raises_a_refusal():
    board = flower.play(seed=3, first="firebugs")
    board.apply(flower.Place((0, 0)))
    with pytest.raises(kit.IllegalAction, match="F6"):
        board.apply(flower.Place((0, 0)))
    assert "is taken" in board.message and "F6" not in board.message
    assert board.state == flower.Match(3, 1).apply(flower.Place((0, 0)))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"opponent": "expert"}, "'easy', 'medium'"),
        ({"opponent": [flower.neighbors]}, "using="),
        ({"opponent": flower.neighbors}, r"using=\[neighbors\]"),
        ({"side": "ants"}, "butterflies"),
        ({"withdraw": "some"}, "F10"),
    ],
)
def test_a_bad_option_is_explained_and_leaves_no_widget(options, complaint):
    before = set(open_widgets)
    with pytest.raises(ValueError, match=complaint):
        flower.play(**options)
    assert set(open_widgets) <= before


def test_no_board_opens_while_a_notebook_is_being_loaded():
    assert "can't be opened" in str(guard.call(flower.play).fault.error)


def test_fifty_games_leave_no_widget_and_no_board_behind():
    def game():
        board = board_at(animate=False)
        click(board, *COLUMN_WIN)
        board.close()
        return weakref.ref(board)

    game()
    before = set(open_widgets)
    boards = [game() for _ in range(50)]
    gc.collect()
    assert set(open_widgets) == before
    assert not any(board() for board in boards)


@pytest.mark.parametrize("is_upright", [False, True])
def test_an_insect_is_dragged_from_the_hand_or_from_its_tile(is_upright):
    board = board_at({(0, 0)}, {(0, 1)})
    board.is_upright = is_upright
    at = board._at
    assert [drag.box for drag in board.scene().drags] == [at.square((0, 0)), at.trays[0]]
    board.drag(at.middle((0, 0)), at.middle((0, 2)))
    assert board.session.flight.seconds_in_air == 0
    board.drag(at.hand_slot(1, 0), at.middle((3, 4)))
    assert board.state.round.insects == ({(0, 2)}, {(0, 1), (3, 4)})


@pytest.mark.parametrize(("end", "words"), [(None, "Pick a tile"), ((1, 1), "never move diagonally")])
def test_a_drop_that_is_no_move_puts_the_insect_back(end, words):
    board = board_at({(0, 0)})
    before = board.scene()
    board.drag(table.middle((0, 0)), end and table.middle(end))
    assert board.scene() == before and words in board.message


def test_nothing_can_be_dragged_on_the_bots_turn_or_after_a_win():
    against_bot, won = board_at({(1, 1)}, opponent="easy"), board_at()
    click(against_bot, (0, 0))
    click(won, *COLUMN_WIN)
    assert against_bot.scene().drags == won.scene().drags == ()


@pytest.mark.parametrize("by_passing", [False, True])
def test_a_result_outlasts_a_second_press(by_passing):
    board = board_at({(0, 0), (1, 0), (2, 0)}, {(3, 3)})
    if by_passing:
        click(board, (0, 4))
        push(board, "Withdraw")
    click(board, (3, 0))
    if by_passing:
        push(board, "Pass")
    board.type_key("Enter")
    push(board, "Next round")
    push(board, "New match")
    board.press(table.BANNER.x + 9, table.BANNER.y + 9)
    assert board.state.round.winner == 0
    board.clock.advance(2)
    for key in "ArrowDown", "Enter", "Enter":
        board.type_key(key)
    assert (board.state.round_number, board.state.round.occupied) == (2, set())
