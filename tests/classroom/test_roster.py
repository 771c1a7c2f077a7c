import csv
import io
import json
import zipfile

import nbformat
import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, SWAPPED, grade, notebook, write, zipped

from kit.classroom.collect.files import File
from kit.classroom.collect.students import Claim, HandIn
from kit.classroom.roster import upload
from kit.classroom.roster.matching import match
from kit.errors import CommandError

ONE, TWO = notebook(IN_BOUNDS), notebook(IN_BOUNDS, NEIGHBORS)
MOODLE = {
    "en": (
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade),Feedback comments",
        "Participant ",
    ),
    "pl": (
        "identyfikator,Imię i nazwisko,Status,Ocena,Maksymalna ocena,Ostatnia aktualizacja (ocena),"
        "Komentarz zwrotny",
        "Uczestnik",
    ),
    "cs": (
        "Identifikátor,Celý název,Stav,Známka,Nejvyšší známka,Poslední změna (hodnocení),Komentář učitele",
        "Účastník",
    ),
}
GRADEBOOK = """\
Student,ID,SIS Login ID,Section,Essay (11),Board (12),Current Score
    Points Possible,,,,5.00,6.00,(read only)
"Li, Ana",1,ali,7b,4,,80
"Li, Ana",2,ali2,7b,3,,60
"Wu, Bo",3,bwu,7b,,5,
"Żak, Zofia",4,zzak,7b,,EX,
"""


def table(content, encoding="utf-8-sig", separator=","):
    return list(csv.reader(io.StringIO(content.decode(encoding), ""), delimiter=separator))


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("language", "encoding", "separator"),
    [("en", "utf-8-sig", ","), ("pl", "cp1250", ";"), ("cs", "utf-16", "\t")],
)
def test_from_a_moodle_download_to_its_worksheet(tmp_path, language, encoding, separator):
    header, prefix = MOODLE[language]
    people = {1: "Jiří Dvořák", 2: "Jiří Dvořák", 3: "Zofia Żak", 4: "Bo Wu"}
    rows = [header.split(",")] + [
        [f"{prefix}{n}", name, "x, y", "", "10,00", "-", ""] for n, name in people.items()
    ]
    rows[2][6] = rows[3][6] = "<p>See me;\nsoon</p>"
    work = {"Jiří Dvořák_1": ONE, "Jiří Dvořák_2": TWO, "Bo Wu_4": b"", "New Kid_9": ONE}
    download = zipped({f"{who}_assignsubmission_file/x.ipynb": content for who, content in work.items()})
    write(tmp_path, {"d.zip": download, "Oceny.csv": as_csv(rows, separator).encode(encoding)})
    run = grade(tmp_path / "d.zip", tmp_path / "out", "--lesson", "1", "--roster", tmp_path / "Oceny.csv")

    rows[1][3], rows[1][6], rows[2][3] = "3.33", "Exercises passed: 1 of 3.", "6.67"
    rows[4][6] = "Your hand-in could not be read. Please hand in your notebook again."
    assert table((run.out / "upload/Oceny.csv").read_bytes(), encoding, separator) == rows
    with zipfile.ZipFile(run.out / "upload/feedback.zip") as archive:
        pages = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
        assert all(name.endswith("_assignsubmission_file_/feedback.html") for name in archive.namelist())
    assert sorted(pages) == ["1", "2", "4"]
    assert "2 of 3" in pages["2"]
    assert "0 of 3" not in pages["4"] and pages["4"].count("x.ipynb is empty.") == 1
    for words in "read as: Moodle", "Handed in nothing: Zofia Żak", "Not in the upload: New Kid":
        assert words in run.said
    assert "Zofia Żak" in run.page()


def test_from_a_canvas_download_to_its_gradebook(tmp_path):
    work = {
        "liana_2_902_x.ipynb": notebook(SWAPPED, NEIGHBORS),
        "liana_LATE_1_901_p.zip": zipped({"x.ipynb": TWO}),
        "żakzofia_4_904_x.ipynb": ONE,
        "wubo_77_905_x.ipynb": ONE,
    }
    write(tmp_path, {"d.zip": zipped(work), "book.csv": GRADEBOOK.encode()})
    run = grade(tmp_path / "d.zip", tmp_path / "out", "--lesson", "1", "--roster", tmp_path / "book.csv")
    filled = GRADEBOOK.replace("4,,80", "4,4,80").replace("3,,60", "3,2,60")
    assert (run.out / "upload/book.csv").read_text(encoding="utf-8") == filled
    with zipfile.ZipFile(run.out / "upload/feedback.zip") as archive:
        assert set(archive.namelist()) == set(work) - {"wubo_77_905_x.ipynb"}
        returned = json.loads(archive.read("liana_2_902_x.ipynb"))
        assert zipfile.is_zipfile(io.BytesIO(archive.read("liana_LATE_1_901_p.zip")))
    nbformat.validate(returned)
    assert "1 of 3" in returned["cells"][0]["source"]


