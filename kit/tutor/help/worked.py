"""An exercise's solution as a learner would write it: whole, with its lines shuffled, or with gaps."""

import ast
import random
import re
from importlib import import_module

from kit import games, prose
from kit.language import _, translations
from kit.learner_code.functions import globals_used, parsed, source_of, working_lines
from kit.tutor import catalog
from kit.tutor.exercise import Exercise

MAX_CHOSEN_GAPS = 4


def has_source(exercise: Exercise) -> bool:
    return lines(exercise, docstring=False)[0].startswith("def")


def whole(exercise: Exercise) -> str:
    return "\n\n".join(filter(None, [_imports(exercise), "\n".join(lines(exercise, docstring=True))]))


def shuffled(exercise: Exercise) -> str:
    return "\n".join(_mixed(lines(exercise, docstring=False), exercise.name))


def puzzle(exercise: Exercise) -> str:
    """A whole cell, with the lines below the def shuffled. Empty if there is only one way to order them."""
    head, *body = lines(exercise, docstring=False)
    mixed = _mixed(body, exercise.name)
    if len(set(mixed)) < 2:
        return ""
    return "\n\n".join(filter(None, [_imports(exercise), "\n".join([head, *mixed])]))


def _mixed(source: list[str], seed: str) -> list[str]:
    ordered = [line for line in source if line.strip()]
    mixed, dice = list(ordered), random.Random(seed)
    while mixed == ordered and len(set(ordered)) > 1:
        dice.shuffle(mixed)
    return mixed


def with_gaps(exercise: Exercise) -> str:
    return "___".join(split_at_gaps(exercise)[::2])


def is_as_handed_out(function: ast.FunctionDef) -> bool:
    """Is this an exercise that learners get with gaps, of which nothing has been changed yet?"""
    exercise = catalog.everything().get(function.name)
    if not exercise or not exercise.begun:
        return False
    theirs, given = working_lines(function), working_lines(_def_in(with_gaps(exercise)))
    return list(map(ast.dump, theirs)) == list(map(ast.dump, given))


def body_with_gaps(exercise: Exercise) -> str:
    """The lines below the def line and the docstring."""
    source = with_gaps(exercise)
    first = working_lines(_def_in(source))[0]
    return "\n".join(source.split("\n")[first.lineno - 1 :])


def _def_in(source: str) -> ast.FunctionDef:
    function = ast.parse(source).body[-1]
    assert isinstance(function, ast.FunctionDef)
    return function


