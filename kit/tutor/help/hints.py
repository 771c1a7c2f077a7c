"""`kit.hint`, `kit.gaps` and `kit.solution`, and the buttons that offer the same under a failed check."""

from collections import Counter
from dataclasses import dataclass

from kit.language import _
from kit.learner_code import guard
from kit.settings import solutions_allowed
from kit.templating import render
from kit.tutor import catalog
from kit.tutor.exercise import Exercise, Function
from kit.tutor.help import viewer, worked
from kit.tutor.help.walk import Walk

_times_asked: Counter[str] = Counter()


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
        task = _("Here are the lines of a solution, shuffled. Put them in order.")
        hints.append((task, worked.shuffled(exercise)))
    last = len(hints)
    if level is None:
        _times_asked[name] += 1
        level = min(_times_asked[name], last)
    elif not isinstance(level, int) or not 1 <= level <= last:
        message = _("The hints for {name} are numbered 1 to {last}, not {level}.")
        return notice(message.format(name=name, last=last, level=repr(level)))
    title = _("Hint {level} of {last} for {name}:", level=level, last=last, name=name)
    text, code = hints[level - 1]
    more = _("Run this again for the next hint.") if level == _times_asked[name] < last else ""
    return Help(f"{title} {text}\n{code}".rstrip(), _panel(title, text, code, note=more))


@guard.idle_while_loading
def gaps(fn_or_name: Function | str) -> Help:
    """The exercise nearly written, with ___ for the parts that matter. It changes nothing in the notebook."""
    if isinstance(exercise := _find(fn_or_name), Help):
        return exercise
    if not worked.has_source(exercise):
        return notice(worked.whole(exercise))
    code = worked.with_gaps(exercise)
    return Help(code, render("tutor/help/templates/gaps.html", name=exercise.name, code=code))


@guard.idle_while_loading
def solution(fn_or_name: Function | str) -> Help:
    """A worked solution, folded until it is opened."""
    if isinstance(exercise := _find(fn_or_name), Help):
        return exercise
    if not solutions_allowed():
        return notice(_("Your teacher has turned solutions off. Try kit.hint({name}).", name=exercise.name))
    title, code = _("One solution for {name}", name=exercise.name), worked.whole(exercise)
    return Help(code, _panel(title, _("(click to open)"), code, folded=True))


def buttons(exercise: Exercise, walk: Walk | None) -> dict[str, object]:
    """What each button of a failed check opens."""
    texts = {"gaps": "", "shuffled": "", "solution": "", "problem": ""}
    try:
        if worked.has_source(exercise):
            if solutions_allowed():
                texts |= {"shuffled": worked.puzzle(exercise), "solution": worked.whole(exercise)}
            texts["gaps"] = worked.with_gaps(exercise)
    except ValueError as error:  # A teacher's slip, in kit.toml or in the gaps, must not cost the report.
        texts["problem"] = str(error)
    steps = viewer.html(walk) if walk and walk.recording.steps else ""
    return {"steps": steps, "hints": exercise.hints, **texts}


def _find(fn_or_name: Function | str) -> Exercise | Help:
    """The exercise, or else a notice that there is none of this name."""
    try:
        return catalog.find(str(getattr(fn_or_name, "__name__", fn_or_name)))
    except catalog.UnknownExercise as error:
        return notice(str(error))


def notice(text: str) -> Help:
    return Help(text, _panel("", text, "", color="gray"))


def _panel(title: str, text: str, code: str, **look: object) -> str:
    look = {"color": "blue", "note": "", "folded": False} | look
    return render("tutor/help/templates/help.html", title=title, text=text, code=code, **look)
