"""`kit materials` for the whole course, start-up included, with class lists of two sizes."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(folder, learners):
    command = [sys.executable, "-m", "kit", "materials", folder / "out", "--seed", "1"]
    if learners:
        names = "\n".join(f"Learner {number:04}" for number in range(learners))
        (folder / "class.csv").write_text(f"name\n{names}\n", encoding="utf-8")
        command += ["--roster", folder / "class.csv"]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    medians = []
    for learners in (0, options.learners, 10 * options.learners):
        with tempfile.TemporaryDirectory() as folder:
            medians.append(statistics.median(seconds(Path(folder), learners) for _run in range(options.runs)))
        print(f"{learners or 'no'} names: {medians[-1]:.1f} s")
    print(f"Ten times the papers take {medians[2] / medians[1]:.1f} times as long.")


if __name__ == "__main__":
    main()
