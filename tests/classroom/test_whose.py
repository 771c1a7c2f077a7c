"""Whose work is whose over several runs, what the teacher is asked, and which of a learner's files counts."""

import json
import os
import random
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest
from classroom.builders import IN_BOUNDS, SWAPPED, grade, in_bounds_that, notebook, write, zipped

from kit.classroom.collect import times
from kit.classroom.collect.files import MB, Parser
from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.register import Register
from kit.classroom.results import Mark
from kit.classroom.roster import upload
from kit.classroom.run.jobs import Checked
from kit.errors import CommandError

MOODLE = "_assignsubmission_file/"


def work(mark, **learner):
    """A notebook that can be told from every other by its mark."""
    document = json.loads(notebook(IN_BOUNDS, f"# {mark}"))
    document["metadata"] = {"kit_history": {"format": 1, "learner": learner}} if learner else {}
    return json.dumps(document).encode()


def pack(mark, name, id=None, **others):
    manifest = {"format": 3, "id": id, "name": name, "saved": {"01_board.ipynb": 1_800_000_000}}
    return zipped({"01_board.ipynb": work(mark), "kit-pack.json": json.dumps(manifest).encode(), **others})


class Teacher:
    """Keeps a register from one run to the next, as a markbook does."""

    def __init__(self, folder):
        self.folder, self.stored = folder, json.dumps(Register().as_json())

    def give(self, name, files, roster="", answers=()):
        """The mark of each learner's work, after the questions have got these answers."""
        path = write(self.folder, {f"{name}.zip": zipped(files)}) / f"{name}.zip"
        people = upload.read("list.csv", roster.encode()).people if roster else ()
        register = Register.from_json(json.loads(self.stored))
        self.found = collect([path], ["in_bounds"], register, people=people)
        for answer in answers:
            register.answer(self.found.doubts[0].id, answer)
            self.found = collect([path], ["in_bounds"], register, people=people)
        self.stored = json.dumps(self.found.register.as_json())
        graded = {one.name: one.answers.get("in_bounds") for one in self.found.hand_ins}
        return {name: answer and answer.job.cells[-1][2:] for name, answer in graded.items()}

    @property
    def asked(self):
        return [doubt.where.partition("/")[2] for doubt in self.found.doubts]


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)


def test_two_packs_of_one_name_are_two_learners_all_term(teacher):
    first = teacher.give("w1", {"a.zip": pack("a", "Ana Li", "id1"), "b.zip": pack("b", "Ana Li", "id2")})
    assert first == {"Ana Li (a.zip)": "a", "Ana Li (b.zip)": "b"}
    second = teacher.give("w2", {"a.zip": pack("b", "Ana Li", "id2"), "b.zip": pack("a", "Ana Li", "id1")})
    assert second == first and not teacher.asked and not teacher.found.new


def test_older_packs_of_one_name_are_asked_about(teacher):
    files = {"Ana Li.zip": pack("a", "Ana Li"), "Ana Li (1).zip": pack("b", "Ana Li")}
    assert teacher.give("w1", files) == {"Ana Li": "a"} and teacher.asked == ["Ana Li (1).zip"]
    assert teacher.give("w1", files, answers=["Bo Wu"]) == {"Ana Li": "a", "Bo Wu": "b"}
    assert teacher.give("w1", files) == {"Ana Li": "a", "Bo Wu": "b"} and not teacher.asked


def test_a_prank_gets_nobody_a_mark_until_the_teacher_says(teacher):
    files = {"1.zip": pack("bo", "Ana Li", "id2"), "2.zip": pack("ana", "Ana Li", "id1")}
    assert teacher.give("w1", files, "Ana Li\nBo Wu") == {} and teacher.asked == ["1.zip", "2.zip"]
    assert list(teacher.found.doubts[0].choices) == ["Ana Li", "Bo Wu", "new", "nobody"]
    assert teacher.give("w1", files, "Ana Li\nBo Wu", ["bo wu"]) == {"Ana Li": "ana", "Bo Wu": "bo"}
    assert teacher.give("w2", files) == {"Ana Li": "ana", "Bo Wu": "bo"}


@pytest.mark.parametrize(("name", "id"), [("Ana Li", "other"), ("Bo Wu", "id1")])
def test_a_pack_whose_name_and_id_disagree_is_asked_about(teacher, name, id):
    teacher.give("w1", {"p.zip": pack("a", "Ana Li", "id1")})
    assert teacher.give("w2", {"p.zip": pack("b", name, id)}) == {} and teacher.asked == ["p.zip"]
    assert teacher.give("w2", {"p.zip": pack("b", name, id)}, answers=["Ana Li"]) == {"Ana Li": "b"}
    assert teacher.give("w3", {"p.zip": pack("c", name, id)}) == {"Ana Li": "c"}


