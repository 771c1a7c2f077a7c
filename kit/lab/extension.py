"""The IPython extension. A lesson's page loads it before the kernel's first cell: see python.js."""

from typing import Any

from kit.lab import resuming
from kit.tutor import missing_function


def load_ipython_extension(shell: Any) -> None:
    missing_function.listen()
    resuming.load(shell)
