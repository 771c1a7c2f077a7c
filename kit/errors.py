"""The errors that users of the kit may want to catch."""

from typing import Any, TypeVar

from kit.showing import as_text

E = TypeVar("E", bound=Exception)


class Refusal:
    """Why a game says no, as data. Each game has its own kind, and registers the sentences for it."""

    def __init__(self, reason: str, rule: str | None = None, /, **facts: Any) -> None:
        self.reason, self.rule, self.facts = reason, rule, facts

    def __str__(self) -> str:
        """The sentence, and the number that the rule has in docs/rules.md."""
        return f"{as_text(self).removesuffix('.')} ({self.rule})." if self.rule else as_text(self)

    def __repr__(self) -> str:
        return repr(str(self))


class IllegalAction(ValueError):
    """An action that the rules forbid. The message names the rule."""

    @property
    def refusal(self) -> Refusal | None:
        return self.args[0] if self.args and isinstance(self.args[0], Refusal) else None

    @property
    def rule(self) -> str | None:
        """The rule's number, such as "F7"."""
        return self.refusal.rule if self.refusal else None

    @property
    def plain(self) -> str:
        """The message for a player, who has no numbered rules to look in."""
        return as_text(self.refusal) if self.refusal else str(self)


class RuleFault(Exception):
    """A learner's function gave the game no usable answer. The message says why, in plain words."""

    def __init__(self, function: str, message: str, fault: Any = None) -> None:
        super().__init__(function, message)
        self.function = function
        self.message = message
        self.fault = fault  # What the guard saw, if the function did not return.

    def __str__(self) -> str:
        return self.message

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through the kit's own frames.
        return [self.message]


def plainly(error: E) -> E:
    """The error, which IPython will show as one line."""
    vars(error)["_render_traceback_"] = [f"{type(error).__name__}: {error}"].copy
    return error
