import pytest
from flower_table import frames_of

from kit.drawing.scene import Circle, Scene
from kit.sessions.clock import SimulatedClock
from kit.widgets.board import Board


class Dots(Board):
    def __init__(self):
        super().__init__(name="Dots", size=(100, 100), clock=SimulatedClock())
        self.dots, self.typed = [], []
        self.refresh()

    def scene(self):
        return Scene(100, 100, tuple(Circle(x, y, 3, fill="#000000") for x, y in self.dots), f"{self.dots}")

    def on_press(self, x, y):
        self.dots.append((x, y))

    def on_key(self, key):
        self.typed.append(key)

    def hear(self, event, **details):
        self._surface.canvas._handle_custom_msg({"event": event, **details}, [])


@pytest.fixture
def board():
    return Dots()


def test_a_frame_is_one_message_and_no_change_is_none(board):
    frames = frames_of(board)
    board.hear("mouse_down", x=20, y=40)
    board.hear("mouse_move", x=30, y=40)
    board.type_key("a")
    assert (board.dots, len(frames)) == ([(10, 20)], 1)


def test_a_new_page_gets_the_whole_scene(board):
    board.press(10, 10)
    board.press(90, 90)
    frames = frames_of(board)
    board.hear("client_ready")
    assert board._surface.canvas.model_id in str(frames[0][0])
    assert all(f"[{n}, {n}, 3," in str(frames[0]) for n in (10, 90))


def test_each_new_finger_presses_once_in_whatever_order_fingers_come(board):
    def touch(event, *points):
        board.hear(event, touches=[{"x": x, "y": y} for x, y in points])

    touch("touch_start", (20, 20), (900, 20))  # the second is a palm beside the canvas
    touch("touch_start", (100, 100), (24, 22))
    touch("touch_end", (100, 100))
    touch("touch_start", (20, 20), (100, 100), (180, 20))
    assert sorted(board.dots) == [(10, 10), (10, 10), (50, 50), (90, 10)]


def test_shortcuts_and_the_keys_that_leave_are_not_the_games(board):
    for key, ctrl in [("A", False), ("s", True), ("Tab", False), ("Escape", False)]:
        board.hear("key_down", key=key, shift_key=False, ctrl_key=ctrl, meta_key=False)
    assert board.typed == ["a"]


def test_prints_and_errors_of_a_timer_are_shown(board):
    board.later(1, lambda: print("tick") or 1 / 0)
    board.clock.advance(1)
    assert all(word in board._panel.notice.widget.value for word in ("ZeroDivisionError", "tick"))


def test_a_bad_number_never_reaches_the_browser(board):
    frames = frames_of(board)
    board.press(float("nan"), 0)
    assert not frames
    assert "ran into a problem" in board.message
    board.dots.clear()
    board.press(5, 5)
    assert len(frames) == 1


def test_a_new_animation_replaces_the_old_one(board):
    ended = []
    board.animate(1, lambda: ended.append("old"))
    board.clock.advance(0.5)
    assert 0.4 < board.progress < 0.6
    board.animate(1, lambda: ended.append("new"))
    board.clock.advance(5)
    assert ended == ["new"]


def test_a_closed_board_hears_nothing_and_still_shows_as_a_picture(board):
    board.press(5, 5)
    board.close()
    board.close()
    board.press(9, 9)
    assert board.dots == [(5, 5)]
    assert "<img" in board._repr_html_()
