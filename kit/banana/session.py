"""A game in progress: countdown, race, judging and winners, and what can be undone. No widget."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from kit.banana import messages
from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.bots import Race, bots_random
from kit.banana.game import Game
from kit.banana.players import LEVELS, Seat, Target
from kit.errors import RuleFault
from kit.language import _
from kit.view.clock import Clock
from kit.view.session import BaseSession

# In seconds.
BEAT = 0.7  # of the countdown
TOO_LATE = 0.6  # a hand that lands this soon after another's had set out for the same card
DOUBLE = 0.5  # a hand that lands on a pile again this soon may not have meant to
REFUSAL = 1.2  # how long an ignored grab shows why
JUDGING = 2.4
WATCHING = 7.0  # how long bots alone leave a judging on show

Stage = Literal["waiting", "countdown", "race", "paused", "stuck", "judging", "winners"]


class Session(BaseSession):
    """With `redeal`, the games after `game` are shuffled. The words `for_players` number no pile."""

    state: Game
    stage: Stage
    flight: tuple[int, int] | None  # the player and pile of the grab that is in the air
    refused: dict[int, tuple[Target, str]]  # player: what they have just reached for in vain, and why

    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        *,
        seed: int | None = None,
        redeal: bool = True,
        animate: bool = True,
        for_players: bool = False,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(animate=animate, clock=clock)
        self._first = game
        self._redeal = redeal
        self._rng = bots_random(seed)
        self.for_players = for_players
        self.seats = self.chosen_seats = tuple(seats)
        self._last_reaches: dict[int, tuple[Target, float]] = {}  # player: for what, and when
        self._set_table(game)

    @property
    def people(self) -> int:
        return sum(seat.level is None for seat in self.seats)

    @property
    def is_racing(self) -> bool:
        return self.stage in ("countdown", "race")

    @property
    def is_covered(self) -> bool:
        """While a race stands still, nobody may study the cards."""
        return self.state.phase == "race" and self.stage in ("paused", "countdown")

    @property
    def next_step(self) -> str:
        """What `go_on` would do, as a button's label."""
        if self.stage == "judging":
            return _("Results") if self.state.phase == "over" else _("Next round")
        labels = {"paused": _("Resume"), "stuck": _("Use the kit's rule"), "winners": _("Play again")}
        return labels.get(self.stage, _("Start"))

    # A person's commands

    def apply(self, action: Action) -> None:
        """Any player's action. `Reveal()` starts the race at once, bots and all."""
        try:
            self.state = self.state.apply(action)
        except RuleFault as fault:
            self.faults[fault.function] = str(fault)
            return self._after_fault(fault, action)
        match action:
            case Reveal():
                self._printed = ""
                self._race()
                self.animate(0.3)
            case Grab(player, pile):
                self._last_grabs[pile] = player, self.clock.time()
                self.flight = player, pile
                self.news = messages.grab_text(action, self.state, self.seats, plain=self.for_players)
                self.sound("grab")
                self.animate(0.3)
            case TakeBanana():
                self._judge()

    def reach(self, player: int, target: Target, *, again: bool = False) -> None:
        """A person's hand lands; `again` if the browser takes it for the second half of a double click."""
        now = self.clock.time()
        last, when = self._last_reaches.get(player, (None, now))
        self._last_reaches[player] = target, now
        is_double = last == target and (again or now - when < DOUBLE)
        if not self.people:
            self.news = messages.only_bots(plain=self.for_players)
        elif self.stage in messages.TOO_EARLY:
            self._refuse(player, target, _("Not yet!"), messages.TOO_EARLY[self.stage])
        elif self.stage == "race" and target == "banana":
            self.apply(TakeBanana(player))
        elif self.stage == "race" and target != "banana":
            self._grab(player, target, is_double)

    def _grab(self, player: int, pile: int, is_double: bool) -> None:
        game = self.state
        card = game.tops[pile] if pile < len(game.piles) else None
        rival, when = self._last_grabs.get(pile, (player, 0))
        if rival != player and self.clock.time() - when <= TOO_LATE:
            self._refuse(player, pile, _("Too late!"), messages.too_late(self.seats[rival]))
        elif card is None:
            self._refuse(player, pile, _("Empty!"), _("There is no card there."))
        elif is_double and not game.rules.matches(card, game.tasks):
            # Whoever is after a matching card has looked at it. This one may never have been seen.
            news = _("That was a double press, so the next card stays. It costs nothing.")
            self._refuse(player, pile, _("Only one!"), news)
        else:
            self.refused.pop(player, None)
            self.apply(Grab(player, pile))

    def _refuse(self, player: int, target: Target, tag: str, news: str) -> None:
        def forget() -> None:
            if self.refused.get(player) is refusal:
                del self.refused[player]

        self.refused[player] = refusal = target, tag
        self.news = news
        self.sound("refuse")
        self.later(REFUSAL, forget)

    def go_on(self) -> None:
        if self.is_result_held:
            return
        if self.stage == "stuck":
            self.stand_in()
        elif self.stage == "winners":
            self.new_game()
        elif self.state.phase == "over":
            self._enter("winners", messages.winners_text(self.state, self.seats))
            self.animate(1.2)
            self.hold_result()
            has_lost = self.people and min(self.state.winners) >= self.people
            self.sound("lose" if has_lost else "win")
        elif not self.is_racing:
            self._count_down(3)

    def pause(self) -> None:
        if self.is_racing:
            self._enter("paused", _("Paused. Nobody grabs until you press Resume."))
        elif self.is_ticking:
            self._enter("judging", self.news)

    def new_game(self) -> None:
        game = self._first
        if self._redeal:
            game = Game.deal(game.players, self._rng.getrandbits(32), game.tokens[0], using=game.rules)
        self._swap_for(game)

    def undo(self) -> None:
        """Go back to the game that was left for a new one. A grab can't be taken back."""
        self._swap_for(self._pop_undo())
        if self.state.phase == "race":
            self._enter("paused", _("The last game is back. Press Resume."))
        elif self.state.judging:
            self._judge()

    def resume(self, game: Game) -> None:
        """Take up a game that was kept. A race waits."""
        self._set_table(game)
        if game.phase == "race":
            self._enter("paused", _("Your game is back. Press Resume."))

    def stand_in(self) -> None:
        """Go on with the kit's own rule in place of each faulty one."""
        self._stand_ins.append(self._stand_in_news())
        self.state = self.state.with_rules(self._working_rules())
        self.faults = {}
        if self._unplayed:
            self.apply(self._unplayed)
        else:
            self._count_down(3)

    def seat(self, *, level: str | None) -> None:
        """The bots change level from the next countdown on. None gives each the one that it came with."""
        self.seats = tuple(
            replace(seat, level=level) if level and seat.level else seat for seat in self.chosen_seats
        )

    # From stage to stage

    def _enter(self, stage: Stage, news: str, *, count: int = 0) -> None:
        self.cancel_timers()
        self.stage = stage
        self.since = self.clock.time()
        self.news = news
        self.count = count  # of the countdown
        self.is_ticking = self.is_racing  # whether anything happens by itself
        self.flight, self.refused = None, {}
        self._last_grabs: dict[int, tuple[int, float]] = {}  # pile: who took from it, and when
        self._unplayed: Action | None = None

    def _swap_for(self, game: Game) -> None:
        if self.state.round:
            self.undos.append(self.state)
        self._set_table(game)

    def _set_table(self, game: Game) -> None:
        self.state = game
        self._forget_faults(game.rules)
        self._stand_ins: list[str] = []
        if self.for_players:
            self._enter("waiting", messages.short_welcome(self.people))
        else:
            self._enter("waiting", messages.welcome(game.rules, self.people))

    def _count_down(self, number: int) -> None:
        if number:
            self._enter("countdown", _("Get ready: 3, 2, 1 ..."), count=number)
            self.sound("tick")
            self.later(BEAT, partial(self._count_down, number - 1))
        elif self.state.phase == "ready":
            self.apply(Reveal())
        else:
            self._race()

    def _race(self) -> None:
        self._enter("race", " ".join([messages.tasks_text(self.state), _("Go!")]))
        self.sound("go")
        levels = {player: LEVELS[seat.level] for player, seat in enumerate(self.seats) if seat.level}
        Race(lambda: self.state, self.apply, self.later).enter(levels, self._rng)

    def _judge(self) -> None:
        assert self.state.judging
        summary = messages.short_summary if self.for_players else messages.judging_summary
        self._enter("judging", summary(self.state, self.state.judging, self.seats))
        self.animate(JUDGING)
        self.hold_result(JUDGING)
        has_slipped = any(verdict.mistakes for verdict in self.state.verdict[: self.people])
        self.sound("wrong" if has_slipped else "round")
        if not self.people:
            self.is_ticking = True
            self.later(WATCHING, self.go_on)

    # A learner's functions

    def notice(self) -> str:
        return "\n\n".join(filter(None, [*self._stand_ins, super().notice()]))

    def _after_fault(self, fault: RuleFault, action: Action | None = None) -> None:
        """There is no action if a bot has looked at a card through the learner's `matches`."""
        self._enter("stuck", messages.stuck(self.rules.name_of(fault.function), plain=self.for_players))
        self._unplayed = action
