"""The Blue Banana widget: clicks and keys go to the session, and the session is drawn."""

from functools import partial

from kit.banana import messages
from kit.banana.display import results
from kit.banana.display.art import HEIGHT, WIDTH
from kit.banana.display.table import Look, table_scene, target_at
from kit.banana.players import LEVEL_NAMES, TARGETS, Target, aim_of
from kit.banana.session import Session
from kit.language import _, pgettext
from kit.view.board import ARROWS, Board, moved_cursor
from kit.view.scene import Scene

LAST_PRESS = 1.0  # seconds: an Enter this soon after a race was meant for a card, not for the next round
REPEAT = 0.12  # seconds: nobody has looked at a new card by then, so the key is held or bouncing


class BananaTable(Board[Session]):
    def __init__(self, session: Session, *, legend: bool = True) -> None:
        super().__init__(session, name=_("Blue Banana"), size=(WIDTH, HEIGHT))
        self._legend = bool(legend)
        self._uses_keys = session.people > 1
        self._cursor: Target | None = None
        self._last_key = "", 0.0  # and when it came
        self._go_button = self.add_button(session.next_step, session.go_on)
        self._pause_button = self.add_button(_("Pause"), session.pause)
        self.add_button(_("New game"), session.new_game, quiet=True)
        self._undo_button = self.add_button(_("Back to the last game"), session.undo, quiet=True)
        self.add_switch(_("True colors"), self._legend, partial(setattr, self, "_legend"))
        if levels := {seat.level for seat in session.seats if seat.level}:
            offered = [(name, level) for level, name in LEVEL_NAMES.items()]
            chosen = min(levels)
            if len(levels) > 1:
                chosen = ""
                offered.insert(0, (pgettext("level", "mixed"), chosen))
            self.add_choice(_("Bots"), offered, chosen, lambda level: session.seat(level=level))
        if self._uses_keys:
            self.add_class("kit-needs-keys")
        self.refresh()

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        session = self.session
        target = target_at(x, y)
        self._cursor = None
        if session.stage in ("judging", "winners"):
            if results.BUTTON.contains(x, y):
                session.go_on()
        elif session.stage in ("waiting", "paused") and target == "banana":
            session.go_on()
        elif target is not None:
            session.reach(0, target)

    def on_waking_press(self, x: float, y: float) -> None:
        if self.session.stage == "race" and self._uses_keys:
            self.session.news = _("The table has the keys now. That click grabbed nothing.")
        else:
            self.on_press(x, y)

    def on_key(self, key: str) -> None:
        last, when = self._last_key
        self._last_key = key, self.clock.time()
        if key in ARROWS:
            self._move_cursor(key)
        elif key == last and self.clock.time() < when + REPEAT:
            return
        elif key in ("Enter", " "):
            self._confirm()
        elif aim := aim_of(key, self.session.seats):
            self._uses_keys = True
            self.session.reach(*aim)

    def on_away(self) -> None:
        if self.session.people:
            self.session.pause()

    def on_hidden(self) -> None:
        self.session.pause()

    def _confirm(self) -> None:
        session = self.session
        is_late = session.stage == "judging" and self.clock.time() < session.since + LAST_PRESS
        if session.stage == "stuck" or is_late:
            return
        if session.is_racing and self._cursor is not None:
            return session.reach(0, self._cursor)
        session.go_on()
        if session.people == 1:
            self._cursor = 0
            self._uses_keys = True

    def _move_cursor(self, key: str) -> None:
        if self.session.stage in ("judging", "winners"):
            return
        at = None if self._cursor is None else divmod(TARGETS.index(self._cursor), 3)
        row, col = moved_cursor(at, key, 3, 3)
        self._cursor = TARGETS[3 * row + col]
        self._uses_keys = True
        if not self.session.is_covered:
            self.announce(messages.target_text(self.state, self._cursor))

    # Showing

    def update_panel(self) -> None:
        session, game = self.session, self.session.state
        self._go_button.description = session.next_step
        self.set_quiet(self._go_button, session.is_racing)
        self.set_quiet(self._pause_button, not session.is_ticking)
        self.set_visible(self._undo_button, bool(session.undos))
        if session.is_covered:
            self.announce(_("The cards are covered."))
        # On a small screen, the note says what the picture leaves out.
        if self.is_small and session.stage == "judging":
            self.note(messages.card_by_card(game, session.seats))
        elif self.is_small and self._legend:
            self.note(f"{messages.TRUE_COLORS}\n{messages.how_to_play(session.seats)}")
        else:
            self.note(messages.how_to_play(session.seats))

    def scene(self) -> Scene:
        session = self.session
        game, seats, progress = session.state, session.seats, session.progress
        if session.stage == "judging":
            return results.judging_scene(game, seats, progress, session.next_step, large=self.is_small)
        if session.stage == "winners":
            return results.winners_scene(game, seats, progress, session.next_step)
        middles = {"race": "", "countdown": str(session.count), "stuck": "!"}
        look = Look(
            middle=middles.get(session.stage, session.next_step),
            covered=session.is_covered,
            large=self.is_small,
            legend=self._legend,
            keys=self._uses_keys,
            cursor=self._cursor,
            too_late=session.too_late,
            flight=session.flight,
            progress=progress,
        )
        return table_scene(game, seats, look)
