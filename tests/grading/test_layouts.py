import unicodedata

import pytest
from grading.builders import IN_BOUNDS, PLACE, notebook, write, zipped

from kit.grading.collect.hand_ins import collect

ONE, TWO = notebook(IN_BOUNDS), notebook(PLACE)
PACK = zipped({"01_board.ipynb": ONE, "fun.ipynb": ONE, "kit-pack.json": b'{"format": 1, "name": null}'})

# For each layout: its files, and how many of them each student must get.
LAYOUTS = {
    "a file each": (
        {
            "Zofia Żak.ipynb": ONE,
            "Li.IPYNB": ONE,
            "J. R. Ola.ipynb.json": ONE,
            "s1.py": ONE,
            "s2.ipynb.txt": ONE,
        },
        {"Zofia Żak": 1, "Li": 1, "J. R. Ola": 1, "s1": 1, "s2": 1},
    ),
    "files with lessons and copies": (
        {"Ana_01_board.ipynb": ONE, "02_movement - Ana.ipynb": TWO, "Bo.ipynb": ONE, "Bo (1).ipynb": ONE},
        {"Ana": 2, "Bo": 2},
    ),
    "a folder each": (
        {
            "jiri/01_board (1).ipynb": ONE,
            "jiri/02_movement.ipynb": TWO,
            "eva/Untitled.ipynb": ONE,
            "max/draft.ipynb": ONE,
            "max/final v2.ipynb": ONE,
            "ida/my-lessons/whatever.ipynb": ONE,
            "pia/01_board_good.ipynb": ONE,
            "pia/01_board_bad.ipynb": ONE,
            "rut/ukol.ipynb": ONE,
            "rut/ukol_20260302_101500_oprava.ipynb": ONE,
            "tom/apples.ipynb": ONE,
            "tom/pears.ipynb": TWO,
            "tom/img_20260302_101500_1.jpg": b"",
        },
        {"jiri": 2, "eva": 1, "max": 2, "ida": 1, "pia": 2, "rut": 2, "tom": 3},
    ),
    "Moodle": (
        {
            "Jiří Dvořák_12345_assignsubmission_file_/x.ipynb": ONE,
            "Jiří Dvořák_12399_assignsubmission_file/x.ipynb": TWO,
            "Participant_777_assignsubmission_file_/work.zip": zipped(
                {"a/Amy.ipynb": ONE, "a/Bob.ipynb": ONE}
            ),
            "Ann Lee_5_assignsubmission_file_01_board.ipynb": ONE,
            "Ann Lee_5_assignsubmission_onlinetext_/onlinetext.html": b"<p>Done</p>",
        },
        {"Jiří Dvořák (12345)": 1, "Jiří Dvořák (12399)": 1, "Participant 777": 2, "Ann Lee": 2},
    ),
    "Canvas": (
        {
            "zakzofia_3143_207797_01_board-2.ipynb": ONE,
            "zakzofia_3143_207798_02_movement.ipynb": TWO,
            "leeann_LATE_3144_207801_mine.zip": zipped({"x.ipynb": ONE}),
        },
        {"zakzofia": 2, "leeann": 1},
    ),
    "Blackboard": (
        {
            "Big_Jumps_zzak_attempt_2026-03-02-10-15-00_mine.ipynb": ONE,
            "Big_Jumps_zzak_attempt_2026-03-02-10-15-00.txt": b"Name: Zofia Zak (zzak)",
            "Big_Jumps_a_lee_attempt_2026-03-02-11-00-00_01_board.ipynb": ONE,
        },
        {"zzak": 2, "a_lee": 1},
    ),
    "nbgrader": (
        {
            "submitted/nzak/01_board/01_board.ipynb": ONE,
            "submitted/nzak/01_board/timestamp.txt": b"2026-03-02",
            "submitted/nlee/02_movement/02_movement.ipynb": TWO,
            "source/01_board/01_board.ipynb": ONE,
            "autograded/nzak/01_board/01_board.ipynb": ONE,
            "nbgrader_config.py": b"c = get_config()",
        },
        {"nzak": 2, "nlee": 1},
    ),
    "a zip each": (
        {"uma.zip": zipped({"work/mine.ipynb": ONE}), "my-lessons.zip": PACK, "my-lessons (1).zip": PACK},
        {"uma": 1, "my-lessons": 3, "my-lessons (1)": 3},
    ),
}
NOISE = {"__MACOSX/._Li.ipynb": b"\0", "._x.ipynb": b"\0", ".ipynb_checkpoints/x-checkpoint.ipynb": ONE}
WRAPPINGS = {
    "plain": lambda files: files,
    "in a folder": lambda files: {f"Monday/{name}": content for name, content in files.items()},
    "zipped": lambda files: {"export.zip": zipped(files)},
    "zipped in a folder, twice": lambda files: {
        "a.zip": zipped({"b.zip": zipped({f"Monday/{name}": content for name, content in files.items()})})
    },
}


@pytest.fixture
def students(tmp_path):
    def find(files, *paths):
        root = write(tmp_path / "maths", files)
        (tmp_path / "scratch").mkdir()
        found = collect([root / path for path in paths] or [root], tmp_path / "scratch")
        return {hand_in.student: len(hand_in.files) for hand_in in found.hand_ins}

    return find


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_however_it_is_wrapped(students, layout, wrapping):
    files, expected = LAYOUTS[layout]
    assert students(WRAPPINGS[wrapping](files | NOISE)) == expected


