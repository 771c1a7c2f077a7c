"""`kit.hint`, `kit.gaps` and `kit.solution`."""

from collections import Counter
from dataclasses import dataclass

from kit.language import _
from kit.learner_code import guard
from kit.settings import solutions_allowed
from kit.templating import render
from kit.tutor import catalog
from kit.tutor.exercise import Exercise, Function
from kit.tutor.help import worked
from kit.tutor.help.gaps import with_gaps

_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Help:
    """Shows itself in a notebook. `str()` is its text."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


@guard.idle_while_loading
def hint(fn_or_name: Function | str, level: int | None = None) -> Help:
    """The next hint for an exercise, or the one with this number, from 1."""
    if isinstance(exercise := _find(fn_or_name), Help):
        return exercise
    name, hints = exercise.name, [(text, "") for text in exercise.hints]
    if solutions_allowed():
        hints.append(
            (_("Here are the lines of a solution, shuffled. Put them in order."), worked.shuffled(exercise))
        )
    last = len(hints)
    if level is None:
        _given[name] += 1
        level = min(_given[name], last)
    elif not isinstance(level, int) or not 1 <= level <= last:
        return remark(
            _(
                "The hints for {name} are numbered 1 to {last}, not {level}.",
                name=name,
                last=last,
                level=repr(level),
            )
        )
    title = _("Hint {level} of {last} for {name}:", level=level, last=last, name=name)
    text, code = hints[level - 1]
    more = _("Run this again for the next hint.") if level == _given[name] < last else ""
    return Help(f"{title} {text}\n{code}".rstrip(), _panel(title, text, code, note=more))


@guard.idle_while_loading
def gaps(fn_or_name: Function | str) -> Help:
    """The exercise nearly written, with ___ for the parts that matter. It changes nothing in the notebook."""
    if isinstance(exercise := _find(fn_or_name), Help):
        return exercise
    if not worked.has_source(exercise):
        return remark(worked.whole(exercise))
    code = with_gaps(exercise)
    return Help(code, render("tutor/help/templates/gaps.html", name=exercise.name, code=code))


@guard.idle_while_loading
def solution(fn_or_name: Function | str) -> Help:
    """A worked solution, folded until it is opened."""
    if isinstance(exercise := _find(fn_or_name), Help):
        return exercise
    if not solutions_allowed():
        return remark(_("Your teacher has turned solutions off. Try kit.hint({name}).", name=exercise.name))
    title, code = _("One solution for {name}", name=exercise.name), worked.whole(exercise)
    return Help(code, _panel(title, _("(click to open)"), code, folded=True))


def _find(fn_or_name: Function | str) -> Exercise | Help:
    try:
        return catalog.find(str(getattr(fn_or_name, "__name__", fn_or_name)))
    except catalog.UnknownExercise as error:
        return remark(str(error))


def remark(text: str) -> Help:
    return Help(text, _panel("", text, "", color="gray"))


def _panel(title: str, text: str, code: str, **look: object) -> str:
    look = {"color": "blue", "note": "", "folded": False} | look
    return render("tutor/help/templates/help.html", title=title, text=text, code=code, **look)
