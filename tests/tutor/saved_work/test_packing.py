import json
import shutil
import zipfile
from pathlib import Path

import pytest

import kit
from kit.authoring.start import copy_lessons
from kit.learner_code import guard
from kit.tutor.saved_work import packing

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


def test_format_1_is_read_and_written(data):
    kit.restore(data / "pack_v1.zip")
    with zipfile.ZipFile(data / "pack_v1.zip") as sample, zipfile.ZipFile(kit.pack("Zofia Żak")) as new:
        assert new.read(LESSON.name) == sample.read(LESSON.name)
        expected, manifest = (json.loads(archive.read("kit-pack.json")) for archive in (sample, new))
    assert manifest | {"saved": {LESSON.name: manifest["saved"][LESSON.name]}} == expected


def test_any_name_gives_a_safe_file_and_link():
    packed = kit.pack('../<b>"Ada" & #1')
    assert packed.path == Path.cwd() / "packed" / "__b__Ada_ & #1.zip"
    assert 'href="packed/__b__Ada_%20%26%20%231.zip"' in packed._repr_html_()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (None, "did not make it"),
        ({"format": 2}, "newer kit"),
        ([], "damaged"),
        ({"format": 1, "saved": {"a.ipynb": 1, "absent.ipynb": 1}}, "damaged"),
        ({"format": 1, "saved": {"a.ipynb": 1, "x/../../b.ipynb": 1}}, "not a saved notebook"),
        ({"format": 1, "saved": {"a.ipynb": 1, "kit.toml": 1}}, "not a saved notebook"),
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
