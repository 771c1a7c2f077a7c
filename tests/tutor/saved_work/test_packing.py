"""What a pack holds, and what `kit.restore` makes of good and bad files."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from worked_lessons import answer, answer_in, code_of, texts_in, type_into

import kit
from kit import settings
from kit.language import speaking
from kit.learner_code import guard
from kit.tutor.saved_work import packing, restoring
from kit.tutor.saved_work.files import create, replacing, shipped_lessons

LESSON = Path("01_board.ipynb")


@pytest.fixture(autouse=True)
def new_server(tmp_path, monkeypatch):
    """Begins on a server with untouched lessons. Call it to upload zips to another."""

    def move_on(*uploads):
        folder = tmp_path / f"server {len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        monkeypatch.chdir(folder)
        for upload in [*shipped_lessons().glob("0[12]_*.ipynb"), *uploads]:
            shutil.copy(upload, folder)
        return folder

    move_on()
    return move_on


def manifest_of(packed):
    with zipfile.ZipFile(packed) as archive:
        return json.loads(archive.read("kit-pack.json"))


def write(texts):
    for name, text in texts.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_last_weeks_work_goes_into_the_lesson_and_restoring_twice_changes_nothing(new_server, capsys):
    mine = answer(LESSON, "in_bounds", "'žluťoučký'")
    shutil.copy(LESSON, "My game.ipynb")
    saved, first = LESSON.stat().st_mtime, kit.pack("Ada")
    new_server(first)
    type_into(LESSON, "import kit\nkit.restore()")
    os.utime(LESSON, (1, 1))
    kit.restore()
    assert answer_in(LESSON, "in_bounds") == answer_in(Path("My game.ipynb"), "in_bounds") == mine
    assert LESSON.stat().st_mtime == pytest.approx(saved, abs=0.01)
    assert capsys.readouterr().out == "01_board.ipynb is back.\nMy game.ipynb is back.\n"
    before = files()
    kit.restore()
    assert files() == before and "here already" in capsys.readouterr().out
    assert [manifest_of(kit.pack())[key] for key in ("id", "name")] == [manifest_of(first)["id"], "Ada"]


def test_a_mended_answer_replaces_the_one_that_it_grew_from_though_that_was_saved_later(new_server, capsys):
    school = Path.cwd()
    answer(LESSON, "in_bounds", "wrong")
    new_server(kit.pack("Ada"))
    kit.restore()
    mended, packed = answer(LESSON, "in_bounds", "right"), kit.pack()
    os.chdir(school)
    os.utime(LESSON, (2**32, 2**32))
    kit.restore(packed)
    assert answer_in(LESSON, "in_bounds") == mended and "two places" not in capsys.readouterr().out
    assert not list(school.glob("*(*"))


def test_an_old_pack_does_not_undo_what_was_typed_after_it():
    answer(LESSON, "in_bounds", "first", shows_a_pass=True)
    packed = kit.pack("Ada")
    later = answer(LESSON, "in_bounds", "second")
    kit.restore(packed)
    assert answer_in(LESSON, "in_bounds") == later


@pytest.mark.parametrize("has_begun_again", [False, True])
def test_a_lesson_that_was_handed_out_afresh_gets_its_packed_work_back(has_begun_again):
    mine, other = answer(LESSON, "in_bounds", "1"), answer(LESSON, "neighbors", "2")
    kit.pack("Ada")
    shutil.copy(shipped_lessons() / LESSON, LESSON)
    newest = answer(LESSON, "in_bounds", "3") if has_begun_again else mine
    kit.restore()
    assert [answer_in(LESSON, name) for name in ("in_bounds", "neighbors")] == [newest, other]
    assert mine in texts_in(LESSON)


@pytest.mark.parametrize("older_passed", [True, False])
def test_of_two_changes_the_one_that_passed_wins_or_else_the_newer(new_server, capsys, older_passed):
    school = Path.cwd()
    new_server(kit.pack("Ada"))
    kit.restore()
    older, packed = answer(LESSON, "in_bounds", "1", shows_a_pass=older_passed), kit.pack()
    os.chdir(school)
    newer = answer(LESSON, "in_bounds", "2")
    capsys.readouterr()
    kit.restore(packed)
    assert answer_in(LESSON, "in_bounds") == (older if older_passed else newer)
    assert {older, newer} <= texts_in(LESSON)
    assert capsys.readouterr().out.count("in_bounds was changed in two places") == 1


@pytest.mark.parametrize("as_notebook", [False, True])
@pytest.mark.parametrize("name_here", ["Ben", "Ada", None])
def test_another_learners_work_is_named_before_anything_changes(new_server, tmp_path, name_here, as_notebook):
    hers, packed = answer(LESSON, "in_bounds", "1"), kit.pack("Ada")
    shutil.unpack_archive(packed.path, tmp_path / "unzipped")
    brought = tmp_path / "unzipped" / LESSON if as_notebook else packed.path
    new_server()
    answer(LESSON, "neighbors", "2")
    his_id = manifest_of(kit.pack(name_here))["id"]
    before = files()
    with pytest.raises(ValueError, match=r"(?s)Ada\. Nothing was changed.*mine=True"):
        kit.restore(brought)
    assert files() == before
    kit.restore(brought, mine=True)
    kit.restore(brought)
    assert answer_in(LESSON, "in_bounds") == hers
    assert manifest_of(kit.pack())["id"] == (his_id if name_here == "Ben" else manifest_of(packed)["id"])


def test_an_empty_folder_takes_none_of_two_learners_zips(new_server):
    hers = kit.pack("Ada")
    new_server()
    new_server(hers, kit.pack("Ben"))
    with pytest.raises(ValueError, match=r"Ada.zip \(Ada\), Ben.zip \(Ben\)"):
        kit.restore()


def test_a_quite_different_name_does_not_pack_under_the_last_learners_id():
    ids = [manifest_of(kit.pack(name))["id"] for name in (None, "ada", "Ada Lovelace")]
    packed = kit.pack("Ben")
    assert len(set(ids)) == 1 and manifest_of(packed)["id"] not in ids and "Ada Lovelace" in repr(packed)


def test_a_pack_with_no_name_says_so():
    assert "no name" in repr(kit.pack()) and "no name" not in repr(kit.pack("Ada")) + repr(kit.pack())


def test_a_plain_notebook_goes_to_its_lesson_under_any_name_and_without_ids(new_server, tmp_path):
    mine, blank = answer(LESSON, "in_bounds", "helper()"), code_of(shipped_lessons() / LESSON)
    notebook = json.loads(LESSON.read_bytes())
    notebook["cells"].insert(9, {"cell_type": "code", "source": "def helper(): pass"})
    for cell in notebook["cells"]:
        cell.pop("id", None)
    (tmp_path / "homework.ipynb.txt").write_text(json.dumps(notebook), encoding="utf-8")
    expected = code_of(tmp_path / "homework.ipynb.txt")
    new_server()
    kit.restore(tmp_path / "homework.ipynb.txt")
    assert code_of(LESSON) == expected != blank and mine in expected


def test_a_zip_that_was_unzipped_and_zipped_again_is_restored(new_server, tmp_path):
    mine = answer(LESSON, "in_bounds", "1")
    shutil.unpack_archive(kit.pack().path, "unzipped/my-lessons")
    new_server(shutil.make_archive(tmp_path / "again", "zip", "unzipped"))
    kit.restore()
    assert answer_in(LESSON, "in_bounds") == mine


@pytest.mark.parametrize("sample", ["pack_v1.zip", "pack_v2.zip", "pack_v3.zip"])
def test_each_format_is_restored_whole(data, sample, tmp_path):
    kit.restore(data / sample)
    shutil.unpack_archive(data / sample, tmp_path / "old")
    for name in manifest_of(data / sample)["saved"]:
        old = tmp_path / "old" / name
        if name.endswith(".ipynb"):
            assert set(code_of(old)) <= set(code_of(Path(name)))
        else:
            assert Path(name).read_bytes() == old.read_bytes()
    assert "0 <= row < 4" in answer_in(LESSON, "in_bounds")
    assert manifest_of(kit.pack()).keys() == manifest_of(data / "pack_v3.zip").keys()


def test_a_sites_pack_with_a_kit_toml_is_restored_without_it():
    with zipfile.ZipFile("site.zip", "w") as archive:
        archive.writestr("kit-pack.json", json.dumps({"format": 2, "saved": {"kit.toml": 1, "a.py": 1}}))
        archive.writestr("kit.toml", "solutions = true")
        archive.writestr("a.py", "A = 1")
    kit.restore()
    assert Path("a.py").exists() and not Path("kit.toml").exists()


def test_a_pack_holds_the_lessons_and_what_they_use_and_names_the_rest():
    used = {"helpers.py": "from tools import deep", "tools/deep.py": "open('data/sizes.json')"}
    used |= {"data/sizes.json": "[4, 5]", "data.zip": "x", "mine.ipynb": '{"cells": []}'}
    private = {"Photos/me.jpg": "x", "diary.ipynb": '{"cells": []}', "tax.py": "", "data/other.json": "1"}
    clutter = ["env/pyvenv.cfg", "env/x.py", "__pycache__/x.pyc", ".git/config", "kit.toml"]
    write(used | private | dict.fromkeys(clutter, ""))
    type_into(LESSON, "import helpers\nZipFile('./data.zip')\n%run mine.ipynb\n# tax")
    packed = kit.pack("Ada")
    assert manifest_of(packed)["saved"].keys() == {*used, LESSON.name, "02_movement.ipynb"}
    holds, left_out = packed.contents
    assert all(name in holds for name in used) and all(name in left_out for name in private)
    assert "me.jpg" in repr(packed) and "me.jpg" in packed._repr_html_()


def test_the_kits_own_solutions_are_not_packed():
    shutil.copytree(shipped_lessons() / "solutions", "solutions")
    assert len(manifest_of(kit.pack())["saved"]) == 2


def test_a_newer_helper_takes_the_place_of_an_older_one_which_is_kept(new_server, capsys):
    type_into(LESSON, "import helpers")
    write({"helpers.py": "A = 1"})
    new_server(kit.pack())
    write({"helpers.py": "A = 0"})
    os.utime("helpers.py", (1, 1))
    kit.restore()
    [kept] = Path().glob("replaced/*/helpers.py")
    assert (Path("helpers.py").read_text("utf-8"), kept.read_text("utf-8")) == ("A = 1", "A = 0")
    assert kept.as_posix() in capsys.readouterr().out
    write({"helpers.py": "A = 2"})
    kit.restore()
    assert Path("helpers.py").read_text("utf-8") == "A = 2"


def test_what_is_too_big_is_named(monkeypatch):
    monkeypatch.setattr(packing, "MAX_OTHER_BYTES", 10)
    write({"film.mp4": "x" * 11})
    type_into(LESSON, "open('film.mp4')")
    assert "film.mp4" in (packed := kit.pack("Ada")).warnings[0]
    assert "film.mp4" not in manifest_of(packed)["saved"]


def test_huge_outputs_are_dropped_and_the_answers_are_not(new_server, monkeypatch):
    monkeypatch.setattr("kit.tutor.saved_work.files.MAX_BYTES", 2**20)
    mine = answer(LESSON, "in_bounds", "1")
    type_into(LESSON, "while True: print()", outputs=[{"output_type": "stream", "text": "x" * 6 * 2**20}])
    packed = kit.pack("Ada")
    assert "without its huge outputs: 01_board.ipynb" in repr(packed)
    new_server(packed)
    kit.restore()
    assert answer_in(LESSON, "in_bounds") == mine and LESSON.stat().st_size < 2**20


def test_pack_restore_and_progress_keep_to_the_lessons_folder(ipython, tmp_path):
    here = Path.cwd()
    answer(LESSON, "in_bounds", "0 <= cell[0] < 4 and 0 <= cell[1] < 5")
    kernel = ipython()
    packed = kernel.run("import kit, os", f"os.chdir({str(tmp_path)!r})", "kit.pack('Ada')")
    assert packed.path == here / "packed" / "Ada.zip"
    assert kernel.run("kit.progress()")["in_bounds"] == "passed"
    (here / LESSON).unlink()
    kernel.run("kit.restore()")
    assert (here / LESSON).exists() and not (tmp_path / LESSON).exists()


def test_a_damaged_zip_does_not_stop_the_others(new_server, capsys):
    mine = answer(LESSON, "in_bounds", "1")
    new_server(kit.pack())
    write({"jan.zip": "PK"})
    kit.restore()
    assert answer_in(LESSON, "in_bounds") == mine and "jan.zip: it is damaged" in capsys.readouterr().out


def test_a_damaged_lesson_neither_replaces_a_sound_one_nor_is_lost(new_server):
    sound = kit.pack("Ada")
    shutil.copy(sound, "../sound.zip")
    write({LESSON: '{"cells": ["cut'})
    damaged = kit.pack()
    kit.restore("../sound.zip")
    kit.restore(damaged)
    assert code_of(LESSON) == code_of(shipped_lessons() / LESSON)
    assert [path.read_text("utf-8") for path in Path().glob("replaced/*/*")] == ['{"cells": ["cut']


@pytest.fixture
def fill_disk(monkeypatch):
    """After so many more files, each write stops half way."""

    def fill(room_for=0):
        write_bytes, count = Path.write_bytes, iter(range(room_for))

        def half(path, content, **_options):
            if next(count, None) is not None:
                return write_bytes(path, content)
            write_bytes(path, b"")
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(Path, "write_bytes", half)
        monkeypatch.setattr(Path, "write_text", half)
        monkeypatch.setattr(zipfile.ZipFile, "writestr", Mock(side_effect=OSError(errno.ENOSPC, "No space")))

    return fill


def test_a_full_disk_leaves_the_last_pack_and_no_draft(fill_disk):
    last = kit.pack().path
    content = last.read_bytes()
    fill_disk(room_for=1)
    with pytest.raises(OSError, match=r"disk is full, so my-lessons\.zip"):
        kit.pack()
    assert {path: path.read_bytes() for path in last.parent.iterdir()} == {last: content}


@pytest.mark.parametrize("room_for", [0, 1, 2])
def test_a_restore_on_a_full_disk_changes_nothing(new_server, fill_disk, room_for):
    answer(LESSON, "in_bounds", "1")
    type_into(Path("02_movement.ipynb"), "x = 1")
    new_server(kit.pack())
    before = files()
    fill_disk(room_for)
    with pytest.raises(OSError, match="disk is full"):
        kit.restore()
    assert files() == before


def test_a_full_disk_does_not_empty_the_teachers_settings(fill_disk):
    write({"kit.toml": "solutions = false"})
    fill_disk()
    with speaking("pl"), pytest.raises(OSError, match="No space"):
        settings.remember_language(Path())
    assert not settings.read().solutions


def test_a_new_file_has_its_name_only_once_it_is_whole(monkeypatch):
    seen, write_bytes = [], Path.write_bytes
    monkeypatch.setattr(
        Path, "write_bytes", lambda *both: (write_bytes(*both), seen.append(Path("a").exists()))
    )
    assert create(Path("a"), b"whole") and seen == [False] and Path("a").read_bytes() == b"whole"


def test_two_kernels_can_write_one_file_at_once():
    with replacing(LESSON) as slower:
        slower.write_bytes(b"slower")
        with replacing(LESSON) as quicker:
            quicker.write_bytes(b"quicker")
    assert LESSON.read_bytes() == b"slower"


def test_accents_survive_an_ascii_locale():
    shutil.copy(LESSON, "żabki.ipynb")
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
        (None, "not a download"),
        ({"format": 4}, "newer kit"),
        ({"format": 2, "saved": {"a.ipynb": 1, "x/../../b.ipynb": 1}}, "not saved work"),
        ([], "damaged"),
        ({"format": 1, "saved": {"a.ipynb": 1, "absent.ipynb": 1}}, "damaged"),
        ({"format": 1, "saved": {"a.ipynb": 1, "x/../../b.ipynb": 1}}, "not saved work"),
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
    monkeypatch.setattr(restoring, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="unpacks to more than"):
        kit.restore(data / "pack_v1.zip")


def test_a_saved_call_writes_nothing_while_the_notebook_is_being_checked(data):
    before = files()
    assert guard.call(kit.pack, budget=guard.RULE_BUDGET).fault
    assert guard.call(kit.restore, data / "pack_v1.zip", budget=guard.RULE_BUDGET).fault
    assert files() == before
    assert not Path("packed").exists()