@pytest.mark.parametrize("mix", ["together", "a folder a layout", "a zip a layout"])
def test_all_layouts_at_once(students, mix):
    files, expected = {}, {}
    for number, (its_files, its_students) in enumerate(LAYOUTS.values()):
        expected |= its_students
        if mix == "a zip a layout":
            files[f"batch{number}.zip"] = zipped(its_files)
        else:
            files |= {
                f"batch{number}/" * (mix != "together") + name: data for name, data in its_files.items()
            }
    assert students(files) == expected


@pytest.mark.parametrize(
    ("files", "paths", "expected"),
    [
        ({"Zofia.ipynb": ONE}, ["Zofia.ipynb"], {"Zofia": 1}),
        ({"Zofia.ipynb": ONE}, [".", "../maths"], {"Zofia": 1}),
        ({"jiri/homework.ipynb": ONE}, [], {"jiri": 1}),
        (
            {"jiri/01_board.ipynb": ONE, "jiri/02_movement.ipynb": TWO, "jiri/fun.ipynb": TWO},
            ["jiri"],
            {"jiri": 3},
        ),
        ({"a/01_board.ipynb": ONE, "b/01_board.ipynb": ONE}, ["a/01_board.ipynb", "b"], {"a": 1, "b": 1}),
        ({"Untitled.ipynb": ONE}, ["Untitled.ipynb"], {"Untitled": 1}),
        ({"jiri/01_board.ipynb": ONE, "jiri/01_board_bad.ipynb": ONE}, [], {"jiri": 2}),
        (
            {"Bo.ipynb": ONE} | {f"art/01_board_s{n}.ipynb": ONE for n in range(5)},
            [],
            {"Bo": 1} | {f"s{n}": 1 for n in range(5)},
        ),
        ({"uma.zip": PACK}, ["uma.zip"], {"uma": 3}),
        ({"Ana.ipynb": ONE, "Untitled.ipynb": ONE}, [], {"Ana": 1, "Untitled": 1}),
        ({"Ana.ipynb": ONE, "Bo.pdf": b"%PDF", "class list.csv": b"Ana"}, [], {"Ana": 1, "Bo": 1}),
        ({"a/Ana.ipynb": ONE, "b/Ana.ipynb": TWO}, ["a", "b"], {"Ana": 2}),
        ({"a/Ana.ipynb": ONE, "b/Ana.ipynb": ONE}, ["a", "b"], {"Ana (a)": 1, "Ana (b)": 1}),
        ({"period 1/Ana.ipynb": ONE, "period 2/Bo.ipynb": ONE}, [], {"Ana": 1, "Bo": 1}),
    ],
)
def test_one_student_or_several(students, files, paths, expected):
    assert students(files, *paths) == expected


def packed(name):
    return zipped({"01_board.ipynb": ONE, "kit-pack.json": f'{{"format": 1, "name": "{name}"}}'.encode()})


def files_named(*names, content=ONE):
    return {f"{name}.ipynb": content for name in names}


MOODLE = "_assignsubmission_file_/x.ipynb"
CLONE = {
    f"ana/{name}": ONE for name in ("kit/rules.py", "pyproject.toml", "notebooks/solutions/01_board.ipynb")
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Ana Li.zip": packed("Ana"), "Ana Ruiz.zip": packed("Ana")}, {"Ana Li": 2, "Ana Ruiz": 2}),
        ({"Ana final.zip": packed("Ana"), "Bo.zip": packed("Cy")}, {"Ana": 2, "Cy": 2}),
        ({"week 1/my-lessons.zip": packed("Ana"), "week 2/my-lessons.zip": packed("Ana")}, {"Ana": 4}),
        (
            {"period 1/Ana.ipynb": ONE, "period 2/Ana.ipynb": notebook("def in_bounds(cell): pass")},
            {"Ana (period 1)": 1, "Ana (period 2)": 1},
        ),
        (files_named("Bo", "01_board", "01_board (1)"), {"Bo": 1, "01_board": 1, "01_board (1)": 1}),
        (files_named("Bo", "late/Cy") | {"late/Di.ipynb": TWO}, {"Bo": 1, "Cy": 1, "Di": 1}),
        (files_named("01_board/Ana", "01_board/Bo") | {"02_movement/Ana.ipynb": TWO}, {"Ana": 2, "Bo": 1}),
        (files_named("Bo", "ana/01_board", "ana/Hausaufgabe", "ana/Abgabe"), {"Bo": 1, "ana": 3}),
        (
            files_named("01_board", "02_movement", "ana/x", "bo/x"),
            {"01_board": 1, "02_movement": 1, "ana": 1, "bo": 1},
        ),
        (files_named("Ben", "Ben v2", "Ana draft", "Ana final", "Cy v2"), {"Ben": 2, "Ana": 2, "Cy v2": 1}),
        ({f"a/Ana_11{MOODLE}": ONE, f"b/Ana_51{MOODLE}": TWO}, {"Ana": 2}),
        ({f"a/Ana_11{MOODLE}": ONE, f"b/Ana_51{MOODLE}": ONE}, {"Ana (11)": 1, "Ana (51)": 1}),
        (CLONE | files_named("ana/my-lessons/01_board", "Bo"), {"ana": 2, "Bo": 1}),
    ],
)
def test_nobody_is_merged_with_another_or_split_in_two(students, files, expected):
    assert students(files) == expected


def test_accents_in_either_form_are_one_student(students):
    forms = {unicodedata.normalize(form, "Jiří/01_board.ipynb"): ONE for form in ("NFC", "NFD")}
    assert list(students({"class.zip": zipped(forms | {"Bo.ipynb": ONE})})) == ["Bo", "Jiří"]


def test_a_packed_zip_goes_by_the_name_inside(students, data):
    assert list(students({"download.zip": (data / "pack_v1.zip").read_bytes()}, "download.zip")) == [
        "Zofia Żak"
    ]
