"""A library that the learner has and this box lacks is the teacher's computer's fault, not the learner's."""

import ast
import builtins
import difflib
import dis
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from kit.learner_code.fault import is_learners
from kit.tutor.saved_work.cells import parse

WELL_KNOWN = re.compile(
    "numpy|scipy|pandas|matplotlib|pylab|seaborn|plotly|sympy|networkx|sklearn|torch|numba|PIL|cv2|pygame|rich"
    "|colorama|termcolor|tabulate|icecream|more_itertools|sortedcontainers|toolz|attrs|requests|hypothesis"
)


class MissingLibraries:
    """From now on, importing a missing library gives a dummy that notes when it is used.

    A misspelled module, and an import with a fallback of its own, still fail as they do for the learner.
    """

    def __init__(self, cells: Sequence[str]) -> None:
        modules = [path.read_text("utf-8", "replace") for path in Path().rglob("*.py") if path.is_file()]
        nodes = [statement.node for source in (*cells, *modules) for statement in parse(source).statements]
        read = {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)} | {"*"}
        self._imported = {name for node in nodes for name in _libraries_in(node, read)}
        self._own = [path.stem for path in Path().iterdir()]
        self._used: set[str] = set()
        self._usual_import = builtins.__import__
        builtins.__import__ = self._import
        if sys.platform == "emscripten":
            threading.Thread.start = lambda thread: self._used.add("threading")  # type: ignore[assignment]

    def take_used(self) -> set[str]:
        """The missing libraries that were used since this was last asked."""
        used = set(self._used)
        self._used.clear()
        return used

    def _import(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self._usual_import(*arguments, **options)
        except ModuleNotFoundError as error:
            # What is missing may be a part of Python that the library needs, as _tkinter is for turtle.
            name = arguments[0].partition(".")[0]
            is_theirs = name in self._imported and is_learners(sys._getframe(1))
            if not is_theirs or "." in (error.name or "") or self._is_misspelled(name):
                raise
            return _Missing(name, self._used)

    def _is_misspelled(self, name: str) -> bool:
        known = ["kit", "flower", "banana", *self._own, *sys.stdlib_module_names]
        is_close = bool(difflib.get_close_matches(name.lower(), known, 1, 0.82))
        return is_close and name not in sys.stdlib_module_names


class _Missing:
    """A missing library, or anything in it. Importing a name from it is not yet a use."""

    def __init__(self, name: str, used: set[str]) -> None:
        self._name = name
        self._used = used

    def __getattr__(self, attribute: str) -> "_Missing":
        caller = sys._getframe(1)
        if not is_learners(caller):
            raise AttributeError(attribute)
        if dis.opname[caller.f_code.co_code[caller.f_lasti]] != "IMPORT_FROM":
            self._used.add(self._name)
        return self

    def _use(self, *args: Any, **kwargs: Any) -> "_Missing":
        if is_learners(sys._getframe(1)):
            self._used.add(self._name)
        return self

    __call__ = __getitem__ = __iter__ = __contains__ = __index__ = __lt__ = __gt__ = __le__ = __ge__ = _use
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _use


def _libraries_in(node: ast.AST, read: set[str]) -> Iterator[str]:
    """Names that are taken from an unknown module, and used, are taken to be from a file of the learner's."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        name = node.module.partition(".")[0]
        is_used = any((alias.asname or alias.name) in read for alias in node.names)
        if WELL_KNOWN.fullmatch(name) or name in sys.stdlib_module_names or not is_used:
            yield name
    elif not isinstance(node, ast.Try):
        for child in ast.iter_child_nodes(node):
            yield from _libraries_in(child, read)
