"""Estimate the minutes that each part of a lesson takes, by counting what is in it.

The rates are assumptions. Nobody has been timed. Run: python benchmarks/pacing.py
"""

import json
import re
from pathlib import Path

SOLUTIONS = Path(__file__).parents[1] / "notebooks" / "solutions"
PERIOD = 45

WORDS_A_MINUTE = 120
EXAMPLE_LINES_A_MINUTE = 6
SETTLING_AND_SAVING = 5
PREDICTION, CHANGE, BOARD, STEPPING = 1, 1.5, 3, 2
TASK, LINE_OF_A_TASK = 3, 0.75


def parts(lesson: Path) -> dict[str, list[dict]]:
    """The cells of each part, by its heading. A stretch task is in none, and a lesson may be all one part."""
    found: dict[str, list[dict]] = {}
    cells: list[dict] = []
    for cell in json.loads(lesson.read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        if heading := re.search(r"^## (Part \d|Warm-up) ", source, re.MULTILINE):
            cells = found[heading[1]] = []
        elif not found:
            found["All"] = cells
        source, stretch, _ = source.partition("## Stretch")
        cells.append({**cell, "source": source})
        if stretch:
            break
    return found


def minutes(cells: list[dict]) -> int:
    return round(SETTLING_AND_SAVING + sum(map(_minutes_of, cells)))


def _minutes_of(cell: dict) -> float:
    source = cell["source"]
    if cell["cell_type"] != "code":
        words = len(re.findall(r"\w+", re.sub(r"```mermaid.*?```|<\S+>", "", source, flags=re.DOTALL)))
        doing = PREDICTION * source.count("**Predict.**") + CHANGE * source.count("**Change it.**")
        return words / WORDS_A_MINUTE + doing
    if answer := re.search(r"### BEGIN SOLUTION\n(.*)### END", source, re.DOTALL):
        return TASK + LINE_OF_A_TASK * _lines(answer[1])
    if ".play(" in source:
        return BOARD
    if source.startswith("import "):
        return 0
    stepping = STEPPING * bool(re.search(r"step_through|watch_search|replay", source))
    return _lines(source) / EXAMPLE_LINES_A_MINUTE + stepping


def _lines(source: str) -> int:
    return sum(bool(line.strip()) for line in source.splitlines())


if __name__ == "__main__":
    for path in sorted(SOLUTIONS.glob("[0-9]*.ipynb")):
        print(path.stem, {name: minutes(cells) for name, cells in parts(path).items()})
