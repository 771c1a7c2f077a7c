"""The Blue Banana widget: clicks and keys go to the dealer, and what the dealer does is drawn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kit.banana import messages
from kit.banana.actions import Action
from kit.banana.bots.levels import LEVELS, Target
from kit.banana.display import results
from kit.banana.display.table import table_scene, target_at
from kit.banana.display.table_art import HEIGHT, WIDTH
from kit.banana.game import Game
from kit.banana.players import PLACES, Seat, aim_of, seat_players
from kit.banana.session import Dealer
from kit.drawing.scene import Scene
from kit.learner_code.rulebook import Using
from kit.sessions.clock import Clock
from kit.widgets.board import ARROWS, Board

LAST_PRESS = 1.0  # seconds: an Enter this soon after a race was meant for a card, not for the next round
REPEAT = 0.12  # seconds: nobody has looked at a new card by then, so the key is held or bouncing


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
) -> "BananaTable":
    """Open a table for a game of Blue Banana, for 2 to 5 players in all.

    people    0 to 3; two or three share the keyboard
    bots      a level for each bot: "easy", "medium" or "hard"
    using     your own rule functions, which the table obeys whether they are right or wrong
    position  a Game to play instead of a new deal
    keys      nine for each person, row by row with the banana in the middle: ["qweasdzxc"]
    legend    whether the true colors are shown
    """
    seats = seat_players(people, bots, keys)
    if position is None:
        game = Game.deal(len(seats), seed, start_tokens, using=using)
    elif not isinstance(position, Game):
        raise ValueError(f"`position` is a banana.Game, not {position!r}.")
    elif position.players != len(seats):
        raise ValueError(
            f"The position has {position.players} players, but people and bots make {len(seats)}."
        )
    else:
        game = position.with_rules(using) if using else position
    return BananaTable(game, seats, seed=seed, redeal=position is None, legend=legend, animate=animate)


class BananaTable(Board):
    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        *,
        seed: int | None = None,
        redeal: bool = True,
        legend: bool = True,
        animate: bool = True,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(name="Blue Banana", size=(WIDTH, HEIGHT), animate=animate, clock=clock)
        self._dealer = dealer = Dealer(self, seats, game, seed, redeal=redeal)
        dealer.show(legend=bool(legend), keys=dealer.people > 1)
        self._notice = ""
        self._last_key = "", 0.0  # and when it came
        self._go_button = self.add_button("Start", dealer.go_on)
        self._pause_button = self.add_button("Pause", dealer.pause)
        self.add_button("New game", dealer.new_game, quiet=True)
        self.add_switch("True colors", bool(legend), lambda shown: dealer.show(legend=shown))
        if levels := {seat.level for seat in seats if seat.level}:
            mixed = ["mixed"] * (len(levels) > 1)
            self.add_choice("Bots", [*mixed, *LEVELS], (mixed or [*levels])[0], partial(self._level, seats))
        self.note(messages.how_to_play(seats))
        self.refresh()

    @property
    def state(self) -> Game:
        return self._dealer.game

    def apply(self, action: Action) -> None:
        """Play any player's action from code. `Reveal()` starts the race at once, bots and all."""
        with self.changing():
            self._dealer.carry_out(action)

    def _level(self, first_seats: Sequence[Seat], level: str) -> None:
        """The bots change level from the next countdown on."""
        self._dealer.seats = tuple(
            replace(seat, level=level) if seat.level and level in LEVELS else seat for seat in first_seats
        )

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        dealer, target = self._dealer, target_at(x, y)
        dealer.show(cursor=None)
        if dealer.stage in ("judging", "winners"):
            if results.BUTTON.contains(x, y):
                dealer.go_on()
        elif dealer.stage in ("waiting", "paused") and target == "banana":
            dealer.go_on()
        elif target is not None:
            self._reach(0, target)

    def on_key(self, key: str) -> None:
        (last, when), self._last_key = self._last_key, (key, self.clock.now())
        if key in ARROWS:
            self._move_cursor(*ARROWS[key])
        elif key == last and self.clock.now() < when + REPEAT:
            return
        elif key in ("Enter", " "):
            self._confirm()
        elif aim := aim_of(key, self._dealer.seats):
            self._dealer.show(keys=True)
            self._reach(*aim)

    def on_hidden(self) -> None:
        self._dealer.pause()

    def _confirm(self) -> None:
        dealer, cursor = self._dealer, self._dealer.extras.cursor
        if dealer.stage == "stuck" or (
            dealer.stage == "judging" and self.clock.now() < dealer.since + LAST_PRESS
        ):
            return
        if dealer.is_racing and cursor is not None:
            return self._reach(0, cursor)
        dealer.go_on()
        if dealer.people == 1:
            dealer.show(cursor=0, keys=True)

    def _move_cursor(self, down: int, right: int) -> None:
        dealer, cursor = self._dealer, self._dealer.extras.cursor
        if dealer.stage in ("judging", "winners"):
            return
        row, col = divmod(PLACES.index(cursor or 0), 3)
        if cursor is not None:
            row, col = min(max(row + down, 0), 2), min(max(col + right, 0), 2)
        dealer.show(cursor=PLACES[3 * row + col], keys=True)
        self.announce(messages.place_text(self.state, PLACES[3 * row + col]))

    def _reach(self, player: int, target: Target) -> None:
        dealer = self._dealer
        if not dealer.people:
            self.say("The bots are playing on their own. To join them: banana.play(people=1).")
        elif dealer.stage == "race":
            dealer.reach(player, target)
        elif dealer.stage == "countdown":
            self.say("Not yet! Wait for the countdown.")
        elif dealer.stage in ("waiting", "paused"):
            self.say(f"Press {dealer.next_step} first.")

    # Showing

    def refresh(self) -> None:
        dealer = self._dealer
        self._go_button.description = dealer.next_step
        self.quieten(self._go_button, dealer.is_racing)
        self.quieten(self._pause_button, not dealer.is_running)
        self.credit(self.state.rules.theirs)
        if (notice := dealer.notice()) != self._notice:  # or it would wipe what the board itself reports
            self._notice = notice
            self.warn(notice)
        super().refresh()

    def scene(self) -> Scene:
        dealer = self._dealer
        if dealer.stage == "judging":
            return results.judging_scene(self.state, dealer.seats, self.progress, dealer.next_step)
        if dealer.stage == "winners":
            return results.winners_scene(self.state, dealer.seats, self.progress, dealer.next_step)
        return table_scene(self.state, dealer.seats, replace(dealer.extras, progress=self.progress))
