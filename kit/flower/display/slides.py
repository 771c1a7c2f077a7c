"""Two things to step through with a slider: a recorded round, and the search for jump chains."""

from collections.abc import Iterator
from dataclasses import dataclass

from ipywidgets import Checkbox

from kit.flower.actions import Move, Pass, Place, Withdraw
from kit.flower.bots.records import Record
from kit.flower.display.picture import draw
from kit.flower.game import Round
from kit.flower.highlights import winning_cells
from kit.flower.messages import SIDE_NAMES, cell_list, in_hand, round_status
from kit.flower.rules import Cell, single_jumps
from kit.language import _
from kit.templating import render
from kit.view.live import Slides
from kit.view.svg import Picture

WIDTH = 400


class Replay(Slides):
    """`slider.value` is the number of actions played, and `state` the Round on show."""

    def __init__(self, record: Record[str]) -> None:
        self.record = record
        self._positions = record.positions()
        label = _("Show hidden flowers")
        self.all_flowers = Checkbox(description=label, indent=False, layout={"width": "auto"})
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
            ending=record.ending if played == len(record.actions) else "",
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


_TAKE = {"oldest": 0, "newest": -1}  # where in the list each is


def search_slides(position: Round, start: Cell, take: str) -> Slides:
    if take not in _TAKE:
        raise ValueError(_('take must be "oldest" or "newest", not {take!r}.', take=take))
    if not isinstance(position, Round):
        raise ValueError(_("The position must be a flower.Round, not {value!r}.", value=position))
    if start not in list(position.occupied):
        sentence = _("There is no insect on {cell!r}. The insects are on {cells}.")
        raise ValueError(sentence.format(cell=start, cells=sorted(position.occupied)))
    steps = list(_steps(position, start, _TAKE[take]))
    text = "\n\n".join([*(f"{step.story}\n{step.notes()}" for step in steps), repr(steps[-1].picture)])
    return Slides(lambda number: steps[number].html(), len(steps) - 1, label=_("Step"), text=text)


@dataclass(frozen=True)
class _Step:
    picture: Picture
    story: str
    to_visit: list[Cell]
    visited: list[Cell]

    def notes(self) -> str:
        return f"to_visit = {self.to_visit}\nvisited = {{{', '.join(map(str, self.visited))}}}"

    def html(self) -> str:
        template = "flower/display/templates/search_step.html"
        return render(template, picture=self.picture, story=self.story, notes=self.notes())


def _steps(position: Round, start: Cell, index: int) -> Iterator[_Step]:
    others = set(position.occupied) - {start}
    to_visit = [start]
    paths = {start: [start]}  # its keys are the lesson's `visited`

    def step(here: Cell, story: str) -> _Step:
        picture = draw(
            [{here if cell == start else cell for cell in side} for side in position.insects],
            start=here,
            path=paths[here],
            marks=dict.fromkeys(to_visit, "target"),
            labels={cell: len(path) - 1 for cell, path in paths.items()},
        )
        return _Step(picture, story, list(to_visit), list(paths))

    yield step(start, _("At first, both notes hold only the start, {cell}.", cell=start))
    while to_visit:
        here = to_visit.pop(index)
        story = [_("Take {cell} off to_visit.", cell=here)]
        for landing in sorted(single_jumps(here, others)):
            if landing in paths:
                story.append(_("One jump leads to {cell}, which is not new.", cell=landing))
            else:
                story.append(_("One jump leads to {cell}, which is new.", cell=landing))
                paths[landing] = [*paths[here], landing]
                to_visit.append(landing)
        if len(story) == 1:
            story.append(_("One jump leads to no tile."))
        yield step(here, " ".join(story))
    ending = _("Nothing is left on to_visit, so the search is over. It has found every tile in reach.")
    yield step(start, ending)
