"""A bot begins every round as it was made, wherever it plays, and its check does not depend on luck."""

import random

import pytest
from classroom.builders import notebook, write

import kit
from kit import flower
from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.register import Register
from kit.tutor import loader

# Each keeps the number of its earlier turns somewhere outside its function.
NOTES = {
    "a dict": ("seen = {}", "seen[len(seen)] = 1", "len(seen)"),
    "a number": ("turns = 0", "global turns; turns += 1", "turns"),
    "a class": ("class Notes:\n    turns = 0", "Notes.turns += 1", "Notes.turns"),
    "an object": ("import types\nnotes = types.SimpleNamespace(n=0)", "notes.n += 1", "notes.n"),
    "a file": ("import notes", "notes.turns += 1", "notes.turns"),
}


def bot_from(source):
    variables = {"__name__": "__main__"}
    exec(compile(source, "<bot>", "exec"), variables)
    return variables["my_bot"]


@pytest.mark.parametrize(("start", "note", "count"), NOTES.values(), ids=NOTES)
def test_notes_last_one_round(start, note, count, tmp_path, monkeypatch):
    (tmp_path / "notes.py").write_text("turns = 0", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    my_bot = bot_from(f"""{start}
def my_bot(view):
    {note}
    assert {count} == 1 + sum(earlier.player == view.player for earlier in view.history)
    return view.actions()[0]
""")
    standings = flower.arena({"mine": my_bot, "random": "random"}, 4, max_actions=8, progress=False)
    assert [record.forfeit for record in standings.rounds] == [None] * 4
    assert flower.try_bot(my_bot, 1).accepted


@pytest.mark.parametrize(
    "choice",
    [
        "random.choice(view.actions())",
        "dice.choice(view.actions())",
        "random.Random().choice(view.actions())",
        "random.seed() or random.choice(view.actions())",
        "helper(view)",
        "flower.bot('random')(view)",
    ],
)
def test_the_ladder_repeats_whatever_the_dice(choice):
    start = "import random\nfrom kit import flower\ndice, helper = random.Random(), flower.bot('random')"
    my_bot = bot_from(f"{start}\ndef my_bot(view):\n    return {choice}")
    first, second = ([record.actions for record in flower.try_bot(my_bot, 1).rounds] for _time in range(2))
    assert first == second


def test_a_bot_that_is_seldom_illegal_always_gets_the_same_true_report():
    def my_bot(view):
        if view.visible and random.random() < 0.02:
            return flower.Place(min(view.visible))
        return random.choice(view.actions())

    state = random.getstate()
    assert kit.check(my_bot).mistake == "taken-tile"
    assert random.getstate() == state
    assert len({(random.seed(seed), repr(kit.check(my_bot))) for seed in range(3)}) == 1


def test_an_unwritten_helper_is_named():
    cells = ["def plan(view):\n    raise NotImplementedError", "def my_bot(view):\n    return plan(view)"]
    tryout = flower.try_bot(loader.load(cells).functions["my_bot"], 1)
    assert tryout.lost[0].forfeit.startswith("Your plan is not written yet")


def test_the_ladder_points_at_an_action_of_the_bots_own():
    tryout = flower.try_bot(lambda view: view.actions()[0], 2)
    number = int(repr(tryout).partition("look at action ")[2].partition(".")[0])
    record = tryout.lost[0]
    assert record.names[record.positions()[number - 1].player] == "my_bot"


@pytest.mark.parametrize(("body", "lesson"), [("raise NotImplementedError", "09"), ("return 0", "10")])
def test_a_later_bot_is_entered_only_if_its_helpers_are_written(body, lesson, tmp_path):
    bot = "def my_bot(view):\n    return view.actions()[0]"
    later = notebook(f"def alphabeta(tree):\n    {body}", bot.replace("[0]", "[alphabeta(view)]"))
    files = {"Ada/09_memory_bot.ipynb": notebook(bot), "Ada/10_search.ipynb": later}
    write(tmp_path, files | {"Bea/09_memory_bot.ipynb": notebook(bot)})
    hand_ins = {one.name: one for one in collect([tmp_path], ["my_bot"], Register()).hand_ins}
    assert hand_ins["Ada"].answers["my_bot"].file.startswith(lesson)
