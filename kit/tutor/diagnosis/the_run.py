"""What is certain when no cause is: where the run of the failing case parts from what was wanted."""

import ast
from collections import Counter
from collections.abc import Callable, Sized
from itertools import pairwise, product
from typing import Any

from kit.language import _
from kit.learner_code.fault import CodeLine, shorten
from kit.learner_code.forms import brief, literal
from kit.learner_code.functions import globals_of, working_lines
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.evidence import Evidence, Findings, code_of, variables_in
from kit.tutor.help.recorder import Step

NOT_RIGHT = _("Your function is not right for this case yet. Follow it through your code.")


def wrong_answer(evidence: Evidence) -> Findings:
    for last, node in product(evidence.steps[-1:], evidence.nodes_of(ast.Return)):
        if node.value and node.lineno <= last.line <= (node.end_lineno or 0):
            yield from _about_the_items(evidence, node.value, last)
            saw, cut_short = _what_it_saw(evidence, node.value, last), _cut_short(evidence, last)
            told = _joined(_what_it_gave(evidence, node.lineno), saw, cut_short)
            yield evidence.found(None, told, _place_of_all_the_work(evidence))
    yield evidence.found(None, NOT_RIGHT)


def _what_it_gave(evidence: Evidence, line: int) -> str:
    """The line is named only to tell one return from the others."""
    actual, expected = brief(evidence.failure.returned), brief(evidence.failure.expected)
    if len(evidence.nodes_of(ast.Return)) == 1:
        return _("Your answer here is {actual}.", actual=actual)
    if evidence.exercise.accept:
        return _("Line {line} gives {actual}, which is not a right answer.", line=line, actual=actual)
    message = _("Line {line} gives {actual}, and it should be {expected}.")
    return message.format(line=line, actual=actual, expected=expected)


def _place_of_all_the_work(evidence: Evidence) -> CodeLine | None:
    """A return mostly hands on what other lines got wrong. It is surely at fault only if it stands alone."""
    lines = working_lines(evidence.tree) if evidence.tree else []
    return evidence.place(lines[0].lineno) if [type(one) for one in lines] == [ast.Return] else None


def _what_it_saw(evidence: Evidence, answer: ast.expr, last: Step) -> str:
    """What the answer was worked out from, or else the error or the test that led to it."""
    for step in (step for step in evidence.steps[-4:] if step.event == "raise"):
        message = _("Before that, an except caught this error of line {line}: {error}")
        return message.format(line=step.line, error=step.value)
    if not isinstance(answer, ast.Name) and not variables_in(answer) & last.variables.keys():
        return _right_return(evidence) or last_test(evidence, evidence.steps)
    seen = "" if isinstance(answer, ast.Name) else _seen(evidence, answer, last)
    told = _joined(seen, _origin_within(evidence, answer, evidence.steps))
    return told or (last_test(evidence, evidence.steps) if code_of(answer) in evidence.parameters else "")


def _right_return(evidence: Evidence) -> str:
    """Words for a return that has the right answer, and for the test that kept the run from it."""
    right = literal(evidence.failure.expected)
    returns = [one for one in evidence.nodes_of(ast.Return) if one.value and code_of(one.value) == right]
    if len(returns) != 1 or not (why := _never_true(evidence, returns[0])):
        return ""
    message = _("Line {line} would give {right}, but it never ran.", line=returns[0].lineno, right=right)
    return f"{message} {why}"


def lost_answer(evidence: Evidence) -> str:
    """Words for a returned variable that held the right answer, until a line overwrote it."""
    for last, node in product(evidence.steps[-1:], evidence.nodes_of(ast.Return)):
        if node.lineno == last.line and isinstance(node.value, ast.Name):
            for _step, old, _new in _changes(evidence.steps, node.value.id, literal)[-1:]:
                is_lost = old == literal(evidence.failure.expected)
                if is_lost and _overwritten(evidence, node.value.id, evidence.steps):
                    return origin(evidence, node.value.id, evidence.steps)
    return ""


