"""A match on the games page: plain words, a bot that can be followed by eye, and an Undo that is fair."""

from kit.errors import IllegalAction
from kit.flower import messages
from kit.flower.actions import Action, Withdraw
from kit.flower.match import Match
from kit.flower.session import HOP, Flight, Session
from kit.language import _
from kit.view.clock import Callback

LOOKING = 0.7  # seconds to see a flower that the bot's next action may hide again
REGRETTING = 3  # seconds to undo a withdrawal, whose flowers were on show a moment ago


class RealMatch(Session):
    bots_hop = 0.42
    exact_news = ""  # the last action with its coordinates, for screen readers
    _withdrawn_at: float | None = None  # if the last action was a person's withdrawal

    def attempt(self, command: Callback) -> IllegalAction | None:
        refusal = super().attempt(command)
        if refusal and refusal.pointing:
            self.news = refusal.pointing
        return refusal

    def undo(self) -> None:
        if not self.undos and self.state.played:
            raise IllegalAction(_("No undo once a tile has been turned up: that would be a free look."))
        if self.undos and self._is_second_look(self.undos[-1]):
            raise IllegalAction(_("It is too late to undo the withdrawal: that would be a free look."))
        self._withdrawn_at = None
        super().undo()
        # The bot may have turned up a tile of a deal that is now undone, so that one never comes again.
        self.state = self.state.reshuffled()

    def _is_second_look(self, earlier: Match) -> bool:
        """Whether going back would show flowers that the players have had time to forget."""
        now, then = self.state.round, earlier.round
        is_fresh = self._withdrawn_at is not None and self.clock.time() - self._withdrawn_at <= REGRETTING
        return then.flowers == now.flowers and bool(then.occupied - now.occupied) and not is_fresh

    @property
    def may_swap_sides(self) -> bool:
        """Against a bot, until the person has acted. The butterflies open a match."""
        return self.bot is not None and not self.state.results and len(self.state.played) <= self.side

    def swap_sides(self) -> None:
        if self.may_swap_sides:
            self.side = 1 - self.side
            self.begin()

    def begin(self) -> None:
        """Deal a match that has nothing before it."""
        self.new_game()
        self.undos.clear()
        self.news = _("The match begins.")

    def resume(self, match: Match, last: Action | None) -> None:
        """Go on with a match that was kept. Its `last` action is played again, to show where things stand."""
        self._show(match, "")
        if last:
            self._play(last, by_bot=self.is_bots_turn)
        self._withdrawn_at = None

    def _play(self, action: Action, *, by_bot: bool = False, hop: float = HOP) -> None:
        before = self.state.round
        super()._play(action, by_bot=by_bot, hop=hop)
        self._withdrawn_at = self.clock.time() if isinstance(action, Withdraw) and not by_bot else None
        # Even a tile that was seen before counts: to look again is to check one's memory.
        has_turned_up = bool(self.state.round.occupied - before.occupied)
        if has_turned_up and self.undos and self.undos[-1].round.flowers == before.flowers:
            self.undos.clear()

    def _tell(self, flight: Flight) -> None:
        super()._tell(flight)
        self.exact_news = self.news
        words = messages.in_plain_words(flight.before, flight.action, flight.stops, self.highlights.shown)
        self.news = words if self.state.round.winner is None else ""  # a result gets all the room

    def _bots_pause(self) -> float:
        has_withdrawn = self.flight and isinstance(self.flight.action, Withdraw)
        return REGRETTING if has_withdrawn else LOOKING

    def _advice(self) -> str:
        return messages.plain_advice(self.state, self.highlights)
