import csv
import io
import json
import zipfile
from datetime import datetime

import nbformat
import openpyxl
import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, SWAPPED, grade, notebook, write, zipped

from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.register import Register
from kit.classroom.roster import upload
from kit.classroom.roster.roster import Graded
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
    filled = GRADEBOOK.replace("4,,80", "4,66.67%,80").replace("3,,60", "3,33.33%,60")
    assert (run.out / "upload/book.csv").read_text(encoding="utf-8") == filled
    with zipfile.ZipFile(run.out / "upload/feedback.zip") as archive:
        assert set(archive.namelist()) == set(work) - {"wubo_77_905_x.ipynb"}
        sent_back = json.loads(archive.read("liana_2_902_x.ipynb"))
        assert zipfile.is_zipfile(io.BytesIO(archive.read("liana_LATE_1_901_p.zip")))
    nbformat.validate(sent_back)
    assert "1 of 3" in sent_back["cells"][0]["source"]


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
    return upload.read("roster.csv", content, **options)


def collected(tmp_path, roster, *names):
    files = {name if "." in name else f"{name}.ipynb": notebook(IN_BOUNDS, f"# {name}") for name in names}
    return collect([write(tmp_path / "class", files)], ["in_bounds"], Register(), people=roster.people)


def filled(roster, found, total=1, possible=2, comment=""):
    marks = {one.learner: Graded(total, possible, comment, b"page", ["cell"]) for one in found.hand_ins}
    return upload.fill(roster, found.register, marks)


def returned(done):
    return zipfile.ZipFile(io.BytesIO(done.files["feedback.zip"])).namelist()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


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
        "1. Zofia Żak\n2. Jiří Dvořák\n3. Bo Wu",
        "Name\n1) Żak Zofia\n2) Dvořák Jiří\n3) Wu Bo\nTotal: 3",
        "#,Name\n#1,Zofia Żak\n#2,Jiří Dvořák\n#3,Bo Wu",
        "Zofia Żak <z@example.org>\nJiří Dvořák <j@example.org>\nBo Wu <b@example.org>",
        "Full name,First name,Last name\nZofia Żak,Zofia,Żak\nJiří Dvořák,Jiří,Dvořák\nBo Wu,Bo,Wu",
        "Student First Name,Student Last Name,Student ID\nZofia,Żak,1\nJiří,Dvořák,2\nBo,Wu,3",
        "Name\nŻak, Zofia\nDvořák, Jiří\nWu, Bo",
        "Preferred name,Surname\nZofia,Żak\nJiří,Dvořák\nBo,Wu",
        "First name,Preferred name,Surname\nSophie,Zofia,Żak\nJiří,,Dvořák\nBo,,Wu",
        "Name,Surname\nZofia,Żak\nJiří,Dvořák\nBo,Wu",
        "Vorname;Name\nZofia;Żak\nJiří;Dvořák\nBo;Wu",
        "Keresztnév,Surname\nZofia,Żak\nJiří,Dvořák\nBo,Wu",
        "ID,Student,Test 1 (20)\n1,Zofia Żak,12\n2,Jiří Dvořák,9\n3,Bo Wu,20",
        "Code,Name,a,b,c,d,e,f,g\nS1001,Zofia Żak,,,,,,,\nS1002,Jiří Dvořák,,,,,,,\nS1003,Bo Wu,,,,,,,",
        "S1001,Zofia Żak,,,,,,,\nS1002,Jiří Dvořák,,,,,,,\nS1003,Bo Wu,,,,,,,",
        workbook(
            ["7b"], [], [None, "Name", "Seat"], [None, "Zofia Żak", 1], [None, "Jiří Dvořák"], [None, "Bo Wu"]
        ),
    ],
    ids=lambda content: str(content[:20]),
)
def test_a_class_list_reads_the_same_however_it_was_saved(tmp_path, content):
    found = collected(tmp_path, roster := read(tmp_path, content), "Zofia Żak", "dvorakjiri")
    assert roster.title == "a class list" and not (found.doubts or found.strangers)
    assert {one.learner for one in found.hand_ins} == {"1", "2"}
    assert [sorted(name.upper().replace(",", "").split()) for name in found.absent] == [["BO", "WU"]]


