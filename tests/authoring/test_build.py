import json
import shutil

import nbformat
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from kit.authoring import handout, lesson_files
from kit.cli import main
from kit.tutor import catalog

EXERCISE = '''\
def double(number):
    """Žádný problém."""
    ### BEGIN SOLUTION
    secret = number * 2
    return secret
    ### END SOLUTION'''


@pytest.fixture(autouse=True)
def notebooks(tmp_path, monkeypatch):
    (tmp_path / "notebooks" / "solutions").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "notebooks"


@pytest.fixture
def lesson(notebooks):
    def write(*cells, name="01_sample"):
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells), notebooks / "solutions" / f"{name}.ipynb")
        return notebooks / "solutions" / f"{name}.ipynb"

    return write


def build(*arguments):
    return CliRunner().invoke(main, ["build", *arguments], catch_exceptions=False)


def test_the_copy_has_stubs_and_no_trace_of_the_solution(notebooks, lesson):
    output = nbformat.v4.new_output("stream", text="secret")
    lesson(
        new_code_cell(EXERCISE, execution_count=1, outputs=[output], metadata={"note": "secret"}, id="a"),
        new_code_cell(
            "### BEGIN SOLUTION\nsecret = 1\n### END SOLUTION", metadata={"deletable": False}, id="b"
        ),
        new_markdown_cell("Why?\n\n### BEGIN SOLUTION\nsecret\n### END SOLUTION", id="c"),
    )
    assert build().exit_code == 0
    text = (notebooks / "01_sample.ipynb").read_text(encoding="utf-8")
    assert "secret" not in text
    copy = nbformat.reads(text, as_version=4)
    nbformat.validate(copy)
    assert copy.cells[1].metadata == {"deletable": False, "tags": ["answer"]}
    namespace = {}
    exec(f"{copy.cells[0].source}\n{copy.cells[1].source}", namespace)
    with pytest.raises(NotImplementedError):
        namespace["double"](1)


def test_the_copy_is_in_format_2(notebooks, lesson, data):
    lesson(new_code_cell(EXERCISE, id="double"))
    build()
    copy, sample = notebooks / "01_sample.ipynb", data / "lesson_v2.json"
    assert json.loads(copy.read_bytes()) == json.loads(sample.read_bytes())


@pytest.mark.parametrize(
    "source",
    [
        EXERCISE.replace("### END SOLUTION", ""),
        EXERCISE.replace("### BEGIN SOLUTION", ""),
        EXERCISE.replace("END", "BEGIN"),
        EXERCISE.replace("###", "#"),
        EXERCISE.replace("SOLUTION", "solution"),
    ],
)
def test_a_broken_marker_is_refused_rather_than_leaking_the_answer(notebooks, lesson, source):
    lesson("1", source)
    result = build()
    assert result.exit_code == 1
    assert "01_sample.ipynb, cell 2" in result.output
    assert not (notebooks / "01_sample.ipynb").exists()


@pytest.mark.parametrize("options", [[], ["--nbgrader", "course"]])
def test_a_broken_marker_is_placed_by_the_solved_notebooks_own_count(lesson, options):
    notes = new_markdown_cell("Notes.", metadata={"tags": ["teacher"]})
    lesson("1", notes, EXERCISE.replace("END", "BEGIN"))
    assert "01_sample.ipynb, cell 3" in build(*options).output


def test_check_fails_on_a_missing_stale_or_orphaned_copy_and_writes_nothing(notebooks, lesson):
    solution, copy = lesson(EXERCISE), notebooks / "01_sample.ipynb"
    assert build("--check").exit_code == 1
    assert not copy.exists()
    build()
    assert build("--check").exit_code == 0
    lesson(EXERCISE, "double(2)")
    assert "01_sample.ipynb is out of date" in build("--check").output
    build()
    solution.unlink()
    assert "has no solution" in build("--check").output


