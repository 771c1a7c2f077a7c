"""A recorded round to step through with a slider."""

import os

from ipywidgets import Checkbox

from kit.flower.actions import Move, Pass, Place, Withdraw
from kit.flower.bots.records import Record, load_round
from kit.flower.display.picture import draw
from kit.flower.game import Round
from kit.flower.highlights import winning_cells
from kit.flower.messages import SIDE_NAMES, cell_list, in_hand, round_status
from kit.flower.rules import Cell
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.rulebook import Using
from kit.templating import render
from kit.view.slides import Slides

WIDTH = 400


def replay(record: Record | str | os.PathLike[str], *, using: Using = ()) -> "Replay":
    """Step through one of an arena's `rounds`, or a saved round's file, with any rules that it needs."""
    if guard.is_active():
        raise RuntimeError(_("A replay can't be opened while a function is being checked or loaded."))
    if isinstance(record, str | os.PathLike):
        record = load_round(record, using=using)
    if not isinstance(record, Record):
        raise TypeError(_("replay takes one round, as in flower.replay(result.rounds[0]), or a file's name."))
    return Replay(record)


class Replay(Slides):
    """`slider.value` is the number of actions played, and `state` the Round on show."""

    def __init__(self, record: Record) -> None:
        self.record, self._positions = record, record.positions()
        self.all_flowers = Checkbox(
            description=_("Show hidden flowers"), indent=False, layout={"width": "auto"}
        )
        self.all_flowers.observe(self.refresh, "value")
        text = f"{record}\n{self._positions[-1]}"
        super().__init__(self._html, len(record.actions), label=_("Action"), text=text)
        self.controls.children += (self.all_flowers,)

    @property
    def state(self) -> Round:
        return self._positions[int(self.slider.value)]

    def _html(self, played: int) -> str:
        position, record = self._positions[played], self.record
        story, path, changed = self._story(played)
        picture = draw(
            position.insects,
            flowers=position.flowers if self.all_flowers.value else position.visible,
            marks=dict.fromkeys(winning_cells(position), "pattern"),
            start=changed if position.winner is None else None,
            path=path,
            size=WIDTH,
        )
        return render(
            "flower/display/templates/replay.html",
            picture=picture,
            story=story,
            ending=played == len(record.actions) and record.ending,
            status=round_status(position),
            sides=[f"{SIDE_NAMES[p]}: {record.names[p]}, {in_hand(position, p)}" for p in (0, 1)],
        )

    def _story(self, played: int) -> tuple[str, list[Cell], Cell | None]:
        """The last action in words, the way that its insect took, and where that is now."""
        if played == 0:
            return _("The tiles are dealt."), [], None
        before = self._positions[played - 1]
        name = self.record.names[before.player]
        match action := self.record.actions[played - 1]:
            case Place(cell):
                return _("{name} places an insect on {cell}.", name=name, cell=cell), [], cell
            case Move(start, end):
                story = _("{name} moves from {start} to {end}.", name=name, start=start, end=end)
                return story, before.route(start, end) or [start, end], end
            case Withdraw():
                return _("{name} withdraws from {cells}.", name=name, cells=cell_list(action.cells)), [], None
            case Pass():
                return _("{name} passes.", name=name), [], None
