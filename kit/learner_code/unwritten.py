"""Spots a function that is still the lesson's stub, so a board can say so before it needs the function."""

import dis
from collections.abc import Mapping


def unwritten(functions: Mapping[str, object]) -> dict[str, str]:
    """A kind line for each function that can do nothing but raise NotImplementedError. None is called."""
    return {
        name: f"Your {name} isn't written yet. Write it, run its cell, then run this cell again."
        for name, function in functions.items()
        if _is_stub(function)
    }


def _is_stub(function: object) -> bool:
    code = getattr(function, "__code__", None)
    if code is None or "NotImplementedError" not in code.co_names:
        return False
    return not any(step.opname.startswith("RETURN") for step in dis.get_instructions(code))
