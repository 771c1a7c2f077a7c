"""A teacher's commands for a whole class: `kit grade`, and `kit tournament` in its own folder."""

from collections.abc import Callable

PROGRESS_BAR = "{l_bar}{bar}| {n}/{total} [{remaining}]"

# Tells the teacher one line.
Say = Callable[[str], None]


class GradingError(Exception):
    """A fault of the command or of the machine. It is no student's, so nobody gets a mark for it."""
