"""The errors that users of the kit may want to catch."""

from typing import TypeVar

E = TypeVar("E", bound=Exception)


class IllegalAction(ValueError):
    """An action that the rules forbid. The message names the rule."""


class RuleFault(Exception):
    """A learner's function gave the game no usable answer. The message says why, in plain words."""

    def __init__(self, function: str, message: str) -> None:
        super().__init__(function, message)
        self.function = function
        self.message = message

    def __str__(self) -> str:
        return self.message

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through the kit's own frames.
        return [self.message]


def plainly(error: E) -> E:
    """The error, which IPython will show as one line."""
    vars(error)["_render_traceback_"] = [f"{type(error).__name__}: {error}"].copy
    return error
