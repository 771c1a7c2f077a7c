"""The search for jump chains, one picture a step, with a slider to walk through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from kit.drawing.svg import Picture
from kit.flower.display.picture import draw
from kit.flower.game import Round
from kit.flower.rules import Cell, single_jumps
from kit.learner_code import guard
from kit.widgets.slides import Slides

_TAKE = {"oldest": 0, "newest": -1}  # where in the list each is
_KEY = "A number says how many jumps the search took to a tile. A blue frame means: still on to_visit."


def watch_search(position: Round, start: Cell, *, take: str = "oldest") -> Slides:
    """Step through the search for the jump chains of the insect on `start`.

    `take` says which cell comes off the list: the "oldest" (breadth first) or the "newest".
    """
    if guard.is_active():
        raise RuntimeError("A search can't be shown while a function is being checked or loaded.")
    if take not in _TAKE:
        raise ValueError(f'take must be "oldest" or "newest", not {take!r}.')
    if not isinstance(position, Round):
        raise ValueError(f"The position must be a flower.Round, not {position!r}.")
    if start not in (insects := sorted(position.occupied)):
        raise ValueError(f"There is no insect on {start!r}. The insects are on {insects}.")
    steps = list(_steps(position, start, _TAKE[take]))
    text = "\n\n".join([*(f"{step.story}\n{step.notes()}" for step in steps), repr(steps[-1].picture)])
    return Slides(lambda number: steps[number].html(), len(steps) - 1, label="Step", text=text)


@dataclass(frozen=True)
class _Step:
    picture: Picture
    story: str
    to_visit: list[Cell]
    visited: list[Cell]

    def notes(self) -> str:
        return f"to_visit = {self.to_visit}\nvisited = {{{', '.join(map(str, self.visited))}}}"

    def html(self) -> str:
        return (
            '<div style="display:flex;flex-wrap:wrap;gap:4px 16px;align-items:flex-start;line-height:1.5">'
            f'{self.picture.html}<div style="flex:1 1 260px;max-width:480px">'
            f'<p style="min-height:4.5em;margin:0;font-size:15px"><b>{escape(self.story)}</b></p>'
            f'<pre style="white-space:pre-wrap;margin:8px 0;line-height:1.5">{self.notes()}</pre>'
            f'<p style="margin:0">{_KEY}</p></div></div>'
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

    yield step(start, f"At first, both notes hold only the start, {start}.")
    while to_visit:
        here = to_visit.pop(index)
        finds = []
        for landing in sorted(single_jumps(here, others)):
            finds.append(f"{landing}, which is {'not new' if landing in paths else 'new'}")
            if landing not in paths:
                paths[landing] = [*paths[here], landing]
                to_visit.append(landing)
        yield step(
            here, f"Take {here} off to_visit. One jump leads to {', and to '.join(finds) or 'no tile'}."
        )
    yield step(start, "Nothing is left on to_visit, so the search is over. It has found every tile in reach.")
