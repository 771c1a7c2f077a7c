import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from jupyterlab.labapp import LabApp

from kit.authoring import lesson_files, menus
from kit.authoring.start import lab_arguments, open_lab
from kit.cli import main

SHIPPED = lesson_files.shipped_folder()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "my-lessons"


def start(*arguments):
    return CliRunner().invoke(main, ["start", *arguments], catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def test_a_learner_gets_the_unsolved_lessons_and_nothing_else(folder):
    assert start("--copy-only").exit_code == 0
    assert contents(folder) == contents(SHIPPED)
    assert len(list(folder.iterdir())) == 14


def test_work_is_kept_and_missing_lessons_come_back(folder):
    start("--copy-only")
    (folder / "00_play.ipynb").write_bytes(b"")
    (folder / "01_board.ipynb").write_bytes(b"mine")
    (folder / "02_movement.ipynb").unlink()
    (folder / "03_jump_chains.ipynb").write_bytes(b"renamed")
    (folder / "03_jump_chains.ipynb").rename(folder / "jumps.ipynb")
    output = start("--copy-only").output
    mine = {"01_board.ipynb": b"mine", "jumps.ipynb": b"renamed"}
    assert contents(folder) == contents(SHIPPED) | mine
    assert output.splitlines()[:-1] == [
        f"New lesson: {name}.ipynb" for name in ("00_play", "02_movement", "03_jump_chains")
    ]


def test_a_folder_that_cannot_be_made_gets_a_clear_error(tmp_path):
    (tmp_path / "file").write_bytes(b"mine")
    for name in ("file", "file/inside"):
        result = start(name, "--copy-only")
        assert result.exit_code != 0
        assert "file" in result.output.partition("Error:")[2]
    assert (tmp_path / "file").read_bytes() == b"mine"


def test_a_folder_name_that_the_terminal_cannot_spell_stops_nothing(tmp_path):
    if sys.getfilesystemencoding() != "utf-8":
        pytest.skip("this locale cannot name the folder")
    result = CliRunner(charset="cp1252").invoke(main, ["start", "Żak", "--copy-only"], catch_exceptions=False)
    assert result.output.endswith("\\u017bak\n")
    assert contents(tmp_path / "Żak") == contents(SHIPPED)


@pytest.mark.parametrize(("arguments", "name"), [([], "my-lessons"), (["class 7/a"], "class 7/a")])
def test_what_follows_two_dashes_goes_to_jupyterlab(tmp_path, monkeypatch, arguments, name):
    launched = []
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    monkeypatch.setattr("os.environ", {})
    start(*arguments, "--", "--port", "9000", "--LabApp.default_url=/lab")
    assert launched[-3:] == ["--port", "9000", "--LabApp.default_url=/lab"]
    assert f"--ServerApp.root_dir={tmp_path / name}" in launched
    assert sum("default_url" in argument for argument in launched) == 1


@pytest.mark.parametrize(("code", "locale"), [("pl", "pl_PL"), ("cs", "cs_CZ"), ("en", None)])
def test_jupyterlabs_menus_speak_the_kits_language(monkeypatch, code, locale):
    settings = {}

    def launch(arguments):
        [folder] = [word.partition("=")[2] for word in arguments if "app_settings_dir" in word]
        settings.update(json.loads(Path(folder, "overrides.json").read_bytes()))

    monkeypatch.setattr(LabApp, "launch_instance", launch)
    monkeypatch.setattr("os.environ", {})
    monkeypatch.setattr("kit.language.spoken", lambda: code)
    open_lab(Path.cwd(), [])
    assert settings["@jupyterlab/docmanager-extension:plugin"]["autosaveInterval"] == 5
    assert settings.get("@jupyterlab/translation-extension:plugin", {}).get("locale") == locale
    czech = menus.language_pack("cs_CZ")[0]["jupyterlab"]
    assert czech.get("menu\x04File") == (["Soubor"] if code == "cs" else None)


def test_it_opens_the_lesson_in_which_the_learner_stopped(tmp_path):
    start(".", "--copy-only")
    assert "--LabApp.default_url=/lab/tree/00_play.ipynb" in lab_arguments([])
    for day, name in enumerate(["04_scoring.ipynb", "02_movement.ipynb"], 1):
        notebook = json.loads((tmp_path / name).read_bytes())
        notebook["metadata"]["kit"]["place"] = {"part": "2.1", "cell": "02-01"}
        (tmp_path / name).write_text(json.dumps(notebook, indent=1), encoding="utf-8")
        os.utime(tmp_path / name, (day * 86400, day * 86400))
    assert "--LabApp.default_url=/lab/tree/02_movement.ipynb" in lab_arguments([])
