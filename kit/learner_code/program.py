"""A learner's function together with the helpers and the variables that it reaches."""

import ast
import inspect
from collections import deque
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from operator import is_
from types import FunctionType, MethodType
from typing import Any

from kit.learner_code.fault import is_library
from kit.learner_code.rulebook import names_in
from kit.learner_code.source import tree_of

Function = Callable[..., Any]
_CONTAINERS = (list, set, dict, deque)
_MAX_SAVED = 5000


def is_written_by_learner(value: object) -> bool:
    return isinstance(value, FunctionType) and not is_library(value.__code__.co_filename)


class Program:
    """Remembers the state that the functions keep between calls, so that a check can put it back."""

    def __init__(self, main: Function) -> None:
        self.main = main
        self.functions: list[FunctionType] = []
        self._variables: list[tuple[MutableMapping[str, Any], str, Any]] = []
        self._contents: dict[int, tuple[Any, Any]] = {}
        self._classes: list[type] = []
        with suppress(RecursionError):
            self._reach(main)

    def _reach(self, value: Any) -> None:
        if isinstance(value, tuple):
            for item in value[:_MAX_SAVED]:
                self._reach(item)
        elif isinstance(value, _CONTAINERS):
            if (
                id(value) not in self._contents
                and len(self._contents) < _MAX_SAVED
                and len(value) < _MAX_SAVED
            ):
                self._contents[id(value)] = value, dict(value) if isinstance(value, dict) else list(value)
                with suppress(RecursionError):
                    self._reach(tuple(value.values() if isinstance(value, dict) else value))
        elif is_written_by_learner(value):
            if value not in self.functions:
                self.functions.append(value)
                self._reach((value.__defaults__, value.__kwdefaults__, value.__dict__))
                for home, name in _variables_of(value):
                    self._variables.append((home, name, home[name]))
                    self._reach(home[name])
        elif isinstance(value, partial):
            self._reach((value.func, value.args, value.keywords))
        elif isinstance(value, MethodType):
            self._reach((value.__func__, value.__self__))
        elif isinstance(value, type):
            if value.__module__ == "__main__" and value not in self._classes:
                self._classes.append(value)
                self._reach(tuple(vars(value).values()))
        elif type(value).__module__ == "__main__":
            self._reach((type(value), inspect.getattr_static(value, "__dict__", None) and vars(value)))
        elif callable(value):
            self._reach(getattr(value, "__wrapped__", None))

    def restore(self) -> None:
        """Put every variable back as it was when the check began."""
        for home, name, value in self._variables:
            if not callable(value):
                home[name] = value
        for container, contents in self._contents.values():
            if len(container) != len(contents) or not all(map(is_, _items(container), _items(contents))):
                container.clear()
                if isinstance(container, dict):
                    dict.update(container, contents)
                else:
                    (container.update if isinstance(container, set) else container.extend)(contents)

    @contextmanager
    def replacing(self, old: Function, new: Function) -> Iterator[Function]:
        """For an experiment, calls to `old` go to `new`. Gives the function to call in place of `main`."""
        places = [(home, name) for home, name, value in self._variables if value is old]
        try:
            for home, name in places:
                home[name] = new
            yield new if old is self.main else self.main
        finally:
            for home, name in places:
                home[name] = old

    @cached_property
    def trees(self) -> dict[FunctionType, ast.FunctionDef]:
        """The source of each function for which Python still has it."""
        return {function: tree for function in self.functions if (tree := tree_of(function))}

    @property
    def tree(self) -> ast.FunctionDef | None:
        """The source of the main function, beneath its decorators."""
        return tree_of(inspect.unwrap(self.main))

    def uses(self, name: str) -> bool:
        return any(name in names_in(function.__code__) for function in self.functions)


class _Closure(MutableMapping[str, Any]):
    """The variables that an inner function shares with the function round it."""

    def __init__(self, function: FunctionType) -> None:
        self._cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

    def __getitem__(self, name: str) -> Any:
        try:
            return self._cells[name].cell_contents
        except ValueError:
            raise KeyError(name) from None

    def __setitem__(self, name: str, value: Any) -> None:
        self._cells[name].cell_contents = value

    def __delitem__(self, name: str) -> None:
        del self._cells[name].cell_contents

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._cells if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def rebuilt(function: FunctionType, tree: ast.FunctionDef) -> FunctionType:
    """The function with another body."""
    module = compile(ast.Module([tree], []), function.__code__.co_filename, "exec")
    code = [
        constant
        for constant in module.co_consts
        if inspect.iscode(constant) and constant.co_name == tree.name
    ]
    home = {**function.__globals__, **_Closure(function)} if function.__closure__ else function.__globals__
    made = FunctionType(code[-1], home, function.__name__, function.__defaults__)
    made.__kwdefaults__ = function.__kwdefaults__
    return made


def _variables_of(function: FunctionType) -> list[tuple[MutableMapping[str, Any], str]]:
    closure, home = _Closure(function), function.__globals__
    shared = [
        name for name in sorted(names_in(function.__code__)) if name in home and not name.startswith("__")
    ]
    return [*((closure, name) for name in closure), *((home, name) for name in shared)]


def _items(container: Any) -> Any:
    return container.values() if isinstance(container, dict) else container
