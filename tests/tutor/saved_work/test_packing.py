import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import pytest

import kit
from kit.authoring.start import copy_lessons
from kit.learner_code import guard
from kit.tutor.saved_work import packing
from kit.tutor.saved_work.files import replacing, shipped_lessons

LESSON, COPY = Path("01_board.ipynb"), Path("01_board (restored).ipynb")


@pytest.fixture(autouse=True)
def new_server(tmp_path, monkeypatch):
    """Begins on a server with untouched lessons. Call it to upload zips to another."""

    def move_on(*uploads):
        folder = tmp_path / f"server {len(list(tmp_path.iterdir()))}"
        copy_lessons(folder)
        monkeypatch.chdir(folder)
        for upload in uploads:
            shutil.copy(upload, folder)

    move_on()
    return move_on


def type_into(path, code):
    notebook = json.loads(path.read_bytes())
    notebook["cells"].append({"cell_type": "code", "source": code})
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path.read_bytes()


def write(texts):
    for name, text in texts.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_last_weeks_work_replaces_untouched_lessons(new_server, capsys):
    work = type_into(LESSON, "answer = 'žluťoučký'")
    shutil.copy(LESSON, "My game.ipynb")
    saved = LESSON.stat().st_mtime
    new_server(kit.pack())
    type_into(LESSON, "import kit\nkit.restore()")
    kit.restore()
    assert LESSON.read_bytes() == Path("My game.ipynb").read_bytes() == work
    assert LESSON.stat().st_mtime == pytest.approx(saved, abs=0.01)
    assert capsys.readouterr().out.splitlines()[:-1] == [
        "01_board.ipynb: restored",
        "My game.ipynb: restored",
    ]


def test_newer_work_is_kept_and_restoring_twice_adds_nothing(new_server, capsys):
    old = type_into(LESSON, "answer = 1")
    new_server(kit.pack())
    new, other = type_into(LESSON, "# my idea"), type_into(Path("02_movement.ipynb"), "answer = 3")
    before = files()
    kit.restore()
    kit.restore()
    assert files() == before | {LESSON.name: new, COPY.name: old, "02_movement.ipynb": other}
    assert "Nothing to restore" in capsys.readouterr().out


def test_of_two_zips_the_newer_gets_the_lessons_name(new_server):
    old, first = type_into(LESSON, "answer = 1"), kit.pack("b")
    new, second = type_into(LESSON, "answer = 2"), kit.pack("a")
    new_server(first, second)
    kit.restore()
    assert (LESSON.read_bytes(), COPY.read_bytes()) == (new, old)


def test_packing_before_restoring_loses_nothing(new_server):
    work = type_into(LESSON, "answer = 1")
    new_server(kit.pack())
    kit.pack()
    kit.restore()
    assert LESSON.read_bytes() == work


def test_a_zip_that_was_unzipped_and_zipped_again_is_restored(new_server, tmp_path):
    work = type_into(LESSON, "answer = 1")
    shutil.unpack_archive(kit.pack().path, "unzipped/my-lessons")
    new_server(shutil.make_archive(tmp_path / "again", "zip", "unzipped"))
    kit.restore()
    assert LESSON.read_bytes() == work


@pytest.mark.parametrize("sample", ["pack_v1.zip", "pack_v2.zip"])
def test_each_format_is_restored_whole_and_packed_again_as_format_2(data, sample):
    kit.restore(data / sample)
    with zipfile.ZipFile(data / sample) as old, zipfile.ZipFile(kit.pack("Zofia Żak")) as new:
        expected, manifest = (json.loads(archive.read("kit-pack.json")) for archive in (old, new))
        assert all(new.read(name) == old.read(name) for name in expected["saved"])
    kept = {name: manifest["saved"][name] for name in expected["saved"]}
    assert manifest | {"saved": kept} == expected | {"format": 2}


def test_helpers_and_subfolders_are_carried_and_clutter_is_not(new_server):
    work = {"helpers.py": "A = 1", "week 2/moje żabki.ipynb": "{}", "week 2/data/sizes.json": "[4, 5]"}
    clutter = ["env/pyvenv.cfg", "env/x.py", "__pycache__/x.pyc", ".git/config", "old.zip", "kit.toml"]
    write(work | dict.fromkeys(clutter, ""))
    shutil.copytree(shipped_lessons() / "solutions", "solutions")
    with zipfile.ZipFile(packed := kit.pack()) as archive:
        assert {name for name in archive.namelist() if not name[0].isdigit()} == {*work, "kit-pack.json"}
    new_server(packed)
    write({"helpers.py": "A = 2"})
    kit.restore()
    expected = work | {"helpers.py": "A = 2", "helpers (restored).py": "A = 1"}
    assert {name: Path(name).read_text("utf-8") for name in expected} == expected


def test_what_is_left_out_is_named(monkeypatch):
    monkeypatch.setattr(packing, "MAX_OTHER_BYTES", 10)
    write({"film.mp4": "x" * 11})
    assert "film.mp4" in repr(packed := kit.pack()) and "film.mp4" in packed._repr_html_()


