import os
import threading
from itertools import islice

import pytest
from classroom.builders import wait_until, write

from kit.classroom import watch

SAVED = 1_000_000_000.1
LESSON = "ana/01_board.ipynb"


@pytest.fixture
def polled(tmp_path, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    for path in (LESSON, "bo.zip"):
        os.utime(write(tmp_path, {path: b"old"}) / path, (SAVED, SAVED))
    changes = watch.follow_saves(
        [tmp_path / "ana", tmp_path / "bo.zip"], tmp_path / "ana/out", threading.Event()
    )
    assert not next(changes)
    return changes


@pytest.mark.parametrize("name", [LESSON, "bo.zip"])
@pytest.mark.parametrize(("later", "text"), [(5, b"new"), (0.5, b"new"), (-300, b"new"), (0, b"longer")])
def test_polling_sees_a_save_whatever_its_date(polled, tmp_path, name, later, text):
    os.utime(write(tmp_path, {name: text}) / name, (SAVED + later, SAVED + later))
    wait_until(lambda: next(polled))
    assert not next(polled)


def test_polling_sees_a_new_folder_and_a_deleted_file(polled, tmp_path):
    (tmp_path / "ana/more").mkdir()
    assert next(polled)
    (tmp_path / "bo.zip").unlink()
    assert next(polled)


def test_polling_passes_over_the_results_and_hidden_files(polled, tmp_path):
    write(tmp_path, {"ana/out/grades.csv": b"", "ana/.ipynb_checkpoints/a.ipynb": b"", "other.txt": b""})
    assert not any(islice(polled, 2))


def test_polling_looks_as_deep_as_grading_does(polled, tmp_path):
    deepest = "ana/" + "a/" * watch.MAX_FOLDER_DEPTH
    write(tmp_path, {f"{deepest}x.ipynb": b"", f"{deepest}a/x.ipynb": b""})
    assert next(polled)
    write(tmp_path, {f"{deepest}a/x.ipynb": b"too deep"})
    assert not next(polled)
    write(tmp_path, {f"{deepest}x.ipynb": b"read"})
    assert next(polled)
