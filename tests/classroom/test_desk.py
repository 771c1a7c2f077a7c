"""The desk's Python, with a box of processes in place of the page's."""

import asyncio
import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from classroom.builders import (
    IN_BOUNDS,
    NEIGHBORS,
    SWAPPED,
    grade,
    moodle_week,
    notebook,
    rows_of,
    write,
    zipped,
)

from kit.classroom.desk.desk import Desk
from kit.classroom.run.processes import ProcessBox

KEPT = Path(__file__).parents[1] / "data" / "desk_v1.json"
FIRST = {"Ada Novak": [IN_BOUNDS], "Bo <b>Lind": [SWAPPED], "Cy Moss": None}
SECOND = {"Ada Novak": [IN_BOUNDS, NEIGHBORS], "Bo <b>Lind": [IN_BOUNDS, NEIGHBORS], "Cy Moss": [IN_BOUNDS]}


class ReadyBox(ProcessBox):
    async def open(self):
        self.shared.mkdir(exist_ok=True)


class Teacher:
    """`news` is the last of each kind that the page was sent."""

    def __init__(self, runner):
        self.news, self.states, self.boxes, self.runner = {}, [], [], runner
        self.desk = Desk(self.show, self.new_box, 2, {"01_board": ["1.1", "1.2"]})

    def show(self, **news):
        self.news |= news
        self.states.append(news.get("state"))

    def new_box(self, purpose, lanes):
        self.boxes.append(box := ReadyBox(purpose, lanes, None))
        box.shared.mkdir()
        return box

    def does(self, action, *paths, **values):
        self.runner.run(self.desk.act(action, values, paths))
        return self

    def sees(self, region):
        return " ".join(re.sub(r"<[^>]*>", " ", self.news["regions"][region]).split())

    def gets(self, what=""):
        content = self.does("download", what=what).news["file"][1]
        if what and not what.endswith("/"):
            return content
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def marks(self):
        return [list(row.values()) for row in rows_of(self.gets("markbook.csv"))]


@pytest.fixture
def come():
    teachers = []

    def teacher(*paths, kept=""):
        teachers.append(Teacher(runner))
        return teachers[-1].does("begin", *paths, kept=kept)

    with asyncio.Runner() as runner:
        yield teacher
        for box in (box for one in teachers for box in one.boxes):
            runner.run(box.close())


@pytest.fixture
def weeks(tmp_path):
    return moodle_week(tmp_path, 1, "01_board", FIRST), moodle_week(tmp_path, 2, "01_board", SECOND)


def test_the_desk_gives_what_the_command_writes(come, weeks, tmp_path):
    download, sheet = weeks[0]
    files = come().does("choose", work="1.1").does("drop", download, sheet).gets()
    out = grade(download, tmp_path / "out", "--lesson", "1.1", "--roster", str(sheet)).out
    written = {path.relative_to(out).as_posix() for path in out.rglob("[!.]*.*")}
    assert set(files) == {name for name in written if not name.startswith("uploads/")}
    for name in "markbook.csv", "grades.csv", "results.csv", f"upload/{sheet.name}":
        assert files[name] == (out / name).read_bytes()


def test_the_desk_offers_the_materials_of_the_work_that_is_set(come, weeks):
    teacher = come().does("choose", work="1.1").does("drop", weeks[0][1])
    assert "Plan Worksheet Answers" in teacher.sees("work")
    page = teacher.does("material", name="1.1/worksheet.html").news["page"]
    assert b"in_bounds" in page
    assert page == teacher.does("material", name="1.1/worksheet.html").news["page"]
    with zipfile.ZipFile(io.BytesIO(teacher.does("printable", what="tests").news["file"][1])) as tests:
        assert tests.namelist() == ["1-papers.html", "1-key.html", "flower-papers.html", "flower-key.html"]
        assert re.findall("<bdi>(.*?)</bdi>", tests.read("1-papers.html").decode()) == [
            "Ada Novak",
            "Bo &lt;b&gt;Lind",
            "Cy Moss",
        ]
    assert teacher.does("printable", what="games").news["file"][0] == "games.zip"
    assert "Worksheet" not in teacher.does("choose", work="10.1").sees("work")
    # A click may come before the page shows the new choice.
    assert page == teacher.does("material", name="1.1/worksheet.html").news["page"]


def test_hand_ins_for_other_work_are_noticed_and_marked_for_it(come, weeks):
    teacher = come().does("drop", *weeks[0])
    assert "Mark them for 1.1" in teacher.sees("news")
    assert "Sheet to upload" not in teacher.sees("back")
    teacher.does("choose", work="1.1").does("drop", *weeks[1])
    assert "Mark them for 1.2" in teacher.sees("news")
    assert "Sheet to upload" not in teacher.sees("back")
    teacher.does("choose", work="1.2")
    assert teacher.sees("news").startswith("Later work raised marks in 1.1: Bo &lt;b&gt;Lind now has 1; Cy")
    assert "Mark them" not in teacher.sees("news")
    assert list(rows_of(teacher.gets("markbook.csv"))[0]) == ["student", "1.1", "1.2", "total", "possible"]
    assert [row[:2] for row in teacher.marks()] == [["Ada Novak", "1"], ["Bo <b>Lind", "1"], ["Cy Moss", "1"]]
    assert rows_of(teacher.gets(f"upload/{weeks[1][1].name}"))[0]["Identifier"] == "Participant 200"
    assert "Sheet to upload, for 1.1" in teacher.does("choose", work="1.1").sees("back")
    assert [row["Grade"] for row in rows_of(teacher.gets(f"upload/{weeks[0][1].name}"))][:2] == ["10", "10"]
    assert "<b>Lind" not in "".join(teacher.news["regions"].values())


