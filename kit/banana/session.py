"""The course of a game in real time: countdown, race, judging, winners."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from kit.banana import messages
from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.bots.levels import LEVELS, Target
from kit.banana.bots.race import Race, bots_random
from kit.banana.display.table import Extras
from kit.banana.game import Game
from kit.banana.players import Seat
from kit.errors import RuleFault
from kit.learner_code.unwritten import unwritten
from kit.sessions.clock import Callback
from kit.widgets.board import MOST_PRINTED, Board

# In seconds.
BEAT = 0.7  # of the countdown
TOO_LATE = 0.6  # a hand that lands this soon after another's had set out for the same card
JUDGING = 2.4
WATCHING = 7.0  # how long bots alone leave a judging on show

Stage = Literal["waiting", "countdown", "race", "paused", "stuck", "judging", "winners"]


class Dealer:
    """Runs games on a board's timers. `first` is the first game; with `redeal`, later ones are shuffled."""

    game: Game
    stage: Stage

    def __init__(
        self, board: Board, seats: Sequence[Seat], first: Game, seed: int | None, *, redeal: bool
    ) -> None:
        self._board, self._first, self._redeal = board, first, redeal
        self._rng = bots_random(seed)
        self.seats = tuple(seats)
        self.people = sum(seat.level is None for seat in seats)
        self.extras = Extras()
        self._set_table(first)

    def show(self, **changes: Any) -> None:
        self.extras = replace(self.extras, **changes)

    # Actions

    def carry_out(self, action: Action) -> None:
        try:
            self.game = self.game.apply(action)
        except RuleFault as fault:
            return self._stop_for(fault, action)
        match action:
            case Reveal():
                self._printed = ""
                self._race()
                self._board.animate(0.3)
            case Grab(player, pile):
                self._last_grabs[pile] = player, self._board.clock.now()
                self.show(flight=(player, pile))
                self._board.say(messages.grab_text(action, self.game, self.seats))
                self._board.animate(0.3)
            case TakeBanana():
                self._judge()

    def reach(self, player: int, target: Target) -> None:
        """A person's hand lands, in the race."""
        if target == "banana":
            return self.carry_out(TakeBanana(player))
        rival, when = self._last_grabs.get(target, (player, 0))
        if rival == player or self._board.clock.now() - when > TOO_LATE:
            return self.carry_out(Grab(player, target))
        self._board.say(f"Too late! {self.seats[rival].name} got that card first. It costs nothing.")
        self.show(too_late=target)
        self._board.later(0.9, partial(self.show, too_late=None))

    # From stage to stage

    @property
    def next_step(self) -> str:
        """What `go_on` would do, as a button's label."""
        if self.stage == "judging":
            return "Results" if self.game.phase == "over" else "Next round"
        labels = {"paused": "Resume", "stuck": "Use the kit's rule", "winners": "Play again"}
        return labels.get(self.stage, "Start")

    def go_on(self) -> None:
        if self.stage == "stuck":
            self._stand_in(self._unplayed)
        elif self.stage == "winners":
            self.new_game()
        elif self.game.phase == "over":
            self._enter("winners")
            self._board.say(messages.winners_text(self.game, self.seats))
            self._board.animate(1.2)
        elif not self.is_racing:
            self._count_down(3)

    @property
    def is_racing(self) -> bool:
        return self.stage in ("countdown", "race")

    def pause(self) -> None:
        if self.is_racing:
            self._enter("paused", "Resume")
            self._board.say("Paused. Nobody grabs until you press Resume.")
        elif self.is_running:
            self._enter("judging")

    def new_game(self) -> None:
        game = self._first
        if self._redeal:
            game = Game.deal(game.players, self._rng.getrandbits(32), game.tokens[0], using=game.rules)
        self._set_table(game)

    def _enter(self, stage: Stage, middle: str = "") -> None:
        self._board.cancel_timers()
        self.stage, self.since = stage, self._board.clock.now()
        self.is_running = self.is_racing  # whether anything happens by itself
        self._last_grabs: dict[int, tuple[int, float]] = {}  # pile: who took from it, and when
        self.show(middle=middle, flight=None, too_late=None)

    def _set_table(self, game: Game) -> None:
        self.game = game
        self._notices = unwritten(game.rules.functions)  # a learner's function: what there is to say about it
        self._printed = ""
        self._enter("waiting", "Start")
        self._board.say(messages.WELCOME if self.people else "Press Start to watch the bots race.")

    def _count_down(self, number: int) -> None:
        if number:
            self._enter("countdown", str(number))
            self._board.say("Get ready: 3, 2, 1 ...")
            self._board.later(BEAT, partial(self._count_down, number - 1))
        elif self.game.phase == "ready":
            self.carry_out(Reveal())
        else:
            self._race()

    def _race(self) -> None:
        self._enter("race")
        self._board.say(f"{messages.tasks_text(self.game)} Go!")
        levels = {player: LEVELS[seat.level] for player, seat in enumerate(self.seats) if seat.level}
        Race(lambda: self.game, self.carry_out, self._bots_timer).enter(levels, self._rng)

    def _judge(self) -> None:
        self._enter("judging")
        assert self.game.judging
        self._board.say(messages.judging_summary(self.game, self.game.judging, self.seats))
        self._board.animate(JUDGING)
        if not self.people:
            self.is_running = True
            self._board.later(WATCHING, self.go_on)

    # A learner's functions

    def notice(self) -> str:
        """What is wrong with them, and what they have printed in this round."""
        self._printed = (self._printed + self.game.rules.take_printed())[-MOST_PRINTED:]
        printed = [f"Printed:\n{self._printed.rstrip()}"] if self._printed else []
        return "\n".join([*self._notices.values(), *printed])

    def _bots_timer(self, seconds: float, callback: Callback) -> None:
        def ring() -> None:
            try:
                callback()
            except RuleFault as fault:  # the bot looked at a card through the learner's `matches`
                self._stop_for(fault, None)

        self._board.later(seconds, ring)

    def _stop_for(self, fault: RuleFault, action: Action | None) -> None:
        self._enter("stuck", "!")
        self._unplayed = action
        self._notices[fault.function] = str(fault)
        self._board.say(
            f"The game has stopped at your {fault.function}. Mend it and run this cell again, "
            "or press Use the kit's rule to finish this game."
        )

    def _stand_in(self, action: Action | None) -> None:
        """Go on with the kit's own rule in place of each faulty one."""
        theirs = self.game.rules.functions
        self.game = self.game.with_rules({name: theirs[name] for name in theirs if name not in self._notices})
        self._notices = {name: f"The kit's {name} stands in for yours." for name in self._notices}
        if action:
            self.carry_out(action)
        else:
            self._count_down(3)
