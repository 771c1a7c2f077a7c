"""Tries a learner's test of lesson 08 on the suspects. A case is one suspect for it to judge."""

import ast
import linecache
import sys
import traceback
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from string import ascii_uppercase
from types import CodeType
from typing import Any, NamedTuple

from kit.course.tools.suspects import LINEUPS, suspects
from kit.language import _
from kit.learner_code.functions import source_of
from kit.tutor.exercise import Arguments, Function

# What a test made of a suspect.
PASSES = "passes"
FAILS = "fails"
# The test fails the innocent suspect.
ACCUSES = "accuses"
# The test never calls the suspect.
IGNORES = "ignores"
# The test passes a guilty suspect, and has an assert that was left outside its loop.
LAST_LAP = "last-lap"


class Call(NamedTuple):
    """A question to a suspect, and where the test asked it."""

    arguments: Arguments
    answer: Any
    code: CodeType
    line: int
    instruction: int


@dataclass(frozen=True, repr=False)
class Hearing:
    """What a test made of a suspect. If it failed: the line, and the question if that is certain."""

    result: str
    calls: list[Call] = field(compare=False)
    failed_line: str = field(default="", compare=False)
    failed_call: Call | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return _("the test fails") if self.result in (FAILS, ACCUSES) else _("the test passes")


def letter_of(suspect: Function) -> str:
    return suspect.__name__.removeprefix("suspect_")


def clue(rule: str, suspect: Function) -> str:
    """Where this suspect goes wrong. The innocent one has no clue."""
    return LINEUPS[rule][ascii_uppercase.index(letter_of(suspect))].clue


def cases(rule: str) -> list[Arguments]:
    """A case for each suspect, the innocent one first."""
    lineup = sorted(suspects(rule).values(), key=lambda suspect: bool(clue(rule, suspect)))
    return [(suspect,) for suspect in lineup]


def trial(rule: str, test: Function, suspect: Function) -> Hearing:
    """A test that fails right code proves nothing. Past that, any error counts as a catch, as in pytest."""
    first = _question(test, cases(rule)[0][0], AssertionError, ACCUSES)
    if first.result == ACCUSES:
        return first
    heard = _question(test, suspect, Exception, FAILS)
    walks_free = heard.result == PASSES and clue(rule, suspect)
    if walks_free and any(call.line in _unasserted_lines(call.code) for call in heard.calls):
        return Hearing(LAST_LAP, heard.calls)
    return heard


def _question(test: Function, suspect: Function, failures: type[Exception], failed: str) -> Hearing:
    """Run the test on one suspect. If it raises one of the `failures`, the result is `failed`."""
    calls = []

    def watched(*arguments: Any, **named: Any) -> Any:
        answer = suspect(*arguments, **named)
        caller = sys._getframe(1)
        calls.append(
            Call((*arguments, *named.values()), answer, caller.f_code, caller.f_lineno, caller.f_lasti)
        )
        return answer.copy() if isinstance(answer, set) else answer

    try:
        test(watched)
    except failures as error:
        frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
        here = [call for call in calls if (call.code, call.line) == (frame.f_code, line)]
        # A line may ask two questions, and then there is no telling which answer it didn't like.
        certain = len(calls) == 1 or (len({call.instruction for call in here}) == 1 and here[-1] is calls[-1])
        text = linecache.getline(frame.f_code.co_filename, line).strip()
        return Hearing(failed, calls, text, calls[-1] if certain else None)
    return Hearing(PASSES if calls else IGNORES, calls)


@cache
def _unasserted_lines(code: CodeType) -> set[int]:
    """The lines of each loop whose assert comes after it, and so sees only the last lap's variables."""
    try:
        tree = ast.parse(source_of(code))
    except (OSError, SyntaxError):
        return set()
    lines: set[int] = set()
    for node in ast.walk(tree):
        body = node.body if isinstance(node, ast.FunctionDef | ast.For) else []
        for loop, after in pairwise(body):
            if isinstance(loop, ast.For) and isinstance(after, ast.Assert) and _belongs_in(loop, after, body):
                lines.update(range(loop.lineno, after.lineno + 1))
    return {line + code.co_firstlineno - 1 for line in lines}


def _belongs_in(loop: ast.For, claim: ast.Assert, body: list[ast.stmt]) -> bool:
    """Does the claim use a variable that only the loop makes, in a loop with no assert or break?"""
    if any(isinstance(inner, ast.Assert | ast.Break | ast.Raise) for inner in ast.walk(loop)):
        return False
    earlier = body[: body.index(loop)]
    made_in_loop = _names([loop], ast.Store) - _names(earlier, ast.Store)
    return bool(made_in_loop & _names([claim], ast.Load))


def _names(statements: list[ast.stmt], use: type) -> set[str]:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}
