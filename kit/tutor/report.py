"""The result of a check, as data, as plain text and as a panel in a notebook."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import indent
from typing import Any, Literal

from kit.tutor import panel

Status = Literal["passed", "failed", "error", "timeout", "unsolved"]

_VERDICTS = {"passed": "passed!", "unsolved": "not written yet."}
_COLORS = {"passed": panel.GREEN, "unsolved": panel.GRAY}


class NotPassed(AssertionError):
    """What `Report.require` raises."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """True when passed. For a failing case it has `arguments`, `expected` and `actual`."""

    exercise: str
    status: Status
    message: str
    mistake: str | None = None
    arguments: tuple[Any, ...] | None = None
    expected: Any = None
    actual: Any = None
    _facts: tuple[tuple[str, str], ...] = ()  # Labels with their text: the call, the answers, the line.
    _draw: Callable[[], Any] | None = field(default=None)
    _hinted: bool = True

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def summary(self) -> str:
        return f"{self._title} {self.message}"

    @property
    def details(self) -> str:
        """The failing case in plain text."""
        return "\n".join(
            f"{label}:\n{indent(text, '    ')}" if text else label for label, text in self._facts
        )

    @cached_property
    def picture(self) -> Any:
        """The failing case drawn, or None."""
        try:
            return self._draw() if self._draw else None
        except Exception:  # A teacher's picture may not have foreseen this answer. The verdict stands.
            return None

    def require(self) -> None:
        """Show the report, and raise unless it passed. For graders that go by exceptions."""
        if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
            from IPython.display import display

            display(self)
        else:
            print(self)
        if not self.passed:
            raise NotPassed(self.summary)

    def html(self) -> str:
        color = _COLORS.get(self.status, panel.AMBER)
        title = "\N{CHECK MARK} " * self.passed + self._title
        facts = "".join(
            panel.note(label) + (panel.code_block(text) if text else "") for label, text in self._facts
        )
        picture = f'<div style="max-width:100%">{self.picture._repr_html_()}</div>' if self.picture else ""
        row = "display:flex;flex-wrap:wrap;gap:6px 16px;margin-top:8px;align-items:flex-start"
        case = f'<div style="{row}">{picture}<div style="flex:1 1 280px;min-width:0">{facts}</div></div>'
        parts = [panel.headline(color, title, self.message), case * bool(facts), panel.note(self._next_step)]
        return panel.panel(color, "".join(parts))

    @property
    def _title(self) -> str:
        return f"{self.exercise}: {_VERDICTS.get(self.status, 'not yet.')}"

    @property
    def _next_step(self) -> str:
        return f"For a hint, run kit.hint({self.exercise})" if self._hinted and not self.passed else ""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        parts = [self.summary, repr(self.picture) if self.picture else "", self.details, self._next_step]
        return "\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        return self.html()
