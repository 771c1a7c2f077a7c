"""What `kit site` refuses and remembers, without building a site."""

import errno
import json
import shutil
from pathlib import Path

import pytest
from classroom.builders import notebook, write, zipped
from click.testing import CliRunner

from kit.authoring import lesson_files
from kit.authoring.site import choices, content
from kit.authoring.site import write as writing
from kit.cli import main
from kit.errors import CommandError
from kit.tutor import catalog


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(*arguments):
    result = CliRunner().invoke(main, ["site", "out", *arguments], catch_exceptions=False)
    assert result.exit_code == 1
    return result.output


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "index.html").write_bytes(b"the school's page")
    assert "holds other files" in refusal()
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [b"the school's page"]


def test_an_unknown_lesson_gets_the_list(tmp_path):
    assert "no lesson '44'. The lessons are: 00_play" in refusal("--lesson", "3,44")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("source", "words"), [("def (", "SyntaxError"), ("x = 1", "adds no exercise")])
def test_a_teachers_file_that_does_not_work_is_named(tmp_path, source, words):
    (tmp_path / "own_file.py").write_text(source, encoding="utf-8")
    said = refusal("--exercises", "own_file.py")
    assert "own_file.py" in said
    assert words in said


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("kit.authoring.site.write.find_spec", lambda name: None)
    assert 'pip install ".[site]"' in refusal()


OWN = """\
import kit
def double(n):
    return 2 * n
kit.add_exercise(kit.Exercise(double, cases=[(1,), (3,)], hints=["Add."], lesson="mine"))
"""
MARKED = "def double(n):\n    ### BEGIN SOLUTION\n    return n + n\n    ### END SOLUTION"


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "_added", {})
    write(tmp_path, {"own_file.py": OWN.encode(), "mine.ipynb": notebook(MARKED)})
    return tmp_path / "own_file.py"


def test_a_worked_answer_without_markers_is_not_published(tmp_path, own):
    write(tmp_path, {"mine.ipynb": notebook("def double(n):\n    return n + n")})
    assert "mine.ipynb would publish your answer to double" in refusal("--exercises", own.name)


def test_a_choice_of_lessons_keeps_the_teachers_own(own):
    pages = content.chosen_lessons(["1,3.1"], [own], print)
    assert [page.file for page in pages] == ["01_board.ipynb", "03_jump_chains.ipynb", "mine.ipynb"]
    assert "n + n" not in pages[-1].text


def test_cells_that_share_an_id_get_their_own(tmp_path, own):
    write(
        tmp_path, {"mine.ipynb": notebook(*({"source": text, "id": "twin"} for text in (MARKED, "1", "2")))}
    )
    cells = json.loads(content.chosen_lessons(["mine"], [own], print)[0].text)["cells"]
    assert len({cell["id"] for cell in cells}) == 3


def test_an_edit_to_the_learners_copy_is_not_ignored(tmp_path):
    (tmp_path / "notebooks" / "solutions").mkdir(parents=True)
    for name in "01_board.ipynb", "solutions/01_board.ipynb":
        shutil.copy(lesson_files.shipped_folder() / name, tmp_path / "notebooks" / name)
    copy = tmp_path / "notebooks" / "01_board.ipynb"
    copy.write_bytes(copy.read_bytes().replace(b"  raise NotImplementedError", b"  return 1"))
    assert len(content.chosen_lessons([], [], print)) == 1
    copy.write_bytes(copy.read_bytes().replace(b'"# 01', b'"# Our 01'))
    assert "01_board.ipynb was edited" in refusal()


def test_renewing_keeps_what_is_not_named(tmp_path, own):
    out = tmp_path / "out"
    first = choices.choose(out, ["3"], [own], False)
    write(out, {choices.FILE: first.as_text(out).encode()})
    assert str(tmp_path) not in first.as_text(out)
    assert choices.choose(out, [], None, None) == choices.Choices(["3"], [own], False)
    assert choices.choose(out, ["All"], [], True) == choices.Choices((), [], True)
    own.unlink()
    assert "your exercises from own_file.py, which was not found" in refusal()


def test_settings_of_format_1_open(tmp_path, own):
    sample = Path(__file__).parents[2] / "data" / "site_settings_v1.json"
    out = write(tmp_path / "out", {choices.FILE: sample.read_bytes()})
    assert choices.choose(out, [], None, None) == choices.Choices(["1,3.1"], [own], False)


def test_a_site_of_an_earlier_release_keeps_its_settings_too(tmp_path):
    site = {
        "python/kit.zip": zipped({"kit_exercises/ours.py": b""}),
        "files/games.ipynb": b"",
        "files/03_jump_chains.ipynb": b"",
        "jupyter-lite.json": json.dumps({"env": {"KIT_SOLUTIONS": "off"}}).encode(),
        "kit-site.json": b'{"files": {}}',
    }
    out = write(tmp_path / "out", site)
    assert choices.choose(out, [], [], None) == choices.Choices(["03_jump_chains"], [], False)
    assert "your exercises from ours.py" in refusal()


def test_a_full_disk_leaves_the_old_site_whole(tmp_path, monkeypatch):
    old = {"a.txt": b"old", "b.txt": b"old", "gone.txt": b"old"}
    out, new = write(tmp_path / "out", old), write(tmp_path / "new", {"a.txt": b"new", "b.txt": b"new"})
    copy = shutil.copyfile

    def copy_until_full(source, target):
        if source.name == "b.txt":
            raise OSError(errno.ENOSPC, "No space left")
        copy(source, target)

    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    with pytest.raises(CommandError, match="The disk is full"):
        writing._publish(new, out, list(old))
    assert {path.name: path.read_bytes() for path in out.iterdir()} == old
