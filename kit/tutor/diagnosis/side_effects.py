"""A function that leaves something changed: its arguments, or what it remembers."""

from kit.language import _
from kit.tutor.attempt import Attempt, attempt, hurried
from kit.tutor.diagnosis.evidence import Evidence, Finding

_REMEMBERS = _(
    "Your function remembers something from one call to the next, so the same call can give different "
    "answers. Look for a list, set or counter that is made only once: outside the function, or as a "
    "parameter's default value."
)


def keeps_state(evidence: Evidence) -> Finding | None:
    """The evidence is two different answers to the same arguments."""
    exercise, program, failure = evidence.exercise, evidence.program, evidence.failure
    if failure.timed_out or program.uses("random") or program.uses("choice") or exercise.trial:
        return None

    def again(case: tuple[tuple[object, ...], object] = (failure.arguments, failure.expected)) -> Attempt:
        return attempt(exercise, evidence.function, *case, hurried(exercise))

    alone = evidence.alone(failure.arguments)
    if alone.passed:
        for before in [failure.arguments, *(arguments for arguments, _answer in exercise.examples[:300])]:
            evidence.alone(before)
            if not (second := again()).passed and not second.timed_out:
                message = f"{_REMEMBERS} {_('This case passes alone.')}"
                return Finding("keeps-state", message, second, before=before)
            if evidence.is_late:
                break
        return evidence.found(
            "keeps-state", f"{_REMEMBERS} {_('This case passes alone, but not after others.')}"
        )
    if alone.actual is ...:
        return None
    # The learner's own earlier calls may have left the state behind, so that even a first call here is wrong.
    spread = exercise.examples[:: len(exercise.examples) // 8 + 1]
    for earlier in [[(failure.arguments, failure.expected)], spread]:
        if any(again(other).timed_out for other in earlier):
            return None
        if (second := again()).actual is not ... and second.differs_from(alone):
            return Finding("keeps-state", _REMEMBERS, alone)
    return None


def changes_argument(evidence: Evidence) -> Finding | None:
    if not evidence.failure.changed:
        return None
    names = evidence.parameters or evidence.exercise.parameters
    message = _(
        "Your function changes {name}, which belongs to its caller and must stay as it was. "
        "Work on a copy: a second name made with = is not a copy.",
        name=", ".join(names[at] for at in evidence.failure.changes if at < len(names)),
    )
    return evidence.found("changes-argument", message)
