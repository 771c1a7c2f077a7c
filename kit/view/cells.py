"""Ties a board's life to the notebook cell that made it."""

from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython


def when_cell_is_replaced(callback: Callable[[], None]) -> Callable[[], None]:
    """Call back when the running cell runs again, or is found deleted. Returns the way to cancel that."""
    shell: Any = get_ipython()
    cell = _request(shell).get("cellId")
    if cell is None:
        return lambda: None

    def before_any_cell(info: Any) -> None:
        if cell == info.cell_id or cell in _request(shell).get("deletedCells", ()):
            callback()

    shell.events.register("pre_run_cell", before_any_cell)
    return lambda: shell.events.unregister("pre_run_cell", before_any_cell)


def _request(shell: Any) -> dict[str, Any]:
    """What the front end said about the cell that it is running; nothing outside a notebook."""
    return dict(getattr(shell, "parent_header", {}).get("metadata") or {})