def lines(exercise: Exercise, *, docstring: bool) -> list[str]:
    """The solution's source as a learner would write it: without type annotations."""
    try:
        source = prose.in_code(source_of(exercise.solution), translations().gettext)
    except OSError:
        return ["# " + _("The source of {name} is not available.", name=exercise.name)]
    tree = _def_in(source)
    for parameter in ast.walk(tree.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    first = tree.body[1 if ast.get_docstring(tree) and not docstring and len(tree.body) > 1 else 0]
    body = source.splitlines()[first.lineno - 1 :]
    if first.lineno == tree.lineno:  # The whole function is on one line.
        body = [f"    {ast.unparse(first)}"]
    head = f"def {exercise.name}({ast.unparse(tree.args)}):"  # not text
    return [head, *(re.sub(r"^(\s+\w+): [\w.\[\], |]+ = ", r"\1 = ", line) for line in body)]


def _imports(exercise: Exercise) -> str:
    """The imports that the solution needs. A function from the same lesson is the learner's to write."""
    solution, exercises = exercise.solution, catalog.everything()
    names = (set(globals_used(solution.__code__)) & solution.__globals__.keys()) - {exercise.name}
    earlier = [name for name, other in exercises.items() if other.lesson == exercise.lesson and name in names]
    imports = []
    for game in games.GAMES:
        offered = getattr(import_module(game.package), "__all__", ())
        if public := sorted(names.intersection(offered).difference(earlier)):
            imports.append(f"from {game.package} import {', '.join(public)}")  # not text
    if earlier:
        imports.append("# " + _("It calls what you wrote earlier: {names}.", names=", ".join(earlier)))
    return "\n".join(imports)


def split_at_gaps(exercise: Exercise) -> list[str]:
    """The solution cut into what is shown, what is left out, what is shown, and so on."""
    source = whole(exercise).encode()  # Python counts columns in bytes.
    body = ast.Module(_def_in(source.decode()).body, [])
    named = [exercise.gaps] if isinstance(exercise.gaps, str) else exercise.gaps
    hidden = [node for gap in named for node in _named_gap(body, gap, exercise.name)] or _default_gaps(body)
    pieces, done = [], 0
    # Of two gaps that start together, the longer comes first.
    for start, end in sorted((_span(node, source) for node in hidden), key=lambda span: (span[0], -span[1])):
        if start >= done:  # A gap within a bigger one is left out already.
            pieces += [source[done:start], source[start:end]]
            done = end
    return [piece.decode() for piece in [*pieces, source[done:]]]


def _span(node: ast.expr, source: bytes) -> tuple[int, int]:
    """Where an expression starts and ends. The brackets of any(x for ...) count as the call's."""
    line_starts = [0, *(found.end() for found in re.finditer(b"\n", source))]
    start = line_starts[node.lineno - 1] + node.col_offset
    end = line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
    code = source[start:end]
    if code.startswith(b"(") and code.endswith(b")") and re.search(rb"[\w)\]]$", source[:start]):
        return start + 1, end - 1
    return start, end


def _named_gap(body: ast.Module, gap: str, name: str) -> list[ast.expr]:
    """`gap` is an expression, or one with the part to leave out in [[ ]]."""
    readings = [(gap, gap)]
    for start in re.finditer(r"(?=\[\[)", gap):  # As in cells[[[row]]], it may not be the first pair.
        for end in re.finditer(r"(?=\]\])", gap):
            part = gap[start.start() + 2 : end.start()]
            readings.append((gap[: start.start()] + part + gap[end.start() + 2 :], part))
    for context, part in readings:
        if found := [inner for outer in _find(context, body) for inner in _find(part, outer)]:
            return [node for node in found if isinstance(node, ast.expr)]
    raise ValueError(_("The gap {gap} is not a part of the solution of {name}.", gap=repr(gap), name=name))


def _find(source: str, within: ast.AST) -> list[ast.AST]:
    """The nodes that are this expression or statement, however it is spaced."""
    for text in (f"({source})", source):
        if len(statements := parsed(text.strip()).body) == 1:
            wanted = statements[0].value if isinstance(statements[0], ast.Expr) else statements[0]
            code = ast.unparse(wanted)
            return [n for n in ast.walk(within) if type(n) is type(wanted) and ast.unparse(n) == code]
    return []


def _default_gaps(body: ast.Module) -> list[ast.expr]:
    """The solution's tests and what it works out to return, or else the last value that it works out."""
    nodes = sorted((n for n in ast.walk(body) if isinstance(n, ast.stmt)), key=lambda node: node.lineno)
    tests = [node.test for node in nodes if isinstance(node, ast.If | ast.While | ast.Assert)]
    returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    values = [value for node in nodes if isinstance(value := getattr(node, "value", None), ast.expr)]
    return _ideas(tests + returned)[:MAX_CHOSEN_GAPS] or _ideas(values)[-1:] or returned


def _ideas(expressions: list[ast.expr]) -> list[ast.expr]:
    """What is worth a gap. Of a comprehension that is the test or the item, so that its shape still shows."""
    ideas = []
    for node in (node for node in expressions if not isinstance(node, ast.Name | ast.Constant)):
        inner = [n for n in ast.walk(node) if isinstance(n, ast.ListComp | ast.SetComp | ast.GeneratorExp)]
        ideas.append(next(iter(inner[0].generators[-1].ifs), inner[0].elt) if inner else node)
    return ideas
