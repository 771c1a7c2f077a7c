"""What both games' widgets have in common: events and timers in, one frame and some words out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from io import StringIO
from math import dist
from typing import Any

from ipywidgets import Button, Checkbox, Dropdown

from kit.drawing.scene import Point, Scene
from kit.drawing.svg import Picture
from kit.errors import IllegalAction, RuleFault
from kit.learner_code import guard
from kit.sessions.clock import Callback, Clock, LoopClock, Timer, current_clock
from kit.widgets.canvas import DENSITY, Surface
from kit.widgets.cells import when_cell_is_replaced
from kit.widgets.live import Live
from kit.widgets.panel import Panel, family, set_class

FRAME = 1 / 30  # seconds
MOST_PRINTED = 400  # characters
ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}


class Board(Live):
    """A game's widget. A subclass draws `scene`, and answers `on_press` and `on_key`."""

    _closed = True  # until it is fully made

    def __init__(
        self, *, name: str, size: tuple[int, int], animate: bool = True, clock: Clock | None = None
    ) -> None:
        if guard.is_active():
            raise RuntimeError("A board can't be opened while a function is being checked or loaded.")
        self.clock = clock or current_clock()
        self.has_time = clock is not None or isinstance(self.clock, LoopClock)  # not in a plain script
        self.animated = animate and self.has_time
        self._surface = Surface(*size)
        self._panel = Panel(f"{name} board. Tab or Escape leaves it. The board follows as text.")
        self._timers: set[Timer] = set()
        self._animation: _Animation | None = None
        self._fingers: list[Point] = []
        super().__init__(
            [self._surface.canvas, self._panel.widget], _dom_classes=["kit-board"], _view_count=0
        )
        self._surface.canvas.on_msg(self._receive)
        self.observe(self._count_views, "_view_count")
        self.add_switch("Animation", self.animated, partial(setattr, self, "animated"))
        self.add_switch("Board as text", False, self._panel.reveal_text)
        self._untie = when_cell_is_replaced(self.close)
        self._closed = False

    # What a game provides

    def scene(self) -> Scene:
        raise NotImplementedError

    def on_press(self, x: float, y: float) -> None:
        """A click, or a finger put down."""

    def on_key(self, key: str) -> None:
        """A key, by its name in the browser; letters come in lower case."""

    def on_hidden(self) -> None:
        """The board has left the page, as when its output is cleared."""

    # Words

    @property
    def message(self) -> str:
        """The status text, with the notice under it if there is one."""
        return "\n".join(filter(None, [self._panel.message.text, self._panel.notice.text]))

    def say(self, text: str) -> None:
        self._panel.message.text = text

    def warn(self, text: str) -> None:
        self._panel.notice.text = text

    def note(self, text: str) -> None:
        self._panel.note.text = text

    def announce(self, text: str) -> None:
        """Words for screen readers only, such as what the cursor is on."""
        self._panel.whisper.text = text

    def credit(self, functions: Iterable[str]) -> None:
        names = ", ".join(functions)
        self._panel.credit.text = names and f"Running on your {names}."

    # Controls

    def add_button(self, label: str, handler: Callback, *, quiet: bool = False) -> Button:
        button = Button(description=label)
        self.quieten(button, quiet)
        button.on_click(lambda _: self._soon(handler, refocus=True))
        self._panel.buttons.children += (button,)
        return button

    def quieten(self, button: Button, quiet: bool) -> None:
        """A quiet button draws no attention, but still answers: it can say why now is not its time."""
        set_class(button, "kit-quiet", quiet)

    def offer(self, control: Any, offered: bool) -> None:
        set_class(control, "kit-gone", not offered)

    def add_switch(self, label: str, value: bool, handler: Callable[[bool], object]) -> Checkbox:
        return self._add_option(Checkbox(value, description=label, indent=False), handler)

    def add_choice(
        self, label: str, options: Sequence[Any], value: Any, handler: Callable[[Any], object]
    ) -> Dropdown:
        return self._add_option(Dropdown(options=options, value=value, description=label), handler)

    def _add_option(self, control: Any, handler: Callable[[Any], object]) -> Any:
        control.observe(lambda change: self._soon(partial(handler, change.new)), "value")
        self._panel.options.children += (control,)
        return control

    # Time

    def later(self, seconds: float, callback: Callback) -> Timer:
        def ring() -> None:
            self._timers.discard(timer)
            self._handle(callback)

        timer = self.clock.call_later(seconds, ring)
        self._timers.add(timer)
        return timer

    def cancel_timers(self) -> None:
        """Drop every timer, and the animation with what was to follow it."""
        while self._timers:
            self._timers.pop().cancel()
        self._animation = None

    def animate(self, seconds: float, then: Callback | None = None) -> None:
        """Redraw for a while as `progress` runs from 0 to 1. This replaces any earlier animation."""
        self._animation = animation = _Animation(self.clock.now(), seconds)

        def tick() -> None:
            if self._animation is not animation:
                return
            if self.progress < 1:
                self.later(FRAME, tick)
            else:
                self._animation = None
                if then:
                    then()

        tick()

    @property
    def progress(self) -> float:
        if self._animation is None or not self.animated or self._animation.seconds <= 0:
            return 1
        # One frame ahead, so that the first frame after a click already shows something.
        return min(1, (self.clock.now() - self._animation.start + FRAME) / self._animation.seconds)

    # Events

    def press(self, x: float, y: float) -> None:
        """Click at a point of the scene."""
        self._handle(partial(self.on_press, x, y))

    def type_key(self, key: str) -> None:
        self._handle(partial(self.on_key, key.lower() if len(key) == 1 else key))

    def _receive(self, _canvas: object, event: dict[str, Any], _buffers: object) -> None:
        self.clock.call_soon(partial(self._dispatch, event))

    def _dispatch(self, event: dict[str, Any]) -> None:
        match event:
            case {"event": "client_ready"}:
                self._handle(self._surface.forget)
            case {"event": "mouse_down", "x": float() | int() as x, "y": float() | int() as y}:
                self.press(x / DENSITY, y / DENSITY)
            case {"event": "touch_start" | "touch_move" | "touch_end" | "touch_cancel", "touches": touches}:
                canvas, before = self._surface.canvas, self._fingers
                on_it = [t for t in touches if 0 <= t["x"] < canvas.width and 0 <= t["y"] < canvas.height]
                self._fingers = [(touch["x"] / DENSITY, touch["y"] / DENSITY) for touch in on_it]
                if event["event"] == "touch_start":
                    for finger in _new_fingers(before, self._fingers):
                        self.press(*finger)
            case {"event": "key_down", "key": "Tab" | "Escape"}:
                self._leave_canvas()
            case {"event": "key_down", "key": str(key)} if not (
                event.get("ctrl_key") or event.get("meta_key")
            ):
                self.type_key(key)

    def _leave_canvas(self) -> None:
        controls = self._panel.buttons.children + self._panel.options.children
        next(
            control for control in controls if not control.disabled and "kit-gone" not in control._dom_classes
        ).focus()

    def _count_views(self, change: Any) -> None:
        if change.new == 0:
            self._soon(self.on_hidden)

    def _soon(self, callback: Callback, *, refocus: bool = False) -> None:
        self.clock.call_soon(partial(self._handle, callback))
        if refocus:
            self._surface.canvas.focus()  # or the next key would edit the notebook

    def _handle(self, callback: Callback) -> None:
        """Run a handler, then draw. Jupyter shows no print and no error from here, so the panel does."""
        if self._closed:
            return
        with redirect_stdout(StringIO()) as printed, self._showing_errors():
            callback()
        if text := printed.getvalue().rstrip():
            self.warn(f"{self._panel.notice.text}\nPrinted: {text[-MOST_PRINTED:]}".lstrip())
        with self._showing_errors():
            self.refresh()

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
            return
        except IllegalAction as refusal:
            self.say(str(refusal))
        except RuleFault as fault:
            self.warn(str(fault))
        except Exception as error:
            self.warn(f"The board ran into a problem: {type(error).__name__}: {error}")
        self._panel.send()

    # Showing

    def refresh(self) -> None:
        if not self._closed:
            scene = self.scene()
            self._surface.show(scene)
            self._panel.text.text = scene.text
            self._panel.send()  # after the frame, which the eye is waiting for

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For changes made from a cell: errors are raised as usual, and the board is redrawn."""
        try:
            yield
        finally:
            self.refresh()

    def close(self) -> None:
        """Stop the game and take the board off the page."""
        if not self._closed:
            self._closed = True
            self.cancel_timers()
            self._untie()
            parts = list(family(self))
            super().close()
            for part in parts:
                part.close()

    def still(self) -> str:
        return Picture(self.scene()).html

    def __repr__(self) -> str:
        return self.scene().text


class _Animation:
    def __init__(self, start: float, seconds: float) -> None:
        self.start, self.seconds = start, seconds


def _new_fingers(before: list[Point], now: list[Point]) -> list[Point]:
    """Fingers have no names and come in any order: the new ones are those farthest from all the old."""
    ranked = sorted(now, key=lambda finger: -min((dist(finger, old) for old in before), default=0))
    return ranked[: max(1, len(now) - len(before))]
