"""Looks into a learner's function: its source, whether it is written yet, and what it uses."""

import ast
import dis
import inspect
import linecache
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial
from operator import is_
from types import CodeType, FunctionType, MethodType
from typing import Any

from kit.language import _
from kit.learner_code.fault import is_library


def tree_of(function: object) -> ast.FunctionDef | None:
    """None unless it was made with def, and Python still has its text."""
    code = getattr(function, "__code__", None)
    return _definitions(text_of(function)).get((code.co_name, code.co_firstlineno)) if code else None


@lru_cache(maxsize=256)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    nodes = (node for node in ast.walk(parsed(source)) if isinstance(node, ast.FunctionDef))
    return {(n.name, min([n.lineno, *(above.lineno for above in n.decorator_list)])): n for n in nodes}


def text_of(function: object) -> str:
    """The whole cell or file in which it was written."""
    filename = getattr(getattr(function, "__code__", None), "co_filename", "")
    return "".join(linecache.getlines(filename, getattr(function, "__globals__", None)))


@lru_cache(maxsize=256)
def parsed(source: str) -> ast.Module:
    """Empty if Python can't read it. The tree is shared, so don't change it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, except what is in inner functions."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(child)


_STATEMENT = re.compile(r"(return|print)\b\s*\S|(for|if|while)\b.*:$|[\w, ]+[-+|]?=[^=]")


def is_stub(function: object) -> bool:
    """Is its body only a docstring, `pass`, `...` or `raise NotImplementedError`?"""
    tree = tree_of(inspect.unwrap(function)) if inspect.isfunction(function) else None
    return tree is not None and is_stub_node(tree)


def is_stub_node(tree: ast.FunctionDef) -> bool:
    return all(map(is_placeholder, tree.body)) and code_in_quotes(tree) is None


def is_placeholder(statement: ast.AST) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name), [] | [ast.Constant()])):
            return name == "NotImplementedError"
    return False


def code_in_quotes(tree: ast.FunctionDef) -> int | None:
    """The first line of a docstring that is a statement, as opposed to prose or an example."""
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Constant(str(text))):
                for number, line in enumerate(map(str.strip, text.splitlines()), statement.lineno):
                    line = re.sub(r"^.*?[.?!] +(?=return .*[<>=])", "", line)  # Typed right after the prose.
                    if _STATEMENT.match(line) and parsed(line + " pass" * line.endswith(":")).body:
                        return number
    return None


def unwritten(functions: Mapping[str, object]) -> dict[str, str]:
    """A kind line for each stub."""
    words = _("Your {name} isn't written yet. Write it, run its cell, then run this cell again.")
    return {name: words.format(name=name) for name, function in functions.items() if is_stub(function)}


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


def names_in(code: CodeType) -> set[str]:
    """The global names and attributes that some code uses, in its inner functions too."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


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
