"""Mistakes with `return`, which show whatever the exercise."""

import ast
import inspect
from collections.abc import Iterator, Sized

from kit.language import _
from kit.learner_code.forms import Misshapen, brief
from kit.learner_code.functions import Edit, edited, own_nodes, working_lines
from kit.tutor.attempt import Attempt
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings, code_of, labelled, variables_in
from kit.tutor.diagnosis.the_run import last_test

Loop = ast.For | ast.While

METHOD_GIVES_NONE = labelled("method-gives-none", _("Using the None that a method such as .add() gives"))
IN_PLACE = ("add", "append", "discard", "extend", "insert", "remove", "reverse", "sort", "update")
GIVES_NONE = _(
    "On line {line}, .{method}() changes the collection and gives back None, not the collection. "
    "Let it stand on a line of its own."
)


def in_place_method(node: ast.AST) -> str | None:
    """The method's name, if this is a call of one that changes its collection and gives None."""
    match node:
        case ast.Call(ast.Attribute(attr=method)) if method in IN_PLACE:
            return method
    return None


def method_gives_none(evidence: Evidence) -> Findings:
    """The None from a method such as .sort() is returned, or is stored in the answer."""
    answer, returned = evidence.failure.returned, _returned_code(evidence)
    has_none = type(answer) in (list, set) and None in answer
    for node in evidence.nodes:
        match node:
            case ast.Return(ast.Call() as call):
                is_in_answer = answer is None and node.lineno == evidence.failure.outcome.last_return
            case ast.Assign([ast.Name(name)], ast.Call() as call):
                is_in_answer = answer is None and name in returned
            case ast.Call(ast.Attribute(ast.Name(name), "add" | "append"), [ast.Call() as call]):
                is_in_answer = has_none and name in returned
            case _:
                continue
        if is_in_answer and (method := in_place_method(call)):
            yield evidence.found_at(node.lineno, METHOD_GIVES_NONE, GIVES_NONE, method=method)


def _returned_code(evidence: Evidence) -> list[str]:
    return [ast.unparse(node.value) for node in evidence.nodes_of(ast.Return) if node.value]


MISSING_RETURN = labelled("missing-return", _("Leaving out a return"))
PRINT_FOR_RETURN = labelled("print-for-return", _("Printing instead of returning"))


def wrapper_drops_the_answer(evidence: Evidence) -> Findings:
    """The checked function is a decorator's wrapper, and what it wraps is among its free variables."""
    code = getattr(evidence.function, "__code__", None)
    if not code or evidence.failure.returned is not None or evidence.exercise.trial:
        return
    for wrapper in (tree for tree in evidence.program.trees.values() if tree.name == code.co_name):
        dropped = [node.value for node in own_nodes(wrapper) if isinstance(node, ast.Expr)]
        if any(isinstance(call, ast.Call) and ast.unparse(call.func) in code.co_freevars for call in dropped):
            message = _("Your {name} calls the function that it wraps, but doesn't return its answer.")
            yield evidence.found(MISSING_RETURN, message, name=wrapper.name)


def never_returns(evidence: Evidence) -> Findings:
    failure = evidence.failure
    if failure.returned is not None or evidence.exercise.trial:
        return
    if evidence.tree:
        has_no_return = all(code.startswith("print(") for code in _returned_code(evidence))
        prints = any(name.id == "print" for name in evidence.nodes_of(ast.Name))
    else:
        has_no_return = isinstance(failure.outcome.value, Misshapen)
        prints = True
    printed = failure.outcome.printed.strip()
    if printed and prints and (has_no_return or printed.splitlines()[-1] == str(failure.expected)):
        message = _(
            "Your function prints, but it doesn't return its answer. "
            "print shows a value to you; only return hands it to the caller."
        )
        yield evidence.found(PRINT_FOR_RETURN, message)
    elif has_no_return:
        message = _("Your function returns nothing. It needs a return that gives its answer.")
        yield evidence.found(MISSING_RETURN, f"{message} {_wanted(evidence)}")


def empty_case(evidence: Evidence) -> Findings:
    """The function ran off its end, past a loop over an argument that is empty."""
    loop = _loop_at_the_end(evidence)
    if not isinstance(loop, ast.For):
        return
    for name, value in evidence.given.items():
        ways_through = (name, f"enumerate({name})", f"range(len({name}))", f"range(0, len({name}))")
        if isinstance(value, Sized) and not len(value) and ast.unparse(loop.iter) in ways_through:
            message = _(
                "{name} is empty here, so nothing inside the loop on line {line} runs, and your function "
                "ends without a return. Which answer should it give after the loop?"
            )
            yield evidence.found_at(loop.lineno, MISSING_RETURN, message, name=name)


