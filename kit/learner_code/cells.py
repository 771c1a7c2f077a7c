"""What is known of a learner's notebook, alike for a running kernel and for a saved file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    """A code cell, and what came of running it."""

    source: str  # As Python got it: magics are transformed, and lines keep their numbers.
    error: BaseException | None = None  # What stopped it. A SyntaxError means that none of it ran.
    line: int | None = None  # The cell's own line that was running then.
    number: int | None = None  # Its place among the saved notebook's code cells, from 1.
    ran: bool = True  # False for text that is saved, but that the running kernel has not been given.


@dataclass(frozen=True)
class Notebook:
    """The cells, oldest first, and the variables that they left."""

    cells: Sequence[Cell] = ()
    variables: Mapping[str, Any] = field(default_factory=dict)
    saved: Sequence[str] = ()  # Beside a running kernel: the saved code cells from the top, run or not.
