import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, SWAPPED, grade, notebook, write

from kit.classroom.reports import alike, class_report, weeks
from kit.classroom.results import Mark, Result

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


def test_a_general_mistake_is_explained_without_anybodys_name():
    mark = Mark("error", "Python knows no zofia_count or Zak.", "unknown-name")
    (common,) = class_report.commonest_mistakes([Result("x", {"neighbors": mark})], ["żakzofia", "Żak"])
    assert common.explanation == "Python knows no …_count or …."


def test_a_later_run_is_a_new_week_only_if_the_class_did_new_work():
    def run(history, *statuses):
        results = [result(f"s{n}", flip=(status, status)) for n, status in enumerate(statuses)]
        return weeks.so_far(results, [], history)

    first = run([], *["failed"] * 5)
    assert len(run(first, "passed", *["failed"] * 4)) == 1
    rows = weeks.progress(run(first, "passed", "passed", "failed", "failed", "failed"))
    assert [(row.student, row.totals, row.is_stuck) for row in rows[2:4]] == [
        ("s4", [0, 0], True),
        ("s0", [0, 1], False),
    ]


def test_several_downloads_show_who_moved_and_who_is_stuck(tmp_path):
    work = {
        "week 9/Ana": [SWAPPED],
        "week 10/Ana": [IN_BOUNDS, NEIGHBORS],
        "week 9/Bo": [SWAPPED],
        "week 10/Bo": [SWAPPED],
    }
    write(tmp_path / "class", {f"{name}.ipynb": notebook(*work[name]) for name in sorted(work)})
    run = grade(tmp_path / "class", tmp_path / "out", "--lesson", "1")
    assert [row["total"] for row in run.rows("grades.csv")] == ["2", "0"]
    bo, ana = run.page().partition("Week by week")[2].split("</table>")[0].split("<bdi>")[1:]
    assert bo.startswith("Bo") and ">stuck<" in bo and "in_bounds" in bo
    assert "<td>0</td><td>2</td>" in ana and "+2" in ana


@pytest.mark.parametrize(("lesson", "possible"), [("0", "0"), ("0,1", "3")])
def test_an_extra_is_checked_and_shown_but_not_counted(tmp_path, lesson, possible):
    write(tmp_path, {"Ana.ipynb": notebook("def insects_in_hand(insects):\n    return 'many'")})
    run = grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--lesson", lesson)
    (row,) = run.rows("grades.csv")
    assert (row["possible"], "insects_in_hand" in row) == (possible, False)
    assert run.of("Ana")["insects_in_hand"] == "failed"
    assert "insects_in_hand" in run.page() and "insects_in_hand" in run.page("feedback/Ana.html")
