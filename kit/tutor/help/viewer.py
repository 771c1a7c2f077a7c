"""A walk as HTML. All its steps go to the page at once, so it needs no kernel and never waits for one."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import zip_longest
from typing import Any, Generic, TypeVar

from kit import games
from kit.templating import render
from kit.tutor.help.recorder import Step
from kit.tutor.help.story import Story, callers
from kit.tutor.help.walk import Walk
from kit.view.scene import Scene
from kit.view.svg import Picture

T = TypeVar("T", bound=Hashable)


class _Table(Generic[T]):
    """Numbers things, so that what many steps have in common is written once."""

    def __init__(self) -> None:
        self.numbers: dict[T, int] = {}

    def __call__(self, thing: T) -> int:
        return self.numbers.setdefault(thing, len(self.numbers))


def html(walk: Walk) -> str:
    story, steps = Story(walk.recording), walk.recording.steps
    loop, pictures = story.loop(), scenes(walk)
    shared: _Table[Any] = _Table()
    shapes: _Table[Any] = _Table()
    pages = [
        [
            shared(story.listing(step)),
            step.line,
            step.previous.line if step.previous else 0,
            len(callers(step)),
            shared(story.sentences(step)),
            shared(story.trail(step)),
            shared(tuple(map(shared, story.variables(step)))),
            step.printed,
            shared((scene.text, *map(shapes, scene.shapes))) if scene else None,
            int(bool(loop and loop.filename == step.filename)),
        ]
        for step, scene in zip_longest(steps, pictures)
    ]
    data = {
        "pages": pages,
        "shared": list(shared.numbers),
        "printed": walk.recording.outcome.printed,
        "loop": [loop.lines[0], loop.lines[-1]] if loop else [0, 0],
        "art": "",
    }
    if pictures:  # One picture holds every shape that any step uses, and the page picks from it.
        size = max(scene.width for scene in pictures), max(scene.height for scene in pictures)
        data["art"] = Picture(Scene(*size, tuple(shapes.numbers))).svg
    notes = [loop.text if loop else "", story.cut()]
    has_calls = any(step.caller for step in steps)
    return render("tutor/help/templates/steps.html", walk=walk, data=data, notes=notes, has_calls=has_calls)


def scenes(walk: Walk) -> list[Scene]:
    """A picture for each step, from the first game that knows its values. None may."""
    steps = walk.recording.steps
    moments = [_on_show(step) for step in steps]
    if walk.ending.answers:
        moments[-1] = (_first_call(steps[-1]).variables if not steps[-1].caller else {}) | walk.ending.answers
    for game in games.GAMES:
        with suppress(ModuleNotFoundError):  # A game needn't draw.
            if drawn := game.room("display.values").scenes(moments, walk.given):
                return list(drawn)
    return []


def _on_show(step: Step) -> dict[str, Any]:
    """A waiting call's collections stay in the picture, so that a search is seen while its helper runs."""
    waiting = {
        name: value
        for caller in callers(step)[-3:]
        for name, value in caller.variables.items()
        if type(value) is not tuple and type(value) is not int
    }
    returned = {"return": step.value} if step.event == "return" else {}
    return waiting | step.outside | step.variables | returned


def _first_call(step: Step) -> Step:
    while step.previous:
        step = step.previous
    return step
