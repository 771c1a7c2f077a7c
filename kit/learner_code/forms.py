"""The forms that answers take. Each tidies an answer that means the right thing, and refuses the rest."""

from collections.abc import Callable, Collection, Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any

from kit.language import _
from kit.learner_code.fault import shorten
from kit.learner_code.monitor import this_thread

MAX_ITEMS = 500_000


class WrongShape(Exception):
    """An answer is not of the kind that was asked for."""


@dataclass(frozen=True)
class Misshapen:
    """An answer that could not be tidied."""

    answer: Any


@dataclass(frozen=True)
class Form:
    """`words` name the form for a learner. `tidy` gives an answer's standard value, or raises WrongShape."""

    words: str
    tidy: Callable[[Any], Any]

    def read(self, answer: Any) -> Any:
        """The tidied answer or a Misshapen. Call it under the guard: it runs the answer's generators."""
        if hasattr(answer, "__next__"):
            answer = members(answer)
        try:
            return self.tidy(answer)
        except WrongShape:
            return Misshapen(answer)


def members(answer: Any) -> list[Any]:
    """What a collection or a generator holds."""
    if type(answer) in (set, list, tuple):
        return list(answer)
    if isinstance(answer, str | bytes | type) or not isinstance(answer, Iterable):
        raise WrongShape
    found = list(islice(answer, MAX_ITEMS))
    if len(found) == MAX_ITEMS and this_thread.monitor:
        this_thread.monitor.stop("endless")
    return found


def in_order(answer: Any, length: int | None = None) -> list[Any]:
    """The items of something that has an order, as a set has not."""
    if type(answer) not in (tuple, list) and isinstance(answer, Set | Mapping):
        raise WrongShape
    found = members(answer)
    if length is not None and len(found) != length:
        raise WrongShape
    return found


def whole_number(answer: Any) -> int:
    if type(answer) is int:
        return answer
    is_number = isinstance(answer, Real) or type(answer).__name__ in ("bool", "bool_")  # NumPy's bool
    if not is_number or answer % 1 != 0:
        raise WrongShape
    return int(answer)


def fraction(answer: Any) -> float:
    """A number, rounded, because two right formulas may differ in their last digits."""
    if not isinstance(answer, Real):
        raise WrongShape
    return round(float(answer), 9)


def truth(answer: Any) -> bool:
    if whole_number(answer) not in (0, 1):
        raise WrongShape
    return bool(answer)


def word(answer: Any) -> str:
    if not isinstance(answer, str):
        raise WrongShape
    return str(answer)


def pair_of(tidy: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, Any]]:
    def tidy_pair(answer: Any) -> tuple[Any, Any]:
        first, second = answer if type(answer) is tuple and len(answer) == 2 else in_order(answer, 2)
        return tidy(first), tidy(second)

    return tidy_pair


def set_of(tidy: Callable[[Any], Any]) -> Callable[[Any], set[Any]]:
    return lambda answer: set(map(tidy, members(answer)))


def list_of(tidy: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    return lambda answer: list(map(tidy, in_order(answer)))


def or_none(tidy: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda answer: None if answer is None else tidy(answer)


TRUTH = Form(_("True or False"), truth)
NUMBER = Form(_("a whole number"), whole_number)


def _member(item: Any) -> Any:
    item = tuple(item) if isinstance(item, list) else item
    try:
        hash(item)
    except TypeError:
        raise WrongShape from None
    return item


def form_like(answers: Iterable[Any]) -> Form:
    """The form that all these answers share."""
    known: dict[type, Form] = {
        bool: TRUTH,
        int: NUMBER,
        set: Form(_("a set"), set_of(_member)),
        list: Form(_("a list"), in_order),
        tuple: Form(_("a tuple"), lambda answer: tuple(in_order(answer))),
    }
    kind, *others = {type(answer) for answer in answers}
    return known[kind] if kind in known and not others else Form(_("an answer"), lambda answer: answer)


def literal(value: Any, depth: int = 6) -> str:
    """Python source for a value, the same on every run: sets and dicts are sorted."""
    if depth == 0:
        return "..."
    if isinstance(value, Mapping):
        items = (f"{literal(key, depth - 1)}: {literal(value[key], depth - 1)}" for key in islice(value, 200))
        return "{" + ", ".join(sorted(items)) + "}"
    if type(value) in (set, frozenset):
        return "{" + ", ".join(sorted(_literals(value, depth))) + "}" if value else "set()"
    if type(value) is list:
        return "[" + ", ".join(_literals(value, depth)) + "]"
    if isinstance(value, tuple):
        return _tuple_literal(value, depth)
    return _single_literal(value)


def _tuple_literal(value: tuple[Any, ...], depth: int) -> str:
    items = ", ".join(_literals(value, depth))
    if hasattr(value, "_fields"):
        return f"{type(value).__name__}({items})"
    return f"({items},)" if len(value) == 1 else f"({items})"


def _single_literal(value: Any) -> str:
    if type(value) is str and value.isprintable() and not {'"', "\\"} & set(value):
        return f'"{shorten(value)}"'
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    # A learner's own __repr__ would run unguarded, so only these are asked.
    if type(value).__module__.partition(".")[0] in ("builtins", "kit", "numpy", "collections"):
        with suppress(Exception):  # Python refuses to print a huge number, for one.
            if "\n" not in (text := repr(value)):  # A whole board would not fit into a sentence.
                return shorten(text, 2000)
    return f"<{type(value).__name__} object>"


def brief(value: Any) -> str:
    """A value, short enough for a sentence."""
    return shorten(literal(value), 80)


def _literals(items: Collection[Any], depth: int) -> list[str]:
    return [literal(item, depth - 1) for item in islice(items, 200)]
