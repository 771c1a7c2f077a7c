"""Whole results or none, one run at a time, and never over a teacher's own file."""

import shutil
import signal
from pathlib import Path

import pytest
from classroom.builders import IN_BOUNDS, grade, notebook, write, zipped

from kit.classroom import grade as command
from kit.classroom.out_folder import opened
from kit.errors import CommandError

OLD = {"book": b"old", "grades.csv": b"old", "feedback/Ana.html": b"old", "report.html": b"old"}
NEW = {"book": b"new", "grades.csv": b"new", "feedback/Bo.html": b"new", "report.html": b"new"}


def publish(path, files):
    with opened(path, "grade", [], read_back="book") as out:
        out.write(files)


def files_in(out):
    found = {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in found.items() if name != ".kit-grade.json"}


def at_rename(monkeypatch, number, action):
    rename, calls = Path.replace, iter(range(100))

    def replace(source, target):
        if next(calls) == number:
            action()
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", replace)


@pytest.mark.parametrize("name", ["grades.csv", "feedback/Bo.html"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_teachers_file_is_kept(tmp_path, name, is_edited):
    publish(tmp_path, NEW if is_edited else {})
    before = files_in(write(tmp_path, {name: b"mine"}))
    with pytest.raises(CommandError, match=Path(name).name):
        publish(tmp_path, NEW)
    assert files_in(tmp_path) == before


def test_ctrl_c_waits_for_the_new_results_to_be_whole(tmp_path, monkeypatch, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    publish(tmp_path, OLD)
    at_rename(monkeypatch, 2, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, NEW)
    assert files_in(tmp_path) == NEW


@pytest.mark.parametrize("number", range(6))
def test_after_a_power_cut_no_file_is_cut_short_and_the_next_run_tidies_up(tmp_path, monkeypatch, number):
    publish(tmp_path / "out", OLD)
    at_rename(monkeypatch, number, lambda: shutil.copytree(tmp_path / "out", tmp_path / "cut"))
    publish(tmp_path / "out", NEW)
    assert {files_in(tmp_path / "cut")[name] for name in ("book", "report.html")} <= {b"old", b"new"}
    publish(tmp_path / "cut", OLD)
    assert files_in(tmp_path / "cut") == OLD


def test_a_folder_that_is_in_use_or_cannot_be_written_is_refused_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "open_grader", None)
    write(tmp_path, {"class/Ana.ipynb": notebook(IN_BOUNDS), "stuck/.kit-draft": b""})
    with opened(tmp_path / "out", "tournament", []):
        assert "Another run of the kit is using" in grade(tmp_path / "class", tmp_path / "out").said
        assert (tmp_path / "out/.kit-draft").is_dir()
    assert "Can't write in" in grade(tmp_path / "class", tmp_path / "stuck").said


def test_results_with_no_record_are_kept(tmp_path):
    write(tmp_path, OLD)
    with pytest.raises(CommandError, match="first release, so it is kept"):
        publish(tmp_path, NEW)
    assert files_in(tmp_path) == OLD


def test_a_full_disk_is_an_error_and_nobodys_zero(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=0)
    write(tmp_path, {"class.zip": zipped({"Ana.ipynb": notebook(IN_BOUNDS), "Bo.ipynb": b""})})
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    run = grade(tmp_path / "class.zip", tmp_path / "out", "--lesson", "1", "--sandbox", "none")
    assert (run.code, run.out.exists()) == (1, False)
    assert "is full" in run.said


def test_out_may_be_a_students_folder(tmp_path):
    write(tmp_path, {"Ana/x.ipynb": notebook(IN_BOUNDS), "Bo/x.ipynb": b""})
    for _ in range(2):
        run = grade(tmp_path, tmp_path / "Ana", "--lesson", "1")
        assert [(row["student"], row["total"]) for row in run.rows("grades.csv")] == [
            ("Ana", "1"),
            ("Bo", ""),
        ]


def test_a_terminated_run_ends_as_after_ctrl_c(tmp_path):
    with pytest.raises(KeyboardInterrupt), opened(tmp_path / "out", "grade", []):
        assert callable(signal.getsignal(signal.SIGTERM))  # Or the next line would end the tests.
        signal.raise_signal(signal.SIGTERM)
    assert not (tmp_path / "out").exists() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
