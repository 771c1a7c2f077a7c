"""What every game in progress has: a state, words about it, timers, and the faults of a learner's rules."""

from collections import deque
from collections.abc import Callable
from typing import Any

from kit.errors import IllegalAction, RuleFault
from kit.language import _
from kit.learner_code.rulebook import Rules
from kit.view.clock import Callback, Clock, SimulatedClock, notebook_clock

FRAME = 1 / 30  # seconds
MOST_UNDOS = 200
MOST_FAULTS = 2  # told in full
MOST_PRINTED = 400  # characters
READING = 1.5  # seconds for which a result stays, whatever is pressed
# Their notes are in templates/board/sounds.js.
SOUNDS = (
    *("lift", "place", "hop", "flip", "undo", "grab", "tick", "go"),
    *("right", "wrong", "refuse", "round", "win", "lose"),
)


class BaseSession:
    """Each game's `Session` adds the same commands: apply, go_on, undo, new_game and stand_in."""

    state: Any

    def __init__(self, *, animate: bool = True, clock: Clock | None = None) -> None:
        clock = clock or notebook_clock()
        self.has_time = clock is not None  # in a plain script, time stands still
        self.clock = clock or SimulatedClock()
        self.animated = animate and self.has_time
        # A board puts its own function here, which also redraws.
        self.on_timer: Callable[[Callback], object] = self.attempt
        self.news = ""  # what has just happened
        self.faults: dict[str, str] = {}  # rule: what is wrong with the learner's function for it
        self.undos: deque[Any] = deque(maxlen=MOST_UNDOS)  # earlier states
        self.sounds: deque[str] = deque(maxlen=8)  # that no board has played yet
        self._hold: object | None = None  # while a result is being read
        self._printed = ""
        self._timers: set[Callback] = set()  # those that have neither rung nor been cancelled
        self._animation: tuple[float, float] | None = None  # its start and its length

    @property
    def rules(self) -> Rules:
        rules: Rules = self.state.rules
        return rules

    @property
    def message(self) -> str:
        return self.news

    # Commands

    def apply(self, action: Any) -> None:
        """Play an action from code. A refusal is raised, and a fault of a learner's function is told."""
        raise NotImplementedError

    def attempt(self, command: Callback) -> IllegalAction | None:
        """Carry a command out, or say why not. Returns the refusal, if there was one."""
        try:
            command()
        except IllegalAction as refusal:
            self.news = refusal.plain
            self.sound("refuse")
            return refusal
        except RuleFault as fault:
            self.faults[fault.function] = str(fault)
            self._after_fault(fault)
        return None

    def sound(self, name: str) -> None:
        """Only a board for players plays it."""
        if name not in SOUNDS:
            raise ValueError(name)
        self.sounds.append(name)

    def _pop_undo(self) -> Any:
        if not self.undos:
            raise IllegalAction(_("There is nothing to undo."))
        return self.undos.pop()

    # A learner's functions

    def _after_fault(self, fault: RuleFault) -> None:
        """A command has been cut short."""

    def _forget_faults(self, rules: Rules) -> None:
        self.faults = rules.unwritten()
        self._printed = ""

    def _working_rules(self) -> dict[str, Callable[..., Any]]:
        return {rule: function for rule, function in self.rules.functions.items() if rule not in self.faults}

    def _stand_in_news(self) -> str:
        faulty = [rule for rule in self.rules.theirs if rule in self.faults]
        return " ".join(_("The kit's {rule} stands in for yours.", rule=rule) for rule in faulty)

    def _add_printed(self, printed: str) -> None:
        self._printed = (self._printed + printed)[-MOST_PRINTED:]

    def notice(self) -> str:
        """What is wrong with the learner's functions, and what they have printed lately."""
        self._add_printed(self.rules.take_printed())
        parts = list(self.faults.values())[:MOST_FAULTS]
        if more := [self.rules.name_of(rule) for rule in self.faults][MOST_FAULTS:]:
            parts.append(_("Also not working: {functions}.", functions=", ".join(more)))
        if self._printed:
            parts.append(_("Printed:\n{text}", text=self._printed.rstrip()))
        return "\n\n".join(parts)

    # Time

    def later(self, seconds: float, callback: Callback) -> None:
        def ring() -> None:
            if ring in self._timers:
                self._timers.remove(ring)
                self.on_timer(callback)

        self._timers.add(ring)
        self.clock.call_later(seconds, ring)

    def cancel_timers(self) -> None:
        """Drop every timer, a result's hold, and the animation with what was to follow it."""
        self._timers.clear()
        self._animation = self._hold = None

    def hold_result(self, seconds: float = READING) -> None:
        """A press that comes this soon was meant for the game that has just ended."""

        def release() -> None:
            if self._hold is release:
                self._hold = None

        if self.has_time:
            self._hold = release
            self.later(seconds, release)

    @property
    def is_result_held(self) -> bool:
        return self._hold is not None

    def animate(self, seconds: float, then: Callback = lambda: None) -> None:
        """Tick for a while as `progress` runs from 0 to 1. This replaces any earlier animation."""
        self._animation = animation = self.clock.time(), seconds

        def tick() -> None:
            if self._animation is not animation:
                return
            if self.progress < 1:
                self.later(FRAME, tick)
            else:
                self._animation = None
                then()

        tick()

    @property
    def progress(self) -> float:
        start, seconds = self._animation or (0, 0)
        if not self.animated or seconds <= 0:
            return 1
        # One frame ahead, so that the first frame after a click already shows something.
        return min(1, (self.clock.time() - start + FRAME) / seconds)
