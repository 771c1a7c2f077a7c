"""The Tactic Flower widget: clicks and keys go to the session, and the session is drawn."""

from kit.flower import messages
from kit.flower.display import table
from kit.flower.rules import COLS, ROWS, Cell
from kit.flower.session import Session
from kit.language import _
from kit.view.board import ARROWS, Board, moved_cursor
from kit.view.scene import Scene


class FlowerBoard(Board[Session]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, name=_("Tactic Flower"), size=table.SIZE)
        self._cursor: Cell | None = None
        # Undo is pressed again and again, so it keeps its place while other buttons come and go.
        self.add_button(_("Undo"), session.undo, quiet=True).add_class("kit-steady")
        self._withdraw_button = self.add_button(_("Withdraw"), session.withdraw)
        self._pass_button = self.add_button(_("Pass"), session.pass_turn)
        self._next_button = self.add_button(_("Next round"), self._next_round)
        self._stand_in_button = self.add_button(_("Use the kit's rule"), session.stand_in)
        self.add_button(_("Deal again"), session.deal_again, quiet=True)
        self._new_button = self.add_button(_("New match"), session.new_game)
        opponents = list(session.opponents)
        self.add_choice(_("Against"), opponents, session.opponent, lambda name: session.seat(opponent=name))
        sides = [(name, player) for player, name in enumerate(messages.SIDE_NAMES)]
        self._side_menu = self.add_choice(_("You are"), sides, session.side, lambda n: session.seat(side=n))
        self.refresh()

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        self._cursor = None
        if cell := table.cell_at(x, y):
            self.session.choose(cell)
        elif self.state.round.winner is not None and table.BANNER.contains(x, y):
            self.session.go_on()
        else:
            self.session.highlights.put_down()

    def on_key(self, key: str) -> None:
        session = self.session
        commands = {"w": session.withdraw, "p": session.pass_turn, "u": session.undo}
        if key in commands:
            commands[key]()
        elif key in ("Enter", " ") and self.state.round.winner is not None:
            session.go_on()
        elif key in ("Enter", " ") and self._cursor:
            session.choose(self._cursor)
        elif key in ("Enter", " ", *ARROWS):
            self._cursor = moved_cursor(self._cursor, key, ROWS, COLS)
            self.announce(messages.what_is_on(self._cursor, session.highlights))

    def _next_round(self) -> None:
        if self.state.winner is None:  # a late click must not start a new match
            self.session.go_on()

    # Showing

    def update_panel(self) -> None:
        session, match = self.session, self.session.state
        is_on = match.round.winner is None
        self.note(messages.how_to_play(match.rules))
        self.set_quiet(self._withdraw_button, session.highlights.leaving is None)
        self.set_quiet(self._pass_button, not match.round.may_pass)
        self.set_quiet(self._new_button, match.winner is None)
        self.set_visible(self._withdraw_button, is_on)
        self.set_visible(self._pass_button, is_on)
        self.set_visible(self._next_button, not is_on and match.winner is None)
        self.set_visible(self._stand_in_button, bool(session.faults.keys() & match.rules.theirs))
        self.set_visible(self._side_menu, session.bot is not None)

    def scene(self) -> Scene:
        return table.Table(self.session, self._cursor, large=self.is_small).scene()
