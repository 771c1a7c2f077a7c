"""How long kit.step_through and the buttons for help take to be ready for the page, after a failed check."""

import statistics
import sys
import time
from pathlib import Path

import kit

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from answers import read_answers

FILES = ("answers.txt", "later_answers.txt")


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def measure(answer):
    function = answer.function()
    check, report = timed(lambda: kit.check(function))
    if report.arguments is None:
        return None
    steps, html = timed(lambda: kit.step_through(function)._repr_html_())
    buttons, _ = timed(report._repr_html_)
    return {
        "endless": report.status == "timeout",
        "check": check,
        "step_through": steps,
        "buttons": buttons,
        "size": len(html),
    }


def main():
    rows = [
        row
        for name in FILES
        for answer in read_answers(name)
        if answer.expect != "right" and (row := measure(answer))
    ]
    print(f"The first in a process, with its imports: {rows[0]['step_through']:.3f} s of processor time")
    for label, endless in (("wrong answers", False), ("answers that never finish", True)):
        chosen = [row for row in rows[1:] if row["endless"] == endless]
        print(f"{len(chosen)} {label}")
        for key in ("check", "step_through", "buttons"):
            times = [row[key] for row in chosen]
            print(f"  {key:13} median {statistics.median(times):.3f} s, longest {max(times):.3f} s")
    sizes = [row["size"] / 1000 for row in rows]
    print(f"Size in the notebook: median {statistics.median(sizes):.0f} kB, largest {max(sizes):.0f} kB")


if __name__ == "__main__":
    main()