def test_a_lesson_that_has_been_opened_is_not_restored_over(new_server, capsys):
    work = type_into(LESSON, "answer = 1")
    new_server(kit.pack())
    blank = LESSON.read_bytes()
    write({".ipynb_checkpoints/01_board-checkpoint.ipynb": ""})
    kit.restore()
    LESSON.write_bytes(blank)  # As its tab does, at the next save.
    assert COPY.read_bytes() == work and f"your work is in {COPY}" in capsys.readouterr().out


def test_the_running_lesson_is_not_restored_over(new_server, ipython):
    work = type_into(LESSON, "answer = 1")
    new_server(kit.pack())
    ipython().run(f"__session__ = '/home/{LESSON}'", "import kit; kit.restore()")
    assert COPY.read_bytes() == work != LESSON.read_bytes()


def test_a_damaged_zip_does_not_stop_the_others(new_server, capsys):
    work = type_into(LESSON, "answer = 1")
    new_server(kit.pack())
    write({"jan.zip": "PK"})
    kit.restore()
    assert LESSON.read_bytes() == work and "jan.zip: it is damaged" in capsys.readouterr().out


def test_a_pack_that_fails_leaves_the_last_one_and_no_draft(monkeypatch):
    last = kit.pack().path
    content = last.read_bytes()
    monkeypatch.setattr(zipfile.ZipFile, "write", Mock(side_effect=OSError("No space left on device")))
    with pytest.raises(OSError, match="No space"):
        kit.pack()
    assert {path: path.read_bytes() for path in last.parent.iterdir()} == {last: content}


def test_two_kernels_can_write_one_file_at_once():
    with replacing(LESSON) as slower:
        slower.write_bytes(b"slower")
        with replacing(LESSON) as quicker:
            quicker.write_bytes(b"quicker")
    assert LESSON.read_bytes() == b"slower"


def test_accents_survive_an_ascii_locale():
    write({"żabki.ipynb": "{}"})
    code = "import kit, os; print(kit.pack('\\u017bak')); os.remove(b'\\xc5\\xbcabki.ipynb'); kit.restore()"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", code], env=ascii_only, check=True)
    assert Path("żabki.ipynb").exists() and Path("packed/Żak.zip").exists()


def test_a_browser_that_hides_the_notebooks_is_told_so(tmp_path, monkeypatch):
    (tmp_path / "pyodide").mkdir()
    monkeypatch.chdir(tmp_path / "pyodide")
    monkeypatch.setattr("kit.tutor.saved_work.files.IN_BROWSER", True)
    for action in kit.pack, kit.restore:
        with pytest.raises(FileNotFoundError, match="can't see your notebooks"):
            action()
    for shown in repr(kit.progress()), kit.progress()._repr_html_(), repr(kit.my_rules()):
        assert "see your notebooks" in shown and "exercises passed" not in shown and "in_bounds" not in shown
    assert not list(Path().iterdir())


def test_any_name_gives_a_safe_file_and_link():
    packed = kit.pack('../<b>"Ada" & #1')
    assert packed.path == Path.cwd() / "packed" / "__b__Ada_ & #1.zip"
    assert 'href="packed/__b__Ada_%20%26%20%231.zip"' in packed._repr_html_()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (None, "did not make it"),
        ({"format": 3}, "newer kit"),
        ({"format": 2, "saved": {"a.ipynb": 1, "x/../../b.ipynb": 1}}, "not saved work"),
        ({"format": 2, "saved": {"a.ipynb": 1, "kit.toml": 1}}, "not saved work"),
        ([], "damaged"),
        ({"format": 1, "saved": {"a.ipynb": 1, "absent.ipynb": 1}}, "damaged"),
        ({"format": 1, "saved": {"a.ipynb": 1, "x/../../b.ipynb": 1}}, "not saved work"),
        ({"format": 1, "saved": {"a.ipynb": 1, "kit.toml": 1}}, "not saved work"),
    ],
)
def test_a_bad_zip_is_refused_whole(manifest, cause):
    with zipfile.ZipFile("bad.zip", "w") as archive:
        for name in ("a.ipynb", "x/../../b.ipynb", "kit.toml"):
            archive.writestr(name, "{}")
        if manifest is not None:
            archive.writestr("kit-pack.json", json.dumps(manifest))
    before = files()
    with pytest.raises(ValueError, match=f"bad.zip.*{cause}"):
        kit.restore("bad.zip")
    assert files() == before


def test_no_zip_half_a_zip_and_a_huge_zip_are_reported(data, monkeypatch):
    with pytest.raises(FileNotFoundError, match="Drag yours"):
        kit.restore()
    Path("half.zip").write_bytes((data / "pack_v1.zip").read_bytes()[:200])
    with pytest.raises(ValueError, match=r"half\.zip: it is damaged"):
        kit.restore()
    monkeypatch.setattr(packing, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="unpacks to more than"):
        kit.restore(data / "pack_v1.zip")


def test_a_saved_call_writes_nothing_while_the_notebook_is_being_checked(data):
    before = files()
    assert guard.call(kit.pack, budget=guard.RULE_BUDGET).fault
    assert guard.call(kit.restore, data / "pack_v1.zip", budget=guard.RULE_BUDGET).fault
    assert files() == before
    assert not Path("packed").exists()