def test_a_checkout_with_windows_line_ends_is_current(notebooks, lesson):
    lesson(EXERCISE)
    build()
    for path in notebooks.rglob("*.ipynb"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")
    assert build("--check").exit_code == 0


@pytest.mark.parametrize("name", ["2", "02", "02_other", "notebooks/solutions/02_other.ipynb"])
def test_only_the_named_lesson_is_built(notebooks, lesson, name):
    lesson(EXERCISE)
    lesson(EXERCISE, name="02_other")
    assert build(name).exit_code == 0
    assert [path.name for path in notebooks.glob("*.ipynb")] == ["02_other.ipynb"]


def test_bad_input_gets_one_clear_line(notebooks, lesson):
    solution = lesson(EXERCISE)
    assert build("7").output == "Error: There is no lesson '7'. The lessons are: 01_sample.\n"
    solution.write_bytes(solution.read_bytes()[:50])
    assert "01_sample.ipynb is cut short" in build().output
    shutil.rmtree(notebooks)
    assert "no notebooks/solutions/ here" in build().output


def test_executing_gives_the_same_file_each_time_with_pictures_for_widgets(lesson):
    solution = lesson(
        "print(set('abcdefgh'), flush=True)\nprint('more')",
        "import ipywidgets\n"
        "class Board(ipywidgets.Box):\n"
        "    def _repr_mimebundle_(self, **options):\n"
        "        return super()._repr_mimebundle_(**options) | {'text/html': '<img>'}\n"
        "Board()",
    )
    assert build("--execute").exit_code == 0
    first = solution.read_bytes()
    build("--execute")
    assert solution.read_bytes() == first
    printed, board = nbformat.read(solution, as_version=4).cells
    assert [output.text.endswith("}\nmore\n") for output in printed.outputs] == [True]
    assert board.outputs[0].data == {"text/html": "<img>", "text/plain": "Board()"}
    assert board.execution_count == 2


def test_a_solution_that_raises_is_left_as_it_was(lesson):
    solution = lesson("1 / 0")
    before = solution.read_bytes()
    result = build("--execute")
    assert result.exit_code == 1
    assert "ZeroDivisionError" in result.output
    assert solution.read_bytes() == before


def in_bounds_with(*answer, head="def in_bounds(cell):"):
    return "\n".join([head, '    """Words."""', "    ### BEGIN SOLUTION", *answer, "    ### END SOLUTION"])


@pytest.fixture
def board_lesson(lesson, monkeypatch):
    """Lesson 01, in a course that has no exercise but in_bounds."""
    monkeypatch.setattr(catalog, "everything", {"in_bounds": catalog.find("in_bounds")}.copy)
    return lambda *cells: lesson(*cells, name="01_board")


def test_an_empty_answer_is_written_from_the_exercises_solution(board_lesson):
    solution = board_lesson(in_bounds_with())
    assert build("--check").exit_code == 1
    assert build().exit_code == 0
    namespace = {"ROWS": 4, "COLS": 5}
    exec(nbformat.read(solution, as_version=4).cells[0].source, namespace)
    assert [namespace["in_bounds"](cell) for cell in [(3, 4), (4, 3)]] == [True, False]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (in_bounds_with("    return True"), "in_bounds differs from its solution"),
        (in_bounds_with("    pass", head="def in_bounds(tile):"), "in_bounds differs from its solution"),
        (in_bounds_with(head="def inside(cell):"), "asks for inside, but"),
        ("print(1)", "no cell in which learners write in_bounds"),
    ],
)
def test_an_answer_that_is_out_of_step_is_named_and_left_as_it_is(board_lesson, cell, words):
    solution = board_lesson(cell)
    before = solution.read_bytes()
    result = build()
    assert result.exit_code == 1 and words in result.output
    assert solution.read_bytes() == before


def test_the_parts_reach_the_copy_the_table_and_the_guide_but_the_notes_no_learner(notebooks, lesson):
    for folder in "kit/course", "docs":
        (notebooks.parent / folder).mkdir(parents=True)
    notes = "For the teacher:\n\n- double a number\n- wait\n\n**Expect:** a secret."
    lesson(
        new_markdown_cell("# 01 · Sample", id="title"),
        new_markdown_cell("## Part 1 · Twice\n\nWords.", id="one"),
        new_code_cell("import kit", id="import", metadata={"tags": ["setup"]}),
        new_code_cell(EXERCISE, id="double"),
        new_markdown_cell(notes, id="notes", metadata={"tags": ["teacher"]}),
        new_markdown_cell("## Part 2 · Again\n\nThis part builds on your own work: `double`.", id="two"),
        new_markdown_cell("## Stretch: more", id="stretch"),
        new_code_cell(EXERCISE.replace("double", "triple"), id="triple"),
    )
    assert build().exit_code == 0
    [row] = json.loads((notebooks.parent / "kit/course/lessons.json").read_bytes())
    first, second = row["parts"]
    assert (row["title"], first["id"], first["title"], first["setup"]) == ("Sample", "1.1", "Twice", "import")
    assert (first["cells"], first["steps"]) == (["one", "import", "double"], ["double"])
    assert (first["skills"], first["notes"]) == (["double a number", "wait"], "**Expect:** a secret.")
    assert (second["id"], second["builds_on"], second["stretch"]) == ("1.2", ["double"], ["triple"])
    assert "- **1.2** Again (" in (notebooks.parent / "docs/lessons.md").read_text(encoding="utf-8")
    copy = (notebooks / "01_sample.ipynb").read_text(encoding="utf-8")
    assert "secret" not in copy
    assert [part["cells"] for part in json.loads(copy)["metadata"]["kit"]["parts"]] == [
        first["cells"],
        second["cells"],
    ]


def test_a_guess_comes_before_a_picture_that_is_its_answer():
    cells = handout.worked_cells(lesson_files.shipped_folder() / "solutions" / "02_movement.ipynb")
    tags = {cell["id"]: cell["metadata"].get("tags", []) for cell in cells}
    assert (tags["02-16"], tags["02-17"], tags["02-18"]) == (["prediction"], [], [])


def test_a_guess_is_asked_for_under_its_question_or_under_the_picture_that_it_is_about():
    cells = handout.worked_cells(lesson_files.shipped_folder() / "solutions" / "03_jump_chains.ipynb")
    tagged = [cell["id"] for cell in cells if "prediction" in cell["metadata"].get("tags", ())]
    assert tagged[:2] == ["03-04", "03-05"]
    assert len(tagged) == sum(cell["source"].count("**Predict.**") for cell in cells)
