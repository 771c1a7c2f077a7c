"""A wrong lesson or roster, a second round, and what the teacher is told about each student."""

import zipfile

import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, PLACE, grade, notebook, write, zipped
from classroom.test_roster import GRADEBOOK, MOODLE, as_csv, table

BOARD, MOVEMENT = notebook(IN_BOUNDS, NEIGHBORS), notebook(PLACE)
CLASS = ["Ana Li", "Bo Wu", "Cy Oh"]


def moodle(folder, work, people, *options):
    """`work` is by name and number. Each of the `people` is a name, a mark and a comment, numbered from 1."""
    rows = [MOODLE["en"][0].split(",")] + [
        [f"Participant {n}", name, "", mark, "9", "-", comment]
        for n, (name, mark, comment) in enumerate(people, 1)
    ]
    download = zipped({f"{who}_assignsubmission_file/x.ipynb": content for who, content in work.items()})
    write(folder, {"d.zip": download, "w.csv": as_csv(rows).encode()})
    return grade(folder / "d.zip", folder / "out", "--roster", folder / "w.csv", *options)


def whole_class(folder, notebooks, *options):
    work = {f"{name}_{n + 1}": notebooks[n] for n, name in enumerate(CLASS)}
    return moodle(folder, work, [(name, "8", "") for name in CLASS], *options)


def uploaded(run, column):
    return [row[column] for row in table((run.out / "upload/w.csv").read_bytes())[1:]]


@pytest.mark.parametrize(
    ("options", "advice"),
    [(["--lesson", "3"], "Did you mean --lesson 1.1,1.2?"), ([], "add: --lesson 1.1,1.2")],
)
def test_marks_for_lessons_that_did_not_come_in_are_refused(tmp_path, options, advice):
    run = whole_class(tmp_path, [BOARD, BOARD, b""], *options)
    assert run.code == 1 and advice in run.said
    assert not list(run.out.glob("**/*.csv"))


def test_one_student_who_is_ahead_does_not_let_the_zeros_through(tmp_path):
    run = whole_class(tmp_path, [BOARD, BOARD, MOVEMENT], "--lesson", "2")
    assert uploaded(run, 3) == ["8", "8", "3"]
    assert run.said.rstrip().endswith("2 of 3. Did you mean --lesson 1.1,1.2?")


def test_one_student_without_answers_gets_a_zero(tmp_path):
    run = whole_class(tmp_path, [BOARD, MOVEMENT, MOVEMENT], "--lesson", "2")
    assert uploaded(run, 3) == ["0", "3", "3"] and "Did you mean" not in run.said


def test_without_a_roster_a_wrong_lesson_is_a_warning(tmp_path):
    run = grade(write(tmp_path / "c", {"Ana.ipynb": BOARD}), tmp_path / "out", "--lesson", "3")
    assert run.code == 0 and run.said.rstrip().endswith("Did you mean --lesson 1.1,1.2?")
    assert "Did you mean --lesson 1.1,1.2?" in run.page()


@pytest.mark.parametrize("others", [[], ["Di Ek", "Ed Po"]])
def test_the_roster_of_another_class_is_refused_though_a_name_fits(tmp_path, others):
    work = {f"{name}_{n}": BOARD for n, name in enumerate(CLASS, 50)}
    run = moodle(tmp_path, work, [(name, "8", "") for name in ["Ana Li", *others]], "--lesson", "1")
    assert run.code == 1 and "1 of 3. Are they another class's?" in run.said
    assert not run.out.exists()


def test_a_roster_may_be_part_of_the_download(tmp_path):
    work = {f"{name}_{n}": b"" for n, name in enumerate(CLASS, 1)}
    assert moodle(tmp_path, work, [("Ana Li", "", "")], "--lesson", "1").code == 0


def test_the_doubt_about_another_assignment_comes_last(tmp_path):
    run = moodle(tmp_path, {"Ana Li_50": BOARD}, [("Ana Li", "", "")], "--lesson", "1")
    assert uploaded(run, 3) == ["6"]
    assert "another assignment's?" in run.said.rstrip().splitlines()[-1]