@pytest.mark.parametrize("first", ["Anna List", "Anna Klasová", "Sum Li"])
def test_a_first_name_is_no_title(tmp_path, first):
    assert read(tmp_path, f"{first}\nBo Wu\nCy Oh").people[0].name == first


def test_no_row_is_dropped_in_silence(tmp_path):
    roster = read(tmp_path, "Class 7b\nAna Li\n# Bo Wu\nCy Oh")
    assert [person.name for person in roster.people] == ["Ana Li", "Cy Oh"]
    assert roster.notes == [
        f"Row {n} was not taken for a student: {text}" for n, text in ((1, "Class 7b"), (3, "# Bo Wu"))
    ]


@pytest.mark.parametrize(
    ("encoding", "people"),
    [
        ("cp1252", ["Hélène Roy", "Søren Holm"]),
        ("cp1251", ["Иван Петров", "Юлия Коваль"]),
        ("cp1254", ["Ayşe Y\u0131lmaz", "Çağla Öztürk"]),
        ("cp1250", ["Lucie Kočí", "Paweł Bąk"]),
    ],
)
@pytest.mark.parametrize("others", [[], ["Jan Novak", "Petr Svoboda", "Marek Kowalski"], ["Tom Brown"]])
def test_a_list_in_any_code_page_fits_its_hand_ins(tmp_path, encoding, people, others):
    roster = read(tmp_path, "\r\n".join(others + people).encode(encoding))
    found = collected(tmp_path, roster, *people)
    assert {one.name for one in found.hand_ins} == set(people) and found.absent == others


def test_a_workbook_comes_back_with_its_formulas(tmp_path):
    roster = upload.read("7b.xlsx", workbook(["Name", "Test"], ["Ana Li", "=1+2"], ["Bo Wu", 7]))
    done = filled(roster, collected(tmp_path, roster, "Ana Li"))
    rows = openpyxl.load_workbook(io.BytesIO(done.files["7b.xlsx"])).active.values
    assert list(rows) == [
        ("Name", "Test", "total", "possible"),
        ("Ana Li", "=1+2", 1, 2),
        ("Bo Wu", 7, None, None),
    ]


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
    found = collected(tmp_path, roster, "Ana", "Ana Li", "Jan Kos", "Bo Ek", "Zofia", "Di")
    assert [one.name for one in found.hand_ins] == ["Ana Li", "Bo Ek", "Zofia Żak"]
    assert {doubt.where for doubt in found.doubts} == {
        f"class/{name}.ipynb" for name in ("Ana", "Jan Kos", "Di")
    }
    assert found.absent == ["Cy Oh"]
    assert found.notes == [("Zofia Żak", "Zofia was taken to be Zofia Żak.")]


WORKSHEET = (
    "Identifier,Full name,Group,Grade,Maximum grade,Online text,Last modified (grade),Feedback comments\n"
)
UPLOADED = "_assignsubmission_file/x.ipynb"


def test_a_worksheet_in_another_language_is_filled_in(tmp_path):
    header = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
    )
    row = 'Teilnehmer/in7,Jörg Bär,Abgegeben,{},"10,00",Ja,"Montag, 2. März 2026, 21:15",-,{}\n'
    roster = read(tmp_path, header + row.format("", ""))
    found = collected(tmp_path, roster, f"Jörg Bär_7{UPLOADED}")
    assert filled(roster, found).files["roster.csv"].decode() == header + row.format(
        5, "Exercises passed: 1 of 2."
    )
    (hand_in,) = found.hand_ins
    assert (datetime.fromtimestamp(hand_in.when), hand_in.clock) == (datetime(2026, 3, 2, 21, 15), "system")


def test_online_text_of_any_length_stays_text(tmp_path):
    roster = read(
        tmp_path, f"{WORKSHEET}Participant 1,Ana,,,9,=1+1,-,\nParticipant 2,Bo,,,9,{'x' * 140_000},-,\n"
    )
    done = filled(roster, collected(tmp_path, roster, f"Ana_1{UPLOADED}"), 0, comment="=2 < 3")
    ana = table(done.files["roster.csv"])[1]
    assert ana[3:] == ["0", "9", "'=1+1", "-", "<span></span>=2 &lt; 3"]
    assert done.notes == ["Moodle skips a 0 where there are several markers, so check these there: Ana"]


