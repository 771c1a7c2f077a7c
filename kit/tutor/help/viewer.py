"""Shows a recorded call: for each step its source, its variables, what has just happened, and a picture."""

import ast
import linecache
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

from kit import games
from kit.language import _, ngettext
from kit.learner_code.fault import shorten
from kit.learner_code.functions import parsed
from kit.templating import render
from kit.tutor.help.recorder import Recording, Step, value_text
from kit.tutor.help.walk import Walk
from kit.view.scene import Scene
from kit.view.svg import Picture

MAX_TRAIL = 5


def html(walk: Walk) -> str:
    """All steps go to the page at once, so that it needs no kernel. steps.js reads the data."""
    story, steps = Story(walk.recording), walk.recording.steps
    loop, pictures = story.endless_loop(), scenes(walk)
    shared, shapes = _Numbering(), _Numbering()
    pages = [
        [
            shared.number(story.listing(step.filename, step.line)),
            step.line,
            step.previous.line if step.previous else 0,
            len(step.callers),
            shared.number(story.sentences(step)),
            shared.number(_trail(step)),
            shared.number(tuple(map(shared.number, story.variables(step)))),
            step.printed,
            shared.number((scene.text, *map(shapes.number, scene.shapes))) if scene else None,
            1 if loop and loop.filename == step.filename else 0,
        ]
        for step, scene in zip_longest(steps, pictures)
    ]
    data = {
        "pages": pages,
        "shared": list(shared),
        "printed": walk.recording.outcome.printed,
        "loop": [loop.lines[0], loop.lines[-1]] if loop else [0, 0],
        "art": "",
    }
    if pictures:  # One picture holds every shape that any step uses, and the page picks from it.
        size = max(scene.width for scene in pictures), max(scene.height for scene in pictures)
        data["art"] = Picture(Scene(*size, tuple(shapes))).svg
    notes = [loop.text if loop else "", story.what_is_left_out()]
    has_calls = any(step.callers for step in steps)
    return render("tutor/help/templates/steps.html", walk=walk, data=data, notes=notes, has_calls=has_calls)


class _Numbering(dict[Any, int]):
    """Numbers things, so that what many steps have in common is written once."""

    def number(self, thing: Hashable) -> int:
        return self.setdefault(thing, len(self))


def _trail(step: Step) -> str:
    """The names of the calls that are under way, outermost first."""
    names = [one.function for one in [*step.callers, step]]
    if len(names) > MAX_TRAIL:
        names = [names[0], f"(+{len(names) - 3})", *names[-2:]]
    return " \N{RIGHTWARDS ARROW} ".join(names)


def scenes(walk: Walk) -> list[Scene]:
    """A picture for each step, from the first game that knows its values. Empty if no game does."""
    moments = [_to_draw(step) for step in walk.recording.steps]
    if walk.ending.answers:  # The last picture has the answers, beside the arguments as they came.
        first = walk.recording.steps[-1]
        while first.previous:
            first = first.previous
        moments[-1] = ({} if first.callers else first.variables) | walk.ending.answers
    for game in games.GAMES:
        with suppress(ModuleNotFoundError):  # A game needn't draw.
            if drawn := game.room("display.values").scenes(moments, walk.given):
                return list(drawn)
    return []


def _to_draw(step: Step) -> dict[str, Any]:
    """A waiting call's collections stay in the picture, so that a search is seen while its helper runs."""
    waiting = {
        name: value
        for caller in step.callers[-3:]
        for name, value in caller.variables.items()
        if type(value) not in (tuple, int)
    }
    returned = {"return": step.value} if step.event == "return" else {}
    return waiting | step.outside | step.variables | returned


@dataclass(frozen=True)
class EndlessLoop:
    filename: str
    lines: range
    text: str


