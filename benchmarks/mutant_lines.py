"""How often the report on a mutant points at the line that was changed, elsewhere, or nowhere.

The mutants are of each exercise's solution or, with --others, of the right answers in tests/data, which
are written in other ways than the solution.
"""

import argparse
import ast
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from kit.tutor import catalog

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from answers import read_answers
from mutants import of_the_solution, pointings


def of_other_answers(count, seed):
    for answer in read_answers("answers.txt") + read_answers("more_answers.txt"):
        last = ast.parse(answer.source).body[-1] if answer.expect == "right" else None
        if getattr(last, "name", None) == answer.exercise:
            variables = answer.function().__globals__
            yield from pointings(
                answer.exercise, ast.unparse(last), variables, count, f"{seed} {answer.kind}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=30, help="wrong mutants of each right answer")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--others", action="store_true")
    parser.add_argument("--show", nargs="*", default=[], choices=["at the line", "elsewhere", "nowhere"])
    options = parser.parse_args()
    exercises = catalog.everything().values()
    found = (one for exercise in exercises for one in of_the_solution(exercise, options.each, options.seed))
    if options.others:
        found = of_other_answers(options.each, options.seed)
    counts, seconds, start = Counter(), [], time.process_time()
    for one in found:
        counts[one.where] += 1
        if one.report.status != "timeout":
            seconds.append(time.process_time() - start)
        if one.where in options.show:
            print(f"--- {one.where}", one.source, one.report.message, one.report.details, sep="\n")
        start = time.process_time()
    for where in ("at the line", "elsewhere", "nowhere"):
        print(f"{where}: {counts[where]} of {counts.total()} ({counts[where] / counts.total():.1%})")
    print(f"processor time for each: median {statistics.median(seconds):.3f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
