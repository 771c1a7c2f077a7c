"""Mistakes with `return`, which show whatever the exercise."""

import ast
import inspect
from collections.abc import Sized

from kit.language import _
from kit.learner_code.forms import Misshapen, brief
from kit.learner_code.functions import is_placeholder, own_nodes
from kit.tutor.attempt import Attempt
from kit.tutor.diagnosis.evidence import Evidence, Finding

IN_PLACE = ("add", "append", "discard", "extend", "insert", "remove", "reverse", "sort", "update")
GIVES_NONE = _(
    "On line {line}, .{method}() changes the collection and gives back None, not the collection. "
    "Let it stand on a line of its own."
)


def in_place_method(node: ast.AST | None) -> str | None:
    match node:
        case ast.Call(ast.Attribute(attr=method)) if method in IN_PLACE:
            return method
    return None


def _returned(evidence: Evidence) -> list[ast.expr]:
    return [node.value for node in evidence.nodes if isinstance(node, ast.Return) and node.value]


def _needed(evidence: Evidence) -> str:
    return _("The answer must be: {form}.", form=evidence.exercise.answer_form.words)


def method_gives_none(evidence: Evidence) -> Finding | None:
    """Its None is returned, or is stored in the answer."""
    answer, names = evidence.failure.returned, [ast.unparse(value) for value in _returned(evidence)]
    holds_none = type(answer) in (list, set) and None in answer
    for node in evidence.nodes:
        match node:
            case ast.Return(call) if answer is None and node.lineno == evidence.failure.outcome.last_return:
                pass
            case ast.Assign([ast.Name(name)], call) if answer is None and name in names:
                pass
            case ast.Call(ast.Attribute(ast.Name(name), "add" | "append"), [call]) if (
                holds_none and name in names
            ):
                pass
            case _:
                continue
        if method := in_place_method(call):
            message = GIVES_NONE.format(line=node.lineno, method=method)
            return evidence.found("method-gives-none", message, evidence.place(node.lineno))
    return None


def never_returns(evidence: Evidence) -> Finding | None:
    failure, tree = evidence.failure, evidence.program.tree
    if failure.returned is not None or evidence.exercise.trial:
        return None
    for wrapper in evidence.program.trees.values():
        if _drops_what_it_wraps(evidence, wrapper):
            message = _("Your {name} calls the function that it wraps, but doesn't return its answer.")
            return evidence.found("missing-return", message.format(name=wrapper.name))
    misshapen = isinstance(failure.outcome.value, Misshapen)
    never = (
        all(ast.unparse(value).startswith("print(") for value in _returned(evidence)) if tree else misshapen
    )
    printed = failure.outcome.printed.strip()
    prints = not tree or any(isinstance(node, ast.Name) and node.id == "print" for node in evidence.nodes)
    if printed and prints and (never or printed.splitlines()[-1] == str(failure.expected)):
        message = _(
            "Your function prints, but it doesn't return its answer. "
            "print shows a value to you; only return hands it to the caller."
        )
        return evidence.found("print-for-return", message)
    message = _("Your function returns nothing. It needs a return that gives its answer.")
    return evidence.found("missing-return", f"{message} {_needed(evidence)}") if never else None


def _drops_what_it_wraps(evidence: Evidence, wrapper: ast.FunctionDef) -> bool:
    code = getattr(evidence.function, "__code__", None)
    dropped = [n.value for n in own_nodes(wrapper) if isinstance(n, ast.Expr)]
    wrapped = code.co_freevars if code and code.co_name == wrapper.name else ()
    return any(isinstance(call, ast.Call) and ast.unparse(call.func) in wrapped for call in dropped)


def return_in_loop(evidence: Evidence) -> Finding | None:
    """A loop that can never reach its second lap, or one left early with only part of a collection."""
    for function, loop in evidence.all_nodes():
        if not isinstance(loop, ast.For | ast.While) or _takes_first_item(loop):
            continue
        inside = [node for part in loop.body for node in own_nodes(part)]
        lines = [node.lineno for node in inside if isinstance(node, ast.Return)]
        one_lap = always_returns(loop.body) and not any(isinstance(node, ast.Continue) for node in inside)
        case, line = evidence.failure, evidence.failure.outcome.last_return
        if function is not inspect.unwrap(evidence.function):
            line = lines[-1] if one_lap else None
        elif one_lap:  # The first failure may be a case in which the loop never starts.
            left = (one for one in evidence.attempts if not one.right and one.outcome.last_return in lines)
            case = case if line in lines else next(left, case)
            line = case.outcome.last_return
        elif not (_is_partial(case) and _returns_a_find(loop, line)):
            continue
        if line is not None and line in lines and not _only_out_of_order(case):
            message = _(
                "The return on line {line} is inside a loop, so it ends the function before the loop has "
                "looked at everything.",
                line=line,
            )
            if any(
                isinstance(node, ast.If)
                and isinstance(first := next(iter(node.orelse), None), ast.Return)
                and first.lineno == line
                for node in inside
            ):
                message += " " + _("Take away the else, and move its return to after the loop.")
            else:
                message += " " + _("An answer that needs every lap must be returned after the loop.")
            message += " " + _("A line after a loop is indented only as far as the loop's first line.")
            return Finding("return-in-loop", message, case, evidence.place(line, function))
    return None


def _only_out_of_order(case: Attempt) -> bool:
    """Then nothing was overlooked in this case."""
    lists = [answer for answer in (case.actual, case.expected) if isinstance(answer, list)]
    return len(lists) == 2 and sorted(map(brief, lists[0])) == sorted(map(brief, lists[1]))


