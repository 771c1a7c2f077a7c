"""Looks into a learner's function: its source, whether it is written yet, and what it uses."""

import ast
import dis
import inspect
import linecache
import re
import textwrap
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import EnumType
from functools import cached_property, lru_cache, partial
from operator import is_, setitem
from random import Random, SystemRandom
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from kit.learner_code.fault import KIT_FOLDER, is_library

Function = Callable[..., Any]
# For each node of some source, what goes in its place: a node, or several statements.
Edit = Mapping[Any, Any]

_CONTAINERS = (list, set, dict, deque)
_MAX_SAVED = 5000
_USES_A_GLOBAL = {"LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME"}
_STATEMENT = re.compile(r"(return|print)\b\s*\S|(for|if|while)\b.*:$|[\w, ]+[-+|]?=[^=]")


# Its source


def file_of(function: object) -> str:
    """The name of the cell or file in which it was written, or "" for a callable that has no code."""
    return getattr(getattr(function, "__code__", None), "co_filename", "")


def text_of(function: object) -> str:
    """The whole cell or file in which it was written."""
    return "".join(linecache.getlines(file_of(function), globals_of(function)))


def source_of(function: Function | CodeType) -> str:
    """Its own lines, moved to the margin. Raises OSError if Python no longer has them."""
    return textwrap.dedent(inspect.getsource(function))


def tree_of(function: object) -> ast.FunctionDef | None:
    """None unless it was made with def, and Python still has its text."""
    code = getattr(function, "__code__", None)
    return _definitions(text_of(function)).get((code.co_name, code.co_firstlineno)) if code else None


@lru_cache(maxsize=256)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    """Each def by its name and its first line, which is that of its first decorator if it has one."""
    found = {}
    for node in ast.walk(parsed(source)):
        if isinstance(node, ast.FunctionDef):
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            found[node.name, first_line] = node
    return found


@lru_cache(maxsize=256)
def parsed(source: str) -> ast.Module:
    """Empty if Python can't read it. The tree is shared, so don't change it."""
    tree = try_compile(source, "<unknown>", ast.PyCF_ONLY_AST)
    return tree if isinstance(tree, ast.Module) else ast.Module([], [])


def try_compile(source: str | ast.Module, filename: str, flags: int) -> Any:
    """What `compile` gives, without its warnings, or else a SyntaxError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile(source, filename, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        return error.with_traceback(None)
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, except what is in inner functions."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(child)


# Whether it is written yet


def is_written_by_learner(value: object) -> bool:
    return isinstance(value, FunctionType) and not is_library(file_of(value))


def is_stub(function: object) -> bool:
    """Is its body only a docstring, `pass`, `...` or `raise NotImplementedError`?"""
    tree = tree_of(inspect.unwrap(function)) if inspect.isfunction(function) else None
    return tree is not None and is_stub_node(tree)


def is_stub_node(tree: ast.FunctionDef) -> bool:
    return not working_lines(tree) and code_in_quotes(tree) is None


def working_lines(tree: ast.FunctionDef) -> list[ast.stmt]:
    """Its body without the docstring and what only holds the place."""
    return [statement for statement in tree.body if not is_placeholder(statement)]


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
                for number, line in enumerate(text.splitlines(), statement.lineno):
                    if _is_statement(line.strip()):
                        return number
    return None


def _is_statement(line: str) -> bool:
    # A return may be typed right after the prose, on the same line.
    line = re.sub(r"^.*?[.?!] +(?=return .*[<>=])", "", line)
    whole = f"{line} pass" if line.endswith(":") else line  # not text
    return bool(_STATEMENT.match(line) and parsed(whole).body)


# What it uses


def globals_of(function: object) -> dict[str, Any]:
    """The variables of the notebook or module in which it was written."""
    return getattr(function, "__globals__", {})


def names_in(code: CodeType) -> set[str]:
    """The global names and the attributes that some code mentions, in its inner functions too."""
    return {name for part in with_inner_functions(code) for name in part.co_names}


@lru_cache(maxsize=1024)
def globals_used(code: CodeType) -> tuple[str, ...]:
    """Only the global names, in the order of their first use. `banana.flip` uses `banana`, and no `flip`."""
    steps = (step for part in with_inner_functions(code) for step in dis.get_instructions(part))
    return tuple(dict.fromkeys(step.argval for step in steps if step.opname in _USES_A_GLOBAL))


def with_inner_functions(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner_functions(constant)


def helpers_of(function: object) -> dict[str, FunctionType]:
    """By name, the functions from the same notebook that this one uses, directly or not."""
    if not isinstance(function, FunctionType):
        return {}
    found: dict[str, FunctionType] = {}
    to_visit = [function]
    for caller in to_visit:
        for name in globals_used(caller.__code__):
            helper = function.__globals__.get(name)
            if not isinstance(helper, FunctionType) or helper is function or name in found:
                continue
            if helper.__globals__ is function.__globals__:
                found[name] = helper
                to_visit.append(helper)
    return found


def _closure_of(function: FunctionType) -> dict[str, CellType]:
    """The variables that an inner function shares with the function round it, if they have a value yet."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    # Only a cell without a value equals a new, empty one.
    return {name: cell for name, cell in cells if cell != CellType()}