def test_a_classmates_pack_in_moodle_is_the_uploaders(teacher):
    files = {f"{who}{MOODLE}p.zip": pack("a", "Ana Li", "id1") for who in ("Ana Li_1", "Bo Wu_2")}
    assert teacher.give("w1", files) == teacher.give("w2", files) == {"Ana Li": "a", "Bo Wu": "a"}


def test_moodles_namesakes_are_known_again_by_their_packs_or_asked_about(teacher):
    def download(numbers, packed):
        return {
            f"Ana Li_{n}{MOODLE}p.zip": pack(who, "Ana", who if packed else None)
            for n, who in zip(numbers, "ab", strict=True)
        }

    first = teacher.give("w1", download([1, 2], packed=True))
    assert (
        first == {"Ana Li (1)": "a", "Ana Li (2)": "b"} == teacher.give("w2", download([12, 11], packed=True))
    )
    assert teacher.give("w3", download([21, 22], packed=False)) == {} and len(teacher.asked) == 2
    assert teacher.give("w3", download([21, 22], packed=False), answers=["Ana Li (1)"]) == first


def test_a_nickname_is_asked_about_once(teacher):
    files = {"Zosia.ipynb": work("z"), "Bo Wu.ipynb": work("b")}
    assert teacher.give("w1", files, "Zofia Żak\nBo Wu", ["Zofia Żak"]) == {"Bo Wu": "b", "Zofia Żak": "z"}
    assert teacher.give("late", {"Zosia.ipynb": work("later")}) == {"Zofia Żak": "later"}


def test_work_that_names_nobody_is_never_joined_to_last_weeks(teacher):
    def download(mark):
        return {"Ana.ipynb": work("a"), "Bo.ipynb": work("b"), "Untitled.ipynb": work(mark)}

    assert teacher.give("w1", download("c"))["Untitled"] == "c"
    assert "Untitled" not in teacher.give("w2", download("d")) and teacher.asked == ["Untitled.ipynb"]
    assert (
        teacher.give("w2", download("d"), answers=["nobody"]) == {"Ana": "a", "Bo": "b"} and not teacher.asked
    )


def test_a_notebook_that_names_its_learner_inside_is_theirs(teacher):
    files = {
        "01_board.ipynb": work("a", id="1", name="Ana"),
        "01_board (1).ipynb": work("b", id="2", name="Bo"),
    }
    assert teacher.give("mail", files) == {"Ana": "a", "Bo": "b"}


@pytest.mark.parametrize(
    ("answer", "expected"), [("one", {"Bo", "Kos"}), ("several", {"Bo", "Cy", "Di"}), ("nobody", {"Bo"})]
)
def test_an_answer_about_a_folder_holds_next_week(teacher, answer, expected):
    files = {"Bo/x.ipynb": work("b"), "Kos/Cy.ipynb": work("c"), "Kos/Di.ipynb": work("d")}
    assert set(teacher.give("w1", files, answers=[answer])) == expected
    assert set(teacher.give("w2", files)) == expected and not teacher.asked


def test_a_namesake_from_another_class_is_not_taken_for_ours(teacher):
    teacher.give("ours", {f"{name}.ipynb": work(name) for name in ("Ana", "Bo", "Cy")})
    assert set(teacher.give("theirs", {f"{name}.ipynb": work(name) for name in ("Ana", "Di", "Ed")})) == {
        "Di",
        "Ed",
    }
    assert (teacher.asked, teacher.found.new) == (["Ana.ipynb"], ["Di", "Ed"])


def test_a_roster_given_once_shows_strangers_later(teacher):
    teacher.give("ours", {"Ana.ipynb": work("a")}, "Ana\nBo\nCy")
    with pytest.raises(CommandError, match="1 of 3"):
        teacher.give("theirs", {f"{name}.ipynb": work(name) for name in ("Ana", "Di", "Ed")})


def test_a_roster_that_comes_later_names_the_same_learners(teacher):
    files = {"liana_1_901_x.ipynb": work("a")}
    assert teacher.give("w1", files) == {"liana": "a"}
    assert teacher.give("w2", files, 'Student,ID,SIS Login ID,Jumps (5)\n"Li, Ana",1,ali,') == {
        "Li, Ana": "a"
    }
    assert len(teacher.found.register.learners) == 1