def test_late_work_that_runs_ahead_stays_with_its_part_if_the_teacher_says_so(come, weeks):
    teacher = come().does("choose", work="1.1").does("drop", *weeks[0]).does("drop", *weeks[1])
    assert "Sheet to upload, for 1.1" in teacher.does("confirm").sees("back")
    assert [row[1] for row in teacher.does("choose", work="1.2").marks()] == ["1", "1", "1"]


def test_a_mark_outlasts_a_reload_and_a_downloaded_term_goes_on(come, weeks, tmp_path):
    teacher = come().does("choose", work="1.1").does("drop", weeks[0][1]).does("drop", weeks[0][0])
    teacher.does("mark", learner="2", mark="0.5", comment="Nearly.")
    assert teacher.news["is_unsaved"]
    reloaded = come(kept=teacher.news["state"])
    assert rows_of(reloaded.gets(f"upload/{weeks[0][1].name}"))[1]["Grade"] == "5"
    assert reloaded.news["is_unsaved"]
    reloaded.does("download", what="")
    assert not reloaded.news["is_unsaved"]
    name, content = reloaded.news["file"]
    next_week = come().does("drop", write(tmp_path, {name: content}) / name)
    assert next_week.does("choose", work="1.2").does("drop", *weeks[1]).marks()[1][:2] == [
        "Bo <b>Lind",
        "0.5",
    ]


def test_a_run_goes_on_after_a_reload_and_gets_past_code_that_keeps_closing_the_page(come, weeks):
    states = come().does("choose", work="1.1").does("drop", *weeks[0]).states
    for _reload in range(3):
        cut_short = [state for state in states if state and json.loads(state)["is_busy"]]
        kept = [state for state in cut_short if not json.loads(state)["classes"][0]["markbook"]["checked"]][
            -1
        ]
        teacher = come(*weeks[0], kept=kept)
        states = teacher.states
        if _reload == 0:
            assert [row[1] for row in teacher.marks()] == ["1", "0", ""]
    assert [row[1] for row in teacher.marks()] == ["", "0", ""]
    assert "The page closed twice" in teacher.sees("news")


def test_a_doubt_is_settled_with_one_answer(come, tmp_path):
    write(
        tmp_path,
        {
            "list.csv": b"Name\nAda Novak\nAda Moss",
            "week.zip": zipped({"Ada/01_board.ipynb": notebook(IN_BOUNDS)}),
        },
    )
    teacher = come().does("choose", work="1.1").does("drop", tmp_path / "list.csv", tmp_path / "week.zip")
    doubt = re.search(r'name="doubt" value="(\w+)"', teacher.news["regions"]["news"])[1]
    assert [row[:2] for row in teacher.does("answer", doubt=doubt, answer="Ada Novak").marks()] == [
        ["Ada Moss", ""],
        ["Ada Novak", "1"],
    ]


def test_the_projector_shows_no_name_and_a_second_class_keeps_its_own_marks(come, weeks):
    teacher = come().does("choose", work="1.1").does("drop", *weeks[0]).does("mistake", number="0")
    assert "1 of 2" in teacher.news["dialog"] and "Lind" not in teacher.news["dialog"]
    assert teacher.does("new_class", name="8b").sees("marks") == ""
    assert "Ada Novak" in teacher.does("class", number="0").sees("marks")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [("markbook.json", b"{", "damaged"), ("list.csv", b"", "list.csv"), ("photo.png", b"", "no hand-ins")],
)
def test_a_bad_file_is_named_and_loses_nothing(come, weeks, tmp_path, name, content, words):
    teacher = come().does("choose", work="1.1").does("drop", *weeks[0])
    before = teacher.marks()
    assert words in teacher.does("drop", write(tmp_path, {name: content}) / name).sees("news")
    assert teacher.marks() == before


def test_the_tournament_shows_its_standings(come, tmp_path):
    bot = "def my_bot(view):\n    return view.actions()[{}]"
    download, _sheet = moodle_week(
        tmp_path, 1, "09_memory_bot", {"Ada A": [bot.format(0)], "Bo B": [bot.format(-1)]}
    )
    teacher = come().does("tournament", download, hide_names="1")
    assert "Bots: 2." in teacher.sees("contest") and "Ada" not in teacher.sees("contest")
    assert b"Tactic Flower tournament" in teacher.does("contest", what="page").news["page"]


def test_what_a_browser_kept_in_format_1_opens(come):
    assert come(kept=KEPT.read_text(encoding="utf-8")).marks()[1][:2] == ["Bo <b>Lind", "0.5"]
