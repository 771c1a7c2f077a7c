import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from flower_table import frames_of

from kit import flower
from kit.view.board import Board
from kit.view.clock import SimulatedClock
from kit.view.scene import Circle, Scene, Text
from kit.view.session import BaseSession


class Dots(Board):
    def __init__(self, clock=None):
        session = BaseSession(clock=clock)
        session.state = flower.Match(1)
        super().__init__(session, name="Dots", size=(100, 100))
        self.dots, self.typed = [], []
        self.refresh()

    def scene(self):
        return Scene(100, 100, tuple(Circle(x, y, 3, fill="#000000") for x, y in self.dots), f"{self.dots}")

    def on_press(self, x, y):
        self.dots.append((x, y))

    def on_key(self, key):
        self.typed.append(key)

    def hear(self, event, **details):
        self._panel.page._handle_custom_msg({"event": event, **details}, [])


@pytest.fixture
def board():
    return Dots(SimulatedClock())


def test_a_frame_is_one_message_and_no_change_is_none(board):
    frames = frames_of(board)
    board.hear("press", x=10, y=20, had_keys=True)
    board.hear("mouse_down", x=30, y=40)
    board.type_key("a")
    assert (board.dots, len(frames)) == ([(10, 20)], 1)


def test_a_new_page_gets_the_whole_scene(board):
    board.press(10, 10)
    board.press(90, 90)
    frames = frames_of(board)
    board.hear("client_ready")
    assert board._surface.canvas.model_id in str(frames[0][0])
    assert all(f"[{n}, {n}, 3," in str(frames[0]) for n in (10, 90))


def test_a_reload_takes_the_keys_away_but_the_first_page_does_not(board):
    board.on_away = lambda: board.typed.append("away")
    board.hear("client_ready")
    assert board.typed == []
    board.hear("client_ready")
    board.hear("key", key="A")
    assert board.typed == ["away", "a"]


def test_prints_and_errors_of_a_timer_are_shown(board):
    board.session.later(1, lambda: print("tick") or 1 / 0)
    board.clock.advance(1)
    assert all(word in board._panel.notice.value for word in ("ZeroDivisionError", "tick"))


def test_a_cancelled_timer_never_rings(board):
    board.session.later(1, lambda: board.typed.append("cancelled"))
    board.session.cancel_timers()
    board.session.later(2, lambda: board.typed.append("later"))
    board.clock.advance(5)
    assert board.typed == ["later"]


def test_an_event_from_another_thread_runs_on_the_loop():
    async def threads():
        board, ran_on = Dots(), asyncio.get_running_loop().create_future()
        board.on_key = lambda key: ran_on.set_result(threading.get_ident())
        await asyncio.to_thread(board.hear, "key", key="a")
        return await ran_on, threading.get_ident()

    with ThreadPoolExecutor() as pool:  # a thread with no loop yet, whatever other tests have left running
        ran_on, loop_thread = pool.submit(asyncio.run, threads()).result()
    assert ran_on == loop_thread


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
    board.session.animate(1, lambda: ended.append("old"))
    board.clock.advance(0.5)
    assert 0.4 < board.session.progress < 0.6
    board.session.animate(1, lambda: ended.append("new"))
    board.clock.advance(5)
    assert ended == ["new"]


def test_a_closed_board_hears_nothing_and_still_shows_as_a_picture(board):
    board.press(5, 5)
    board.close()
    board.close()
    board.press(9, 9)
    assert board.dots == [(5, 5)]
    assert "<img" in board._repr_html_()


def test_the_canvas_holds_a_label_to_its_room_whatever_the_font(board):
    frames = frames_of(board)
    board.scene = lambda: Scene(100, 100, (Text(50, 0, "ok", size=20, room=40),))
    board.refresh()
    assert "['ok', 50, 7.0, 40]" in str(frames)