def test_a_loose_document_is_nobody_unless_it_has_a_learners_name(teacher):
    files = {"Ana.ipynb": work("a"), "instructions.pdf": b"%PDF", "Bo Wu.pdf": b"%PDF"}
    assert teacher.give("w1", files, "Ana\nBo Wu") == {"Ana": "a", "Bo Wu": None}
    assert [one.file for one in teacher.found.left_out] == ["w1.zip/instructions.pdf"]
    assert teacher.found.hand_ins[1].lost == {"in_bounds": "Bo Wu.pdf is a PDF file, not a notebook."}


def newer(name):
    return zipfile.ZipInfo(name, (2026, 3, 9, 10, 0, 0))


@pytest.mark.parametrize(
    ("name", "wins"),
    [
        *(
            (name, False)
            for name in ("01_board OLD", "01_board - Bo", "Bo's 01_board", "01_board_backup (1)")
        ),
        *((name, True) for name in ("01_board (1)", "01_board (restored)", "01_board v2", "01_board_final")),
    ],
)
def test_a_newer_file_beats_the_lesson_only_as_a_later_copy_of_it(teacher, name, wins):
    files = {
        "Ana/01_board.ipynb": work("lesson"),
        newer(f"Ana/{name}.ipynb"): work("other"),
        "Cy/x.ipynb": work(""),
    }
    assert teacher.give("w1", files)["Ana"] == ("other" if wins else "lesson")


def test_a_copy_with_a_classmates_id_loses(teacher):
    files = {"kit-pack.json": b'{"id": "1", "name": "Ana"}', "01_board.ipynb": work("own", id="1")}
    assert teacher.give("p", files | {newer("01_board (1).ipynb"): work("Bo's", id="2")}) == {"Ana": "own"}


def test_safaris_name_for_a_notebook_is_read(teacher):
    assert teacher.give("w1", {"Ana.ipynb.html": work("a"), "Bo/01_board.ipynb.html": work("b")}) == {
        "Ana": "a",
        "Bo": "b",
    }


def test_a_data_file_of_some_megabytes_lies_beside_the_notebook(tmp_path):
    reads = notebook(
        in_bounds_that("assert size > 2_000_000"), "import os\nsize = os.path.getsize('data/big.csv')"
    )
    write(tmp_path / "Ana", {"01_board.ipynb": reads, "data/big.csv": b"1,2\n" * 550_000})
    assert grade(tmp_path / "Ana", tmp_path / "out", "--lesson", "1").of("Ana")["in_bounds"] == "passed"


def test_a_data_file_past_the_limit_is_named_and_is_no_zero(teacher):
    teacher.give(
        "Ana", {"01_board.ipynb": notebook(in_bounds_that("open('big.csv')")), "big.csv": bytes(51 * MB)}
    )
    (hand_in,) = teacher.found.hand_ins
    mark = hand_in.marks({hand_in.jobs[0].key: Checked({"in_bounds": Mark("error", "No such file")})})[
        "in_bounds"
    ]
    assert mark.status == "unmarked" and "big.csv" in mark.message and "50 MB" in mark.message


@pytest.mark.parametrize(
    "text",
    [
        "Mar 9, 2026 915 p. m.",
        "Mar 9, 2026 915 PM",
        "9 marca 2026 2115",
        "pondělí, 9. března 2026, 21.15",
        "9 de marzo de 2026 9:15 p.m.",
    ],
)
def test_a_systems_time_is_read_in_its_language(text):
    assert datetime.fromtimestamp(times.written(text)) == datetime(2026, 3, 9, 21, 15)


@pytest.mark.parametrize(
    ("files", "when", "clock", "is_late"),
    [
        (
            {"J_ana_attempt_2026-03-09-21-15-00_x.ipynb": work("")},
            datetime(2026, 3, 9, 21, 15),
            "system",
            None,
        ),
        (
            {
                "submitted/ana/a/x.ipynb": work(""),
                "submitted/ana/a/timestamp.txt": b"2026-03-09 21:15:00.5 UTC",
            },
            datetime(2026, 3, 9, 21, 15, tzinfo=UTC),
            "system",
            None,
        ),
        ({"liana_LATE_1_901_x.ipynb": work("")}, datetime(2026, 3, 2, 10), "download", True),
        ({f"Ana_1{MOODLE}p.zip": pack("", "Ana")}, datetime.fromtimestamp(1_800_000_000), "file", None),
    ],
)
def test_a_hand_in_says_what_its_time_is(teacher, files, when, clock, is_late):
    teacher.give("w1", files)
    assert [(one.when, one.clock, one.is_late) for one in teacher.found.hand_ins] == [
        (when.timestamp(), clock, is_late)
    ]


