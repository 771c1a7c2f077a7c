import struct
import zipfile
import zlib

import pytest
from classroom.builders import IN_BOUNDS, grade, notebook, write, zipped

from kit.classroom.collect import names, zips
from kit.classroom.collect.files import MB, Parser, Unreadable
from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.reader import Reader
from kit.classroom.collect.register import Register

ONE = notebook(IN_BOUNDS)


@pytest.fixture
def read(tmp_path):
    def reader(content):
        return Reader().read(write(tmp_path, {"class.zip": content}) / "class.zip")

    return reader


def with_field(archive, offset, layout, value):
    """The zip with one field of its last entry's header changed."""
    changed = bytearray(archive)
    struct.pack_into(layout, changed, changed.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def claiming(size):
    return with_field(zipped({"x.ipynb": ONE}), 24, "<I", size)


def test_no_entry_lands_on_the_disk(read, tmp_path):
    names = [
        "../up.ipynb",
        "a/../../up2.ipynb",
        f"{tmp_path}/root.ipynb",
        "..\\back.ipynb",
        "C:\\drive.ipynb",
    ]
    found = list(read(zipped(dict.fromkeys(names, ONE))).files())
    assert [file.read() for file in found] == [ONE] * 5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.zip"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: claiming(2049 * MB), "limit of 2 GB"),
        (lambda: zipped({str(n): b"" for n in range(20_001)}), "limit of 20,000 entries"),
        (lambda: zipped({"x.ipynb": ONE})[:-30], "damaged zip"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(read, content, cause):
    assert cause in read(content()).problem


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        (claiming(101 * MB), "limit of 100 MB"),
        (claiming(10), "damaged inside its zip"),
        (claiming(2049 * MB), "limit of 2 GB"),
        (with_field(zipped({"x.ipynb": ONE}), 8, "<H", 1), "password"),
        (with_field(zipped({"x.ipynb": ONE}), 10, "<H", zipfile.ZIP_BZIP2), "unusual way"),
        (
            zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"x.ipynb": ONE})})})}),
            "inside one another",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_students_bad_zip_costs_only_that_student(read, inner, cause):
    ana, bo = read(zipped({"Ana.zip": inner, "Bo.ipynb": ONE})).files()
    assert cause in Parser().contents(ana).problem
    assert bo.read() == ONE


def test_zips_inside_a_zip_share_its_allowance():
    allowance = zips.Allowance()
    allowance.take("x.zip", 1, 1100 * MB)
    with pytest.raises(Unreadable, match="2 GB"):
        allowance.take("x.zip", 1, 1100 * MB)


def test_accents_survive_a_zip_that_does_not_say_it_is_utf8(read):
    (file,) = read(with_field(zipped({"Żak.ipynb": ONE}), 8, "<H", 0)).files()
    assert file.name == "Żak.ipynb"


def test_accents_survive_an_ascii_locale():
    assert names.readable("Żak".encode().decode("ascii", "surrogateescape")) == "Żak"


def test_the_command_refuses_a_class_zip_past_the_limit(tmp_path):
    run = grade(write(tmp_path, {"class.zip": claiming(2049 * MB)}) / "class.zip", tmp_path / "out")
    assert run.code == 1
    assert "class.zip unpacks to more than the limit of 2 GB" in run.said
    assert not run.out.exists()


def test_links_are_not_followed(tmp_path):
    write(tmp_path, {"solution.ipynb": ONE, "class/Bo.ipynb": ONE})
    try:
        (tmp_path / "class/Ana.ipynb").symlink_to(tmp_path / "solution.ipynb")
    except OSError:
        pytest.skip("this user may not make links")
    ana, _ = Reader().read(tmp_path / "class").files()
    assert (ana.read(), ana.problem) == (b"", "Ana.ipynb is a link, and links are not followed.")


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        *((name, "cp852") for name in ("Jiří Dvořák", "Michał Żak", "Šťastný")),
        *((name, "cp850") for name in ("Søren Holm", "Hélène Dupont", "João Gonçalves")),
        *((name, "cp866") for name in ("Иван Петров", "Юлия")),
        ("Zoë Muñoz", "cp437"),
    ],
)
def test_a_zip_from_windows_keeps_its_letters(read, name, code_page):
    stand_in = "Q" * len(name)
    (file,) = read(
        zipped({f"{stand_in}.ipynb": ONE}).replace(stand_in.encode(), name.encode(code_page))
    ).files()
    assert file.name == f"{name}.ipynb"


def test_only_names_that_every_system_takes_are_put_beside_a_notebook(tmp_path):
    fine = ["helper.py", "data/żółć, 2.txt"]
    unfit = ["con.py", "C:drive.txt", "nul/x.txt", "what?.txt", "x" * 200 + ".txt"]
    files = {f"Ana/{name}": b"X = 1" for name in fine + unfit} | {"Ana/x.ipynb": ONE, "Bo/x.ipynb": ONE}
    write(tmp_path, {"class.zip": zipped(files)})
    ana, _ = collect([tmp_path / "class.zip"], ["in_bounds"], Register()).hand_ins
    assert list(ana.jobs[0].files) == fine


@pytest.mark.parametrize(("checked_name", "name"), [("Zak.ipynb", "Żak.ipynb"), ("Old.ipynb", "Zak.ipynb")])
def test_a_unicode_name_counts_only_if_the_entry_was_not_renamed_since(read, checked_name, name):
    field = struct.pack("<BI", 1, zlib.crc32(checked_name.encode())) + "Żak.ipynb".encode()
    entry = zipfile.ZipInfo("Zak.ipynb")
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert [file.name for file in read(zipped({entry: ONE})).files()] == [name]
