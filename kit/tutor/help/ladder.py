"""The row of help under a failed check, from watching the code run up to the solution."""

from kit.settings import solutions_allowed
from kit.templating import render
from kit.tutor.exercise import Exercise
from kit.tutor.help import viewer, worked
from kit.tutor.help.gaps import with_gaps
from kit.tutor.help.walk import Walk


def html(exercise: Exercise, walk: Walk | None) -> str:
    """A teacher's slip, in kit.toml or in the gaps, costs that rung and is named. The report still shows."""
    rungs = dict.fromkeys(["gaps", "shuffled", "solution", "problem"], "")
    try:
        if worked.has_source(exercise):
            if solutions_allowed():
                rungs |= {"shuffled": worked.shuffled(exercise), "solution": worked.whole(exercise)}
            rungs["gaps"] = with_gaps(exercise)
    except ValueError as error:
        rungs["problem"] = str(error)
    steps = viewer.html(walk) if walk and walk.recording.steps else ""
    return render("tutor/help/templates/ladder.html", steps=steps, hints=exercise.hints, **rungs)