def test_canvas_feedback_tells_extras_from_what_counts(tmp_path):
    work = {"wubo_3_905_x.ipynb": notebook(IN_BOUNDS, "def four_around(cell):\n    return set()")}
    write(tmp_path, {"d.zip": zipped(work), "book.csv": GRADEBOOK.encode()})
    run = grade(tmp_path / "d.zip", tmp_path / "out", "--lesson", "1", "--roster", tmp_path / "book.csv")
    with zipfile.ZipFile(run.out / "upload/feedback.zip") as archive:
        cells = json.loads(archive.read("wubo_3_905_x.ipynb"))["cells"]
    extras = [cell["source"].split("`")[1] for cell in cells if "not in the total" in cell["source"]]
    assert extras == ["four_around"]


def read(tmp_path, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return upload.read(write(tmp_path, {"roster.csv": content}) / "roster.csv", **options)


def matched(roster, *students, system="folders"):
    claims = [Claim(File("x", "x"), name, system=system) for name in students]
    found = match(roster, [HandIn(claim.name, [claim]) for claim in claims])
    return {hand_in.student: roster.people.index(person) for person, hand_in in found.pairs.items()}, found


@pytest.mark.parametrize(
    "content",
    [
        "Zofia Żak\nJiří Dvořák\nBo Wu\n",
        "Class 7b\n\nŻak, Zofia\n\nDvořák, Jiří\nWu, Bo",
        'name\r\n"Żak, Zofia"\r\n"Dvořák, Jiří"\r\n"Wu, Bo"\r\n',
        "Klasa 7b;;\nLp.;Nazwisko;Imię\n1;Żak;Zofia\n2;Dvořák;Jiří\n3;Wu;Bo\n;;\n".encode("cp1250"),
        "sep=;\nPříjmení a jméno;Třída\nŽAK Zofia;7b\nDVORAK Jiri;7b\nWU Bo;7b".encode("utf-16"),
        "1\tZofia  Żak\tz@example.org\n2\tJiří Dvořák \tj@example.org\n3\tBo Wu\tb@example.org",
        "Students\nFirst name,Last name,Email\nZofia Anna,Żak,z\nJiří,Dvořák,j\nBo,Wu,b",
    ],
)
def test_a_class_list_reads_the_same_however_it_was_saved(tmp_path, content):
    pairs, found = matched(roster := read(tmp_path, content), "Zofia Żak", "dvorakjiri")
    assert pairs == {"Zofia Żak": 0, "dvorakjiri": 1}
    assert found.absent == roster.people[2:] and len(found.absent) == 1


def test_a_class_list_gets_two_columns_and_no_formula(tmp_path):
    write(
        tmp_path,
        {"c/Ana Li.ipynb": TWO, "c/=1+1.ipynb": ONE, "list.csv": b"Name;Seat\nLi Ana;4\nBo;5\n=1+1;6\n"},
    )
    run = grade(tmp_path / "c", tmp_path / "out", "--lesson", "1", "--roster", tmp_path / "list.csv")
    assert (
        run.out / "upload/list.csv"
    ).read_bytes() == b"Name;Seat;total;possible\nLi Ana;4;2;3\nBo;5;;\n'=1+1;6;1;3\n"


def test_no_mark_goes_to_a_guess(tmp_path):
    roster = read(tmp_path, "Ana Li\nAna Wu\nJan Kos\nJan Kos\nBo Ek\nZofia Żak\nCy Oh")
    pairs, found = matched(roster, "Ana", "Ana Li", "Jan Kos", "Bo Ek", "Ek Bo", "Zofia", "Di")
    assert pairs == {"Ana Li": 0, "Zofia": 5}
    assert set(found.unplaced) == {"Ana", "Jan Kos", "Bo Ek", "Ek Bo", "Di"}
    assert [person.name for person in found.absent] == ["Cy Oh"]
    assert found.notes == ["Zofia was taken to be Zofia Żak."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "names no students"),
        (zipped({"xl/workbook.xml": b""}), "save it as CSV"),
        ('Name,Seat\n"Ana,1\nBo,2', "quotation mark"),
        ("ID,Name,Bewertung\nParticipant 1,Ana,", "no column Identifier"),
        ("Identifier,Full name,Scale,Grade\nParticipant 1,Ana,Good,", "scale"),
        ("Identifier,Full name\nParticipant 1,Ana", "column Grade"),
        (GRADEBOOK.replace(",ID,", ",No,"), "lacks Student or ID"),
        (GRADEBOOK, r"--assignment with one of: Essay \(11\); Board \(12\)"),
    ],
)
def test_a_roster_that_cannot_be_used_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(CommandError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("asked", ["essay", "11", "Essay (11)"])
def test_the_gradebooks_column_can_be_named(tmp_path, asked):
    assert read(tmp_path, GRADEBOOK, lessons=["01_board"], assignment=asked).mark_column == 4


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Michał Żółć", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250")),
        ("Jiří Šťastný", "cp852"),
        ("Jiří Šťastný", "mac_latin2"),
        ("Søren Muñoz", "cp1252"),
    ],
)
def test_a_roster_keeps_its_letters_and_is_written_back_as_it_came(tmp_path, name, encoding):
    content = f"Identifier;Full name;Grade\r\nParticipant 1;{name};\r\n".encode(encoding)
    roster = read(tmp_path, content)
    assert [person.name for person in roster.people] == [name]
    assert roster.sheet.written(roster.rows) == content


def test_a_roster_without_accents_can_take_a_comment_with_them(tmp_path):
    assert read(tmp_path, "Ana Li\nBo Wu").sheet.written([["Ćwiczenia"]]) == "Ćwiczenia\n".encode()
