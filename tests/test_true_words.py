"""Small things that the kit once said, or did, wrongly."""

import json
import subprocess
import time

import pytest
from jupyter_client.manager import start_new_kernel

import kit
from kit import language, settings
from kit.tutor import loader

RIGHT = "def in_bounds(cell):\n    return 0 <= cell[0] < 4 and 0 <= cell[1] < 5"


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}, ensure_ascii=False
    )


@pytest.mark.parametrize(("code", "words"), [("pl", "-1 karta, -3 karty"), ("cs", "-1 karta, -3 karty")])
def test_a_negative_count_has_the_plural_of_its_size(code, words):
    with language.speaking(code):
        assert ", ".join(language.ngettext("{n} card", "{n} cards", n) for n in (-1, -3)) == words


def test_czech_says_ze_before_the_numbers_that_need_it():
    with language.speaking("cs"):
        said = {n: language._("{count} of {all}", count=1, all=n) for n in (3, 5, 7, 8, 12, 15, 37, 56, 100)}
    assert [n for n, text in said.items() if text == f"1 ze {n}"] == [3, 7, 12, 37, 100]
    assert said[5] == "1 z 5"


def test_solutions_stay_off_in_a_subfolder(tmp_path, monkeypatch):
    (tmp_path / "kit.toml").write_text("solutions = false")
    (inner := tmp_path / "week 2").mkdir()
    monkeypatch.chdir(inner)
    assert not settings.solutions_allowed()
    (inner / "kit.toml").write_text('language = "en"')
    assert not settings.solutions_allowed()


@pytest.mark.parametrize(
    ("name", "page"), [("rząd_pól", "cp1250"), ("část_ť", "cp1250"), ("größe", "cp1252")]
)
def test_a_notebook_in_a_windows_code_page(name, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "01_board.ipynb").write_bytes(notebook(RIGHT.replace("cell", name)).encode(page))
    assert kit.progress()["in_bounds"] == "passed"


def test_a_house_rule_with_a_rules_name_costs_no_mark():
    answer = """from kit.flower import round_points
def diagonal_points(insects, flowers):
    lines = [{(r, top + slant * r) for r in range(4)} for top, slant in [(0, 1), (1, 1), (3, -1), (4, -1)]]
    return max(round_points(insects, flowers), 2 * any(line <= insects for line in lines))"""
    house_rule = "def round_points(insects, flowers):\n    return int((0, 0) in insects)"
    assert loader.load([answer, house_rule], ["diagonal_points"]).report("diagonal_points")


@pytest.mark.slow
def test_progress_names_the_notebook_that_it_hangs_on(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    (tmp_path / "01_board.ipynb").write_text(notebook(f"total = sum(range(10**12))\n{RIGHT}"))
    manager, client = start_new_kernel(startup_timeout=180, cwd=tmp_path, stderr=subprocess.DEVNULL)
    try:
        client.execute("import kit; kit.progress()")
        deadline, shown = time.monotonic() + 60, ""
        while "01_board.ipynb" not in shown:
            shown = str(client.get_iopub_msg(timeout=deadline - time.monotonic())["content"])
        assert "never finishes" in shown
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
