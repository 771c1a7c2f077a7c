"""The Blue Banana widget: clicks and keys go to the session, and the session is drawn."""

from dataclasses import replace
from functools import partial
from typing import Any

from kit.banana import keeping, messages
from kit.banana.display import results
from kit.banana.display.layout import Layout, layout_for
from kit.banana.display.pointers import pointers, task_sides
from kit.banana.display.table import Look, table_scene
from kit.banana.first_game import STEPS, FirstGame, Step
from kit.banana.players import LEVEL_NAMES, TARGETS, Target, aim_of
from kit.banana.session import Session
from kit.language import _, pgettext
from kit.view.board import ARROWS, Board, moved_cursor
from kit.view.scene import Scene


class BananaTable(Board[Session]):
    def __init__(self, session: Session, *, legend: bool = True) -> None:
        places = layout_for(session.people, len(session.seats) - session.people)
        size = places.width, places.height
        super().__init__(session, name=_("Blue Banana"), size=size, for_players=session.for_players)
        self._legend = bool(legend)
        self._uses_keys = False
        self._cursor: Target | None = None
        # Two places for buttons, so that a phone has room for the words.
        go = self._go_button = self.add_button(session.next_step, session.go_on, waits=True)
        self._pause_button = self.add_button(_("Pause"), session.pause, quiet=True, place_of=go)
        new = self._new_button = self.add_button(_("New game"), session.new_game, quiet=True)
        self._undo_button = self.add_button(
            _("Back to the last game"), session.undo, quiet=True, place_of=new
        )
        if isinstance(session, FirstGame):
            self._skip_button = self.add_button(_("Skip"), session.skip, quiet=True, place_of=new)
        self.add_switch(_("True colors"), self._legend, partial(setattr, self, "_legend"))
        if levels := {seat.level for seat in session.seats if seat.level}:
            offered = [(name, level) for level, name in LEVEL_NAMES.items()]
            chosen = min(levels)
            if len(levels) > 1:
                chosen = ""
                offered.insert(0, (pgettext("level", "mixed"), chosen))
            self.add_choice(_("Bots"), offered, chosen, lambda level: session.seat(level=level))
        if session.people > 1:
            self.add_class("kit-needs-keys")
        self.refresh()

    @property
    def places(self) -> Layout:
        people = self.session.people
        return layout_for(people, len(self.session.seats) - people, upright=self.is_upright)

    @property
    def is_teaching(self) -> bool:
        return self._step is not None

    @property
    def _step(self) -> Step | None:
        return self.session.step if isinstance(self.session, FirstGame) else None

    def kept(self) -> dict[str, Any]:
        """Plain data, from which `open_game` goes on with this game."""
        return keeping.kept(self.session)

    # Pointer and keys

    def on_press(self, x: float, y: float) -> None:
        session = self.session
        aim = self.places.aim_at(x, y)
        is_on_start = aim and aim[1] == "banana" and session.stage in ("waiting", "paused")
        is_on_taught_task = self.is_teaching and self.places.tasks.contains(x, y)
        self._cursor = None
        if session.stage in ("judging", "winners"):
            if results.button_box(self.places).contains(x, y):
                session.go_on()
        elif is_on_start or is_on_taught_task:
            session.go_on()
        elif aim:
            session.reach(*aim)

    def on_second_press(self, x: float, y: float) -> None:
        if self.session.stage == "race" and (aim := self.places.aim_at(x, y)):
            self.session.reach(*aim, again=True)

    def on_waking_press(self, x: float, y: float) -> None:
        if self.session.stage == "race" and self.session.people > 1 and not self.for_players:
            self.session.news = _("The table has the keys now. That click grabbed nothing.")
        else:
            self.on_press(x, y)

    def on_key(self, key: str) -> None:
        if key in ARROWS:
            self._move_cursor(key)
        elif key in ("Enter", " "):
            self._confirm()
        elif aim := aim_of(key, self.key_code, self.session.seats):
            self._uses_keys = True
            self.session.reach(*aim)

    def on_away(self) -> None:
        if self.session.people:
            self.session.pause()

    def on_hidden(self) -> None:
        self.session.pause()

    def _confirm(self) -> None:
        session = self.session
        if session.stage == "stuck":
            return
        if session.is_racing and self._cursor is not None:
            return session.reach(0, self._cursor)
        session.go_on()
        if session.people == 1:
            self._uses_keys = True
            self._cursor = None if self.is_teaching else 0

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
        session, step = self.session, self._step
        self._go_button.description = session.next_step
        can_pause = session.is_ticking and not step
        can_go_back = bool(session.undos) and session.stage == "waiting"
        self.set_quiet(self._go_button, bool(step and step.targets))
        self.set_visible(self._go_button, not can_pause)
        self.set_visible(self._pause_button, can_pause)
        self.set_visible(self._new_button, not step and not can_go_back)
        self.set_visible(self._undo_button, can_go_back)
        if isinstance(session, FirstGame):
            self.set_visible(self._skip_button, bool(step))
        if session.is_covered:
            self.announce(_("The cards are covered."))
        elif self.for_players and session.flight:
            self.announce(messages.target_text(self.state, session.flight[1]))
        elif self.for_players and session.stage == "waiting":
            self.announce(messages.keys_text(session.seats))
        self.note(self._note())

    def _note(self) -> str:
        session = self.session
        if self._step:
            return _("Step {number} of {steps}", number=STEPS.index(self._step) + 1, steps=len(STEPS))
        if self.for_players:
            return ""
        # On a small screen, the note says what the picture leaves out.
        if self.is_small and session.stage == "judging":
            return messages.card_by_card(session.state, session.seats)
        if self.is_small and self._legend:
            return f"{messages.TRUE_COLORS}\n{messages.how_to_play(session.seats)}"
        return messages.how_to_play(session.seats)

    def scene(self) -> Scene:
        session, places, step = self.session, self.places, self._step
        game, seats, progress = session.state, session.seats, session.progress
        if session.stage == "judging":
            return results.judging_scene(
                game, seats, places, progress, session.next_step, large=self.is_small
            )
        if session.stage == "winners":
            return results.winners_scene(game, seats, places, progress, session.next_step)
        middles = {"race": "", "countdown": str(session.count), "stuck": "!"}
        look = Look(
            middle=middles.get(session.stage, session.next_step),
            covered=session.is_covered,
            large=self.is_small,
            legend=self._legend,
            keys=self._uses_keys or (session.people > 1 and not self.is_upright and not self.is_small),
            numbered=not self.for_players,
            cursor=self._cursor,
            refused=session.refused,
            flight=session.flight,
            progress=progress,
            tasks=task_sides(step) if step else (),
        )
        scene = table_scene(game, seats, places, look)
        if step and isinstance(session, FirstGame):
            scene = replace(scene, shapes=(*scene.shapes, *pointers(session, step, places)))
        return replace(scene, is_race=session.is_racing)
