"""`--lesson` names lessons and parts, in the same way for every command."""

import json

import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, grade, notebook, write
from click.testing import CliRunner

from kit.authoring.site import content
from kit.classroom.roster import upload
from kit.cli import main
from kit.errors import CommandError
from kit.tutor import lessons

NAMES = [*lessons.of_the_course(), "03_ours", "unit.1"]


def choose(*given):
    return {name: list(parts) for name, parts in lessons.choose(given, NAMES).items()}


@pytest.mark.parametrize("word", ["3.1", "03.1", " 3.1 ", "jump_chains.1", "03_jump_chains.1"])
def test_a_part_is_named_after_any_spelling_of_its_lesson(word):
    assert choose(word) == {"03_jump_chains": ["3.1"]}


def test_lessons_and_parts_mix_and_come_in_course_order():
    assert list(choose("10.2,1.2", "2, 1.1").items()) == [
        ("01_board", ["1.1", "1.2"]),
        ("02_movement", []),
        ("10_search", ["10.2"]),
    ]


def test_a_whole_lesson_takes_in_its_parts_and_a_dot_may_be_part_of_a_name():
    assert choose("1.1,1", "notebooks/00_play.ipynb", "unit.1") == {
        "00_play": [],
        "01_board": [],
        "unit.1": [],
    }


@pytest.mark.parametrize(
    ("word", "words"),
    [
        ("3.5", "no part 3.5. The parts of 03_jump_chains are: 3.1, 3.2, 3.3, 3.4."),
        ("3.0", "no part 3.0"),
        ("3.10", "no part 3.10"),
        ("3.", "no part 3."),
        ("3.one", "no part 3.one"),
        ("1.1-1.2", "no lesson '1.1-1.2'"),
        ("3.1.2", "no lesson '3.1.2'"),
        ("13.1", "no lesson '13.1'"),
        ("ours.1", "knows no parts of 03_ours"),
        ("1,", "no lesson ''"),
    ],
)
def test_what_does_not_exist_is_an_error(word, words):
    with pytest.raises(CommandError) as caught:
        choose(word)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "command",
    [["site", "out", "--lesson"], ["grade", ".", "--out", "out", "--lesson"], ["build", "--nbgrader", "out"]],
)
def test_every_command_refuses_a_part_that_does_not_exist(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, [*command, "1.4"], catch_exceptions=False)
    assert result.exit_code == 1 and "There is no part 1.4" in result.output
    assert not (tmp_path / "out").exists()


def test_grading_a_part_counts_its_exercises_alone(tmp_path):
    write(tmp_path / "class", {"Ana.ipynb": notebook(IN_BOUNDS), "Bo.ipynb": notebook(IN_BOUNDS, NEIGHBORS)})
    first = grade(tmp_path / "class", tmp_path / "first", "--lesson", "1.1")
    assert "Marks are out of 1." in first.said
    assert first.of("Ana") == first.of("Bo") == {"in_bounds": "passed"}
    later = grade(tmp_path / "class", tmp_path / "later", "--lesson", "1.2,2.2")
    assert later.of("Bo") == {"neighbors": "passed", "move_insect": "unsolved"}


def canvas_column(tmp_path, titles, graded):
    headings = ",".join(f"{title} ({number})" for number, title in enumerate(titles, 11))
    book = f'Student,ID,SIS Login ID,{headings}\n"Li, Ana",1,ali{"," * len(titles)}\n'
    roster = upload.read("book.csv", book.encode(), [graded])
    return titles[roster.mark_column - 3]


def test_canvas_gets_a_parts_marks_only_in_that_parts_column(tmp_path):
    titles = ["Lesson 3.1", "Lesson 3.2", "Lesson 3"]
    assert canvas_column(tmp_path, titles, "3.2") == "Lesson 3.2"
    assert canvas_column(tmp_path, titles, "03_jump_chains") == "Lesson 3"
    with pytest.raises(CommandError, match="Which column"):
        canvas_column(tmp_path, titles, "3.3")


def test_a_site_holds_the_chosen_part_and_the_cell_that_it_builds_on():
    [page] = content.chosen_lessons(["3.3"], [], print)
    published = json.loads(page.text)
    text = "\n".join("".join(cell["source"]) for cell in published["cells"])
    assert (page.title, [part["id"] for part in published["metadata"]["kit"]["parts"]]) == (
        "Jump chains",
        ["3.3"],
    )
    assert [line for line in text.splitlines() if line.startswith("## Part")] == ["## Part 3 · The search"]
    assert "def single_jumps(" in text and "def jump_targets(" in text
    assert "def two_jumps(" not in text and "def jump_path(" not in text


def test_an_nbgrader_assignment_of_a_part_has_its_points_alone(tmp_path):
    assert CliRunner().invoke(main, ["build", "--nbgrader", str(tmp_path), "3.3"]).exit_code == 0
    cells = json.loads((tmp_path / "source/03_jump_chains/03_jump_chains.ipynb").read_bytes())["cells"]
    marks = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    assert [mark["grade_id"] for mark in marks if mark.get("points")] == ["check-jump_targets"]
