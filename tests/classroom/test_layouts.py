import unicodedata

import pytest
from classroom.builders import IN_BOUNDS, PLACE, SWAPPED, notebook, write, zipped

from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.register import Register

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
            "pia/01_board.ipynb": ONE,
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
            "kosjan_3143_207797_01_board-2.ipynb": ONE,
            "kosjan_3143_207798_02_movement.ipynb": TWO,
            "wubea_LATE_3144_207801_mine.zip": zipped({"x.ipynb": ONE}),
        },
        {"kosjan": 2, "wubea": 1},
    ),
    "Blackboard": (
        {
            "Big_Jumps_zzak_attempt_2026-03-02-10-15-00_mine.ipynb": ONE,
            "Big_Jumps_zzak_attempt_2026-03-02-10-15-00.txt": b"Name: Zuzanna Zak (zzak)",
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
        """How many files each student has. What the teacher is asked about has a "?" instead."""
        root = write(tmp_path / "maths", files)
        found = collect([root / path for path in paths] or [root], ["in_bounds"], Register())
        counts = {}
        for hand_in in found.hand_ins:
            counts[hand_in.name] = counts.get(hand_in.name, 0) + len(hand_in.files)
        return counts | {doubt.where.rpartition("/")[2]: "?" for doubt in found.doubts}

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
            {"jiri": "?"},
        ),
        ({"a/01_board.ipynb": ONE, "b/01_board.ipynb": ONE}, ["a/01_board.ipynb", "b"], {"a": 1, "b": 1}),
        ({"Untitled.ipynb": ONE}, ["Untitled.ipynb"], {"Untitled": 1}),
        ({"jiri/01_board.ipynb": ONE, "jiri/01_board_bad.ipynb": ONE}, [], {"jiri": "?"}),
        (
            {"Bo.ipynb": ONE} | {f"art/01_board_s{n}.ipynb": ONE for n in range(5)},
            [],
            {"Bo": 1, "art": "?"},
        ),
        ({"uma.zip": PACK}, ["uma.zip"], {"uma": 3}),
        ({"Ana.ipynb": ONE, "Untitled.ipynb": ONE}, [], {"Ana": 1, "Untitled": 1}),
        ({"Ana.ipynb": ONE, "Bo.pdf": b"%PDF", "class list.csv": b"Ana"}, [], {"Ana": 1}),
        ({"a/Ana.ipynb": ONE, "b/Ana.ipynb": TWO}, ["a", "b"], {"Ana": 2}),
        ({"a/Ana.ipynb": ONE, "b/Ana.ipynb": ONE}, ["a", "b"], {"Ana": 1, "Ana.ipynb": "?"}),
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
        (files_named("Bo", "01_board", "01_board (1)"), {"maths": "?"}),
        (files_named("Bo", "Cy", "01_board"), {"Bo": 1, "Cy": 1, "01_board": 1}),
        ({"Bo.ipynb": ONE, "Bo (1).ipynb": notebook(SWAPPED)}, {"Bo": 1, "Bo (1).ipynb": "?"}),
        (files_named("Bo", "late/Cy") | {"late/Di.ipynb": TWO}, {"Bo": 1, "Cy": 1, "Di": 1}),
        (files_named("01_board/Ana", "01_board/Bo") | {"02_movement/Ana.ipynb": TWO}, {"Ana": 2, "Bo": 1}),
        (files_named("Bo", "ana/01_board", "ana/Hausaufgabe", "ana/Abgabe"), {"Bo": 1, "ana": "?"}),
        (
            files_named("01_board", "02_movement", "ana/x", "bo/x"),
            {"maths": "?"},
        ),
        (files_named("Ben", "Ben v2", "Ana draft", "Ana final", "Cy v2"), {"Ben": 2, "Ana": 2, "Cy": 1}),
        ({f"a/Ana_11{MOODLE}": ONE, f"b/Ana_51{MOODLE}": TWO}, {"Ana": 2}),
        (
            {f"a/Ana_11{MOODLE}": ONE, f"b/Ana_51{MOODLE}": ONE},
            {"Ana": 1, "Ana_51_assignsubmission_file_": "?"},
        ),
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


AT = "_attempt_2026-03-02-10-15-00_x"
KIT = {"flower/rules.py": IN_BOUNDS.encode(), "notebooks/solutions/01_board.ipynb": ONE}
MIX_UPS = {
    "Blackboard, one surname": (files_named(f"J_ana_li{AT}", f"J_wei_li{AT}"), {"ana_li": 1, "wei_li": 1}),
    "Blackboard, one first name": (files_named(f"J_ana_li{AT}", f"J_ana_wu{AT}"), {"ana_li": 1, "ana_wu": 1}),
    "Blackboard, two titles": (files_named(f"W_1_bo{AT}", f"W_2_bo{AT}", f"W_1_cy{AT}"), {"bo": 2, "cy": 1}),
    "Canvas, one name and two ids": (
        {"a/liana_11_901_x.ipynb": ONE, "b/liana_12_902_y.ipynb": TWO},
        {"liana (11)": 1, "liana (12)": 1},
    ),
    "Canvas, one id and two names": (files_named("a/liana_11_901_x", "b/wuana_11_902_x"), {"liana": 2}),
    "Canvas, anonymous": (
        files_named("anon_aB3x9_901_x", "LATE_anon_12345_902_x"),
        {"anon_aB3x9": 1, "anon_12345": 1},
    ),
    "not Canvas": (files_named("Ola/skoki_1_2026_nowe", "Jan/x"), {"Ola": 1, "Jan": 1}),
    "Moodle, groups": (
        files_named("Default group_assignsubmission_file/x", "Uczestnik_7_assignsubmission_file/x"),
        {"Default group": 1, "Uczestnik 7": 1},
    ),
    "Classroom, no names": (files_named("x", "x(1)", "x(2)"), {"x": 1, "x(1)": 1, "x(2)": 1}),
    "Classroom, other words": (
        files_named("J/skoki", "J/skoki(1)", "J/skoki(2)"),
        {"skoki": 1, "skoki(1)": 1, "skoki(2)": 1},
    ),
    "one learner's copy": (files_named("jiri/01_board", "jiri/01_board(1)", "bo/x"), {"jiri": 2, "bo": 1}),
    "versions": (files_named("Ola/zadanie", "Ola/poprawione", "Jan/zadanie"), {"Ola": 2, "Jan": 1}),
    "versions in unknown words": (
        files_named("Ola/feladat", "Ola/javitott", "Jan/feladat"),
        {"Ola": "?", "Jan": 1},
    ),
    "a helper": ({"aufgabe.ipynb": notebook("import hilfe"), "hilfe.py": IN_BOUNDS.encode()}, {"aufgabe": 1}),
    "the class's helper": (files_named("Ana", "Bo") | {"helper.py": b"X = 1"}, {"Ana": 1, "Bo": 1}),
    "weeks through Moodle": (
        {
            f"{week}/{name}_{week}{n}_assignsubmission_file/p.zip": packed(name)
            for week in (11, 12, 13)
            for n, name in enumerate(["Ana", "Bo", "Cy"])
        },
        {"Ana": 6, "Bo": 6, "Cy": 6},
    ),
    "two classes": ({"7b/Ana/x.ipynb": ONE, "7c/Ana/x.ipynb": TWO}, {"Ana (7b)": 1, "Ana (7c)": 1}),
    "two teachers' classes": (
        files_named("Kos/Ana", "Kos/Bo", "Kos/Cy") | files_named("Wu/Ana", "Wu/Di", "Wu/Ed", content=TWO),
        {"Kos": "?", "Wu": "?"},
    ),
    "two classes, two weeks": (
        files_named(*(f"{group}/week {week}/Ana" for group in ("7b", "7c") for week in (1, 2))),
        {"Ana (7b)": 2, "Ana (7c)": 2},
    ),
    "one learner's data": ({"01_board.ipynb": ONE, "data/a.csv": b"1", "daten/b.txt": b"2"}, {"maths": 3}),
    "one learner's restored copies": (
        files_named("01_board", "01_board (restored)", "01_board (restored 2)", "01_board OLD"),
        {"maths": 4},
    ),
    "data beside the class": (files_named("Ana", "Bo") | {"daten/b.txt": b"2"}, {"Ana": 1, "Bo": 1}),
    "old results": (
        files_named("Ana/x", "Bo/x")
        | dict.fromkeys(["Ana/grades.csv", "Ana/results.csv", "Ana/report.html"], b""),
        {"Ana": 1, "Bo": 1},
    ),
    "the kit, installed": (
        files_named("Ana/x", "Bo/x")
        | {f"Ana/env/lib/site-packages/kit/{name}": content for name, content in KIT.items()}
        | {f"Bo/libs/kit/{name}": content for name, content in KIT.items()},
        {"Ana": 1, "Bo": 1},
    ),
}


@pytest.mark.parametrize("zip_it", [False, True])
@pytest.mark.parametrize("case", MIX_UPS)
def test_mix_ups(students, case, zip_it):
    files, expected = MIX_UPS[case]
    assert (students({"maths.zip": zipped(files)}, "maths.zip") if zip_it else students(files)) == expected


@pytest.mark.parametrize(
    ("language", "order"),
    [
        ("en", ["Chad", "Émile", "Emma", "Łukasz", "s2", "s10", "Żak", "Zofia"]),
        ("pl", ["Lucyna", "Łada", "Marek", "Zofia", "Żak"]),
        ("cs", ["Cyril", "Čapek", "Hana", "Chalupa", "Ivan"]),
    ],
)
def test_names_sort_as_the_language_does(students, monkeypatch, language, order):
    monkeypatch.setenv("KIT_LANGUAGE", language)
    assert list(students(files_named(*order))) == order
