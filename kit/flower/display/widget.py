"""The Tactic Flower widget: clicks and keys go to the session, and the session is drawn."""

from kit.flower import messages
from kit.flower.bots import levels as bots
from kit.flower.display import table
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.rules import COLS, ROWS, Cell
from kit.flower.session import Session, player_of
from kit.language import _, pgettext
from kit.learner_code import guard
from kit.learner_code.rulebook import Using
from kit.view.board import ARROWS, Board, refuse_while_checking
from kit.view.scene import Scene


@guard.idle_while_loading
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
    refuse_while_checking()
    match = Match(seed, player_of(first, "first"), withdraw, using=using, position=position)
    return FlowerBoard(Session(match, opponent, side=player_of(side, "side"), seed=seed, animate=animate))


class FlowerBoard(Board[Session]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, name=_("Tactic Flower"), size=table.SIZE)
        self._cursor: Cell | None = None
        self._withdraw_button = self.add_button(_("Withdraw"), session.withdraw)
        self._pass_button = self.add_button(_("Pass"), session.pass_turn)
        self._next_button = self.add_button(_("Next round"), self._next_round)
        self._stand_in_button = self.add_button(_("Use the kit's rule"), session.stand_in)
        self.add_button(_("Undo"), session.undo, quiet=True)
        self.add_button(_("Deal again"), session.deal_again, quiet=True)
        self._new_button = self.add_button(_("New match"), session.new_game)
        self.add_choice(
            _("Against"), list(session.opponents), session.opponent, lambda name: session.seat(opponent=name)
        )
        sides = [(name, player) for player, name in enumerate(messages.SIDE_NAMES)]
        self._side_choice = self.add_choice(
            _("You are"), sides, session.side, lambda side: session.seat(side=side)
        )
        self.refresh()

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        self._cursor = None
        if cell := table.cell_at(x, y):
            self.session.choose(cell)
        elif self.state.round.winner is not None and table.BANNER.contains(x, y):
            self.session.go_on()
        else:
            self.session.lit.put_down()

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
            down, right = ARROWS.get(key, (0, 0))
            row, col = (self._cursor[0] + down, self._cursor[1] + right) if self._cursor else (0, 0)
            self._cursor = min(max(row, 0), ROWS - 1), min(max(col, 0), COLS - 1)
            self.announce(messages.what_is_on(self._cursor, session.lit))

    def _next_round(self) -> None:
        if self.state.winner is None:  # a late click must not start a new match
            self.session.go_on()

    # Showing

    def update_panel(self) -> None:
        session, match = self.session, self.session.state
        is_on = match.round.winner is None
        self.note(messages.how_to_play(match.rules))
        self.quieten(self._withdraw_button, session.lit.leaving is None)
        self.quieten(self._pass_button, not match.round.may_pass)
        self.quieten(self._new_button, match.winner is None)
        self.offer(self._withdraw_button, is_on)
        self.offer(self._pass_button, is_on)
        self.offer(self._next_button, not is_on and match.winner is None)
        self.offer(self._stand_in_button, bool(session.faults.keys() & match.rules.theirs))
        self.offer(self._side_choice, session.bot is not None)

    def scene(self) -> Scene:
        session, match, lit, progress = (
            self.session,
            self.session.state,
            self.session.lit,
            self.session.progress,
        )
        picked = [lit.picked] if lit.picked else lit.leaving or ()
        free = () if lit.picked or lit.leaving is not None or session.is_bots_turn else lit.free
        return table.Table(
            insects=match.round.insects,
            shown=lit.shown,
            scores=match.scores,
            captions=[self._caption(player) for player in (0, 1)],
            round_number=match.round_number,
            active=next(p for p in (match.winner, match.round.winner, match.round.player) if p is not None),
            free=free,
            targets=lit.targets,
            picked=picked,
            pattern=lit.pattern,
            trail=lit.trail,
            cursor=self._cursor,
            banner=messages.banner(match, short=self.is_small),
            champion=match.winner,
            flight=session.flight if progress < 1 else None,
            progress=progress,
            rounds=None if match.rules.changed("match_winner") else 3,
            own_scoring=_("Your rules decide what scores.") if match.rules.changed("round_points") else "",
            large=self.is_small,
        ).scene(messages.text_form(match, lit, picked, free))

    def _caption(self, player: int) -> str:
        session, position = self.session, self.state.round
        if position.winner is None and player == position.player:
            return _("thinking ...") if session.is_bots_turn else messages.turn_caption(session.lit)
        if session.bot is None:
            return messages.in_hand(position, player)
        return pgettext("who plays a side", "you") if player == session.side else session.opponent
