"""A match in progress: who plays, whose turn it is, the bot's answers, what can be undone. No widget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from kit import games
from kit.errors import IllegalAction, RuleFault
from kit.flower import messages
from kit.flower.actions import Action, Move, Pass, Place
from kit.flower.bots import levels as bots
from kit.flower.game import Round
from kit.flower.highlights import Highlights
from kit.flower.match import Match
from kit.flower.rules import SIDES, Cell
from kit.language import _
from kit.learner_code.fault import shorten
from kit.view.clock import Clock
from kit.view.session import FRAME, READING, BaseSession

T = TypeVar("T")

HOP, TURN, CONFETTI = 0.26, 0.14, 2.0  # seconds for one hop, for a tile to turn over, and to celebrate
MOST_STOPS = 12  # of a chain on show; a right one has at most 6
LONGEST_TURN = 6  # a wrong `next_turn` may never hand the turn back
THINKING = 0.4  # seconds: a bot's budget, and also the least time that it is seen to think

_FRIEND = _("a friend")
_BOT_NAMES = {
    "random": _("random bot"),
    "easy": _("easy bot"),
    "medium": _("medium bot"),
    "hard": _("hard bot"),
}


@dataclass(frozen=True)
class Flight:
    """An action that is still in the air."""

    action: Action
    before: Round
    stops: Sequence[Cell]  # of a move, between its start and its end
    hop: float  # seconds for each hop; none for an insect that a hand has carried there

    @property
    def landing(self) -> Cell | None:
        match self.action:
            case Place(cell) | Move(end=cell):
                return cell
        return None

    @property
    def seconds_in_air(self) -> float:
        return (len(self.stops) + 1) * self.hop

    @property
    def seconds(self) -> float:
        return self.seconds_in_air + (TURN if self.landing else 0)


class Session(BaseSession):
    """`side` is the person's against a bot. With a `seed`, later matches repeat too."""

    state: Match
    bots_hop = HOP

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
        super().__init__(animate=animate, clock=clock)
        self.opponents, self.opponent = opponents(opponent, seed)
        self.side = side
        self._seed = seed
        self._matches = 0
        self.opening = match.round
        self._bot_actions = 0  # in a row
        self._show(match, "")
        if not self.has_time:
            self._hurry_bot()

    @property
    def bot(self) -> bots.Bot | None:
        return self.opponents[self.opponent]

    @property
    def is_bots_turn(self) -> bool:
        position = self.state.round
        can_play = self.bot is not None and not self._bot_is_stuck
        return can_play and position.winner is None and position.player != self.side

    @property
    def message(self) -> str:
        advice = self._advice()
        if self.is_bots_turn:
            advice = messages.THINKING[self.state.round.player]
        elif self._bot_is_stuck:
            advice = " ".join([_("The bot can't play this turn, so you may."), advice])
        return f"{self.news}\n{advice}".strip()

    @property
    def may_act(self) -> bool:
        """Whether it is up to a person to play."""
        return not self.shows_result and not self.is_bots_turn

    @property
    def shows_result(self) -> bool:
        """Whether play waits for `go_on`."""
        return self.state.round.winner is not None

    def _advice(self) -> str:
        return messages.what_to_do(self.state, self.highlights)

    # A person's commands

    def apply(self, action: Action) -> None:
        """A bot answers at once, so that the next line of code finds its move made."""
        self._hurry_bot()
        if refusal := self.attempt(lambda: self._play(action)):
            raise refusal
        self._hurry_bot()

    def choose(self, cell: Cell) -> None:
        if self.state.round.winner is not None:
            raise IllegalAction(_("This round is over."))
        self._take_turn(lambda: self.highlights.choose(cell))
        if self.highlights.picked:
            self.sound("lift")

    def lift(self, start: Cell | None) -> None:
        """Begin to drag an insect: the one on `start`, or else one from the hand."""
        self.highlights.put_down()
        if start:
            self.choose(start)
        else:
            self.sound("lift")
        self.highlights.is_dragging = True

    def drop(self, start: Cell | None, end: Cell) -> None:
        self.highlights.put_down()
        self._take_turn(lambda: Move(start, end) if start else Place(end), hop=0)

    def withdraw(self) -> None:
        self._take_turn(self.highlights.choose_withdrawal)

    def pass_turn(self) -> None:
        self._take_turn(Pass)

    def go_on(self) -> None:
        if self.state.winner is None:
            self._replace(self.state.next_round(), _("New tiles. The loser starts."))
        else:
            self.new_game()

    def deal_again(self) -> None:
        self._replace(self.state.redeal(), _("New tiles, and no points. Undo brings the old ones back."))

    def new_game(self) -> None:
        self._matches += 1
        seed = None if self._seed is None else f"{self._seed}, match {self._matches}"  # not text
        first = self.opening
        match = Match(seed, first.player, first.withdraw, using=first.rules)
        self._replace(match, _("A new match. Undo brings the old one back."))

    def undo(self) -> None:
        self._show(self._pop_undo().with_rules(self.rules), _("Undone."))
        self.sound("undo")

    def stand_in(self) -> None:
        """Go on with the kit's own rule in place of each faulty one."""
        self._show(self.state.with_rules(self._working_rules()), self._stand_in_news())

    def seat(self, *, opponent: str | None = None, side: int | None = None) -> None:
        self.opponent = opponent or self.opponent
        self.side = self.side if side is None else side
        self.highlights.put_down()
        self._carry_on()

    def _take_turn(self, decide: Callable[[], Action | None], *, hop: float = HOP) -> None:
        if self.is_bots_turn:
            raise IllegalAction(_("It is not your turn yet."))
        self.news = ""
        if action := decide():
            self._play(action, hop=hop)

    # From position to position

    def _replace(self, match: Match, news: str) -> None:
        self.undos.append(self.state)
        self._show(match, news)
        self.sound("flip")

    def _show(self, match: Match, news: str) -> None:
        self._forget_faults(match.rules)
        self.state = match
        self.news = news
        self.highlights = Highlights(match.round, self._ask)
        self._carry_on()

    def _play(self, action: Action, *, by_bot: bool = False, hop: float = HOP) -> None:
        before = self.state.round
        after = self.state.apply(action)
        if not by_bot:
            self.undos.append(self.state)
            self._forget_faults(after.rules)
        landed = self.highlights.landed if before.may_pass else set()
        self.state = after
        self.highlights = Highlights(after.round, self._ask)
        between = []
        if isinstance(action, Move):
            self.highlights.trail = self._stops(before, action)
            # A learner's path may lack either end.
            between = self.highlights.trail
            if between and between[-1] == action.end:
                between = between[:-1]
            if between and between[0] == action.start:
                between = between[1:]
        flight = Flight(action, before, between, 0 if isinstance(action, Pass) else hop)
        mine = after.round.insects[before.player]
        self.highlights.landed = {cell for cell in mine if cell in landed or cell == flight.landing}
        self._tell(flight)
        self._carry_on(flight, by_bot=by_bot)

    def _tell(self, flight: Flight) -> None:
        self.news = messages.what_happened(flight.before, flight.action, flight.stops, self.highlights.shown)

    def _carry_on(self, flight: Flight | None = None, *, by_bot: bool = False) -> None:
        """The position has changed: show how, and wake the bot if it is next."""
        self.cancel_timers()
        self.flight = flight
        self._bot_is_stuck = False
        self._bot_actions = self._bot_actions + 1 if by_bot else 0
        seconds = flight.seconds if flight and self.animated else 0
        if flight:
            self._sound_hops(flight)
            if self.state.round.winner is not None:
                self.hold_result(seconds + READING)
        self.animate(seconds, then=self._land)
        if self.is_bots_turn:
            self.later(max(seconds + self._bots_pause(), THINKING), self._bot_plays)

    def _sound_hops(self, flight: Flight) -> None:
        if not (self.animated and flight.hop):
            self.sound("place")
            return
        for number in range(1, len(flight.stops) + 1):
            self.later(number * flight.hop, lambda: self.sound("hop"))
        self.later(flight.seconds_in_air, lambda: self.sound("place"))

    def _land(self) -> None:
        has_flown, self.flight = self.flight is not None, None
        winner = self.state.round.winner if self.state.winner is None else self.state.winner
        if not has_flown or winner is None:
            return
        if self.bot and winner != self.side:
            self.sound("lose")
        else:
            self.sound("round" if self.state.winner is None else "win")
        if self.state.winner is not None:
            self.animate(CONFETTI)

    # The bot

    def _bots_pause(self) -> float:
        """Seconds between a landing and the bot's next action."""
        return FRAME

    def _hurry_bot(self) -> None:
        while self.is_bots_turn:
            self.attempt(self._bot_plays)

    def _bot_plays(self) -> None:
        """When the bot can't play, the person may take its turn, so the game is never stuck."""
        self._bot_is_stuck = True  # until it has acted
        position = self.state.round
        if self._bot_actions >= LONGEST_TURN:
            name = self.rules.name_of("next_turn")
            raise RuleFault("next_turn", _("With your {name}, the bot's turn never ends.", name=name))
        # A faulty rule stops the bot only if its action needs that rule.
        actions = self._ask(position.actions)
        if actions == []:
            raise IllegalAction(_("By your rules the bot has no action at all."))
        if self.bot:
            view = (position if actions else position.with_rules(())).view()
            self._play(bots.ask(self.bot, view, hear=self._add_printed), by_bot=True, hop=self.bots_hop)

    # A learner's functions

    def _after_fault(self, fault: RuleFault) -> None:
        # After a bot's fault, this news would seem to be about the person's last action.
        if not self._bot_is_stuck:
            self.news = _("That could not be played.")

    def _stops(self, before: Round, move: Move) -> list[Cell]:
        stops = self._ask(lambda: before.route(move.start, move.end), [move.start, move.end]) or []
        if stops[:1] + stops[-1:] != [move.start, move.end]:
            self.faults["jump_path"] = messages.wrong_path(self.rules, move, stops[:MOST_STOPS])
        return stops[:MOST_STOPS]

    def _ask(self, question: Callable[[], T | None], otherwise: T | None = None) -> T | None:
        """The answer, or `otherwise` if a learner's function fails, which the notice then tells."""
        try:
            return question()
        except RuleFault as fault:
            self.faults[fault.function] = str(fault)
            return otherwise


