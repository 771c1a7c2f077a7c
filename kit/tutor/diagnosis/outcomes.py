"""What came of running the cases, where that says it all or is all that is known."""

import ast

from kit.errors import BadCommand
from kit.language import _, ngettext
from kit.learner_code.fault import too_many_steps
from kit.learner_code.functions import is_written_by_learner, own_nodes, working_lines
from kit.tutor.diagnosis import the_run
from kit.tutor.diagnosis.definition import newest_cell
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings, labelled

TOO_SLOW = labelled("too-slow", _("Having an answer that is too slow to check"))
USES_THE_KIT = labelled("uses-the-kit", _("Calling the kit's own answer"))
LEFTOVER_RAISE = labelled("leftover-raise", _("Leaving raise NotImplementedError in code"))


def passed(evidence: Evidence) -> Findings:
    if not evidence.first_failure:
        count = len(evidence.exercise.examples)
        message = ngettext("It is right in the {n} case.", "It is right in all {n} cases.", count)
        yield Finding(None, message if count > 1 else _("That is right."), status="passed")


def too_slow(evidence: Evidence) -> Findings:
    if evidence.fault and evidence.fault.kind == "slow":
        message = _(
            "Your function is right on every case tried so far, but it is too slow for the check to try "
            "them all. Does it work out the same thing again and again?"
        )
        yield Finding(TOO_SLOW, message, status="timeout")


def uses_the_kit(evidence: Evidence) -> Findings:
    if not evidence.failure.outcome.borrowed:
        return
    if not is_written_by_learner(evidence.function) and newest_cell(evidence.notebook, evidence.name):
        message = _(
            "This is the kit's own {name}: an import or an = has put it in the place of yours. "
            "Take {name} out of that line, and run your function's cell again."
        )
    else:
        message = _(
            "This is the kit's own {name}, or it calls it. Write the rule yourself. "
            "You may call the kit's other functions."
        )
    yield Finding(USES_THE_KIT, message.format(name=evidence.exercise.name), status="failed")


def leftover_raise(evidence: Evidence) -> Findings:
    """There is code, but it runs into the stub's last line."""
    fault = evidence.fault
    if not fault or fault.kind != "unsolved":
        return
    trees = {function.__qualname__: tree for function, tree in evidence.program.trees.items()}
    if not fault.place or fault.place.function not in trees:
        message = _(
            "Your function still reaches the line raise NotImplementedError. Replace it with your answer."
        )
        yield Finding(None, message, status="unsolved")
        return
    tree, line = trees[fault.place.function], fault.place.number
    code = working_lines(tree)
    if not code:
        message = _("Your function calls {name}, which you haven't written yet.")
    elif code[-1].lineno > line:
        message = _(
            "Delete line {line}, raise NotImplementedError. It stops the function before your code below it."
        )
    elif evidence.exercise.commands or tree.name.startswith("test_"):
        message = _("Delete line {line}, raise NotImplementedError. It only held the place for your code.")
    elif any(isinstance(node, ast.Return) for node in own_nodes(tree)):
        message = _(
            "In this case none of your returns is reached, so the function runs on into raise "
            "NotImplementedError. Replace line {line} with the answer for such a case."
        )
    else:
        message = _(
            "Your code runs on into raise NotImplementedError. Replace line {line} with a return "
            "that gives your answer."
        )
    yield evidence.found(LEFTOVER_RAISE, message, line=line, name=tree.name)


BAD_COMMAND = labelled("bad-command", _("Giving a command a value that it can't use"))
COMMAND_NOT_CALLED = labelled("command-not-called", _("Leaving out a command's parentheses"))
TEXT_WITHOUT_QUOTES = labelled("text-without-quotes", _("Writing text without its quotes"))


def command_misused(evidence: Evidence) -> Findings:
    """A beginner's slip with a command such as `right`."""
    if evidence.fault and isinstance(evidence.fault.error, BadCommand):
        yield evidence.found(BAD_COMMAND, str(evidence.fault.error))
    for node in evidence.nodes:
        match node:
            case ast.Expr(ast.Name(name)) if name in evidence.exercise.commands:
                message = _("On line {line}, {name} does nothing, because it has no parentheses: {name}()")
                yield evidence.found_at(node.lineno, COMMAND_NOT_CALLED, message, name=name)
            case ast.Compare(comparators=[ast.Name(name)]) if name in evidence.exercise.commands:
                message = _('On line {line}, {name} is the command. The text needs quotes: "{name}".')
                yield evidence.found_at(node.lineno, TEXT_WITHOUT_QUOTES, message, name=name)


