"""The result of a check, as data, as plain text and as a panel in a notebook."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import indent
from typing import Any, Literal

from kit.language import _
from kit.templating import render

Status = Literal["passed", "failed", "error", "timeout", "unsolved"]

_COLORS = {"passed": "green", "unsolved": "gray"}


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
    _function: Callable[..., Any] | None = None  # What was checked, so that the case can be run again.
    _before: tuple[Any, ...] | None = None  # An earlier call without which the case would pass.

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
        color = _COLORS.get(self.status, "amber")
        parts = {"title": self._title, "facts": self._facts, "next_step": self._next_step}
        return render("tutor/templates/report.html", report=self, color=color, **parts)

    @property
    def _title(self) -> str:
        if self.status == "unsolved":
            return _("{name}: not written yet.", name=self.exercise)
        return _("{name}: passed!", name=self.exercise) if self else _("{name}: not yet.", name=self.exercise)

    @property
    def _next_step(self) -> str:
        return _("For a hint, run kit.hint({name})", name=self.exercise) if self._hinted and not self else ""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        parts = [self.summary, repr(self.picture) if self.picture else "", self.details, self._next_step]
        return "\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        return self.html()
