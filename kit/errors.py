"""The errors that the kit raises for its users."""

from typing import Any, TypeVar

E = TypeVar("E", bound=Exception)


class IllegalAction(ValueError):
    """An action that the rules forbid. The `facts` fill in the sentence's {placeholders}.

    plain  the sentence for a player, who has no numbered rules to look in
    rule   the number in docs/rules.md, such as "F7", with which the whole message ends
    """

    def __init__(
        self, sentence: str = "", rule: str | None = None, *, pointing: str = "", **facts: object
    ) -> None:
        self.pointing = pointing  # the same with no coordinates, for whoever has just picked the tile
        self.plain = sentence.format(**facts) if facts else sentence
        self.rule = rule
        super().__init__(_citing(self.plain, rule) if rule else self.plain)


def impossible(sentence: str, rule: str, **facts: object) -> ValueError:
    """The error for a position that no game could reach, with the number of the rule that it breaks."""
    return ValueError(_citing(sentence.format(**facts), rule))


def _citing(sentence: str, rule: str) -> str:
    return f"{sentence.removesuffix('.')} ({rule})."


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


class BadCommand(ValueError):
    """A beginner gave a command such as `right` a value that it can't use. The message says it all."""


class CommandError(Exception):
    """Why a `kit` command can't go on. Whoever typed it gets the message, with no traceback."""


def plainly(error: E) -> E:
    """The error, which IPython will show as one line."""
    lines = [f"{type(error).__name__}: {error}"]
    # IPython calls this for the lines to show. A lambda would keep the error from being pickled.
    vars(error)["_render_traceback_"] = lines.copy
    return error
