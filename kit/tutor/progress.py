"""`kit.my_rules` and `kit.progress`: what the learner has written, in the kernel and in saved lessons."""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from kit import games, templating
from kit.language import _, ngettext
from kit.learner_code import guard
from kit.tutor import catalog, checker, lessons, loader
from kit.tutor.exercise import Function
from kit.tutor.saved_work import files, isolation, kernel
from kit.tutor.saved_work.answers import is_answer
from kit.view.progress_bar import passing_notes


class MyRules(dict[str, Function]):
    """The learner's rule functions by name, for `using=`."""

    problems: tuple[str, ...] = ()

    def _lines(self) -> list[tuple[str, str, str]]:
        lines = []
        for game in games.GAMES:
            names = game.rule_names
            yours = [name for name in names if name in self]
            others = [name for name in names if name not in self]
            count = ngettext(
                "{game}: {n} of {total} rules is yours.",
                "{game}: {n} of {total} rules are yours.",
                len(yours),
                game=game.title,
                total=len(names),
            )
            rest = _("The kit stands in for {names}.", names=", ".join(others)) if yours and others else ""
            lines.append((count, ", ".join(yours), rest))
        return lines

    def __repr__(self) -> str:
        return "\n".join([*(" ".join(filter(None, line)) for line in self._lines()), *self.problems])

    def _repr_html_(self) -> str:
        lines = self._lines()
        is_short = not self or any(rest for *_shown, rest in lines)
        values = {"lines": lines, "problems": self.problems, "is_short": is_short, "has_any": bool(self)}
        return templating.render("tutor/templates/my_rules.html", **values)


class Progress(dict[str, str]):
    """Each exercise's status by name. Those of `extras` are shown too, but are in no total."""

    problems: tuple[str, ...] = ()
    extras: dict[str, str]
    files: dict[str, str]
    _is_blind = False  # The saved lessons are out of sight, so "not written" might be untrue.
    _absent: frozenset[str] = frozenset()  # A teacher may have handed out only some lessons.

    def _lessons(self) -> list[tuple[str, dict[str, str]]]:
        statuses = self | self.extras
        shown = [name for name in catalog.everything() if name in statuses]
        shown = [name for name in shown if statuses[name] != "unsolved" or not self._is_blind]
        return [
            (lesson, {name: statuses[name] for name in names})
            for lesson, names in groupby(shown, lambda name: catalog.find(name).lesson)
        ]

    def _marks_by_part(self) -> str:
        """A teacher sets and marks parts, so these are the figures in the markbook."""
        statuses = self | self.extras
        marks = [
            f"{part.id}: {its.count('passed')}/{len(its)}"
            for lesson in lessons.of_the_course().values()
            for part in lesson.parts
            if set(its := [statuses[name] for name in part.exercises]) - {"unsolved"}
        ]
        if self._is_blind or not marks:
            return ""
        return _("Your marks in the parts that you have begun: {marks}", marks=" · ".join(marks))

    def _headline(self) -> str:
        if self._is_blind:
            return _("Your progress can't be shown in full.")
        passed = list(self.values()).count("passed")
        exercises = ngettext(
            "{passed} of {n} exercise passed.", "{passed} of {n} exercises passed.", len(self), passed=passed
        )
        if not (count := list(self.extras.values()).count("passed")):
            return exercises
        extras = _("Warm-ups, small steps and extras passed: {count}.", count=count)
        return f"{exercises} {extras}" if passed else extras

    def _next(self) -> str | None:
        waiting = [name for name, status in self.items() if status != "passed"]
        at_hand = [name for name in waiting if self.files[name] not in self._absent]
        return None if self._is_blind else next(iter(at_hand or waiting), None)

    def __repr__(self) -> str:
        lines = [self._headline()]
        for lesson, statuses in self._lessons():
            lines.append(f"{lesson:<15} " + ", ".join(map(" ".join, statuses.items())))
        lines += filter(None, [self._marks_by_part(), *self.problems])
        if name := self._next():
            lines.append(_("Next: {name}, in {file}", name=name, file=self.files[name]))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return templating.render(
            "tutor/templates/progress.html",
            headline=self._headline(),
            following=self._next(),
            by_part=self._marks_by_part(),
            is_blind=self._is_blind,
            lessons=[(lessons.title(lesson), statuses) for lesson, statuses in self._lessons()],
            links={
                name: quote(file, errors="replace")
                for name, file in self.files.items()
                if file not in self._absent
            },
            extras=self.extras,
            problems=self.problems,
        )


def my_rules() -> MyRules:
    """The rule functions that the learner has written, right or wrong, for `using=`."""
    notebooks, running = _notebooks(), kernel.running_notebook()
    chosen = loader.choose(notebooks)
    here = kernel.answers_in(running)
    rules = MyRules()
    problems = _problems(notebooks)
    # Naming them leaves an empty output, which a solved notebook should not have.
    for name in _naming_notebooks(games.rule_names(), chosen, wanted="kit.lab.extension" in sys.modules):
        if name in here and is_answer(running.variables.get(name)):
            rules[name] = running.variables[name]
        elif name in chosen and chosen[name].defines[name]:
            work, file = chosen[name].work, chosen[name].name
            if is_answer(work.functions.get(name)):
                rules[name] = work.functions[name]
            if work.is_unreadable(name):
                problems.append(_("Your newest {name} in {file} has a syntax error.", name=name, file=file))
    rules.problems = tuple(problems)
    return rules


@guard.idle_while_loading
def progress() -> Progress:
    """The course at a glance."""
    notebooks, running = _notebooks(), kernel.running_notebook()
    chosen = loader.choose(notebooks)
    here = {}
    if answers := kernel.answers_in(running):
        with kernel.harmless(running, answers):
            here = {name: checker.mark(name, running) for name in answers}
    statuses = Progress()
    statuses.files, statuses.extras = {}, {}
    for name in _naming_notebooks(catalog.everything(), chosen):
        exercise = catalog.find(name)
        report = here[name] if name in here else loader.report_on(name, chosen.get(name), notebooks)
        table = statuses.extras if exercise.extra else statuses
        table[name] = report.status
        statuses.files[name] = chosen[name].name if name in chosen else f"{exercise.lesson}.ipynb"
    warnings = [kernel.warning(name, even_if_unsaved=True) for name in here if here[name]]
    statuses.problems = (*_problems(notebooks), *filter(None, warnings))
    statuses._is_blind = bool(files.out_of_sight())
    statuses._absent = frozenset(file for file in statuses.files.values() if not Path(file).exists())
    return statuses


def _naming_notebooks(
    names: Iterable[str], chosen: dict[str, loader.Saved], *, wanted: bool = True
) -> Iterator[str]:
    """The exercises, while a note names the notebook of each. Nothing can stop `sum(range(10**12))`."""
    note = _(
        "Reading {file}. If this note stays, a line in that notebook never finishes. "
        "Restart Python, open that notebook, and mend or delete the line."
    )
    with passing_notes(wanted=wanted and bool(chosen)) as say:
        for notebook, its in groupby(names, chosen.get):
            if notebook:
                say(note.format(file=notebook.name))
            yield from its


def _notebooks() -> list[loader.Saved]:
    # A notebook that is being loaded may itself ask for the rules, which would load it again, and so on.
    paths = [] if isolation.is_checking() else files.notebooks_in(files.lessons_folder())
    return [loader.Saved.read(path) for path in paths]


def _problems(notebooks: list[loader.Saved]) -> list[str]:
    return [text for text in (files.out_of_sight(), *(one.problem for one in notebooks)) if text]