def test_each_member_of_a_moodle_group_gets_its_mark(tmp_path):
    groups = ["7b/1", "7b/1", "Team_A", "Team_A", "Default group", "Team B"]
    rows = [f"Participant {n},Kid {'abcdef'[n]},{group},,10,,-,\n" for n, group in enumerate(groups)]
    roster = read(tmp_path, WORKSHEET + "".join(rows))
    found = collected(
        tmp_path, roster, *(name + UPLOADED for name in ("7b1_5", "Team A_41", "Default group"))
    )
    done = filled(roster, found)
    assert [row[3] for row in table(done.files["roster.csv"])[1:]] == ["5"] * 5 + [""]
    assert [name.split("_")[1] for name in returned(done)] == ["5", "41"]
    assert found.absent == ["Kid f"] and "Kid e, who is in the default group" in done.notes[0]


def test_canvas_gets_utf8_shares_and_its_maximum_as_it_was(tmp_path):
    book = GRADEBOOK.replace("5.00,6.00", '"1,000","1,000"').replace(",,5,", ",,N/A,")
    content = as_csv(table(book.encode()), "\t").encode("cp1250")
    roster = read(tmp_path, content, assignment="Board")
    found = collected(tmp_path, roster, "liana_1_901_x.ipynb")
    rows = table(filled(roster, found, 3, 5).files["roster.csv"], "utf-8")
    assert [row[5] for row in rows[1:]] == ["1000", "60%", "", "N/A", "EX"]
    assert (rows[1][4], rows[-1][0], found.absent) == ("1000", "Żak, Zofia", ["Li, Ana (2)"])


def test_nobody_is_called_absent_beside_a_canvas_group(tmp_path):
    roster = read(tmp_path, GRADEBOOK, assignment="Board")
    found = collected(tmp_path, roster, "teama_3_901_x.ipynb")
    assert [one.name for one in found.hand_ins] == ["Wu, Bo"] and not found.absent
    assert "teama" in found.warnings[0] and "Li, Ana (1); Li, Ana (2)" in found.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "names no students"),
        (zipped({"xl/workbook.xml": b""}), "save it as .xlsx"),
        ("Name,Seat\nLee, Ann,4\nWu, Bo,5", "row 2 has more cells"),
        ("Name,Student\nAna,Bo", "More than one column"),
        ("Ana Li\n" * 5001, "5,000 rows"),
        (b"x" * (20 * 2**20 + 1), "20 MB"),
        ('Name,Seat\n"Ana,1\nBo,2', "quotation mark"),
        ("ID,Name,Bewertung\nParticipant 1,Ana,", "no column Identifier"),
        ("Identifier,Full name,Scale,Grade\nParticipant 1,Ana,Good,", "scale"),
        ("Identifier,Full name\nParticipant 1,Ana", "column Grade"),
        (GRADEBOOK.replace(",ID,", ",No,"), "lacks Student or ID"),
        (GRADEBOOK, r"--assignment with one of: Essay \(11\); Board \(12\)"),
    ],
    ids=lambda value: str(value[:20]),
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


def test_a_workbooks_list_may_be_on_a_later_sheet():
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    page = book.create_sheet("7b")
    for name in ("Name", "Ana Li", "Bo Wu"):
        page.append([name])
    book.save(saved := io.BytesIO())
    roster = upload.read("list.xlsx", saved.getvalue())
    assert [person.name for person in roster.people] == ["Ana Li", "Bo Wu"] and "7b was read" in roster.notes[
        0
    ]


@pytest.mark.parametrize(
    ("name", "is_a_learner"), [("wubo_3_901_x.ipynb", False), ("studenttest_9_901_x.ipynb", True)]
)
def test_canvass_test_student_is_a_learner_only_with_a_hand_in(tmp_path, name, is_a_learner):
    found = collected(
        tmp_path, read(tmp_path, f'{GRADEBOOK}"Student, Test",9,t,7b,,,\n', assignment="Board"), name
    )
    assert bool(found.register.named("Student, Test")) == is_a_learner and "Test" not in str(found.absent)