def test_downloads_come_oldest_first(tmp_path):
    names = ["late.zip", "week 10.zip", "week 9.zip"]
    write(tmp_path, dict.fromkeys(names, zipped({"Ana.ipynb": work("")})))
    assert [one.download.rpartition("/")[2] for one in collect([tmp_path], [], Register()).hand_ins] == names[
        ::-1
    ]


def test_a_half_written_notebook_stands_as_it_last_was(tmp_path):
    parser, cells = Parser(), []
    for content in (notebook(SWAPPED), notebook(IN_BOUNDS)[:50], notebook(IN_BOUNDS)):
        found = collect([write(tmp_path, {"Ana.ipynb": content})], ["in_bounds"], Register(), parser=parser)
        cells += found.hand_ins[0].jobs[0].cells
    assert cells == [SWAPPED, SWAPPED, IN_BOUNDS]


def test_the_stage_imports_nothing_that_a_browser_lacks():
    stage = "import sys, kit.classroom.collect.hand_ins, kit.classroom.roster.upload; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", stage], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "chardet" in loaded and {"psutil", "watchfiles", "tqdm", "multiprocessing"}.isdisjoint(loaded)


def test_one_class_under_two_labels_stays_one_class(teacher):
    files = {f"{name}.ipynb": work(name) for name in ("Ana", "Bo", "Cy")}
    assert teacher.give("7b", files) == teacher.give("class 7b", files) and not teacher.found.new
    assert teacher.give("7c", {"Ana.ipynb": work("another")}) == {} and teacher.asked == ["Ana.ipynb"]


def test_a_number_of_moodles_never_overrules_a_name(teacher):
    teacher.give("w1", {f"Ana Li_1{MOODLE}x.ipynb": work("li"), f"Ana Wu_2{MOODLE}x.ipynb": work("wu")})
    swapped = {f"Ana Li_2{MOODLE}x.ipynb": work("li"), f"Ana Wu_1{MOODLE}x.ipynb": work("wu")}
    assert teacher.give("w2", swapped) == {"Ana Li": "li", "Ana Wu": "wu"}


def test_an_answer_that_fits_two_namesakes_settles_nothing(teacher):
    files = {"Jan Kos.ipynb": work("j")}
    assert teacher.give("w1", files, "Jan Kos\nJan Kos", ["Jan Kos"]) == {} and teacher.asked
    assert teacher.give("w1", files, "Jan Kos\nJan Kos", ["Jan Kos (2)"]) == {"Jan Kos (2)": "j"}


def test_a_notebook_that_is_run_by_another_lies_beside_it(teacher):
    teacher.give(
        "Ana",
        {
            "01_board.ipynb": notebook("%run mine.ipynb", IN_BOUNDS),
            "mine.ipynb": notebook(),
            "x.ipynb": notebook(),
        },
    )
    assert list(teacher.found.hand_ins[0].jobs[0].files) == ["mine.ipynb"]


NAMES = [
    "Ana",
    "Ana Li",
    "Bo Wu",
    "Bo Wu (1)",
    "01_board",
    "01_board (1)",
    "Untitled",
    "7b",
    "7c",
    "late",
    "x",
]


def random_tree(chance, depth=0):
    files = {}
    for name in chance.sample(NAMES, chance.randint(1, 4)):
        mark, who = str(chance.random()), chance.choice(NAMES[:3])
        inside = random_tree(chance, depth + 1) if depth < 2 else {"x.ipynb": work(mark)}
        files |= chance.choice(
            [
                {f"{name}.ipynb": work(mark)},
                {f"{name}.zip": pack(mark, who, chance.choice([None, "1", "2"]))},
                {f"{name}/{below}": content for below, content in inside.items()},
                {f"{who}_{chance.randint(1, 4)}{MOODLE}x.ipynb": work(mark)},
                {f"{name}.pdf": b"%PDF"},
            ]
        )
    return files


@pytest.mark.parametrize("seed", range(int(os.environ.get("KIT_CLASS_SEEDS", "20"))))
def test_any_download_is_settled_by_answers_and_stays_settled(teacher, seed):
    chance = random.Random(seed)
    for week in ("w1", "w2"):
        files, answers = random_tree(chance), []
        stored = teacher.stored
        while (marks := teacher.give(week, files, answers=answers)) is not None and teacher.asked:
            answers.append(chance.choice(list(teacher.found.doubts[0].choices)))
            teacher.stored = stored
            assert len(answers) < 60
        found = teacher.found
        told = [file for one in found.hand_ins for file in one.files] + found.left_out + found.ignored
        for where in (f"{week}.zip/{name}/" for name in files):
            assert any(where.startswith(f"{one.file}/") or one.file.startswith(where) for one in told), where
        assert teacher.give(week, files) == marks
        assert not teacher.asked and not teacher.found.new
