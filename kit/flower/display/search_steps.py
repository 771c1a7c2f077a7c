"""The search for jump chains, one picture a step, with a slider to walk through it."""

from collections.abc import Iterator
from dataclasses import dataclass

from kit.flower.display.picture import draw
from kit.flower.game import Round
from kit.flower.rules import Cell, single_jumps
from kit.language import _
from kit.learner_code import guard
from kit.templating import render
from kit.view.slides import Slides
from kit.view.svg import Picture

_TAKE = {"oldest": 0, "newest": -1}  # where in the list each is


def watch_search(position: Round, start: Cell, *, take: str = "oldest") -> Slides:
    """Step through the search for the jump chains of the insect on `start`.

    `take` says which cell comes off the list: the "oldest" (breadth first) or the "newest".
    """
    if guard.is_active():
        raise RuntimeError(_("A search can't be shown while a function is being checked or loaded."))
    if take not in _TAKE:
        raise ValueError(_('take must be "oldest" or "newest", not {take!r}.', take=take))
    if not isinstance(position, Round):
        raise ValueError(_("The position must be a flower.Round, not {value!r}.", value=position))
    if start not in (insects := sorted(position.occupied)):
        raise ValueError(
            _("There is no insect on {cell!r}. The insects are on {cells}.", cell=start, cells=insects)
        )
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
        return render(
            "flower/display/templates/search_step.html",
            picture=self.picture,
            story=self.story,
            notes=self.notes(),
        )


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
        yield step(here, " ".join(story if story[1:] else [*story, _("One jump leads to no tile.")]))
    yield step(
        start, _("Nothing is left on to_visit, so the search is over. It has found every tile in reach.")
    )
