"""The Blue Banana widget: clicks, keys and the bots' timers become actions, and each action a new scene."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from kit.banana import results, words
from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.bots import LEVELS, Target
from kit.banana.game import Game
from kit.banana.plugs import RULEBOOK
from kit.banana.props import HEIGHT, WIDTH
from kit.banana.race import Race, bots_random
from kit.banana.seats import PLACES, Seat, aim_of, seat_players
from kit.banana.table import Extras, table_scene, target_at
from kit.drawing.board import Board
from kit.drawing.clock import Callback, Clock, Timer
from kit.drawing.scene import Scene
from kit.errors import RuleFault
from kit.plugging.rulebook import Using

# In seconds.
BEAT = 0.7  # of the countdown
TOO_LATE = 0.6  # a hand that lands this soon after somebody else's set out for the same card
JUDGING = 2.4
LAST_PRESS = 1.0  # an Enter this soon after a race was meant for a card, not for the next round
WATCHING = 7.0  # how long bots alone leave a judging on show

Stage = Literal["waiting", "countdown", "race", "judging", "winners"]
_ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}


def play(
    people: int = 1,
    bots: Sequence[str] = ("easy",),
    *,
    using: Using = (),
    seed: int | None = None,
    start_tokens: int = 1,
    position: Game | None = None,
    keys: Sequence[str] | None = None,
    legend: bool = True,
    animate: bool = True,
) -> "Table":
    """Open a table for 0 to 3 people and some bots ("easy", "medium" or "hard"), 2 to 5 players in all.

    `using` plugs in your own rule functions. `position` is a `Game` to play instead of a new deal.
    `keys` has nine keys for each person, row by row with the banana in the middle: ["qweasdzxc"].
    """
    seats = seat_players(people, bots, keys)
    return Table(
        seats,
        using=using,
        seed=seed,
        start_tokens=start_tokens,
        position=position,
        legend=legend,
        animate=animate,
    )


class Table(Board):
    """`state` is the game, `message` the status text, and `apply(action)` plays from a cell."""

    state: Game

    def __init__(
        self,
        seats: Sequence[Seat],
        *,
        using: Using = (),
        seed: int | None = None,
        start_tokens: int = 1,
        position: Game | None = None,
        legend: bool = True,
        animate: bool = True,
        clock: Clock | None = None,
    ) -> None:
        first = _first_game(len(seats), using, seed, start_tokens, position)
        super().__init__(name="Blue Banana", size=(WIDTH, HEIGHT), animate=animate, clock=clock)
        self._seats, self._first, self._is_dealt = tuple(seats), first, position is None
        self._people = sum(seat.level is None for seat in seats)
        self._rng = bots_random(seed)
        self._extras = Extras(legend=legend, keys=self._people > 1)
        self._go_button = self.add_button("Start", self._go)
        self._pause_button = self.add_button("Pause", self._pause)
        self.add_button("New game", self._new_game)
        self.add_switch("True colors", legend, lambda shown: self._show(legend=shown))
        if levels := {seat.level for seat in seats if seat.level}:
            mixed = ["mixed"] * (len(levels) > 1)
            self.add_choice("Bots", [*mixed, *LEVELS], (mixed or [*levels])[0], partial(self._level, seats))
        self.note(words.how_to_play(seats))
        self._set_table(first)
        self.refresh()

    def scene(self) -> Scene:
        if self._stage == "judging":
            return results.judging_scene(self.state, self._seats, self.progress, self._go_button.description)
        if self._stage == "winners":
            return results.winners_scene(self.state, self._seats, self.progress, self._go_button.description)
        return table_scene(self.state, self._seats, replace(self._extras, progress=self.progress))

    # Actions

    def apply(self, action: Action) -> None:
        """Play an action for any player. `Reveal()` starts the race at once, bots and all."""
        with self.changing():
            self._carry_out(action)

    def _carry_out(self, action: Action) -> None:
        try:
            self.state = self.state.apply(action)
        except RuleFault as fault:
            return self._stop_for(fault, action)
        match action:
            case Reveal():
                self._race()
                self.animate(0.3)
            case Grab(player, pile):
                self._last_grabs[pile] = player, self.clock.now()
                self._show(flight=(player, pile))
                self.say(words.grab_text(action, self.state, self._seats))
                self.animate(0.3)
            case TakeBanana():
                self._judge()

    def _reach(self, player: int, target: Target) -> None:
        """A person's hand lands."""
        if target == "banana":
            return self._carry_out(TakeBanana(player))
        rival, when = self._last_grabs.get(target, (player, 0))
        if rival == player or self.clock.now() - when > TOO_LATE:
            return self._carry_out(Grab(player, target))
        self.say(f"Too late! {self._seats[rival].name} got that card first. It costs nothing.")
        self._show(too_late=target)
        self.later(0.9, partial(self._show, too_late=None))

    # The stages of a round

    def _enter(self, stage: Stage, go: str, middle: str = "") -> None:
        self.cancel_timers()
        self._stage, self._entered = stage, self.clock.now()
        self._last_grabs: dict[int, tuple[int, float]] = {}  # pile: who took from it, and when
        self._fault: tuple[RuleFault, Action | None] | None = None
        self._show(middle=middle, flight=None, too_late=None)
        is_running = stage in ("countdown", "race")
        self._go_button.description, self._go_button.disabled = go, is_running
        self._pause_button.disabled = not is_running

    def _set_table(self, game: Game) -> None:
        self.state = game
        self._enter("waiting", "Start", "Start")
        self.credit(game.rules.theirs)
        self.warn("")
        self.say(words.WELCOME if self._people else "Press Start to watch the bots race.")

    def _new_game(self) -> None:
        game = self._first
        if self._is_dealt:
            game = Game.deal(game.players, self._rng.getrandbits(32), game.tokens[0], using=game.rules)
        self._set_table(game)

    def _go(self) -> None:
        """The one big button: whatever comes next."""
        if self._fault:
            self._stand_in(*self._fault)
        elif self._stage == "winners":
            self._new_game()
        elif self.state.phase == "over":
            self._enter("winners", "Play again")
            self.say(words.winners_text(self.state, self._seats))
            self.animate(1.2)
        elif self._stage in ("waiting", "judging"):
            self.say("Get ready: 3, 2, 1 ...")
            self._count_down(3)

    def _count_down(self, number: int) -> None:
        if number:
            self._enter("countdown", "Start", str(number))
            self.later(BEAT, partial(self._count_down, number - 1))
        elif self.state.phase == "ready":
            self._carry_out(Reveal())
        else:
            self._race()

    def _race(self) -> None:
        self._enter("race", "Start")
        self.say(f"{words.tasks_text(self.state)} Go!")
        levels = {player: LEVELS[seat.level] for player, seat in enumerate(self._seats) if seat.level}
        Race(lambda: self.state, self._carry_out, self.later).enter(levels, self._rng)

    def _judge(self) -> None:
        is_over = self.state.phase == "over"
        self._enter("judging", "Results" if is_over else "Next round")
        news = [words.judging_text(self.state, self._seats, with_cards=False)]
        self.say("\n".join(news + ([words.winners_text(self.state, self._seats)] if is_over else [])))
        self.animate(JUDGING)
        if not self._people:
            self.later(WATCHING, self._go)
            self._pause_button.disabled = False

    def _pause(self) -> None:
        if self._pause_button.disabled:
            return
        if self._stage == "judging":
            self._enter("judging", self._go_button.description)
        else:
            self._enter("waiting", "Resume", "Resume")
            self.say("Paused. The bots wait until you press Resume.")

    def _level(self, first_seats: Sequence[Seat], level: str) -> None:
        """The bots change level from the next race on."""
        self._seats = tuple(
            replace(seat, level=level) if seat.level and level in LEVELS else seat for seat in first_seats
        )

    # A learner's function that fails

    def later(self, seconds: float, callback: Callback) -> Timer:
        def ring() -> None:
            try:
                callback()
            except RuleFault as fault:  # a bot looked at a card through the learner's `matches`
                self._stop_for(fault, None)

        return super().later(seconds, ring)

    def _stop_for(self, fault: RuleFault, action: Action | None) -> None:
        self._enter("waiting", "Go on", "Go on")
        self._fault = fault, action
        self.warn(str(fault))
        self.say(
            f"The game has stopped at your {fault.function}. Mend it and run this cell again, "
            f"or press Go on to finish this game with the kit's {fault.function}."
        )

    def _stand_in(self, fault: RuleFault, action: Action | None) -> None:
        working = {name: own for name, own in self.state.rules.functions.items() if name != fault.function}
        self.state = self.state._but(rules=RULEBOOK.plug(working))
        self._fault = None
        self.credit(self.state.rules.theirs)
        self.warn("")
        if action:
            self._carry_out(action)
        else:
            self._go()

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        self._show(cursor=None)
        target = target_at(x, y)
        if self._stage in ("judging", "winners"):
            if results.BUTTON.contains(x, y):
                self._go()
        elif self._stage == "waiting" and target == "banana":
            self._go()
        elif target is not None:
            self._try(0, target)

    def on_key(self, key: str) -> None:
        cursor = self._extras.cursor
        self._show(keys=True)
        if key in _ARROWS:
            self._move_cursor(*_ARROWS[key])
        elif key not in ("Enter", " "):
            if aim := aim_of(key, self._seats):
                self._try(*aim)
        elif self._stage == "race" and cursor is not None:
            self._try(0, cursor)
        elif self._stage != "judging" or self.clock.now() - self._entered > LAST_PRESS:
            self._go()
            self._show(cursor=0 if self._people == 1 else None)

    def on_hidden(self) -> None:
        self._pause()

    def _try(self, player: int, target: Target) -> None:
        if not self._people:
            self.say("The bots are playing on their own. To join them: banana.play(people=1).")
        elif self._stage == "race":
            self._reach(player, target)
        elif self._stage == "countdown":
            self.say("Not yet! Wait for the tasks.")
        elif self._stage == "waiting" and not self._fault:
            self.say(f"Press {self._go_button.description} first.")

    def _move_cursor(self, down: int, right: int) -> None:
        if self._stage in ("judging", "winners"):
            return
        cursor = self._extras.cursor
        row, col = divmod(PLACES.index(cursor or 0), 3)
        if cursor is not None:
            row, col = min(2, max(0, row + down)), min(2, max(0, col + right))
        self._show(cursor=PLACES[3 * row + col])
        self.say(words.place_text(self.state, PLACES[3 * row + col]))

    def _show(self, **changes: object) -> None:
        self._extras = replace(self._extras, **changes)  # type: ignore[arg-type]


def _first_game(
    players: int, using: Using, seed: int | None, start_tokens: int, position: Game | None
) -> Game:
    if position is None:
        return Game.deal(players, seed, start_tokens, using=using)
    if not isinstance(position, Game):
        raise ValueError(f"`position` is a banana.Game, not {position!r}.")
    if position.players != players:
        raise ValueError(
            f"The position is for {position.players} players, but people and bots make {players}."
        )
    return position._but(rules=RULEBOOK.plug(using)) if using else position
