"""The checker on real students' answers, set as a teacher's own exercises with no mistakes listed.

    python benchmarks/real_answers.py FILE [--half tuning|held-out] [--show N [--skip N] [--seed N]]

FILE is JSON:
{"tasks": {NAME: {"solution": SOURCE, "calls": [CALL, ...], "answers": [[LABEL, SOURCE], ...]}}},
where a label is "correct" or "wrong". The figures in the docs come from a sample of the Refactory data set
(Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019; github.com/githubhuyang/refactory; LGPL-3.0), whose
answers are by first-year students at the National University of Singapore. None of it is in this project.
"""

import argparse
import json
import linecache
import random
import statistics
import time
from pathlib import Path

import kit
from kit.learner_code import guard
from kit.tutor.checker import verdict
from kit.tutor.saved_work.cells import CodeCell, Notebook


def run(source):
    """The source as a notebook of one cell."""
    filename, variables = f"<answer {len(linecache.cache)} {hash(source)}>", {"__name__": "__main__"}
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    fault = guard.call(lambda: exec(compile(source, filename, "exec"), variables)).fault
    cell = CodeCell(source, fault and fault.error, fault and fault.place and fault.place.number)
    return Notebook([cell], variables)


def add_task(name, task):
    variables = run(task["solution"]).variables
    cases = [eval(call, {**variables, name: lambda *arguments: arguments}) for call in task["calls"]]
    kit.add_exercise(kit.Exercise(variables[name], cases=cases, hints=["None."], may_change_arguments=True))


def chosen(name, answers, half):
    """The split was fixed before any answer had been read."""
    numbers = list(range(len(answers)))
    random.Random(f"1 {name}").shuffle(numbers)
    middle = len(numbers) // 2
    return sorted({"tuning": numbers[:middle], "held-out": numbers[middle:], "all": numbers}[half])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--half", choices=["tuning", "held-out", "all"], default="all")
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="print N wrong answers, drawn at random"
    )
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="leave out the first N of that draw")
    parser.add_argument("--seed", type=int, default=1, help="of that draw")
    options = parser.parse_args()
    results, seconds = [], []
    for name, task in json.loads(options.file.read_text(encoding="utf-8"))["tasks"].items():
        add_task(name, task)
        for number in chosen(name, task["answers"], options.half):
            label, source = task["answers"][number]
            start = time.process_time()
            results.append((f"{name} {number}", label == "correct", source, verdict(name, run(source))))
            seconds.append(time.process_time() - start)
    differing = [result for result in results if result[1] != result[3].passed]
    wrong = [result for result in results if not result[1]]
    # The order depends on the file and the seed alone, so another version of the kit draws the same.
    drawn = random.Random(options.seed).sample(wrong, len(wrong))[options.skip :][: options.show]
    for title, is_right, source, report in drawn if options.show else differing:
        print(f"--- {title}, labelled {'correct' if is_right else 'wrong'}: {report.mistake}")
        numbered = (f"{number:3} {line}" for number, line in enumerate(source.rstrip().split("\n"), 1))
        print(*numbered, report, sep="\n")
    print(f"verdicts that agree with the label: {len(results) - len(differing)} of {len(results)}")
    print(
        f"wrong answers with a named mistake: {sum(r[3].mistake is not None for r in wrong)} of {len(wrong)}"
    )
    print(f"processor time of a check: median {statistics.median(seconds):.3f} s, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
