import json
import re

import pytest
from classroom.builders import NEIGHBORS, grade, notebook, write

from kit.authoring.lesson_files import shipped_folder
from kit.classroom.markbook.standing import Result
from kit.classroom.reports import alike, class_report
from kit.classroom.results import Mark
from kit.tutor import catalog

LONG = """\
def neighbors(cell):
    found = []
    row, col = cell
    for down in range(-1, 2):
        for right in range(-1, 2):
            if abs(down) + abs(right) != 1:
                continue
            other = (row + down, col + right)
            if other[0] in range(4) and other[1] in range(5):
                found.append(other)
    found.sort()
    return set(found)
"""


def result(student, **answers):
    return Result(student, {name: Mark(status, "", code=code) for name, (status, code) in answers.items()})


def twins(*codes):
    results = [result(str(n), neighbors=("passed", code)) for n, code in enumerate(codes)]
    return [students for _, students in alike.groups(results, ["neighbors"])]


def test_long_answers_are_alike_in_spite_of_names_comments_and_a_line():
    renamed = LONG.replace("found", "wynik").replace(
        "continue", "print(cell)  # hm\n" + " " * 16 + "continue"
    )
    other = LONG.replace("range(-1, 2)", "(-1, 0, 1)")
    assert twins(LONG, other, renamed, LONG.replace("    found.sort()\n", ""), "def neighbors(:") == [
        ["0", "2", "3"]
    ]


def test_what_is_short_or_written_by_many_is_not_noted():
    assert twins(NEIGHBORS, NEIGHBORS) == twins(*[LONG] * 5) == []


def test_the_solved_notebooks_answers_are_never_alike():
    for path in (shipped_folder() / "solutions").glob("*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            code = "".join(cell["source"])
            for name in catalog.exercises().keys() & re.findall(r"(?m)^def (\w+)", code):
                copies = [result(student, **{name: ("passed", code)}) for student in "AB"]
                assert not list(alike.groups(copies, [name])), name


def test_a_false_claims_card_quotes_no_line_of_the_kits():
    mark = Mark("failed", "", "accuses-the-innocent")
    (common,) = class_report.commonest_mistakes([Result("x", {"test_neighbors": mark})])
    assert "innocent" in common.example.details and "assert" not in common.example.details


@pytest.mark.parametrize(("lesson", "possible"), [("0", "0"), ("0,1", "3")])
def test_an_extra_is_checked_and_shown_but_not_counted(tmp_path, lesson, possible):
    write(tmp_path, {"Ana.ipynb": notebook("def insects_in_hand(insects):\n    return 'many'")})
    run = grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--lesson", lesson)
    (row,) = run.rows("grades.csv")
    assert (row["possible"], "insects_in_hand" in row) == (possible, False)
    assert run.of("Ana")["insects_in_hand"] == "failed"
    assert "insects_in_hand" in run.page() and "insects_in_hand" in run.page("feedback/Ana.html")