# Copies of it, for experiments


def copy_of(function: FunctionType, namespace: dict[str, Any], code: CodeType | None = None) -> FunctionType:
    """A copy that finds its globals in the namespace, and may have other code."""
    code = code or function.__code__
    closure = function.__closure__ if code.co_freevars else None
    copy = FunctionType(code, namespace, function.__name__, function.__defaults__, closure)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def edited(node: Any, edit: Edit) -> Any:
    """A copy of the source with the edit made. Every line keeps its number."""
    if isinstance(node, list):
        parts = [edited(part, edit) for part in node]
        return [one for part in parts for one in (part if isinstance(part, list) else [part])]
    if isinstance(node, ast.AST) and node in edit:
        return _placed(edit[node], node)
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    if isinstance(node, ast.stmt) and not any(_may_hold(node, old) for old in edit):
        return node
    return ast.copy_location(type(node)(*(edited(getattr(node, f, None), edit) for f in node._fields)), node)


def _may_hold(statement: ast.stmt, node: ast.AST) -> bool:
    line = getattr(node, "lineno", statement.lineno)
    return statement.lineno <= line <= (statement.end_lineno or line)


def _placed(new: Any, old: ast.AST) -> Any:
    """A copy of new code that stands where the old did. A statement that was moved keeps its own line."""
    if isinstance(new, list):
        return [_placed(part, old) for part in new]
    if not isinstance(new, ast.AST) or not (new._fields or new._attributes):
        return new
    if not hasattr(old, "lineno"):  # The `for` of a comprehension has no place of its own.
        old = vars(old).get("target", old)
    old = new if isinstance(new, ast.stmt) and getattr(new, "end_lineno", None) else old
    return ast.copy_location(type(new)(*(_placed(getattr(new, f, None), old) for f in new._fields)), old)


def rebuilt(function: FunctionType, tree: ast.FunctionDef) -> FunctionType:
    """A copy of the function with another body."""
    with warnings.catch_warnings(action="ignore"):
        module = compile(ast.Module([tree], []), file_of(function), "exec")
    codes = [code for code in module.co_consts if inspect.iscode(code) and code.co_name == tree.name]
    # Compiled on its own, an inner function looks for the variables of its closure among the globals.
    shared = {name: cell.cell_contents for name, cell in _closure_of(function).items()}
    namespace = function.__globals__ | shared if function.__closure__ else function.__globals__
    return copy_of(function, namespace, codes[-1])


