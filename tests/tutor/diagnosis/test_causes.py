"""Each notebook of tests/data/causes.txt gets its cause.

KIT_ODD_NOTEBOOKS=tests/data/causes.txt takes them through a real IPython and `kit grade` too.
"""

import re
from pathlib import Path

import pytest

from kit.tutor import checker, loader

TEXT = (Path(__file__).parents[2] / "data" / "causes.txt").read_text(encoding="utf-8")
CASES = re.findall(
    r"(?ms)^# %% case=(\S+) exercise=(\w+) \S+ mistake=(\S+) says=(\S+)\n(.*?)(?=^# %%|\Z)", TEXT
)


@pytest.mark.parametrize(("case", "exercise", "mistake", "says", "body"), CASES, ids=[c[0] for c in CASES])
def test_the_cause_is_named(case, exercise, mistake, says, body, monkeypatch):
    monkeypatch.setenv("KIT_DEBUG", "1")
    report = loader.load(["import kit", *body.split("# --\n")], [exercise]).report(exercise)
    assert (report.mistake, says in report.message) == (mistake, True), report
    assert report.status in ("failed", "error") and checker.summary_of(exercise, mistake)
