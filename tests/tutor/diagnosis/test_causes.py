"""Each notebook of tests/data/causes.txt gets its cause.

KIT_ODD_NOTEBOOKS=tests/data/causes.txt takes them through a real IPython and `kit grade` too.
"""

import re
from pathlib import Path

import pytest

from kit.tutor import catalog, checker, loader
from kit.tutor.saved_work.files import read_cells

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


def test_no_stub_of_the_lessons_is_taken_for_an_attempt():
    statuses = set()
    for path in (Path(__file__).parents[3] / "notebooks").glob("[0-9]*.ipynb"):
        cells = read_cells(path)
        stubs = [re.findall(r"(?m)^def (\w+)", cell) for cell in cells if "raise NotImplementedError" in cell]
        names = [name for found in stubs for name in found if name in catalog.everything()]
        work = loader.load(cells, names)
        statuses |= {(name, work.report(name).status) for name in names}
    assert len(statuses) >= 37 and {pair for pair in statuses if pair[1] != "unsolved"} == set()
