"""Gets a learner's answers out of a notebook's cells, for `my_rules`, `progress` and `kit grade` alike."""

import ast
import builtins
import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from kit.language import _
from kit.learner_code.unwritten import is_stub_node
from kit.tutor import catalog, checker, lesson_names
from kit.tutor.exercise import Function
from kit.tutor.report import Report
from kit.tutor.saved_work.notebook_file import TEXT_CELL
from kit.tutor.saved_work.replay import Allow, Replay
from kit.tutor.saved_work.statements import Statement, magic_in, parse, run_at_once

_DEF = re.compile(r"^\W*def[ \t]+(\w+)", re.MULTILINE | re.IGNORECASE)
_NOT_RUN = re.compile(rf"\A\s*(?:{TEXT_CELL}|%%timeit\b.*\n)")


@dataclass
class Work:
    """What a fresh kernel holds after the cells, and the answers that it never got to."""

    fresh: Replay
    rescued: dict[str, Replay] = field(default_factory=dict)

    @property
    def functions(self) -> dict[str, Function]:
        held = {name: self._home(name).notebook.variables.get(name) for name in catalog.everything()}
        return {name: value for name, value in held.items() if callable(value)}

    def report(self, name: str) -> Report:
        with self._home(name).entered():
            report = checker.verdict(name, self._home(name).notebook)
        if report and name in self.rescued:
            note = _("But running the notebook from the top never defines it. Mend the cell that it is in.")
            return replace(report, message=f"{report.message} {note}")
        return report

    def _home(self, name: str) -> Replay:
        return self.rescued.get(name, self.fresh)


def load(cells: Sequence[str], names: Collection[str] | None = None, *, allow: Allow | None = None) -> Work:
    """Replay what the named exercises need, changing nothing. `allow(n)` may refuse the n-th statement."""
    wanted = set(_defined(cells) if names is None else names)
    lookalikes = {name for cell in cells for name in _DEF.findall(cell) if _meant(name) in wanted}
    work = Work(Replay(cells, wanted | lookalikes, allow))
    # Where a fresh kernel holds nothing to check, a stray key or a line above should not cost the answer.
    if missing := wanted - work.fresh.notebook.variables.keys():
        mended = _mended(cells)
        missing &= {name for cell in mended for one in parse(cell).statements for name in one.binds}
        if missing := missing - _deleted(cells):
            second = Replay(mended, missing, allow and (lambda number: allow(-1 - number)), forgiving=True)
            found = second.notebook.variables
            work.rescued = {name: second for name in missing if callable(found.get(name))}
    return work


def definitions(cells: Sequence[str], file_name: str = "") -> dict[str, bool]:
    """The exercises that the cells answer, each with whether it is written or still a stub. Nothing runs."""
    defined = _defined(cells)
    answers = lesson_names.answers_among(defined, file_name)
    return {name: written for name, written in defined.items() if name in answers}


def _defined(cells: Sequence[str]) -> dict[str, bool]:
    known, defined = catalog.everything(), {}
    checked = {name for cell in cells for name in re.findall(r"\bcheck\(\s*(\w+)", cell)}
    for cell in sorted(cells, key=lambda cell: not cell.startswith(TEXT_CELL)):
        parsed = parse(_NOT_RUN.sub("", cell))
        for name in _DEF.findall(parsed.source):
            if parsed.error and name in known:
                defined[name] = True
            elif name not in known and (meant := _meant(name)):
                defined.setdefault(meant, False)
        for statement in parsed.statements:
            if _brings_unknown_names(statement):
                written = {name for other in cells if "%%" in other for name in _DEF.findall(other)}
                defined |= dict.fromkeys(sorted((checked | written) & known.keys()), True)
            for name in sorted(statement.binds & known.keys()):
                if _makes_function(statement, name in checked):
                    node = statement.node
                    defined[name] = not (isinstance(node, ast.FunctionDef) and is_stub_node(node))
    return defined


def _makes_function(statement: Statement, is_checked: bool) -> bool:
    """`wanted = {"red"}` and `for matches in ...` only use an exercise's name for something else."""
    for node in run_at_once(statement.node):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return True
            case ast.ImportFrom(module) if (module or "").partition(".")[0] != "kit":
                return True
            case ast.Assign(_, value) | ast.AnnAssign(_, _, value):
                if is_checked or isinstance(value, ast.Lambda | ast.Name | ast.Attribute):
                    return True
                maker = ast.unparse(value.func) if isinstance(value, ast.Call) else "set"
                if maker.startswith("functools.") or (maker.isidentifier() and not hasattr(builtins, maker)):
                    return maker not in catalog.everything()
    return False


def _brings_unknown_names(statement: Statement) -> bool:
    if isinstance(node := statement.node, ast.ImportFrom):
        return "*" in statement.binds and (node.module or "").partition(".")[0] != "kit"
    return magic_in(node)[:1] == ["run"]


def _meant(name: str) -> str | None:
    """The exercise that this may be a misspelling of."""
    return _nearest(name.lower(), tuple(catalog.everything()))


@lru_cache(maxsize=1024)
def _nearest(name: str, known: tuple[str, ...]) -> str | None:
    return next(iter(difflib.get_close_matches(name, known, 1, 0.85)), None)


def _deleted(cells: Sequence[str]) -> set[str]:
    """The names that the notebook takes away on purpose."""
    statements = [statement for cell in cells for statement in parse(cell).statements]
    if any(magic_in(statement.node)[:1] == ["reset"] for statement in statements):
        return set(catalog.everything())
    return {name for one in statements if isinstance(one.node, ast.Delete) for name in one.binds}


def _mended(cells: Sequence[str]) -> list[str]:
    """Cells that were turned to text made code again, and a function split between two cells made whole."""
    mended: list[str] = []
    for cell in sorted(cells, key=lambda cell: not cell.startswith(TEXT_CELL)):
        if mended and re.match(r"\s*?^[ \t]+\S", cell, re.MULTILINE) and parse(mended[-1]).error:
            mended[-1] = f"{mended[-1].rstrip()}\n{cell}"
        else:
            mended.append(_NOT_RUN.sub("", cell))
    return mended
