"""The search for jump chains, one picture a step, with a slider to walk through it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from kit.drawing.slides import Slides
from kit.drawing.svg import Picture
from kit.flower.picture import draw
from kit.flower.rules import CELLS, Cell, single_jumps
from kit.plugging import guard

_TAKE = {"oldest": 0, "newest": -1}  # where in the list each is
_KEY = "A number says how many jumps the search took to a tile. A blue frame means: still on to_visit."


def watch_search(start: Cell, occupied: Iterable[Cell], *, take: str = "oldest") -> Slides:
    """Step through the search for the jump chains from `start`.

    `take` says which cell comes off the list: the "oldest" (breadth first) or the "newest".
    """
    if guard.is_active():
        raise RuntimeError("A search can't be shown while a function is being checked or loaded.")
    if take not in _TAKE:
        raise ValueError(f'take must be "oldest" or "newest", not {take!r}.')
    occupied = list(occupied)
    for cell in [start, *occupied]:
        if not isinstance(cell, tuple) or cell not in CELLS:
            raise ValueError(f"{cell!r} is not a cell on the board. Cells run from (0, 0) to (3, 4).")
    steps = list(_steps(start, set(occupied) - {start}, _TAKE[take]))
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


def _steps(start: Cell, others: set[Cell], index: int) -> Iterator[_Step]:
    to_visit = [start]
    paths = {start: [start]}  # its keys are the lesson's `visited`

    def step(here: Cell, story: str) -> _Step:
        picture = draw(
            ({here}, others),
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
