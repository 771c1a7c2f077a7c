"""A teacher's commands for a whole class: `kit grade`, and `kit tournament` in its own folder."""

from collections.abc import Callable

PROGRESS_BAR = "{l_bar}{bar}| {n}/{total} [{remaining}]"

# Tells the teacher one line.
Say = Callable[[str], None]