def player_of(side: object, option: str) -> int:
    """The side as 0 or 1. `option` names the argument, for the error."""
    if side not in (0, 1, *SIDES):
        complaint = _('{option} must be 0 or "butterflies", or 1 or "firebugs", not {side!r}.')
        raise ValueError(complaint.format(option=option, side=side))
    return int(side in (1, SIDES[1]))


def opponents(opponent: object, seed: int | None) -> tuple[dict[str, bots.Bot | None], str]:
    """Everybody on offer, by name, and the name of the one asked for."""
    offered: dict[str, bots.Bot | None] = {_FRIEND: None}
    offered |= {_BOT_NAMES[level]: bots.bot(level, seed=seed, seconds=THINKING) for level in bots.LEVELS}
    if opponent is None:
        return offered, _FRIEND
    if isinstance(opponent, str) and opponent in bots.LEVELS:
        return offered, _BOT_NAMES[opponent]
    if not callable(opponent):
        complaint = _("The opponent is one of {levels}, or a bot. Rule functions go in using=[...].")
        raise ValueError(complaint.format(levels=", ".join(map(repr, bots.LEVELS))))
    name = str(getattr(opponent, "__name__", _("your bot")))
    if name in games.rule_names():
        raise ValueError(
            _("{name} is a rule, not a bot. To play on it, write play(using=[{name}]).", name=name)
        )
    name = _BOT_NAMES.get(name, name) if isinstance(opponent, bots.Computer) else shorten(name, 15)
    return offered | {name: opponent}, name
