"""The other functions of a learner's that one of their functions calls."""

import dis
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any


def helpers_of(function: object) -> dict[str, FunctionType]:
    """By name, the functions from the same notebook that this one uses, directly or not."""
    if not isinstance(function, FunctionType):
        return {}
    found: dict[str, FunctionType] = {}
    to_visit = [function]
    for caller in to_visit:
        for name in _globals_used(caller.__code__):
            helper = function.__globals__.get(name)
            is_theirs = isinstance(helper, FunctionType) and helper.__globals__ is function.__globals__
            if is_theirs and helper is not function and name not in found:
                found[name] = function.__globals__[name]
                to_visit.append(found[name])
    return found


def with_helper(function: Any, name: str, helper: Callable[..., Any]) -> FunctionType:
    """A copy of the function that calls this helper in place of its own. The notebook is left as it is."""
    namespace = dict(function.__globals__)

    def copy(old: FunctionType) -> FunctionType:
        new = FunctionType(old.__code__, namespace, old.__name__, old.__defaults__, old.__closure__)
        new.__kwdefaults__ = old.__kwdefaults__
        return new

    namespace |= {other: copy(old) for other, old in helpers_of(function).items()} | {name: helper}
    return copy(function)


def _globals_used(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_used(constant)
