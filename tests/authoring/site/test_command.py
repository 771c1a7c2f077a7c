"""What `kit site` refuses, before it downloads or writes anything."""

import pytest
from click.testing import CliRunner

from kit.cli import main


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
