"""Copies of a running function's values, as they are at one moment, and the text for each."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from operator import is_
from typing import Any

from kit.language import ngettext
from kit.learner_code.fault import shorten
from kit.learner_code.forms import literal

MAX_ITEMS = 1000  # in one value
MAX_DEPTH = 12
MAX_TEXT = 400
_FIRST = 12  # items that are kept of a value that has too many

_ATOMS = {int, float, bool, type(None)}
_DICTS = {dict, defaultdict, Counter, OrderedDict}
_VIEWS = {type({}.keys()), type({}.values()), type({}.items())}
_CONTAINERS = {list, tuple, set, frozenset, deque, *_DICTS, *_VIEWS}


@dataclass(frozen=True)
class Excerpt:
    """Stands for a value that was too big to copy at every step."""

    start: Any
    size: int

    def __repr__(self) -> str:
        return "..."


class Copier:
    """Runs none of the learner's code. Objects of their own classes are kept, not copied."""

    def __init__(self) -> None:
        self.items_copied = 0
        self._left = 0

    def copy(self, value: Any, earlier: Any = None) -> Any:
        """Gives `earlier` itself if nothing has changed, so that steps share what they can."""
        self._left = MAX_ITEMS
        made = self._copy(value, earlier, MAX_DEPTH)
        self.items_copied += MAX_ITEMS - self._left
        return made

    def _copy(self, value: Any, earlier: Any, depth: int) -> Any:
        kind = type(value)
        if kind in (str, bytes, bytearray) and len(value) > MAX_ITEMS:
            return Excerpt(value[: MAX_TEXT // 4], len(value))
        if kind is bytearray:
            return value.copy()
        if kind not in _CONTAINERS or (kind is tuple and len(value) < 4 and {*map(type, value)} <= _ATOMS):
            return value
        if not depth or self._left <= 0:
            return Excerpt(..., len(value))
        count = len(value) if len(value) <= self._left else min(_FIRST, len(value))
        self._left -= count
        earlier = earlier.start if type(earlier) is Excerpt else earlier
        if kind in (set, frozenset):
            made: Any = value.copy() if count == len(value) else kind(islice(value, count))
        elif kind in _DICTS:
            old = earlier.values() if type(earlier) is dict else ()
            made = dict(zip(value, self._each(value.values(), old, count, depth), strict=False))
        else:
            old = earlier if type(earlier) in (list, tuple, deque) else ()
            made = (list if kind in _VIEWS else kind)(self._each(value, old, count, depth))
        made = earlier if _is_same(made, earlier) else made
        return made if count == len(value) else Excerpt(made, len(value))

    def _each(self, items: Iterable[Any], earlier: Iterable[Any], count: int, depth: int) -> list[Any]:
        old = iter(earlier)
        return [self._copy(item, next(old, None), depth - 1) for item in islice(items, count)]


def _is_same(one: Any, other: Any) -> bool:
    if type(one) is not type(other) or len(one) != len(other):
        return False
    if type(one) is dict:
        one, other = chain(one, one.values()), chain(other, other.values())
    return all(map(is_, one, other))


def text_of(value: Any) -> str:
    """The same on every run, and never longer than a few lines."""
    if type(value) is Excerpt:
        start = shorten(text_of(value.start), MAX_TEXT // 3)
        return ngettext(
            "{start} and so on: {n} item", "{start} and so on: {n} items", value.size, start=start
        )
    if type(value) is deque:
        return f"deque({text_of(list(value))})"
    return shorten(literal(value), MAX_TEXT)