class Program:
    """A function with all the learner's functions and data that it reaches.

    Functions can keep state between calls. A program remembers that state, so that a check can put it back.
    """

    def __init__(self, main: Function) -> None:
        self.main = main
        self.functions: list[FunctionType] = []
        # For each variable, a function that sets it, and its first value.
        self._variables: list[tuple[Callable[[Any], None], Any]] = []
        # By its id, each container and a copy of it.
        self._containers: dict[int, tuple[Any, Any]] = {}
        self._namespaces: list[Any] = []
        with suppress(RecursionError):
            self._reach(main)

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

    def restore(self) -> None:
        """Put every variable back as it was when the check began."""
        for assign, value in self._variables:
            if not callable(value):
                assign(value)
        for container, copy in self._containers.values():
            if len(container) != len(copy) or not all(map(is_, _items(container), _items(copy))):
                refill(container, copy)

    @contextmanager
    def replacing(self, old: Function, new: Function) -> Iterator[Function]:
        """For an experiment, calls to `old` go to `new`. Gives the function to call in place of `main`."""
        setters = [assign for assign, value in self._variables if value is old]
        try:
            for assign in setters:
                assign(new)
            yield new if old is self.main else self.main
        finally:
            for assign in setters:
                assign(old)

    def _reach(self, value: Any) -> None:
        if isinstance(value, _CONTAINERS):
            self._save_container(value)
        elif is_written_by_learner(value):
            self._save_function(value)
        elif isinstance(value, Random) and not isinstance(value, SystemRandom):
            self._variables.append((value.setstate, value.getstate()))
        elif _is_learners_namespace(value):
            self._save_namespace(value)
        else:
            for part in _parts_of(value):
                self._reach(part)

    def _save_namespace(self, owner: Any) -> None:
        if owner in self._namespaces:
            return
        self._namespaces.append(owner)
        for name, value in list(vars(owner).items()):
            if not name.startswith("__") and not isinstance(owner, EnumType):
                self._variables.append((partial(setattr, owner, name), value))
            if name != "__builtins__":
                self._reach(value)

    def _save_container(self, container: Any) -> None:
        if id(container) in self._containers or max(len(self._containers), len(container)) >= _MAX_SAVED:
            return
        copy = dict(container) if isinstance(container, dict) else list(container)
        self._containers[id(container)] = container, copy
        with suppress(RecursionError):
            self._reach(tuple(_items(container)))

    def _save_function(self, function: FunctionType) -> None:
        if function in self.functions:
            return
        self.functions.append(function)
        self._reach((function.__defaults__, function.__kwdefaults__, function.__dict__))
        for cell in _closure_of(function).values():
            self._variables.append((partial(setattr, cell, "cell_contents"), cell.cell_contents))
            self._reach(cell.cell_contents)
        home = function.__globals__
        for name in sorted({function.__name__, *globals_used(function.__code__)}):
            if name in home and not name.startswith("__"):
                self._variables.append((partial(setitem, home, name), home[name]))
                self._reach(home[name])


def _is_learners_namespace(value: Any) -> bool:
    """Is it a class that the learner wrote, or a module from one of their files?"""
    if isinstance(value, ModuleType):
        return not is_library(vars(value).get("__file__") or KIT_FOLDER)
    return isinstance(value, type) and value.__module__ == "__main__"


def _parts_of(value: Any) -> tuple[Any, ...]:
    """The values inside this one that may lead on to a learner's functions or data."""
    if isinstance(value, type):
        return ()
    if isinstance(value, tuple):
        return value[:_MAX_SAVED]
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    # One of the kit's bots keeps its dice inside it.
    if type(value).__module__ in ("__main__", "types", "kit.flower.bots.levels"):
        return type(value), vars(value) if inspect.getattr_static(value, "__dict__", None) else None
    return (getattr(value, "__wrapped__", None),) if callable(value) else ()


def refill(container: Any, contents: Any) -> None:
    """Give a list, a set or a mapping these contents in place of its own."""
    container.clear()
    if isinstance(container, dict):
        dict.update(container, contents)  # A Counter's own update would add.
    elif isinstance(container, list | deque):
        container.extend(contents)
    else:
        container.update(contents)


def _items(container: Any) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container