def no_answer(evidence: Evidence) -> Findings:
    failure = evidence.failure
    if not _wrongly_gives_none(failure) or evidence.exercise.trial:
        return
    last, line = _last_return(evidence, failure), failure.outcome.last_return
    # After `if x: return y`, the line doesn't tell whether the return was reached.
    shares_its_line = any(node.lineno == line for node in evidence.nodes_of(ast.If, ast.For))
    if last and last.lineno == line and not shares_its_line:
        if last.value:
            message = _("In this case the return on line {line} gives None.", line=line)
        else:
            message = _("The return on line {line} has no value after it, so it gives None.", line=line)
        yield evidence.found(MISSING_RETURN, f"{message} {_wanted(evidence)}", evidence.place(last.lineno))
    elif loop := _loop_at_the_end(evidence):
        message = _(
            "In this case the loop on line {line} comes to its end without reaching a return, and there is "
            "none after it. Should the loop have found something? If not, which answer is right then?"
        )
        yield evidence.found_at(loop.lineno, MISSING_RETURN, message)
    else:
        message = _("In this case your function ends without returning anything.")
        why = last_test(evidence, evidence.steps) or _wanted(evidence)
        yield evidence.found(MISSING_RETURN, f"{message} {why}")


def _wanted(evidence: Evidence) -> str:
    return _("The answer must be: {form}.", form=evidence.exercise.answer_form.words)


def _wrongly_gives_none(case: Attempt) -> bool:
    """Does it give None, in an exercise where that is never an answer?"""
    return case.returned is None and case.actual is ...


def _loop_at_the_end(evidence: Evidence) -> ast.stmt | None:
    """The loop after which the function ran off its end, if it did."""
    failure = evidence.failure
    if not evidence.tree or not _wrongly_gives_none(failure) or _last_return(evidence, failure):
        return None
    last = working_lines(evidence.tree)[-1:]
    loops = evidence.nodes_of(ast.For, ast.While)
    return next((loop for loop in loops if loop in last or loop.lineno == failure.outcome.last_return), None)


def _last_return(evidence: Evidence, case: Attempt) -> ast.Return | None:
    line = case.outcome.last_return or 0
    return next((n for n in evidence.nodes_of(ast.Return) if n.lineno <= line <= (n.end_lineno or 0)), None)


RETURN_IN_LOOP = labelled("return-in-loop", _("Returning from inside the loop"))


def return_in_loop(evidence: Evidence) -> Findings:
    """A loop that can never reach its second lap, or one left early with only part of a collection."""
    for function, loop in evidence.nodes_with_helpers():
        if not isinstance(loop, Loop) or _takes_first_item(loop):
            continue
        lines = [node.lineno for node in _inside(loop) if isinstance(node, ast.Return)]
        if function is inspect.unwrap(evidence.function):
            case = _case_cut_short(evidence, loop, lines)
            line = case.outcome.last_return if case else None
        else:
            case = evidence.failure
            line = lines[-1] if _has_one_lap(loop) else None
        if case and line and line in lines and not _only_out_of_order(case):
            place = evidence.place(line, function)
            for advice, edit in _about_early_return(loop, line):
                message = f"{ENDS_TOO_SOON.format(line=line)} {advice}"
                yield Finding(RETURN_IN_LOOP, message, case, place, edit=edit)


def _case_cut_short(evidence: Evidence, loop: Loop, return_lines: list[int]) -> Attempt | None:
    """A failing case in which the loop was left too soon."""
    failure = evidence.failure
    if _has_one_lap(loop):
        if failure.outcome.last_return in return_lines and _has_more_laps(evidence, loop, failure):
            return failure
        # The first failure may be a case in which the loop never starts, or has only one item anyway.
        longer = (one for one in evidence.attempts if not one.right and _has_more_laps(evidence, loop, one))
        wrong = (evidence.try_afresh(one.arguments) for one in longer)
        return next((one for one in wrong if one.outcome.last_return in return_lines), None)
    actual, expected = failure.actual, failure.expected
    is_partial = isinstance(actual, set) and isinstance(expected, set) and actual < expected
    return failure if is_partial and failure.outcome.last_return in set(_returns_of_a_find(loop)) else None


def _has_more_laps(evidence: Evidence, loop: Loop, case: Attempt) -> bool:
    """False if the loop goes through a value of the case that has no second item."""
    names = variables_in(loop.iter if isinstance(loop, ast.For) else loop.test)
    given = zip(evidence.parameters, case.arguments, strict=False)
    sizes = [len(value) for name, value in given if name in names and isinstance(value, Sized)]
    return max(sizes, default=2) > 1