def last_test(evidence: Evidence, steps: list[Step]) -> str:
    """How the last test among these steps came out, and why."""
    for at, node, was_true in reversed(tests(evidence, steps)):
        if was_true:
            message = _("The last test before that, {code} on line {line}, was true.")
        else:
            message = _("The last test before that, {code} on line {line}, was false.")
        message = message.format(code=code_of(node.test), line=node.lineno)
        origins = _origin_within(evidence, node.test, steps[: at + 1], in_loops=False)
        return _joined(message, _seen(evidence, node.test, steps[at]), origins)
    return ""


def tests(evidence: Evidence, steps: list[Step]) -> list[tuple[int, ast.If | ast.While, bool]]:
    """For each step at an `if` or a `while`: its number, that statement, and whether its test was true."""
    branches = (node for node in evidence.nodes if isinstance(node, ast.If | ast.While))
    # Where a test shares its line or has several, the steps don't show how it came out.
    plain = {n.lineno: n for n in branches if n.lineno == n.test.end_lineno and n.body[0].lineno > n.lineno}
    found = []
    for at, (step, after) in enumerate(pairwise(steps)):
        # A test with a comprehension comes back to its own line before it is decided.
        is_decided = after.event == "return" or (after.event == "line" and after.line != step.line)
        if (node := plain.get(step.line)) and is_decided and variables_in(node.test):
            found.append((at, node, node.lineno < after.line <= (node.body[-1].end_lineno or 0)))
    return found


def _seen(evidence: Evidence, node: ast.expr, step: Step) -> str:
    values = _sides(evidence, node, step)
    return _("It saw {values}.", values=values) if values else ""


def _sides(evidence: Evidence, node: ast.expr, step: Step) -> str:
    """The sides of a comparison, or the variables of other code, as they were at this step."""
    values = _values(node, step)
    if isinstance(node, ast.Compare):
        moment = Crash(variables=step.variables, globals=globals_of(evidence.function))
        helpers = [function.__name__ for function in evidence.program.functions]
        sides = [side for side in [node.left, *node.comparators] if variables_in(side)]
        known = {code_of(side): moment.value(side, helpers) for side in sides}
        if all(value is not ... for value in known.values()):
            values = ", ".join(f"{code} = {brief(value)}" for code, value in known.items())
    return values


def _origin_within(evidence: Evidence, node: ast.expr, steps: list[Step], *, in_loops: bool = True) -> str:
    """The origin of the first variable in this code that the function itself has made or changed."""
    skipped: set[str] = set()
    for loop in () if in_loops else evidence.nodes_of(ast.For):
        skipped |= variables_in(loop.target)
    names = sorted(variables_in(node) & steps[-1].variables.keys() - skipped)
    names.sort(key=evidence.parameters.__contains__)
    return next(filter(None, (origin(evidence, name, steps) for name in names)), "")


def origin(evidence: Evidence, name: str, steps: list[Step]) -> str:
    """Where a variable last got a new value within these steps."""
    if not steps or (evidence.crash.place and not evidence.crash.place.function.endswith(steps[0].function)):
        return ""
    changes = _changes(steps, name, literal)
    if not changes:
        is_empty = isinstance(given := evidence.given.get(name), Sized) and not len(given)
        if is_empty and isinstance(evidence.crash.error, IndexError | ValueError | ZeroDivisionError):
            return _("What should the answer be when {name} is empty?", name=name)
        return ""
    step, value = changes[-1][0], brief(steps[-1].variables.get(name))
    if any(loop.lineno == step.line for loop in evidence.nodes_of(ast.For)):
        return _("The loop on line {line} takes {name} to {value}.", name=name, value=value, line=step.line)
    message = _("{name} got its value on line {line}.", name=name, line=step.line)
    return _joined(message, _overwritten(evidence, name, steps) or _never_ran(evidence, name, steps[-1].line))


