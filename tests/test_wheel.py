"""The kit as it is installed: from its wheel, away from the checkout, in a locale that is not UTF-8."""

import csv
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    shutil.unpack_archive(wheel, folder / "site", "zip")
    return folder / "site"


@pytest.fixture
def python(site, tmp_path):
    def run(*arguments):
        environment = os.environ | ASCII_LOCALE | {"PYTHONPATH": str(site)}
        result = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.decode()

    return run


def test_the_wheel_carries_its_types_and_the_lessons_solved_and_unsolved(site):
    assert (site / "kit" / "py.typed").is_file()
    assert (site / "kit" / "authoring" / "lab_settings" / "overrides.json").is_file()
    [extension] = site.glob("*.data/data/share/jupyter/labextensions/flower-banana")
    assert sorted(os.listdir(extension)) == sorted(os.listdir(ROOT / "kit" / "lab" / "flower-banana"))
    for folder in ("notebooks", "notebooks/solutions"):
        assert len(list((site / "kit" / folder).glob("*.ipynb"))) == 14


@pytest.mark.slow
def test_lessons_are_handed_out_packed_and_graded(python, site, tmp_path, data):
    assert str(site) in python(
        "-c", "from kit.authoring import lesson_files; print(lesson_files.shipped_folder())"
    )
    python("-m", "kit", "build", "--check")
    python("-m", "kit", "start", "class/ada", "--copy-only")
    shutil.copy(site / "kit" / "notebooks" / "solutions" / "04_scoring.ipynb", tmp_path / "class" / "ada")
    shutil.copy(data / "pack_v1.zip", tmp_path / "class")
    python("-m", "kit", "grade", "class", "--out", "marks")
    with (tmp_path / "marks" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["student"]: row["total"] for row in csv.DictReader(file)} == {
            "ada": "4",
            "Zofia Żak": "1",
        }


def test_binders_pins_are_versions_that_the_kit_accepts():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "binder" / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    pinned = [needed for needed in map(Requirement, project["dependencies"]) if needed.name in pins]
    assert {"ipycanvas", "ipykernel"} <= {needed.name for needed in pinned}
    assert all(pins[needed.name] in needed.specifier for needed in pinned)