def test_only_the_kits_own_comments_are_replaced(tmp_path):
    first = whole_class(tmp_path / "first", [notebook(IN_BOUNDS), b"", b""], "--lesson", "1")
    passed, unreadable, _ = uploaded(first, 6)
    assert "Bo Wu keeps the mark 8" in first.said
    own = [passed, unreadable, f'<p dir="ltr">{passed}</p>']
    teachers = [f"{passed} Well done!", f"{unreadable} See me.", f'<p>{passed}</p><img src="a">', "2 of 3"]
    people = [(f"Kid {'abcdefg'[n]}", "3", comment) for n, comment in enumerate(own + teachers)]
    work = {f"{person[0]}_{n}": BOARD for n, person in enumerate(people, 1)}
    run = moodle(tmp_path, work, people, "--lesson", "1")
    assert uploaded(run, 6) == ["Exercises passed: 2 of 3."] * 3 + teachers
    assert run.said.count("Check that it fits the new mark") == len(teachers)


def test_namesakes_are_told_apart_by_the_worksheets_numbers(tmp_path):
    people = [(name, "", "") for name in ("Ana Li", "Ana Li", "Bo Wu", "Bo Wu")]
    run = moodle(tmp_path, {"Ana Li_1": BOARD, "Bo Wu_3": BOARD, "Bo Wu_4": b""}, people, "--lesson", "1")
    assert run.totals() == {"Ana Li (1)": "2", "Ana Li (2)": "", "Bo Wu (3)": "2", "Bo Wu (4)": ""}
    assert "Handed in nothing: Ana Li (2)\n" in run.said and "may be two" not in run.said


def test_canvas_students_have_their_names_and_unreadable_work_has_no_total(tmp_path):
    work = {"liana_LATE_1_901_x.ipynb": BOARD, "wubo_3_903_x.ipynb": BOARD[:99], "liana_8_908_x.ipynb": b""}
    write(tmp_path, {"d.zip": zipped(work), "b.csv": f'{GRADEBOOK}"Student, Test",9,t,7b,,,\n'.encode()})
    run = grade(tmp_path / "d.zip", tmp_path / "out", "--lesson", "1", "--roster", tmp_path / "b.csv")
    assert run.totals().items() >= {"Li, Ana (1)": "2", "liana": "", "Wu, Bo": ""}.items()
    for words in (
        "Graded 3 students. Marks are out of 3.",
        "Handed in nothing: Li, Ana (2)\n",
        "Wu, Bo: x.ipynb ",
        "Not in the upload: liana",
    ):
        assert words in run.said
    assert "Could not be read: 2" in run.page() and "<b>2 of 3</b> passed, at the median" in run.page()
    with zipfile.ZipFile(run.out / "upload/feedback.zip") as archive:
        feedback = archive.read("wubo_3_903_x.ipynb").decode()
    assert "again" in feedback and "0 of 3" not in feedback and feedback.count("cut short") == 1


def test_a_roster_given_as_a_path_gets_a_hint(tmp_path):
    write(tmp_path, {"c/Ana.ipynb": BOARD, "list.csv": b"Ana\n"})
    run = grade(tmp_path / "c", tmp_path / "out", str(tmp_path / "list.csv"), "--lesson", "1")
    assert "If list.csv is the roster, put --roster before it." in run.said


def test_a_namesake_from_outside_the_worksheet_gives_nobody_a_mark(tmp_path):
    work = {"Ana Li_1": BOARD, "Bo Wu_2": BOARD, "Cy Oh_77": BOARD}
    run = moodle(tmp_path, work, [(name, "", "") for name in CLASS], "--lesson", "1")
    assert uploaded(run, 3) == ["6", "6", ""]
    assert "Handed in nothing: Cy Oh" in run.said and "Not in the upload: Cy Oh (77)" in run.said
    with zipfile.ZipFile(run.out / "upload/feedback.zip") as archive:
        assert [name.split("_")[1] for name in archive.namelist()] == ["1", "2"]


def test_work_from_an_earlier_assignment_is_still_matched_by_name(tmp_path):
    earlier = {f"{name}_{n}_assignsubmission_file/x.ipynb": BOARD for n, name in enumerate(CLASS, 50)}
    write(tmp_path, {"earlier.zip": zipped(earlier)})
    work, people = {"Ana Li_1": BOARD, "Bo Wu_2": BOARD}, [(name, "", "") for name in CLASS]
    run = moodle(tmp_path, work, people, "--lesson", "1", str(tmp_path / "earlier.zip"))
    assert uploaded(run, 3) == ["6", "6", "6"]
