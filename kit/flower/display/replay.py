"""A recorded round to step through with a slider."""

import os
from html import escape

from ipywidgets import Checkbox

from kit.flower.actions import Move, Pass, Place, Withdraw
from kit.flower.bots.records import Record, load_round
from kit.flower.display.picture import draw, winning_cells
from kit.flower.game import Round
from kit.flower.messages import cell_list, round_status
from kit.flower.rules import SIDES, Cell
from kit.learner_code import guard
from kit.learner_code.rulebook import Using
from kit.widgets.slides import Slides

WIDTH = 400


def replay(record: Record | str | os.PathLike[str], *, using: Using = ()) -> "Replay":
    """Step through one of an arena's `rounds`, or a saved round's file, with any rules that it needs."""
    if guard.is_active():
        raise RuntimeError("A replay can't be opened while a function is being checked or loaded.")
    if isinstance(record, str | os.PathLike):
        record = load_round(record, using=using)
    if not isinstance(record, Record):
        raise TypeError("replay takes one round, as in flower.replay(result.rounds[0]), or a file's name.")
    return Replay(record)


class Replay(Slides):
    """`slider.value` is the number of actions played, and `state` the Round on show."""

    def __init__(self, record: Record) -> None:
        self.record, self._positions = record, record.positions()
        self.all_flowers = Checkbox(description="Show hidden flowers", indent=False, layout={"width": "auto"})
        self.all_flowers.observe(self.refresh, "value")
        text = f"{record}\n{self._positions[-1]}"
        super().__init__(self._html, len(record.actions), label="Action", text=text)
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
        over = played == len(record.actions)
        lines = [
            f"<b>{escape(story)}</b>",
            f"<b>{escape(record.ending)}</b>" if over else round_status(position),
            "<br>".join(
                f"{side.capitalize()}: {escape(record.names[player])}, {position.in_hand(player)} in hand"
                for player, side in enumerate(SIDES)
            ),
        ]
        words = "".join(f'<p style="margin:0 0 8px">{line}</p>' for line in lines)
        return (
            '<div style="display:flex;flex-wrap:wrap;gap:4px 16px;align-items:flex-start;line-height:1.5">'
            f'{picture.html}<div style="flex:1 1 240px;font-size:15px" aria-live="polite">{words}</div></div>'
        )

    def _story(self, played: int) -> tuple[str, list[Cell], Cell | None]:
        """The last action in words, the way that its insect took, and where that is now."""
        if played == 0:
            return "The tiles are dealt.", [], None
        before = self._positions[played - 1]
        name = self.record.names[before.player]
        match action := self.record.actions[played - 1]:
            case Place(cell):
                return f"{name} places an insect on {cell}.", [], cell
            case Move(start, end):
                return f"{name} moves from {start} to {end}.", before.route(start, end) or [start, end], end
            case Withdraw():
                return f"{name} withdraws from {cell_list(action.cells)}.", [], None
            case Pass():
                return f"{name} passes.", [], None
