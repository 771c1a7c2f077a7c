"""The Tactic Flower widget: clicks, drags and keys go to the session, and the session is drawn."""

from typing import Any

from kit.flower import messages
from kit.flower.actions import Withdraw
from kit.flower.display import table
from kit.flower.display.arrangement import UPRIGHT, WIDE, Arrangement
from kit.flower.first_game import STEPS, FirstGame
from kit.flower.keeping import kept
from kit.flower.rules import COLS, ROWS, Cell
from kit.flower.session import Session
from kit.language import _
from kit.view.board import ARROWS, Board, moved_cursor
from kit.view.scene import Point, Scene


class FlowerBoard(Board[Session]):
    """A lesson's board."""

    def __init__(self, session: Session, *, for_players: bool = False) -> None:
        super().__init__(session, name=_("Tactic Flower"), size=table.SIZE, for_players=for_players)
        self._cursor: Cell | None = None
        self.add_button(_("Undo"), session.undo, quiet=True, repeats=True)
        self._withdraw_button = self.add_button(_("Withdraw"), session.withdraw)
        self._pass_button = self.add_button(_("Pass"), session.pass_turn)
        self._next_button = self.add_button(
            _("Next round"), self._go_on, waits=True, place_of=self._pass_button
        )
        self._deal_button = self.add_button(_("Deal again"), session.deal_again, quiet=True)
        self._add_other_buttons()
        self._stand_in_button = self.add_button(_("Use the kit's rule"), session.stand_in)
        opponents = list(session.opponents)
        self.add_choice(_("Against"), opponents, session.opponent, lambda name: session.seat(opponent=name))
        sides = [(name, player) for player, name in enumerate(messages.SIDE_NAMES)]
        self._side_menu = self.add_choice(_("You are"), sides, session.side, lambda n: session.seat(side=n))
        self.refresh()

    def _add_other_buttons(self) -> None:
        self.add_button(_("New match"), self.session.new_game, quiet=True, waits=True)

    @property
    def _at(self) -> Arrangement:
        return UPRIGHT if self.is_upright else WIDE

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        self._cursor = None
        if cell := self._at.cell_at(x, y):
            self.session.choose(cell)
        elif self.session.shows_result and self._at.banner.contains(x, y):
            self._go_on()
        else:
            self.session.highlights.put_down()

    def on_lift(self, start: Point) -> None:
        self._cursor = None
        self.session.lift(self._at.cell_at(*start))

    def on_drop(self, start: Point, end: Point | None) -> None:
        source, target = self._at.cell_at(*start), self._at.cell_at(*end) if end else None
        if target is None:
            self.session.highlights.put_down()
        elif target == source:  # a click with an unsteady hand, which leaves the insect picked
            self.session.highlights.is_dragging = False
        else:
            self.session.drop(source, target)

    def on_key(self, key: str) -> None:
        session = self.session
        commands = {"w": session.withdraw, "p": session.pass_turn, "u": session.undo}
        if key in commands:
            commands[key]()
        elif key in ("Enter", " ") and session.shows_result:
            self._go_on()
        elif key in ("Enter", " ") and self._cursor:
            session.choose(self._cursor)
        elif key in ("Enter", " ", *ARROWS):
            self._cursor = moved_cursor(self._cursor, key, ROWS, COLS)
            self.announce(messages.what_is_on(self._cursor, session.highlights))

    def _go_on(self) -> None:
        if self.session.shows_result and not self.session.is_result_held:
            self._cursor = None  # or one Enter too many would place an insect
            self.session.go_on()

    # Showing

    def update_panel(self) -> None:
        session, match = self.session, self.session.state
        self.note(self._how_to_play())
        self.set_quiet(self._withdraw_button, session.highlights.leaving is None)
        self.set_quiet(self._pass_button, not (match.round.may_pass and session.may_act))
        self.set_visible(self._pass_button, not session.shows_result)
        self.set_visible(self._next_button, session.shows_result)
        self._next_button.description = self._what_is_next()
        self.set_visible(self._stand_in_button, bool(session.faults.keys() & match.rules.theirs))
        self.set_visible(self._side_menu, session.bot is not None)

    def _how_to_play(self) -> str:
        return messages.how_to_play(self.session.rules)

    def _what_is_next(self) -> str:
        return _("Next round") if self.state.winner is None else _("Play again")

    def scene(self) -> Scene:
        return table.Table(
            self.session, self._at, self._cursor, large=self.is_small or self.is_upright
        ).scene()


class PlayersBoard(FlowerBoard):
    """The games page's board. It has fewer buttons at a time, and may begin with the first game."""

    session: FirstGame

    def __init__(self, session: FirstGame) -> None:
        self._announced = ""
        super().__init__(session, for_players=True)

    @property
    def is_teaching(self) -> bool:
        return self.session.step is not None

    def kept(self) -> dict[str, Any]:
        """Plain data, from which `open_game` goes on with this match."""
        return kept(self.session)

    def _add_other_buttons(self) -> None:
        session, place = self.session, self._deal_button
        self._new_button = self.add_button(
            _("New match"), session.new_game, quiet=True, waits=True, place_of=place
        )
        self._skip_button = self.add_button(_("Skip"), session.start_match, quiet=True, place_of=place)
        self._swap_button = self.add_button(
            "", session.swap_sides, quiet=True, place_of=self._withdraw_button
        )

    def update_panel(self) -> None:
        super().update_panel()
        session, match = self.session, self.session.state
        # Only a round that both sides have played in can be stuck.
        may_be_stuck = match.round.winner is None and len(match.played) > 1
        self.set_visible(self._skip_button, self.is_teaching)
        self.set_visible(self._deal_button, not self.is_teaching and may_be_stuck)
        self.set_visible(self._new_button, not self.is_teaching and not may_be_stuck and match.winner is None)
        may_swap = session.may_swap_sides and not self.is_teaching
        self._swap_button.description = (_("Play the firebugs"), _("Play the butterflies"))[session.side]
        self.set_visible(self._swap_button, may_swap)
        self.set_visible(self._withdraw_button, not may_swap)
        if session.step and session.may_act:
            self.set_quiet(self._withdraw_button, not isinstance(session.step.action, Withdraw))
        if session.exact_news != self._announced:
            self._announced = session.exact_news
            self.announce(session.exact_news)

    def _how_to_play(self) -> str:
        return "" if self.is_teaching or self.is_upright else super()._how_to_play()

    def _what_is_next(self) -> str:
        if not self.is_teaching:
            return super()._what_is_next()
        return _("Start the match") if self.session.step is STEPS[-1] else _("Next")

    def scene(self) -> Scene:
        kind = table.TeachingTable if self.is_teaching else table.Table
        return kind(self.session, self._at, self._cursor, large=self.is_small or self.is_upright).scene()