KEEPS_STATE = labelled("keeps-state", _("Keeping state between calls"))
_REMEMBERS = _(
    "Your function remembers something from one call to the next, so the same call can give different "
    "answers. Look for a list, set or counter that is made only once: outside the function, or as a "
    "parameter's default value."
)


def keeps_state(evidence: Evidence) -> Findings:
    """The function gives two different answers to the same arguments."""
    exercise, program, failure = evidence.exercise, evidence.program, evidence.failure
    if failure.timed_out or program.uses("random") or program.uses("choice") or exercise.trial:
        return
    first = evidence.try_afresh(failure.arguments)
    if first.passed:
        yield _spoiled_by_another_call(evidence)
    if first.passed or first.actual is ...:
        return
    # The learner's own earlier calls may have left the state behind, so that even a first call here is wrong.
    sample = exercise.examples[:: len(exercise.examples) // 8 + 1]
    for between in [[(failure.arguments, failure.expected)], sample]:
        if any(evidence.try_briefly(evidence.function, *case).timed_out for case in between):
            return
        second = evidence.try_briefly(evidence.function, failure.arguments, failure.expected)
        if second.actual is not ... and second.differs_from(first):
            yield Finding(KEEPS_STATE, _REMEMBERS, first)


def _spoiled_by_another_call(evidence: Evidence) -> Finding:
    """The failing case passes alone, so look for one call after which it fails."""
    failure = evidence.failure
    for before in [failure.arguments, *(case for case, _answer in evidence.exercise.examples[:300])]:
        evidence.try_afresh(before)
        second = evidence.try_briefly(evidence.function, failure.arguments, failure.expected)
        if not second.passed and not second.timed_out:
            return Finding(KEEPS_STATE, f"{_REMEMBERS} {_('This case passes alone.')}", second, before=before)
        if evidence.is_late:
            break
    return evidence.found(KEEPS_STATE, f"{_REMEMBERS} {_('This case passes alone, but not after others.')}")


# For each reason for which the guard stops a call: the mistake, and the words.
STOPS = {
    "endless": (
        labelled("endless-loop", _("Having a loop that never ends")),
        _(
            "Your function never finishes on this case, so it was stopped. "
            "What has to change for the loop to end, and does it change on every lap?"
        ),
    ),
    "memory": (
        labelled("endless-growth", _("Having a collection that grows without end")),
        _(
            "Your function keeps using more and more memory on this case, so it was stopped. "
            "Something in it grows and grows."
        ),
    ),
    "recursion": (
        labelled("runaway-recursion", _("Having a recursion that never ends")),
        _(
            "Your function keeps calling itself and never comes back, so it was stopped. "
            "When should it answer without another call, and does each call get nearer to that?"
        ),
    ),
    "sleep": (
        labelled("sleeps", _("Calling sleep()")),
        _("Your function waits with sleep(), so it was stopped. It should answer at once."),
    ),
    "input": (
        labelled("asks-for-input", _("Calling input()")),
        _(
            "Your function calls input(), but nobody is there to type. "
            "All that it needs is in its parameters."
        ),
    ),
    "exit": (
        labelled("exits", _("Calling exit()")),
        _("Your function tries to exit Python. To finish and give its answer, it needs return."),
    ),
}


def stopped(evidence: Evidence) -> Findings:
    fault, budget = evidence.fault, evidence.exercise.budget
    if not fault or fault.kind not in STOPS:
        return
    mistake, message = STOPS[fault.kind]
    if fault.kind == "endless" and budget.counts_calls:
        message = too_many_steps(evidence.name, budget.steps)
    elif fault.kind == "endless" and fault.place:
        message = the_run.stuck_loop(evidence, fault.place) or message
    yield evidence.found(mistake, message)
