"""The Tactic Flower widget: clicks and keys become actions, and the bot takes its turns."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from kit.drawing.scene import Scene
from kit.errors import IllegalAction, RuleFault
from kit.flower import messages
from kit.flower.actions import Action, Pass
from kit.flower.bots import levels as bots
from kit.flower.display import table
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.players import THINKING, opponents, player_of
from kit.flower.rules import CELLS, COLS, ROWS, SIDES, Cell
from kit.flower.session import Sitting
from kit.learner_code.rulebook import Using
from kit.sessions.clock import Clock
from kit.widgets.board import ARROWS, FRAME, Board

CONFETTI = 2.0  # seconds
LONGEST_TURN = 6  # a wrong `next_turn` may never hand the turn back


def play(
    opponent: str | bots.Bot | None = None,
    *,
    using: Using = (),
    position: Round | None = None,
    seed: int | None = None,
    side: int | str = 0,
    first: int | str = 0,
    withdraw: str = "all",
    animate: bool = True,
) -> "FlowerBoard":
    """Open a board for a match of Tactic Flower.

    opponent  None for two people; "random", "easy", "medium" or "hard"; or a bot of your own
    using     your own rule functions, which the board obeys whether they are right or wrong
    position  a Round to start from
    side      yours against a bot: 0 or "butterflies", 1 or "firebugs"
    first     the side that starts
    withdraw  "all" insects at once, or "any" of them
    """
    match = Match(seed, player_of(first, "first"), withdraw, using=using, position=position)
    return FlowerBoard(match, opponent, side=player_of(side, "side"), seed=seed, animate=animate)


class FlowerBoard(Board):
    def __init__(
        self,
        match: Match,
        opponent: str | bots.Bot | None = None,
        *,
        side: int = 0,
        seed: int | None = None,
        animate: bool = True,
        clock: Clock | None = None,
    ) -> None:
        self._opponents, self._opponent = opponents(opponent, seed)
        super().__init__(name="Tactic Flower", size=table.SIZE, animate=animate, clock=clock)
        self._side, self._seed, self._matches = side, seed, 0
        self._opening = match.round
        self._sitting = Sitting(match)
        self._flight: table.Flight | None = None
        self._cursor: Cell | None = None
        self._bot_actions, self._bot_is_stuck = 0, False
        self._add_controls()
        self.note(messages.HOW_TO_PLAY)
        with self.changing():
            self._carry_on()
            self._tell()
            if not self.has_time:
                self._hurry_bot()

    @property
    def state(self) -> Match:
        return self._sitting.match

    def apply(self, action: Action) -> None:
        """Play an action from code. A bot answers at once, so the next line finds its move made."""
        with self.changing():
            self._hurry_bot()
            if refusal := self._command(partial(self._play, action)):
                raise refusal
            self._hurry_bot()

    # A person's commands

    def _add_controls(self) -> None:
        def button(label: str, command: Callable[[], None], *, quiet: bool = False) -> Any:
            return self.add_button(label, partial(self._command, command), quiet=quiet)

        self._withdraw_button = button("Withdraw", self._withdraw)
        self._pass_button = button("Pass", self._pass)
        self._next_button = button("Next round", self._next_round)
        self._stand_in_button = button("Use the kit's rule", self._stand_in)
        button("Undo", self._undo, quiet=True)
        button("Deal again", self._deal_again, quiet=True)
        self._new_button = button("New match", self._new_match)
        self.add_choice("Against", list(self._opponents), self._opponent, partial(self._seat, "_opponent"))
        sides = [(name, player) for player, name in enumerate(SIDES)]
        self._side_choice = self.add_choice("You are", sides, self._side, partial(self._seat, "_side"))

    def on_press(self, x: float, y: float) -> None:
        self._cursor = None
        if cell := table.cell_at(x, y):
            self._command(partial(self._choose, cell))
        elif self.state.round.winner is not None and table.BANNER.contains(x, y):
            self._command(self._go_on)
        else:
            self._command(self._sitting.put_down)

    def on_key(self, key: str) -> None:
        commands = {"w": self._withdraw, "p": self._pass, "u": self._undo}
        if key in commands:
            self._command(commands[key])
        elif key in ("Enter", " ") and self.state.round.winner is not None:
            self._command(self._go_on)
        elif key in ("Enter", " ") and self._cursor:
            self._command(partial(self._choose, self._cursor))
        elif key in ("Enter", " ", *ARROWS):
            self._move_cursor(*ARROWS.get(key, (0, 0)))

    def _move_cursor(self, down: int, right: int) -> None:
        row, col = (self._cursor[0] + down, self._cursor[1] + right) if self._cursor else (0, 0)
        self._cursor = cell = min(max(row, 0), ROWS - 1), min(max(col, 0), COLS - 1)
        lit = ", lit" if cell in self._sitting.targets else ""
        self.announce(messages.what_is_on(cell, self.state.round, self._sitting.shown) + lit)

    def _command(self, command: Callable[[], None]) -> IllegalAction | None:
        """Carry a command out, and say what came of it. Returns the refusal, if there was one."""
        try:
            command()
        except IllegalAction as refusal:
            self._sitting.news = str(refusal)
            return refusal
        except RuleFault as fault:
            if not self._bot_is_stuck:  # or it would seem to be about the person's last action
                self._sitting.news = "That could not be played."
            self._sitting.faults[fault.function] = str(fault)
        finally:
            self._tell()
        return None

    def _choose(self, cell: Cell) -> None:
        if self.state.round.winner is not None:
            raise IllegalAction("This round is over.")
        self._refuse_in_bots_turn()
        if action := self._sitting.choose(cell):
            self._play(action)

    def _withdraw(self) -> None:
        self._refuse_in_bots_turn()
        if action := self._sitting.choose_withdrawal():
            self._play(action)

    def _pass(self) -> None:
        self._refuse_in_bots_turn()
        self._play(Pass())

    def _refuse_in_bots_turn(self) -> None:
        if self._is_bots_turn():
            raise IllegalAction("It is not your turn yet.")

    def _play(self, action: Action, *, by_bot: bool = False) -> None:
        before = self.state.round
        self._sitting.play(action, undoable=not by_bot)
        self._carry_on(table.flight_of(action, before, self._sitting.trail), by_bot=by_bot)

    def _go_on(self) -> None:
        (self._next_round if self.state.winner is None else self._new_match)()

    def _next_round(self) -> None:
        self._deal(self.state.next_round(), "New tiles. The loser starts.")

    def _deal_again(self) -> None:
        self._deal(self.state.redeal(), "New tiles, and no points.")

    def _new_match(self) -> None:
        self._matches += 1
        seed = None if self._seed is None else f"{self._seed}, match {self._matches}"
        first = self._opening
        self._deal(Match(seed, first.player, first.withdraw, using=first.rules), "A new match.")

    def _deal(self, match: Match, news: str) -> None:
        self._sitting.replace(match, news)
        self._carry_on()

    def _undo(self) -> None:
        self._sitting.undo()
        self._carry_on()

    def _stand_in(self) -> None:
        self._sitting.stand_in()
        self._carry_on()

    def _seat(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self._sitting.put_down()
        self._carry_on()
        self._tell()

    # What happens by itself

    def _carry_on(self, flight: table.Flight | None = None, *, by_bot: bool = False) -> None:
        """The position has changed: show how, and wake the bot if it is next."""
        self.cancel_timers()
        self._flight, self._bot_is_stuck = flight, False
        self._bot_actions = self._bot_actions + 1 if by_bot else 0
        seconds = flight.seconds if flight and self.animated else 0
        self.animate(seconds, then=self._land)
        if self._is_bots_turn():
            self.later(max(seconds + FRAME, THINKING), partial(self._command, self._bot_plays))

    def _land(self) -> None:
        if self._flight and self.state.winner is not None:
            self.animate(CONFETTI)
        self._flight = None

    def _is_bots_turn(self) -> bool:
        position = self.state.round
        has_bot = self._opponents[self._opponent] is not None and not self._bot_is_stuck
        return has_bot and position.winner is None and position.player != self._side

    def _hurry_bot(self) -> None:
        while self._is_bots_turn():
            self._command(self._bot_plays)

    def _bot_plays(self) -> None:
        """When the bot can't play, the person may take its turn, so the game is never stuck."""
        self._bot_is_stuck = True
        if self._bot_actions >= LONGEST_TURN:
            raise RuleFault("next_turn", "With your next_turn, the bot's turn never ends.")
        if bot := self._opponents[self._opponent]:
            self._play(self._sitting.consult(bot), by_bot=True)

    # Showing

    def _tell(self) -> None:
        sitting, position = self._sitting, self.state.round
        if self._is_bots_turn():
            advice = f"The {SIDES[position.player]} are thinking ..."
        else:
            advice = "The bot can't play this turn, so you may. " * self._bot_is_stuck + sitting.advice()
        self.say(f"{sitting.news}\n{advice}".strip())
        self.warn(sitting.notice())
        self.credit(self.state.rules.theirs)
        self.quieten(self._withdraw_button, sitting.leaving is None)
        self.offer(self._withdraw_button, position.winner is None)
        self.offer(self._pass_button, position.winner is None)
        self.quieten(self._pass_button, not position.may_pass)
        self.quieten(self._new_button, self.state.winner is None)
        self.offer(self._next_button, position.winner is not None and self.state.winner is None)
        self.offer(self._stand_in_button, bool(sitting.faults.keys() & self.state.rules.theirs))
        self.offer(self._side_choice, self._opponents[self._opponent] is not None)

    def scene(self) -> Scene:
        sitting, match, progress = self._sitting, self.state, self.progress
        is_open = not (sitting.picked or sitting.leaving is not None or self._is_bots_turn())
        picked = [sitting.picked] if sitting.picked else sitting.leaving or ()
        free = sitting.free if is_open else ()
        lit: dict[str, Collection[Cell]] = {
            "Picked": picked,
            "It can go to": sitting.targets,
            "Winning pattern": sitting.pattern,
        }
        if set(free) != set(CELLS) - match.round.occupied:
            lit["Open for placing"] = free
        return table.Table(
            insects=match.round.insects,
            shown=sitting.shown,
            scores=match.scores,
            captions=[self._caption(player) for player in (0, 1)],
            round_number=match.round_number,
            active=next(p for p in (match.winner, match.round.winner, match.round.player) if p is not None),
            free=free,
            targets=sitting.targets,
            picked=picked,
            pattern=sitting.pattern,
            trail=sitting.trail,
            cursor=self._cursor,
            banner=messages.banner(match),
            champion=match.winner,
            flight=self._flight if progress < 1 else None,
            progress=progress,
        ).scene(messages.text_form(match, sitting.shown, lit))

    def _caption(self, player: int) -> str:
        position = self.state.round
        if position.winner is None and player == position.player:
            return "thinking ..." if self._is_bots_turn() else messages.turn_caption(position)
        if self._opponents[self._opponent] is None:
            return f"{position.in_hand(player)} in hand"
        return "you" if player == self._side else self._opponent
