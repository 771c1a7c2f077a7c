"""`kit tournament` on 30 varied bots, four of them broken, handed in as packs of lessons 09 and 10.

Beside it, as a measure of the machine, `flower.arena` plays the lesson's memory bot against itself in one
process. `--simple` enters only working bots of lesson 09, `--large` adds a field of 300, and `--keep DIR`
keeps the packs and the pages.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from kit import flower
from kit.tutor import loader
from kit.tutor.saved_work import packing
from kit.tutor.saved_work.files import read_cells
from kit.tutor.saved_work.versions import Learner

SOLUTIONS = Path(__file__).resolve().parent.parent / "notebooks" / "solutions"
MEMORY, SEARCH = "09_memory_bot.ipynb", "10_search.ipynb"
FIRST_NAMES = ["Zofia", "Jakub", "Eliška", "Łukasz", "Amara", "Tomáš", "Hanna", "Wei", "Małgorzata", "Ondřej"]
LETTERS = "KNWDSBCGMPRTZAEFHJLOUVIYXQČŠŽŁ"

COLUMN = """
    for action in winning_actions(view.imagine(view.visible)):
        return action
    wanted = [flower.Place((row, {number} % 5)) for row in range(4)]
    return random.choice([action for action in wanted if action in view.actions()] or view.actions())"""
NOTES = """
    seen.update(view.visible)
    position = view.imagine(seen)
    return choose_action(position, wish_list(position))
seen = dict()"""
BLOCKER = """
    position, wishes = view.imagine(view.visible), view.actions()
    random.shuffle(wishes)
    return choose_action(position, wishes)"""
WORKING = [
    (MEMORY, "return memory_bot(view)"),
    (MEMORY, "return starter_bot(view)"),
    (MEMORY, COLUMN),
    (MEMORY, "return goldfish_bot(view)"),
    (MEMORY, BLOCKER),
    (MEMORY, NOTES),
    (SEARCH, "return stronger_bot(view)"),
    (MEMORY, "return random_bot(view)"),
    (MEMORY, "return short_memory_bot(view)"),
]
BROKEN = [
    (MEMORY, "return view.actions()[12]"),
    (MEMORY, "return flower.Place((0, 0))"),
    (MEMORY, "\n    while len(view.history) > 8:\n        pass\n    return starter_bot(view)"),
    (MEMORY, "return memory_bot(view"),
]


def write_packs(folder, count, simple):
    folder.mkdir(parents=True)
    varied = list(itertools.islice(itertools.cycle(WORKING), 26)) + BROKEN
    bots = itertools.cycle([bot for bot in WORKING if bot[0] == MEMORY] if simple else varied)
    for number, (lesson, body) in zip(range(count), bots, strict=False):
        name = f"{FIRST_NAMES[number % 10]} {LETTERS[(number // 10 + 3 * (number % 10)) % 30]}."
        notebook = nbformat.read(SOLUTIONS / lesson, as_version=4)
        notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith("def my_bot(")]
        notebook.cells.append(nbformat.v4.new_code_cell(f"def my_bot(view): {body.format(number=number)}"))
        contents = {Path(lesson): (nbformat.writes(notebook).encode(), time.time())}
        packing.write_zip(folder / f"my-lessons ({number}).zip", Learner(f"id{number}", name), contents)


def arena_seconds_a_round():
    cells = [*read_cells(SOLUTIONS / MEMORY), "def my_bot(view): return memory_bot(view)"]
    bot = loader.load(cells, ["my_bot"]).functions["my_bot"]
    began = time.process_time()
    flower.arena({"one": bot, "other": bot}, rounds=20, seed=1, max_actions=60, progress=False)
    return (time.process_time() - began) / 20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simple", action="store_true")
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    print(f"flower.arena: {1000 * arena_seconds_a_round():.0f} ms of processor time a round")
    with tempfile.TemporaryDirectory() as scratch:
        for count in [30, 300] if options.large else [30]:
            folder = (options.keep or Path(scratch)) / str(count)
            write_packs(folder / "packs", count, options.simple)
            before, command = os.times(), ["tournament", folder / "packs", "--out", folder / "out"]
            subprocess.run([sys.executable, "-m", "kit", *command], check=True)
            after = os.times()
            print(
                f"{count} bots: {after.elapsed - before.elapsed:.0f} s, "
                f"{sum(after[2:4]) - sum(before[2:4]):.0f} s of processor time"
            )


if __name__ == "__main__":
    main()