def _overwritten(evidence: Evidence, name: str, steps: list[Step]) -> str:
    """Words for a change to the variable that the next one, on another line, threw away."""
    # A start value is meant to be overwritten.
    starts = {one.lineno for one in evidence.tree.body} if evidence.tree else set()
    for (early, _start, value), (late, _old, _new) in pairwise(_changes(steps, name, literal)[-2:]):
        afresh = (
            one.lineno for one in evidence.nodes_of(ast.Assign) if name not in variables_in(one, ast.Load)
        )
        if early.line not in {*starts, late.line} and late.line in afresh:
            return _(
                "Before that, line {line} had made it {value}.", line=early.line, value=shorten(value, 80)
            )
    return ""


def _never_ran(evidence: Evidence, name: str, before: int) -> str:
    """Words for a line that would have changed the variable, and for the test that kept the run from it."""
    updates = (node for node in evidence.nodes_of(ast.stmt) if _updates(node, name))
    for update in (node for node in updates if node.lineno < before and not evidence.ran(node.lineno)):
        message = _("Line {line}, which would change {name}, never ran.", line=update.lineno, name=name)
        return _joined(message, _never_true(evidence, update))
    return ""


def _never_true(evidence: Evidence, statement: ast.stmt) -> str:
    """Words for the test right above a line, if it was never true, with what it saw on its first laps."""
    laps = [lap for lap in tests(evidence, evidence.steps) if statement in lap[1].body]
    if not laps or any(was_true for _at, _node, was_true in laps):
        return ""
    test = laps[0][1].test
    message = _("The test {code} on line {line} was never true.", code=code_of(test), line=test.lineno)
    seen = [*dict.fromkeys(_sides(evidence, test, evidence.steps[at]) for at, _node, _was_true in laps[:20])]
    values = "; ".join(seen if len(seen) <= 3 else [*seen[:2], _("and so on")])
    return _joined(message, _("It saw {values}.", values=values) if seen[0] else "")


def _cut_short(evidence: Evidence, last: Step) -> str:
    """Words for a loop that a return has ended before its last item."""
    for loop in evidence.tree.body if evidence.tree else ():
        if isinstance(loop, ast.For) and loop.lineno < last.line <= (loop.body[-1].end_lineno or 0):
            laps = sum(step.line == loop.lineno for step in evidence.steps)
            items = last.variables.get(code_of(loop.iter))
            if isinstance(items, list | tuple | set) and laps < len(items):
                message = _("That ends the loop on line {line} at item {number} of {total}.")
                return message.format(line=loop.lineno, number=laps, total=len(items))
    return ""


def _updates(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Assign([target]) | ast.AugAssign(target):
            return code_of(target).partition("[")[0] == name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(items), "append" | "add" | "remove" | "extend"))):
            return items == name
    return False


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _changes(steps: list[Step], name: str, measure: Callable[[Any], Any]) -> list[tuple[Step, Any, Any]]:
    """Each step that changed some measure of a variable, with that measure before and after."""
    seen = [(one, measure(one.variables[name]) if name in one.variables else None) for one in steps]
    return [(step, old, new) for (step, old), (_next, new) in pairwise(seen) if new not in (old, None)]


def _values(node: ast.AST, step: Step) -> str:
    # A comprehension's own variable is not the function's of that name.
    read = variables_in(node) - variables_in(node, ast.Store)
    names = [name for name in sorted(read) if name in step.variables]
    return ", ".join(f"{name} = {brief(step.variables[name])}" for name in names[:3])


