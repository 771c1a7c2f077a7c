"""`kit tournament` on one small class of odd bots, with real processes."""

import csv
import json
import re
from collections import Counter
from types import SimpleNamespace

import nbformat
import pytest
from click.testing import CliRunner

from kit.classroom.tournament.entries import Results
from kit.cli import main

HEAD = "import os, random\nfrom kit import flower\n"
ANY = "def my_bot(view):\n    return random.choice(view.actions())"
BOTS = {
    "Chance": """
dice = random.Random()
def my_bot(view):
    random.seed()
    actions = {repr(action): action for action in view.actions()}
    names = list(set(actions))
    return actions[random.choice([dice.choice(names), random.Random().choice(names)])]""",
    "Hoarder": """
seen = []
def my_bot(view):
    own_turns = sum(earlier.player == view.player for earlier in view.history)
    assert len(seen) == own_turns, "variables"
    assert os.path.exists("notes") == bool(own_turns), "files"
    seen.append(view)
    open("notes", "w").close()
    return view.actions()[0]""",
    "Raises": "def my_bot(view):\n    raise ValueError('</script><b>bold')",
    "Loops": "def my_bot(view):\n    while True:\n        pass",
    "Exits": "def my_bot(view):\n    os._exit(0)",
    "Illegal": "def my_bot(view):\n    return flower.Pass()",
    "Unreadable": "def my_bot(view:\n    pass",
    "Stub": "def my_bot(view):\n    raise NotImplementedError",
    "Nothing": "x = 1",
}


def hand_in(folder, student, code, lesson="09_memory_bot"):
    (folder / student).mkdir(parents=True, exist_ok=True)
    cells = [nbformat.v4.new_code_cell(source) for source in (HEAD, code)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / student / f"{lesson}.ipynb")


def run(folder, out, *options):
    return CliRunner().invoke(main, ["tournament", str(folder), "--out", str(out), "--deals", "1", *options])


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page.read_text(encoding="utf-8"), re.S)[1])


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("tournament")
    for student, code in BOTS.items():
        hand_in(home / "class", student, code)
    result = run(home / "class", home / "out", "--yardstick", "medium")
    assert result.exit_code == 0, result.output
    return home / "out"


def test_the_table_is_best_first_and_a_yardstick_has_no_rank(out):
    rows = list(sheet(out / "standings.csv").values())
    assert list(rows[0])[:3] == ["rank", "student", "score"]
    assert (rows[0]["student"], rows[0]["rank"], rows[1]["rank"]) == ("Kit: medium", "", "1")
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    for row in rows:
        won, drawn, lost = (int(row[key]) for key in ("won", "drawn", "lost"))
        assert won + drawn + lost == (6 if row["note"] else 14)
        assert float(row["score"]) == pytest.approx((won + drawn / 2) / (won + drawn + lost), abs=1e-4)
        assert float(row["low"]) <= float(row["score"]) <= float(row["high"])


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("Raises", "ValueError"),
        ("Loops", "thinks for too long"),
        ("Exits", "tries to exit"),
        ("Illegal", "not allowed"),
        ("Unreadable", "can't read"),
    ],
)
def test_a_broken_bot_forfeits_with_the_reason_and_stays_in_the_table(out, student, reason):
    row = sheet(out / "standings.csv")[student]
    assert reason in row["note"]
    # Two bots that can't act don't meet, since the one that sat second would win.
    assert (row["forfeits"], row["won"]) == ("6", "0")


def test_with_only_broken_bots_nothing_is_played(tmp_path):
    for student in "Raises", "Unreadable":
        hand_in(tmp_path / "class", student, BOTS[student])
    result = run(tmp_path / "class", tmp_path / "out")
    assert result.exit_code == 1
    assert re.search("No bot can make an action.*Raises: .*ValueError.*Unreadable: ", result.output, re.S)


def test_a_tie_for_the_final_is_explained(out):
    table = [SimpleNamespace(rank=rank) for rank in (None, 1, 2, 2)]
    assert Results(table, [], [], {}, 1, 1).is_tied_for_the_final
    assert "and then by lot" not in (out / "tournament.html").read_text(encoding="utf-8")


def test_notes_last_through_a_round_and_no_longer(out):
    assert sheet(out / "standings.csv")["Hoarder"]["note"] == ""


def test_students_with_no_bot_are_listed_apart(out):
    assert set(sheet(out / "not_entered.csv")) == {"Stub", "Nothing"}
    assert {page.stem for page in out.glob("learners/*")} == BOTS.keys() - {"Stub", "Nothing"}


def test_every_pair_plays_the_same_deal_from_both_seats_and_the_final_new_ones(out):
    data = data_of(out / "tournament.html")
    seats = Counter(tuple(played["seats"]) for played in data["rounds"])
    assert seats == {
        (one, other): 1 for one in range(8) for other in range(8) if one != other and min(one, other) < 3
    }
    [deal] = {played["flowers"] for played in data["rounds"]}
    assert deal not in {played["flowers"] for played in data["final"]}
    assert {data["bots"][seat]["name"] for seat in data["final"][0]["seats"]} == {"Chance", "Hoarder"}


def test_what_a_bot_says_stays_text(out):
    page = (out / "learners" / "Raises.html").read_text(encoding="utf-8")
    assert "&lt;/script&gt;&lt;b&gt;bold" in page
    assert "<b>bold" not in page


def test_the_seed_decides_everything_and_the_teachers_files_are_left_alone(tmp_path):
    hand_in(tmp_path / "class", "Ada", BOTS["Chance"])
    hand_in(tmp_path / "class", "=Bea", BOTS["Raises"])
    hand_in(tmp_path / "class", "=Bea", "def my_bot(view):\n    return flower.bot('hard')(view)", "10_search")
    pages = []
    for options in ["--jobs", "2"], ["--jobs", "1"], ["--seed", "2"]:
        assert run(tmp_path / "class", tmp_path / "out", *options).exit_code == 0
        pages.append(data_of(tmp_path / "out" / "tournament.html"))
    assert pages[0] == pages[1]
    assert pages[0]["rounds"][0]["flowers"] != pages[2]["rounds"][0]["flowers"]
    bea = sheet(tmp_path / "out" / "standings.csv")["'=Bea"]
    assert (bea["file"], bea["forfeits"]) == ("10_search.ipynb", "0")
    assert "asks one of the kit's bots" in bea["note"]

    (tmp_path / "out" / "standings.csv").write_text("my notes")
    assert "not written by the kit" in run(tmp_path / "class", tmp_path / "out").output
    assert (tmp_path / "out" / "standings.csv").read_text() == "my notes"
    assert data_of(tmp_path / "out" / "tournament.html") == pages[2]


@pytest.mark.parametrize(
    ("code", "options", "words"),
    [
        ("x = 1", [], "Nobody handed in"),
        (ANY, [], "only one bot"),
        (ANY, ["--yardstick", "best"], "no level"),
    ],
)
def test_a_pointless_run_writes_nothing(tmp_path, code, options, words):
    hand_in(tmp_path / "class", "Ada", code)
    result = run(tmp_path / "class", tmp_path / "out", *options)
    assert (result.exit_code, words in result.output) == (1, True)
    assert not (tmp_path / "out").exists()
