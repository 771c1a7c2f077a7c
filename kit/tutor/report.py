"""The result of a check, as data, as plain text and as a panel in a notebook."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from textwrap import indent
from typing import TYPE_CHECKING, Any, Literal

from kit.language import _
from kit.learner_code import guard
from kit.templating import render
from kit.tutor import catalog

if TYPE_CHECKING:
    from kit.tutor.help.walk import Walk

Status = Literal["passed", "failed", "error", "timeout", "unsolved"]

_COLORS = {"passed": "green", "unsolved": "gray"}
# The newest failure of each exercise, so that stepping through needn't check it all over again.
latest: dict[str, "Report"] = {}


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
    stand_ins: tuple[str, ...] = field(default=(), kw_only=True)  # See `checker.mark`.
    _facts: tuple[tuple[str, str], ...] = ()  # Labels with their text: the call, the answers, the line.
    _draw: Callable[[], Any] | None = None
    _hinted: bool = True
    _function: Callable[..., Any] | None = None  # What was checked, so that the case can be run again.
    _before: tuple[Any, ...] | None = None  # An earlier call without which the case would pass.
    _reward: Callable[[], str] | None = None  # The HTML that a pass earns in a notebook.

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
        # Grading runs such cells too, and should not wait for IPython to be imported.
        if "IPython" in sys.modules:
            import_module("IPython.display").display(self)
        else:
            print(self)
        if not self.passed:
            raise NotPassed(self.summary)

    def html(self, buttons: Mapping[str, object] | None = None, reward: str = "") -> str:
        """The panel. Without the buttons for help it runs no code, and suits a page outside the notebook."""
        color = _COLORS.get(self.status, "amber")
        parts = {"title": self._title, "facts": self._facts, "next_step": self._next_step, "buttons": buttons}
        return render("tutor/templates/report.html", report=self, color=color, reward=reward, **parts)

    def _walk(self) -> "Walk | None":
        """The failing case, run again and recorded."""
        from kit.tutor.help.walk import walk

        exercise = catalog.everything().get(self.exercise)
        if not exercise or not self._function or self.arguments is None:
            return None
        known = {"expected": self.expected, "before": self._before, "is_brief": self.status == "timeout"}
        return walk(self._function, self.arguments, exercise, **known)

    @property
    def _title(self) -> str:
        if self.status == "unsolved":
            return _("{name}: not written yet.", name=self.exercise)
        return _("{name}: passed!", name=self.exercise) if self else _("{name}: not yet.", name=self.exercise)

    @property
    def _next_step(self) -> str:
        if self.passed or not self._hinted:
            return ""
        return _("For a hint, run kit.hint({name})", name=self.exercise)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        parts = [self.summary, repr(self.picture) if self.picture else "", self.details, self._next_step]
        return "\n".join(filter(None, parts))

    def _repr_mimebundle_(self, **options: object) -> tuple[dict[str, str], dict[str, object]]:
        """The verdict as the output's metadata, where the page and whoever reads the saved file find it."""
        return {}, {"kit": {"exercise": self.exercise, "status": self.status}}

    def _repr_html_(self) -> str:
        if self._reward and not guard.is_active():
            return self.html(reward=self._reward())
        exercise = catalog.everything().get(self.exercise)
        if not self._next_step or not exercise or guard.is_active():
            return self.html()
        from kit.tutor.help import hints  # Only a report that somebody looks at pays for this.

        return self.html(hints.buttons(exercise, self._walk()))