def _about_the_items(evidence: Evidence, answer: ast.expr, last: Step) -> Findings:
    """Follows one wrong item through the collection that is returned."""
    actual, expected = evidence.failure.actual, evidence.failure.expected
    if not isinstance(actual, list | set) or not isinstance(expected, list | set) or evidence.exercise.accept:
        return
    given, wanted = _items(actual), _items(expected)
    if type(actual) is list and len(actual) == len(expected):  # Its places may matter more than its items.
        return
    for item in [*(given - wanted), *(wanted - given)][:1]:
        if given[item] < wanted[item]:
            message = _("Your answer is short of the item {item}.", item=item)
        elif wanted[item]:
            message = _("Your answer has the item {item} too often.", item=item)
        else:
            message = _("The item {item} doesn't belong in your answer.", item=item)
        step, words = last, ""
        names = list(variables_in(answer) & last.variables.keys())
        if len(names) == 1 and _is_collection(last.variables[names[0]], given):
            step, words = _way_of(evidence, item, names[0], wanted[item])
        place = _place_of_all_the_work(evidence) if step is last else evidence.place(step.line)
        yield evidence.found(None, _joined(message, words), place)


def _way_of(evidence: Evidence, item: str, name: str, wanted: int) -> tuple[Step, str]:
    """The step at which the variable came to hold the item too often or too seldom, and words for it."""
    steps = evidence.steps
    is_extra = _items(steps[-1].variables[name])[item] > wanted
    for step, old, new in reversed(_changes(steps, name, lambda value: _items(value)[item])):
        if is_extra and (old or 0) <= wanted < new:
            message = _("Line {line} puts it into {name}.", line=step.line, name=name)
        elif new < wanted <= (old or 0):
            message = _("Line {line} takes it out of {name}.", line=step.line, name=name)
        else:
            continue
        return step, _joined(message, _test_above(evidence, step))
    # No line did wrong, so one failed to act: look for the test that turned the item away.
    for at, node, was_true in tests(evidence, steps):
        for own in sorted(variables_in(node.test) & steps[at].variables.keys()):
            if not was_true and not is_extra and brief(steps[at].variables[own]) == item:
                message = _("When {name} is {item}, the test {code} on line {line} is false.")
                message = message.format(name=own, item=item, code=code_of(node.test), line=node.lineno)
                return steps[at], message
    if is_extra:
        return steps[-1], _("Which line should have taken it out of {name}?", name=name)
    never_ran = _never_ran(evidence, name, steps[-1].line)
    return steps[-1], never_ran or _("Which line should have put it into {name}?", name=name)


def _test_above(evidence: Evidence, step: Step) -> str:
    """The last test before a step says why it ran only if its line stands under that test."""
    before = evidence.steps[: evidence.steps.index(step) + 1]
    # To quote a helper's answer would cast doubt on one that passes its own check.
    trusted = {helper.__name__ for helper, passes in evidence.helpers.items() if passes}
    for _at, node, _was_true in tests(evidence, before)[-1:]:
        if node.lineno < step.line <= (node.end_lineno or 0) and not variables_in(node.test) & trusted:
            return last_test(evidence, before)
    return ""


def _is_collection(value: object, items: Counter[str]) -> bool:
    return isinstance(value, list | tuple | set) and _items(value) == items


def _items(value: object) -> Counter[str]:
    if isinstance(value, set):
        return Counter(sorted(map(brief, value)))
    return Counter(map(brief, value) if isinstance(value, list | tuple) else ())


def stuck_loop(evidence: Evidence, place: CodeLine) -> str:
    """Words for a while loop whose test sees the same values on lap after lap."""
    laps = [step for step in evidence.steps if step.line == place.number][-10:]
    for loop in evidence.nodes_of(ast.While) if len(laps) == 10 else ():
        changes = (_changes(laps, name, literal) for name in variables_in(loop.test))
        if loop.lineno == place.number and not any(changes) and (values := _values(loop.test, laps[-1])):
            message = _(
                "The loop on line {line} never ends, so it was stopped. Lap after lap, its test sees "
                "{values}. Which line should change that, and does it run on every lap?"
            )
            return message.format(line=loop.lineno, values=values)
    return ""