def _is_partial(case: Attempt) -> bool:
    return isinstance(case.expected, set) and isinstance(case.actual, set) and case.actual < case.expected


def _empty_parameters(evidence: Evidence) -> dict[str, Sized]:
    given = zip(evidence.parameters, evidence.failure.arguments, strict=False)
    return {name: value for name, value in given if isinstance(value, Sized) and not len(value)}


def empty_case(evidence: Evidence) -> Finding | None:
    """The function ran off its end, past a loop over an argument that is empty."""
    loop = _loop_at_the_end(evidence)
    for name in _empty_parameters(evidence):
        if loop and isinstance(loop, ast.For) and ast.unparse(loop.iter) in _ways_through(name):
            message = _(
                "{name} is empty here, so nothing inside the loop on line {line} runs, and your function "
                "ends without a return. Which answer should it give after the loop?",
                name=name,
                line=loop.lineno,
            )
            return evidence.found("missing-return", message, evidence.place(loop.lineno))
    return None


def _ways_through(name: str) -> list[str]:
    return [way.format(name) for way in ("{}", "enumerate({})", "range(len({}))", "range(0, len({}))")]


def _loop_at_the_end(evidence: Evidence) -> ast.For | ast.While | None:
    """The loop after which the function ran off its end, if it did."""
    failure, tree = evidence.failure, evidence.program.tree
    if (
        not tree
        or failure.returned is not None
        or failure.actual is not ...
        or _last_return(evidence, failure)
    ):
        return None
    last = [statement for statement in tree.body if not is_placeholder(statement)][-1:]
    loops = (node for node in evidence.nodes if isinstance(node, ast.For | ast.While))
    return next((loop for loop in loops if loop in last or loop.lineno == failure.outcome.last_return), None)


def _last_return(evidence: Evidence, case: Attempt) -> ast.Return | None:
    returns = (node for node in evidence.nodes if isinstance(node, ast.Return))
    line = case.outcome.last_return or 0
    return next((node for node in returns if node.lineno <= line <= (node.end_lineno or 0)), None)


def no_answer(evidence: Evidence) -> Finding | None:
    """In this case it gives None, where that is never an answer."""
    failure = evidence.failure
    if failure.returned is not None or failure.actual is not ... or evidence.exercise.trial:
        return None
    last, line = _last_return(evidence, failure), failure.outcome.last_return
    if last and last.lineno == line and not _shares_its_line(evidence, last):
        if last.value:
            message = _("In this case the return on line {line} gives None.", line=line)
        else:
            message = _("The return on line {line} has no value after it, so it gives None.", line=line)
        return evidence.found("missing-return", f"{message} {_needed(evidence)}", evidence.place(last.lineno))
    if loop := _loop_at_the_end(evidence):
        message = _(
            "In this case the loop on line {line} comes to its end without reaching a return, and there is "
            "none after it. Should the loop have found something? If not, which answer is right then?",
            line=loop.lineno,
        )
        return evidence.found("missing-return", message)
    message = _("In this case your function ends without returning anything.")
    return evidence.found("missing-return", f"{message} {_needed(evidence)}")


def _shares_its_line(evidence: Evidence, last: ast.Return) -> bool:
    """After `if x: return y`, the line doesn't tell whether the return was reached."""
    return any(isinstance(n, ast.If | ast.For) and n.lineno == last.lineno for n in evidence.nodes)


def wrong_type(evidence: Evidence) -> Finding | None:
    # A 0 that stands for False in this case may be a 2 in another, and then the type is the trouble.
    odd = (one for one in evidence.attempts or [evidence.failure] if one.actual is ...)
    case = next((one for one in odd if one.returned is not None), None)
    if case is None:
        return None
    if inspect.isroutine(case.returned):
        message = _("Your function returns a function that was never called with ().")
    elif isinstance(case.returned, str):
        message = _("Your function returns the text {value}.", value=brief(case.returned))
    else:
        message = _("Your function returns {value}.", value=brief(case.returned))
    message += " " + _needed(evidence)
    if _glues_tuples(evidence, case):
        message += " " + _(
            "+ glues tuples together, and * repeats them. To calculate with the numbers in a pair, "
            "unpack it first: row, col = ..."
        )
    last = _last_return(evidence, case)
    return Finding("wrong-type", message, case, evidence.place(last.lineno) if last else None)


def _glues_tuples(evidence: Evidence, case: Attempt) -> bool:
    given = zip(evidence.parameters, case.arguments, strict=False)
    pairs = {name for name, value in given if type(value) is tuple}
    sums = [node for node in evidence.nodes if isinstance(node, ast.BinOp)]
    is_long = type(case.returned) is tuple and len(case.returned) > 2
    return is_long and any(ast.unparse(side) in pairs for node in sums for side in (node.left, node.right))


def _returns_a_find(loop: ast.For | ast.While, line: int | None) -> bool:
    """Does the return hand over what was just found, as opposed to ending a search that is finished?"""
    for node in ast.walk(loop) if isinstance(loop, ast.For) else ():
        match node:
            case ast.Return(ast.Set([_]) | ast.List([_])) if node.lineno == line:
                return True
            case ast.If(
                body=[*_, ast.Expr(ast.Call(ast.Attribute(attr="add" | "append"))), ast.Return() as last]
            ):
                if last.lineno == line:
                    return True
    return False


def _takes_first_item(loop: ast.For | ast.While) -> bool:
    only = loop.body[0] if len(loop.body) == 1 else None
    return isinstance(only, ast.Return) and isinstance(only.value, ast.Name)


def always_returns(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return always_returns(last.body) and always_returns(last.orelse)
    return isinstance(last, ast.Return)
