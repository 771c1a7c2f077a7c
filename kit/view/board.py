"""What every game's widget does: gestures go to its session, and a frame and a panel of words come back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from threading import get_ident
from typing import Any, Generic, TypeVar, cast

from IPython.core.getipython import get_ipython
from ipywidgets import Button, Checkbox, Dropdown, Widget

from kit.language import _
from kit.learner_code import guard
from kit.view.canvas import Surface
from kit.view.clock import Callback
from kit.view.live import LiveWidget
from kit.view.panel import Panel, set_class
from kit.view.scene import Point, Scene, without_small_print
from kit.view.script import Script
from kit.view.session import MOST_PRINTED, BaseSession
from kit.view.svg import Picture

S = TypeVar("S", bound=BaseSession)

ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}


def moved_cursor(cursor: tuple[int, int] | None, key: str, rows: int, cols: int) -> tuple[int, int]:
    """Where an arrow key takes the cursor in a grid. The first press makes it appear at the top left."""
    if cursor is None:
        return 0, 0
    down, right = ARROWS[key]
    return min(max(cursor[0] + down, 0), rows - 1), min(max(cursor[1] + right, 0), cols - 1)


def refuse_while_checking() -> None:
    if guard.is_active():
        raise RuntimeError(_("A board can't be opened while a function is being checked or loaded."))


class Board(LiveWidget, Generic[S]):
    """A game's widget. A subclass draws `scene`, answers `on_press` and `on_key`, and adds its controls.

    A board `for_players` is the games page's: it fills its container, has sound, and hides the switches.
    """

    _closed = True  # until it is fully made

    def __init__(self, session: S, *, name: str, size: tuple[int, int], for_players: bool = False) -> None:
        refuse_while_checking()
        self.session = session
        self.clock = session.clock
        self._thread = get_ident()  # the clock's
        self.is_small = False  # on the screen, as on a phone
        self.is_upright = False  # for players, with more room down than across
        self.key_code = ""  # the browser's name for the place of the last key, whatever it types
        self.for_players = for_players
        self.on_change: Callback = lambda: None  # called when the game may have changed
        self._surface = Surface(*size)
        self._panel = Panel(Script(name, size, for_players=for_players))
        self._waiting_buttons: list[Button] = []
        self._trouble: list[str] = []  # what the board's own handlers have raised or printed
        self._page_loads = 0
        classes = ["kit-board", "kit-for-players"] if for_players else ["kit-board"]
        super().__init__([self._surface.canvas, self._panel.widget], _dom_classes=classes, _view_count=0)
        session.on_timer = self._timer
        for source in (self._surface.canvas, self._panel.page):
            source.on_msg(lambda widget, event, buffers: self._on_own_thread(partial(self._receive, event)))
        self.observe(self._on_view_count, "_view_count")
        self.add_switch(_("Animation"), session.animated, partial(setattr, session, "animated"))
        self.add_switch(_("Board as text"), False, self._panel.reveal_text)
        self._shell = cast(Any, get_ipython())
        self._cell = self._cell_request().get("cellId")  # the one that opened the board
        if self._cell:
            self._shell.events.register("pre_run_cell", self._before_any_cell)
        self._closed = False

    # For a learner's code

    @property
    def state(self) -> Any:
        return self.session.state

    @property
    def message(self) -> str:
        """The status text, with the notice under it if there is one."""
        return "\n".join(filter(None, [self._panel.message.text, self._panel.notice.text]))

    def apply(self, action: Any) -> None:
        """Play an action from code. An illegal one raises `kit.IllegalAction`."""
        try:
            self.session.apply(action)
        finally:
            self.refresh()
            self.on_change()

    def close(self) -> None:
        """Stop the game and take the board off the page."""
        if not self._closed:
            self._closed = True
            self.session.cancel_timers()
            if self._cell:
                self._shell.events.unregister("pre_run_cell", self._before_any_cell)
            parts = list(descendants(self))
            super().close()
            for part in parts:
                part.close()

    # What a game provides

    def scene(self) -> Scene:
        raise NotImplementedError

    def update_panel(self) -> None:
        """Make the controls and the note fit the session."""

    def on_press(self, x: float, y: float) -> None:
        """A click or a tap. Never the second half of a double one."""

    def on_second_press(self, x: float, y: float) -> None:
        """A press on the same spot as one a moment ago: half of a double click, unless this is a race."""

    def on_lift(self, start: Point) -> None:
        """One of the scene's drags has left its place. `start` is the middle of its box."""

    def on_drop(self, start: Point, end: Point | None) -> None:
        """`end` is the middle of a target, or None. With None or an IllegalAction, the thing glides back."""

    def on_waking_press(self, x: float, y: float) -> None:
        """A click that has also brought the keys to the board."""
        self.on_press(x, y)

    def on_key(self, key: str) -> None:
        """A key, by its name in the browser; letters come in lower case."""

    def on_away(self) -> None:
        """The keys have gone elsewhere: to a cell, to another window, or with a reload."""

    def on_hidden(self) -> None:
        """The board has left the page, as when its output is cleared."""

    # The panel

    def note(self, text: str) -> None:
        self._panel.note.show(text)

    def announce(self, text: str) -> None:
        """Words for screen readers only, such as what the cursor is on."""
        self._panel.spoken.show(text)

    def add_button(
        self,
        label: str,
        handler: Callback,
        *,
        quiet: bool = False,
        repeats: bool = False,
        waits: bool = False,
        place_of: Button | None = None,
    ) -> Button:
        """A button that never moves.

        repeats   each of several quick clicks counts, where a double click would count once
        waits     it does nothing while a result is held
        place_of  another button, which is never visible at the same time
        """

        def push() -> None:
            if not (waits and self.session.is_result_held):
                handler()

        button = self._panel.add_button(label, place_of)
        self.set_quiet(button, quiet)
        set_class(button, "kit-repeats", repeats)
        if waits:
            self._waiting_buttons.append(button)
        button.on_click(lambda button: self._soon(push))
        return button

    def set_quiet(self, button: Button, quiet: bool) -> None:
        """A quiet button draws no attention, but still answers: it can say why now is not its time."""
        set_class(button, "kit-quiet", quiet)

    def set_visible(self, control: Any, visible: bool) -> None:
        """A hidden control keeps its place."""
        set_class(control, "kit-gone", not visible)

    def add_switch(
        self, label: str, value: bool, handler: Callable[[bool], object], *, for_players: bool = False
    ) -> Checkbox:
        return self._add_option(Checkbox(value, description=label, indent=False), handler, for_players)

    def add_choice(
        self,
        label: str,
        options: Sequence[Any],
        value: Any,
        handler: Callable[[Any], object],
        *,
        for_players: bool = False,
    ) -> Dropdown:
        return self._add_option(
            Dropdown(options=options, value=value, description=label), handler, for_players
        )

    def _add_option(self, control: Any, handler: Callable[[Any], object], for_players: bool) -> Any:
        set_class(control, "kit-lesson-only", not for_players)
        control.observe(lambda change: self._soon(partial(handler, change.new)), "value")
        self._panel.options.children += (control,)
        return control

    # Events

    def press(self, x: float, y: float, *, again: bool = False) -> None:
        """Click at a point of the scene; `again` as the second half of a double click."""
        if again:  # which must not clear what the first half has brought up
            self._handle(partial(self.on_second_press, x, y))
        else:
            self._gesture(partial(self.on_press, x, y))

    def drag(self, start: Point, end: Point | None) -> None:
        """Drag from a point of the scene to another, or to no target."""
        self._gesture(partial(self.on_lift, start))
        self._drop(start, end)

    def _drop(self, start: Point, end: Point | None) -> bool:
        """Says whether the game took it."""
        is_taken = False

        def drop() -> None:
            nonlocal is_taken
            self.on_drop(start, end)
            is_taken = end is not None

        self._gesture(drop)
        return is_taken

    def type_key(self, key: str, code: str = "") -> None:
        self.key_code = code
        self._gesture(partial(self.on_key, key.lower() if len(key) == 1 else key))

    def _receive(self, event: dict[str, Any]) -> None:
        """An event from the page: "client_ready" is the canvas's, and the others come from its script."""
        match event:
            case {"event": "client_ready"}:
                self._page_loads += 1
                self._surface.forget()
                self._handle(self.on_away if self._page_loads > 1 else lambda: None)
            case {"event": "away"}:
                self._handle(self.on_away)
            case {"event": "size", "small": bool(small)}:
                self.is_small, self.is_upright = small, bool(event.get("upright"))
                self._surface.screen_density = int(event.get("density", 1))
                self._showing_errors(self.refresh)
            case {"event": "blank"}:
                self._surface.forget()
                self._showing_errors(self.refresh)
            case _:
                self._receive_gesture(event)

    def _receive_gesture(self, event: dict[str, Any]) -> None:
        match event:
            case {"event": "press", "x": float() | int() as x, "y": float() | int() as y}:
                self._gesture(partial(self.on_press if event["had_keys"] else self.on_waking_press, x, y))
            case {"event": "second_press", "x": float() | int() as x, "y": float() | int() as y}:
                self.press(x, y, again=True)
            case {"event": "lift", "start": [x, y]}:
                self._gesture(partial(self.on_lift, (x, y)))
            case {"event": "drop", "id": drag, "start": [x, y], "end": [_, _] | None as end}:
                is_taken = self._drop((x, y), (end[0], end[1]) if end else None)
                self._panel.page.send({"event": "dropped", "id": drag, "is_taken": is_taken})
            case {"event": "key", "key": str(key)}:
                self.type_key(key, str(event.get("code", "")))

    def _on_view_count(self, change: Any) -> None:
        if change.new == 0:
            self._soon(self.on_hidden)

    def _before_any_cell(self, info: Any) -> None:
        """The board closes when its cell runs again, or is found deleted."""
        request = self._cell_request()
        if self._cell == request.get("cellId") or self._cell in request.get("deletedCells", ()):
            self.close()

    def _cell_request(self) -> dict[str, Any]:
        """What the front end said about the cell that it is running; nothing outside a notebook."""
        kernel = getattr(self._shell, "kernel", None)
        return dict(kernel.get_parent().get("metadata") or {}) if kernel else {}

    def _soon(self, callback: Callback) -> None:
        self._on_own_thread(partial(self._gesture, callback))

    def _on_own_thread(self, callback: Callback) -> None:
        """Some kernels deliver clicks on another thread, where they would race with cells and timers."""
        if get_ident() == self._thread:
            callback()
        else:
            self.clock.call_soon_threadsafe(callback)

    def _gesture(self, callback: Callback) -> None:
        """Handle what a person did. Unlike a timer, that clears the last error off the panel."""
        self._trouble.clear()
        self._handle(callback)

    def _timer(self, callback: Callback) -> None:
        before = self.state
        self._run(callback)
        is_only_a_frame = self.state is before and self.session.progress < 1
        if not is_only_a_frame:
            self._tell_of_change()

    def _handle(self, callback: Callback) -> None:
        self._run(callback)
        self._tell_of_change()

    def _tell_of_change(self) -> None:
        if not self._closed:
            self._showing_errors(self.on_change)

    def _run(self, callback: Callback) -> None:
        """Run a handler, then draw. Jupyter shows no print and no error from here, so the panel does."""
        if self._closed:
            return
        with redirect_stdout(StringIO()) as printed:
            self._showing_errors(partial(self.session.attempt, callback))
        if text := printed.getvalue().rstrip():
            self._trouble.append(_("Printed:\n{text}", text=text[-MOST_PRINTED:]))
        self._showing_errors(self.refresh)

    def _showing_errors(self, callback: Callback) -> None:
        try:
            callback()
        except Exception as error:
            problem = _("The board ran into a problem: {error}", error=f"{type(error).__name__}: {error}")
            self._trouble.append(problem)
            self._panel.notice.show(problem)

    # Showing

    def refresh(self) -> None:
        if self._closed:
            return
        session, panel = self.session, self._panel
        scene = self.scene()
        # The picture goes first, because the eye waits for it.
        self._surface.show(without_small_print(scene) if self.is_small else scene)
        if self.for_players and session.sounds:
            panel.page.send({"event": "sounds", "names": list(dict.fromkeys(session.sounds))})
        session.sounds.clear()
        panel.page.show(scene)
        self.update_panel()
        for button in self._waiting_buttons:
            button.disabled = session.is_result_held
        panel.text.show(scene.text)
        panel.message.show(session.message)
        panel.notice.show("\n\n".join(filter(None, [session.notice(), *dict.fromkeys(self._trouble)])))
        names = ", ".join(map(session.rules.name_of, session.rules.theirs))
        panel.credit.show(_("Running on your {functions}.", functions=names) if names else "")

    def still(self) -> str:
        return Picture(self.scene()).html

    def how_to_wake(self) -> str:
        return _("This board is asleep, so it is only a picture. Run the cell to play.")

    def __repr__(self) -> str:
        return self.scene().text


def descendants(widget: Widget) -> Iterator[Widget]:
    """Everything inside a widget. Closing a box closes none of it, not even its layout."""
    for name in widget.keys:
        value = getattr(widget, name)
        for member in value if isinstance(value, tuple) else [value]:
            if isinstance(member, Widget):
                yield from descendants(member)
                yield member
