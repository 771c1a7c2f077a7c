"""How fast the checker is, beside pytest with hypothesis, and how often it names a mistake."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kit
from kit.tutor import catalog, loader
from kit.tutor.saved_work.files import read_cells

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from answers import defined, read_answers  # noqa: E402

PEER = """
from hypothesis import given, settings, strategies as st
from kit import flower

cells = st.sampled_from(flower.CELLS)

@settings(database=None, deadline=None, derandomize=True, max_examples=20_000)
@given(cells, st.sets(cells, max_size=9))
def test_jump_targets(start, others):
    occupied = others | {start}
    assert set(jump_targets(start, set(occupied))) == flower.jump_targets(start, occupied)
"""
# Without the other plugins that are installed here, which would only slow the peer down.
PYTEST = [
    "-m",
    "pytest",
    "--durations=1",
    "-vv",
    "--disable-plugin-autoload",
    "-p",
    "_hypothesis_pytestplugin",
]
ALL_PAIRS = """
from kit.flower import CELLS, single_jumps

def jump_targets(start, occupied):
    reached = {{start}}
    for _ in range(20):
        for a in CELLS:
            for b in CELLS:
                if a in reached and {}:
                    reached.add(b)
    return reached - {{start}}
"""
BRUTE_FORCE = {
    "by arithmetic": "b not in occupied and sorted([abs(a[0] - b[0]), abs(a[1] - b[1])]) == [0, 2]"
    " and ((a[0] + b[0]) // 2, (a[1] + b[1]) // 2) in occupied",
    "by single_jumps": "b in single_jumps(a, occupied)",
}
OURS = "\nimport kit\nreport = kit.check(jump_targets)\nprint(report)\nraise SystemExit(not report)"


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def python(*arguments, folder=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def import_time():
    script = "import time; t = time.perf_counter(); import kit; {}; print(time.perf_counter() - t)"
    for label, more in [
        ("import kit", "pass"),
        ("with both engines and check", "kit.flower, kit.banana, kit.check"),
    ]:
        times = [float(python("-c", script.format(more)).stdout) for _ in range(7)]
        print(f"{label}: {statistics.median(times):.3f} s")


def right_answers():
    """The lessons' own solutions. The first check of each also builds its cases."""
    lessons = sorted((ROOT / "notebooks" / "solutions").glob("*.ipynb"))
    written_in = {lesson.stem: loader.load(read_cells(lesson)).functions for lesson in lessons}
    times = {}
    for name in catalog.exercises():
        times[name], report = timed(kit.check, written_in[catalog.find(name).lesson][name], name)
        assert report, report
    slowest = max(times, key=times.get)
    median = statistics.median(times.values())
    print(
        f"first check of {len(times)} right answers: median {median:.3f} s, {slowest} {times[slowest]:.2f} s"
    )


def brute_force():
    for label, source in BRUTE_FORCE.items():
        function = defined(ALL_PAIRS.format(source))
        cases = catalog.find("jump_targets").examples
        alone, _ = timed(lambda: [function(*case) for case, _ in cases])  # noqa: B023
        seconds, report = timed(kit.check, function)
        print(
            f"all pairs, 20 times over, {label}: {report.status} in {seconds:.2f} s; unchecked {alone:.2f} s"
        )


def beside_hypothesis(answers):
    print("\nwrong jump_targets: seconds to a shrunk failure (in the process, then as a whole command)")
    totals = [0, 0, 0, 0]
    for answer in answers:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "test_it.py").write_text(answer.source + PEER, encoding="utf-8")
            Path(folder, "ours.py").write_text(answer.source + OURS, encoding="utf-8")
            peer_command, peer = timed(python, *PYTEST, folder=folder)
            our_command, _ = timed(python, "ours.py", folder=folder)
        peer_call = float(peer.stdout.partition("s call")[0].split()[-1])
        our_call, report = timed(kit.check, answer.function())
        assert not report
        row = [our_call, peer_call, our_command, peer_command]
        totals = [total + seconds for total, seconds in zip(totals, row, strict=True)]
        missed = "  (hypothesis found nothing)" * (peer.returncode == 0)
        print("  {:24} kit {:.2f}, peer {:.2f}; kit {:.2f}, peer {:.2f}".format(answer.kind, *row) + missed)
    print(
        f"  {totals[1] / totals[0]:.1f} times faster in the process, {totals[3] / totals[2]:.1f} as a command"
    )


def verdicts(filename):
    results = [(a, *timed(loader.load([a.source]).report, a.exercise)) for a in read_answers(filename)]
    right = sum(report.passed == (answer.expect == "right") for answer, _, report in results)
    failed = [report for _, _, report in results if not report]
    named = sum(report.mistake is not None for report in failed)
    longest = max(seconds for answer, seconds, _ in results if answer.expect == "endless")
    print(
        f"{filename}: {right} of {len(results)} verdicts right, {named} of {len(failed)} mistakes named, ",
        end="",
    )
    print(f"endless answers stopped within {longest:.2f} s")
    ending = [seconds for _, seconds, report in results if not report and report.status != "timeout"]
    median = statistics.median(seconds for _, seconds, _ in results)
    print(f"  median check {median:.3f} s (target 0.05); slowest failed one {max(ending):.2f} s (target 1)")


if __name__ == "__main__":
    import_time()
    right_answers()
    brute_force()
    verdicts("answers.txt")
    verdicts("more_answers.txt")
    beside_hypothesis(
        [a for a in read_answers("answers.txt") if (a.exercise, a.expect) == ("jump_targets", "wrong")]
    )
