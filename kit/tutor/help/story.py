"""A recording in words: for each step its source, its variables, and what has just happened."""

import ast
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from kit.language import _, ngettext
from kit.learner_code.fault import shorten
from kit.learner_code.functions import parsed
from kit.tutor.help.recorder import Recording, Step
from kit.tutor.help.snapshots import text_of

Listing = tuple[tuple[int, str], ...]  # Lines with their numbers.
MAX_TRAIL = 5


@dataclass(frozen=True)
class Loop:
    """Where a run that had to be stopped was going round."""

    filename: str
    lines: range
    text: str


class Story:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.steps = recording, recording.steps
        self._texts: dict[int, str] = {}  # By id: the steps keep their values alive, and share them.
        self.variables = cache(self._variables)
        self._nodes: dict[tuple[str, int], list[ast.stmt]] = {}
        self._listings: dict[ast.stmt, Listing] = {}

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
        return " ".join([*self._just_now(step), self.now(step)])

    def trail(self, step: Step) -> str:
        """The calls that are waiting, outermost first."""
        names = [waiting.function for waiting in callers(step)] + [step.function]
        return " \N{RIGHTWARDS ARROW} ".join(
            names if len(names) <= MAX_TRAIL else [names[0], f"(+{len(names) - 3})", *names[-2:]]
        )

    def listing(self, step: Step) -> Listing:
        """The function that the step is in, without its docstring."""
        around = self._around(step.filename, step.line)
        if not around:
            source = linecache.getline(step.filename, step.line).rstrip()
            return (
                (step.line, shorten(source, 300) or "# " + _("Python no longer has the text of this line.")),
            )
        node = next((node for node in around if isinstance(node, ast.FunctionDef)), around[0])
        if node not in self._listings:
            has_docstring = (
                isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1
            )
            skipped = _lines(node.body[0]) if has_docstring else ()  # type: ignore[attr-defined]
            numbers = [number for number in _lines(node) if number not in skipped or number == node.lineno]
            self._listings[node] = tuple(
                (n, linecache.getline(step.filename, n).rstrip()[:300]) for n in numbers
            )
        return self._listings[node]

    def loop(self) -> Loop | None:
        fault = self.recording.outcome.fault
        if not fault or fault.kind not in ("endless", "memory") or not (place := fault.place):
            return None
        name = place.function.rpartition(".")[2]
        inside = [step for step in self.steps if step.function == name]
        loops = (
            [n for n in self._around(inside[-1].filename, place.number) if isinstance(n, ast.While | ast.For)]
            if inside
            else []
        )
        if not loops:
            return None
        # Of `while True:` Python may report only the body, so the head itself needn't be the place.
        lines = _lines(loops[-1])
        text = _("It circles in the loop on lines {first} to {last}.", first=lines[0], last=lines[-1])
        if len(lines) == 1:
            text = _("It circles in the loop on line {line}.", line=lines[0])
        rounds = [step for step in inside if step.line == lines[0] and step.previous][-2:]
        if isinstance(loops[-1], ast.While) and len(rounds) == 2:
            tested = {node.id for node in ast.walk(loops[-1].test) if isinstance(node, ast.Name)}
            if names := sorted(tested & rounds[-1].variables.keys()):
                text += " " + _("Watch what its test depends on: {names}.", names=", ".join(names))
        return Loop(inside[-1].filename, lines, text)

    def cut(self) -> str:
        if self.recording.is_whole:
            return ""
        count = len(self.steps)
        if self.steps[-1].event == "line" or self.loop():
            return ngettext("Only its first step is shown.", "Only its first {n} steps are shown.", count)
        return _("This is the end. What came after step {number} is left out.", number=count - 1)

    def _just_now(self, step: Step) -> Iterator[str]:
        if not (last := step.previous):
            if step.event == "line":
                yield _("A call of {name} begins.", name=step.function)
            return
        if step is self.steps[-1] and not self.recording.is_whole:
            return
        test = next(reversed(self._around(last.filename, last.line)), None)
        if isinstance(test, ast.If | ast.While) and last.event == step.event == "line":
            head = range(test.lineno, test.body[0].lineno)
            if last.line in head and step.line not in head and not isinstance(test.test, ast.Constant):
                is_true = test.body[0].lineno <= step.line <= _lines(test.body[-1])[-1]
                yield _("The test on line {line} was {result}.", line=last.line, result=is_true)
        if names := ", ".join(name for name, _text, changed in self.variables(step) if changed):
            yield _("Line {line} changed: {names}.", line=last.line, names=names)

    def now(self, step: Step) -> str:
        if step.event == "return":
            return _("{name} returns {value}.", name=step.function, value=shorten(self._text(step.value), 90))
        if step.event == "raise":
            return _("Line {line} raises {error}", line=step.line, error=step.value)
        return _("Line {line} is next.", line=step.line)

    def _text(self, value: Any) -> str:
        if id(value) not in self._texts:
            self._texts[id(value)] = text_of(value)
        return self._texts[id(value)]

    def _differ(self, old: Any, new: Any) -> bool:
        if old is new:
            return False
        text = self._text(new)
        # A long text is cut, and a round has none. Then it counts that this is another object.
        return text != self._text(old) or text.endswith(("...", ">"))

    def _around(self, filename: str, line: int) -> list[ast.stmt]:
        """The statements that hold this line, outermost first."""
        if (filename, line) not in self._nodes:
            tops = [top for top in parsed("".join(linecache.getlines(filename))).body if line in _lines(top)]
            nodes = (node for top in tops for node in ast.walk(top) if isinstance(node, ast.stmt))
            self._nodes[filename, line] = [node for node in nodes if line in _lines(node)]
        return self._nodes[filename, line]


def callers(step: Step) -> list[Step]:
    """Where each waiting call stands, outermost first."""
    found, waiting = [], step.caller
    while waiting:
        found.append(waiting)
        waiting = waiting.caller
    return found[::-1]


def _lines(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
