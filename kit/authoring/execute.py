"""Run a solution notebook so that the same lesson always gives the same file."""

import os
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4.nbjson import reads
from nbformat.v4.rwbase import split_lines

from kit.authoring import lesson_files
from kit.authoring.handout import cleared
from kit.errors import CommandError
from kit.language import _

Output = dict[str, Any]

CELL_SECONDS = 300
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Sets of strings print in the order of their hashes.
KERNEL_ENVIRONMENT = {"PYTHONHASHSEED": "0", "KIT_SOLUTIONS": "on"}


class Recorder(NotebookClient):
    """Keeps each output as it was first shown, which is what nbval compares."""

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        if msg["msg_type"].startswith(("comm", "clear_output", "update_display_data")):
            return None
        return super().process_message(msg, cell, cell_index)


def executed(solution: Path) -> str:
    """The text of the lesson after Run All in a fresh kernel."""
    notebook = reads(lesson_files.as_text([cleared(cell) for cell in lesson_files.read(solution)["cells"]]))
    # With no folders to search, "python3" is this very Python, whatever kernels the user has installed.
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    recorder = Recorder(notebook, km=kernel, timeout=CELL_SECONDS, startup_timeout=180, record_timing=False)
    try:
        recorder.execute(cwd=str(solution.parent), env=os.environ | KERNEL_ENVIRONMENT, cleanup_kc=True)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise CommandError(
            _("{file} did not run to its end, and is unchanged.\n{error}", file=solution.name, error=error)
        ) from None
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = for_a_web_page(cell.outputs)
    return lesson_files.as_text(split_lines(notebook).cells)


def for_a_web_page(outputs: list[Output]) -> list[Output]:
    """Widgets reduced to their pictures, and printed text joined however it was split on its way."""
    kept: list[Output] = []
    for output in outputs:
        if output.get("data", {}).pop(WIDGET_VIEW, None) and "text/html" not in output["data"]:
            continue  # The kit's widgets show their picture as an output of its own.
        if kept and "name" in output and output["name"] == kept[-1].get("name"):
            kept[-1]["text"] += output["text"]
        else:
            kept.append(output)
    return kept