ENDS_TOO_SOON = _(
    "The return on line {line} is inside a loop, so it ends the function before the loop has "
    "looked at everything."
)
AFTER_THE_LOOP = _("An answer that needs every lap must be returned after the loop.")


def _about_early_return(loop: Loop, line: int) -> Iterator[tuple[str, Edit | None]]:
    """Advice, with the edit that it suggests."""
    how = _("A line after a loop is indented only as far as the loop's first line.")
    for node in _inside(loop):
        if isinstance(node, ast.If) and [one.lineno for one in node.orelse] == [line]:
            advice = _("Take away the else, and move its return to after the loop.")
            yield f"{advice} {how}", {loop: [edited(loop, {node.orelse[0]: ast.Pass()}), node.orelse[0]]}
    yield f"{AFTER_THE_LOOP} {how}", None


def _inside(loop: Loop) -> list[ast.AST]:
    return [node for statement in loop.body for node in own_nodes(statement)]


def _has_one_lap(loop: Loop) -> bool:
    return always_returns(loop.body) and not any(isinstance(node, ast.Continue) for node in _inside(loop))


def always_returns(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return always_returns(last.body) and always_returns(last.orelse)
    return isinstance(last, ast.Return)


def _takes_first_item(loop: Loop) -> bool:
    only = loop.body[0] if len(loop.body) == 1 else None
    return isinstance(only, ast.Return) and isinstance(only.value, ast.Name)


def _returns_of_a_find(loop: Loop) -> Iterator[int]:
    """The lines that return what was just found, as opposed to ending a search that is finished."""
    for node in ast.walk(loop) if isinstance(loop, ast.For) else ():
        match node:
            case ast.Return(ast.Set([_]) | ast.List([_])):
                yield node.lineno
            case ast.If(body=[*_, ast.Expr(ast.Call(ast.Attribute(attr="add" | "append"))), ast.Return()]):
                yield node.body[-1].lineno


def _only_out_of_order(case: Attempt) -> bool:
    """An answer that has all the right items has overlooked nothing."""
    lists = [answer for answer in (case.actual, case.expected) if isinstance(answer, list)]
    return len(lists) == 2 and sorted(map(brief, lists[0])) == sorted(map(brief, lists[1]))


WRONG_TYPE = labelled("wrong-type", _("Returning the wrong kind of value"))


def wrong_type(evidence: Evidence) -> Findings:
    # A 0 that stands for False in this case may be a 2 in another, and then the type is the trouble.
    odd = (one for one in evidence.attempts or [evidence.failure] if one.actual is ...)
    case = next((one for one in odd if one.returned is not None), None)
    if case is None:
        return
    if case is not evidence.failure:
        case = evidence.try_afresh(case.arguments)  # Now it is traced, and knows its return.
    if inspect.isroutine(case.returned):
        message = _("Your function returns a function that was never called with ().")
    elif isinstance(case.returned, str):
        message = _("Your function returns the text {value}.", value=brief(case.returned))
    else:
        message = _("Your function returns {value}.", value=brief(case.returned))
    message += " " + _wanted(evidence)
    if _glues_tuples(evidence, case):
        message += " " + _(
            "+ glues tuples together, and * repeats them. To calculate with the numbers in a pair, "
            "unpack it first: row, col = ..."
        )
    last = _last_return(evidence, case)
    yield Finding(WRONG_TYPE, message, case, evidence.place(last.lineno) if last else None)


def _glues_tuples(evidence: Evidence, case: Attempt) -> bool:
    given = zip(evidence.parameters, case.arguments, strict=False)
    pairs = {name for name, value in given if type(value) is tuple}
    operands = (side for node in evidence.nodes_of(ast.BinOp) for side in (node.left, node.right))
    is_long = type(case.returned) is tuple and len(case.returned) > 2
    return is_long and any(ast.unparse(side) in pairs for side in operands)


ADD_ON_A_DICT = labelled("add-on-a-dict", _("Filling a dict with .add()"))


def adds_to_the_dict(evidence: Evidence) -> Findings:
    """The answer must be a dict, so advice to make it a set would lead in a circle."""
    crash = evidence.crash
    is_add = "'dict' object has no attribute 'add'" in crash.text  # not text
    if not is_add or not isinstance(evidence.failure.expected, dict):
        return
    returned = {code_of(node.value) for node in evidence.nodes_of(ast.Return) if node.value}
    for node in crash.line_nodes:
        if isinstance(node, ast.Attribute) and node.attr == "add":
            name = code_of(node.value)
            if name in returned or not returned:  # Any other dict may well be meant as a set.
                message = _(
                    "On line {line}, {name} is a dict, and a dict has no .add(). "
                    "Fill it like this: {name}[key] = value"
                )
                yield evidence.found(ADD_ON_A_DICT, message, line=crash.line, name=name)
