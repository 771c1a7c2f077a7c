"""What came of running the cases, where that says it all or is all that is known."""

import ast
from collections import Counter

from kit.language import _, ngettext
from kit.learner_code.fault import too_many_steps
from kit.learner_code.forms import brief
from kit.learner_code.functions import is_placeholder, is_written_by_learner, own_nodes
from kit.tutor.diagnosis.definition import newest_cell
from kit.tutor.diagnosis.evidence import Evidence, Finding

STOPS = {
    "endless": (
        "endless-loop",
        _(
            "Your function never finishes on this case, so it was stopped. "
            "What has to change for the loop to end, and does it change on every lap?"
        ),
    ),
    "memory": (
        "endless-growth",
        _(
            "Your function keeps using more and more memory on this case, so it was stopped. "
            "Something in it grows and grows."
        ),
    ),
    "recursion": (
        "runaway-recursion",
        _(
            "Your function keeps calling itself and never comes back, so it was stopped. "
            "When should it answer without another call, and does each call get nearer to that?"
        ),
    ),
    "sleep": ("sleeps", _("Your function waits with sleep(), so it was stopped. It should answer at once.")),
    "input": (
        "asks-for-input",
        _(
            "Your function calls input(), but nobody is there to type. All that it needs is in its "
            "parameters."
        ),
    ),
    "exit": (
        "exits",
        _("Your function tries to exit Python. To finish and give its answer, it needs return."),
    ),
}


def passed(evidence: Evidence) -> Finding | None:
    if evidence.first_failure:
        return None
    count = len(evidence.exercise.examples)
    message = ngettext("It is right in the {n} case.", "It is right in all {n} cases.", count)
    return Finding(None, message, status="passed")


def too_slow(evidence: Evidence) -> Finding | None:
    if not evidence.fault or evidence.fault.kind != "slow":
        return None
    message = _(
        "Your function is right on every case tried so far, but it is too slow for the check to try "
        "them all. Does it work out the same thing again and again?"
    )
    return Finding("too-slow", message, status="timeout")


def uses_the_kit(evidence: Evidence) -> Finding | None:
    if not evidence.failure.outcome.borrowed:
        return None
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
    return Finding("uses-the-kit", message.format(name=evidence.exercise.name), status="failed")


def leftover_raise(evidence: Evidence) -> Finding | None:
    """There is code, but it runs into the stub's last line."""
    fault = evidence.fault
    if not fault or fault.kind != "unsolved":
        return None
    trees = {function.__qualname__: tree for function, tree in evidence.program.trees.items()}
    if not fault.place or fault.place.function not in trees:
        message = _(
            "Your function still reaches the line raise NotImplementedError. Replace it with your answer."
        )
        return Finding(None, message, status="unsolved")
    tree, line = trees[fault.place.function], fault.place.number
    code = [statement for statement in tree.body if not is_placeholder(statement)]
    if not code:
        message = _("Your function calls {name}, which you haven't written yet.", name=tree.name)
    elif code[-1].lineno > line:
        message = _(
            "Delete line {line}, raise NotImplementedError. It stops the function before your code below it."
        )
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
    return evidence.found("leftover-raise", message.format(line=line))


def stopped(evidence: Evidence) -> Finding | None:
    if (
        (budget := evidence.exercise.budget).counts_calls
        and evidence.fault
        and evidence.fault.kind == "endless"
    ):
        return evidence.found(STOPS["endless"][0], too_many_steps(evidence.name, budget.steps))
    return (
        evidence.found(*STOPS[evidence.fault.kind])
        if evidence.fault and evidence.fault.kind in STOPS
        else None
    )


def other_error(evidence: Evidence) -> Finding | None:
    if not evidence.fault:
        return None
    message = _(
        "Your function stopped with an error. Read Python's words, then look at the line that it names."
    )
    return evidence.found(None, message)


def wrong_answer(evidence: Evidence) -> Finding:
    """All that is known when no analyzer has found a cause."""
    if evidence.exercise.tell:  # Its value may be right, and something else wrong.
        return evidence.found(
            None, _("Your function is not right for this case yet. Follow it through your code.")
        )
    if not evidence.exercise.picture and not evidence.exercise.accept and (words := _items_amiss(evidence)):
        return evidence.found(None, words)
    line = evidence.failure.outcome.last_return
    returns = [node.lineno for node in evidence.nodes if isinstance(node, ast.Return)]
    if len(returns) > 1 and line is not None and line in returns and not evidence.exercise.trial:
        message = _(
            "Your function gives a wrong answer for this case, from the return on line {line}. "
            "Should this case get to that line? If so, look at what the line gives.",
            line=line,
        )
        return evidence.found(None, message, evidence.place(line))
    message = _(
        "Your function gives a wrong answer for this case. Follow it through your code, line by line."
    )
    return evidence.found(None, message)


def _items_amiss(evidence: Evidence) -> str | None:
    actual, expected = evidence.failure.actual, evidence.failure.expected
    if not isinstance(actual, list | set) or not isinstance(expected, list | set):
        return None
    given, wanted = Counter(map(brief, actual)), Counter(map(brief, expected))
    if missing := wanted - given:
        return _(
            "Your answer is short of the item {item}. Follow that item through your code.", item=min(missing)
        )
    if not (extra := given - wanted):
        return None
    if wanted[min(extra)]:
        return _("Your answer has the item {item} too often. Follow it through your code.", item=min(extra))
    return _("The item {item} doesn't belong in your answer. Which line puts it there?", item=min(extra))
