"""`kit.my_rules` and `kit.progress`: what the learner has written, in the kernel and in saved lessons."""

import inspect
import sys
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kit import games
from kit.learner_code import guard
from kit.learner_code.program import is_written_by_learner
from kit.learner_code.unwritten import is_stub
from kit.tutor import catalog, panel
from kit.tutor.checker import check
from kit.tutor.exercise import Function
from kit.tutor.saved_work import notebooks as saved

_SIGNS = {"passed": ("\N{CHECK MARK}", panel.GREEN), "unsolved": ("\N{WHITE CIRCLE}", panel.GRAY)}
_TO_MEND = ("\N{BALLOT X}", panel.AMBER)
_GAMES = {game.title: game.rule_names for game in games.GAMES}


class MyRules(dict[str, Function]):
    """The learner's rule functions by name, for `using=`."""

    problems: tuple[str, ...] = ()

    def _lines(self) -> list[tuple[str, str, str]]:
        lines = []
        for game, names in _GAMES.items():
            yours, others = [n for n in names if n in self], [n for n in names if n not in self]
            rest = f"The kit stands in for {', '.join(others)}." if yours and others else ""
            lines.append((f"{game}: {len(yours)} of {len(names)} rules are yours.", ", ".join(yours), rest))
        return lines

    def __repr__(self) -> str:
        return "\n".join([*(" ".join(filter(None, line)) for line in self._lines()), *self.problems])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        games = "".join(panel.headline(panel.BLUE, *line[:2]) + panel.note(line[2]) for line in self._lines())
        is_short = any(0 < len(self.keys() & names) < len(names) for names in _GAMES.values()) or not self
        notes = [*self.problems, *["Is one missing? Save its lesson, then run this again."] * is_short]
        return panel.panel(panel.BLUE, games + "".join(map(panel.note, notes)))


class Progress(dict[str, str]):
    """Each exercise's status by name."""

    problems: tuple[str, ...] = ()
    files: dict[str, str]

    def _lessons(self) -> list[tuple[str, list[str]]]:
        return [
            (lesson, list(names)) for lesson, names in groupby(self, lambda name: catalog.find(name).lesson)
        ]

    def _headline(self) -> str:
        return f"{list(self.values()).count('passed')} of {len(self)} exercises passed."

    def _next(self) -> str | None:
        return next((name for name, status in self.items() if status != "passed"), None)

    def __repr__(self) -> str:
        rows = [
            f"{lesson:<15} " + ", ".join(f"{n} {self[n]}" for n in names) for lesson, names in self._lessons()
        ]
        following = [f"Next: {name}, in {self.files[name]}"] if (name := self._next()) else []
        return "\n".join([self._headline(), *rows, *self.problems, *following])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        rows = "".join(
            '<div style="display:flex;flex-wrap:wrap;gap:2px 6px;padding:4px 0;border-top:1px solid #d5dbe6">'
            f'<span style="flex:0 0 170px">{self._link(names[0], catalog.title(lesson))}</span>'
            f'<span style="flex:1 1 260px">{" ".join(map(self._chip, names))}</span></div>'
            for lesson, names in self._lessons()
        )
        name = self._next()
        following = f"Next: {self._link(name, name)}" if name else "You have finished the course!"
        key = (
            f"{_SIGNS['passed'][0]} passed, {_TO_MEND[0]} not right yet, {_SIGNS['unsolved'][0]} not written."
        )
        notes = "".join(map(panel.note, [*self.problems, f"{key} Other lessons count once they are saved."]))
        top = f'<div style="margin-bottom:6px"><b>{self._headline()}</b> {following}</div>'
        return panel.panel(panel.BLUE, top + rows + notes)

    def _link(self, name: str, text: str) -> str:
        style = f"color:{panel.BLUE};text-decoration:underline"
        return f'<a href="{quote(self.files[name], errors="replace")}" style="{style}">{escape(text)}</a>'

    def _chip(self, name: str) -> str:
        sign, color = _SIGNS.get(self[name], _TO_MEND)
        paint = (
            f"background:#ffffff;color:{color}"
            if self[name] == "unsolved"
            else f"background:{color};color:#ffffff"
        )
        shape = "display:inline-block;margin:1px 0;padding:0 8px;border-radius:11px"
        style = f"{shape};border:1px solid {color};{paint}"
        return f'<span title="{self[name]}" style="{style};font-size:13px">{sign} {escape(name)}</span>'


def my_rules() -> MyRules:
    """The rule functions that the learner has written, right or wrong, for `using=`."""
    notebooks, running = _notebooks(), _in_kernel()
    chosen, rules = saved.choose(notebooks), MyRules()
    problems = [notebook.problem for notebook in notebooks if notebook.problem]
    for name in games.rule_names():
        work = chosen[name].work if name in chosen and name not in running else None
        function = work.functions.get(name) if work else running.get(name)
        if function and _is_an_answer(function):
            rules[name] = function
        elif work and name in work.broken:
            problems.append(f"Your {name} in {chosen[name].name} has a syntax error.")
    rules.problems = tuple(problems)
    return rules


def progress() -> Progress:
    """The course at a glance."""
    notebooks, running = _notebooks(), _in_kernel()
    chosen, statuses = saved.choose(notebooks), Progress()
    statuses.files = {}
    for name, exercise in catalog.exercises().items():
        report = (
            check(running[name], name)
            if name in running
            else saved.report_on(name, chosen.get(name), notebooks)
        )
        statuses[name] = report.status
        statuses.files[name] = chosen[name].name if name in chosen else f"{exercise.lesson}.ipynb"
    statuses.problems = tuple(notebook.problem for notebook in notebooks if notebook.problem)
    return statuses


def _notebooks() -> list[saved.Saved]:
    # A notebook that is being loaded may itself ask for the rules, which would load it again, and so on.
    return [] if guard.is_active() else saved.in_folder(Path.cwd())


def _in_kernel() -> dict[str, Function]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    variables = shell.user_ns if shell else {}
    return {name: variables[name] for name in catalog.exercises() if _is_an_answer(variables.get(name))}


def _is_an_answer(value: Any) -> bool:
    return callable(value) and is_written_by_learner(inspect.unwrap(value)) and not is_stub(value)