class Story:
    """A recording in words."""

    def __init__(self, recording: Recording) -> None:
        self.recording, self.steps = recording, recording.steps
        # Steps share most of their lines and values, so each is put into words once.
        self.variables = cache(self._variables)
        self.listing = cache(_listing)
        self._statements_at = cache(_statements_at)
        self._texts_by_id: dict[int, str] = {}

    def _variables(self, step: Step) -> list[tuple[str, str, bool]]:
        """Each name with its value's text, and whether the last line changed it."""
        before = step.previous.outside | step.previous.variables if step.previous else None
        rows = []
        for name, value in (step.outside | step.variables).items():
            changed = before is not None and (name not in before or self._differ(before[name], value))
            label = name if name in step.variables else _("{name} (outside)", name=name)
            rows.append((label, self._text(value), changed))
        return rows

    def sentences(self, step: Step) -> str:
        return " ".join([*self._just_before(step), self.now(step)])

    def now(self, step: Step) -> str:
        if step.event == "return":
            return _("{name} returns {value}.", name=step.function, value=shorten(self._text(step.value), 90))
        if step.event == "raise":
            return _("Line {line} raises {error}", line=step.line, error=step.value)
        return _("Line {line} is next.", line=step.line)

    def _just_before(self, step: Step) -> Iterator[str]:
        if not (last := step.previous):
            if step.event == "line":
                yield _("A call of {name} begins.", name=step.function)
            return
        if step is self.steps[-1] and not self.recording.is_whole:
            return
        test = next(reversed(self._statements_at(last.filename, last.line)), None)
        if isinstance(test, ast.If | ast.While) and last.event == step.event == "line":
            head = range(test.lineno, test.body[0].lineno)
            if last.line in head and step.line not in head and not isinstance(test.test, ast.Constant):
                is_true = test.body[0].lineno <= step.line <= _lines(test.body[-1])[-1]
                yield _("The test on line {line} was {result}.", line=last.line, result=is_true)
        if names := ", ".join(name for name, _text, changed in self.variables(step) if changed):
            yield _("Line {line} changed: {names}.", line=last.line, names=names)

    def endless_loop(self) -> EndlessLoop | None:
        """Where a call that had to be stopped was going round."""
        fault = self.recording.outcome.fault
        if not fault or fault.kind not in ("endless", "memory") or not (place := fault.place):
            return None
        inside = [step for step in self.steps if step.function == place.function.rpartition(".")[2]]
        statements = self._statements_at(inside[-1].filename, place.number) if inside else []
        loops = [node for node in statements if isinstance(node, ast.While | ast.For)]
        if not loops:
            return None
        return EndlessLoop(inside[-1].filename, _lines(loops[-1]), _about_the_loop(loops[-1], inside))

    def what_is_left_out(self) -> str:
        if self.recording.is_whole:
            return ""
        count = len(self.steps)
        if self.steps[-1].event == "line" or self.endless_loop():
            return ngettext("Only its first step is shown.", "Only its first {n} steps are shown.", count)
        return _("This is the end. What came after step {number} is left out.", number=count - 1)

    def _text(self, value: Any) -> str:
        if id(value) not in self._texts_by_id:
            self._texts_by_id[id(value)] = value_text(value)
        return self._texts_by_id[id(value)]

    def _differ(self, old: Any, new: Any) -> bool:
        if old is new:
            return False
        text = self._text(new)
        # A text that is cut short, or that only names a class, may hide a change. Then another object is one.
        return text != self._text(old) or text.endswith(("...", ">"))


def _about_the_loop(loop: ast.While | ast.For, steps: list[Step]) -> str:
    lines = _lines(loop)
    text = _("It circles in the loop on lines {first} to {last}.", first=lines[0], last=lines[-1])
    if len(lines) == 1:
        text = _("It circles in the loop on line {line}.", line=lines[0])
    laps = [step for step in steps if step.line == loop.lineno and step.previous]
    if isinstance(loop, ast.While) and len(laps) > 1:
        tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
        if names := sorted(tested & laps[-1].variables.keys()):
            text += " " + _("Watch what its test depends on: {names}.", names=", ".join(names))
    return text


def _listing(filename: str, line: int) -> tuple[tuple[int, str], ...]:
    """The numbered lines of the function that holds this line, without its docstring."""
    statements = _statements_at(filename, line)
    if not statements:
        source = shorten(linecache.getline(filename, line).rstrip(), 300)
        return ((line, source or "# " + _("Python no longer has the text of this line.")),)
    node = next((node for node in statements if isinstance(node, ast.FunctionDef)), statements[0])
    numbers = list(_lines(node))
    if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1:
        numbers = [n for n in numbers if n == node.lineno or n not in _lines(node.body[0])]
    return tuple((number, linecache.getline(filename, number).rstrip()[:300]) for number in numbers)


def _statements_at(filename: str, line: int) -> list[ast.stmt]:
    """The statements that hold this line, outermost first."""
    tops = [top for top in parsed("".join(linecache.getlines(filename))).body if line in _lines(top)]
    nodes = (node for top in tops for node in ast.walk(top))
    return [node for node in nodes if isinstance(node, ast.stmt) and line in _lines(node)]


def _lines(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
