"""Python's side of the games page."""

import json

import pytest
from classroom.builders import notebook

from kit.flower.display.table import middle
from kit.games_page import choice
from kit.games_page.stage import Stage

CHOICES = {
    "flower": {"opponent": None, "teach": False},
    "banana": {"people": 2, "bots": ["easy", "hard"], "teach": False},
}


class Page:
    """Hears the stage as a page does, through JSON."""

    def __init__(self):
        self.heard = []
        self.stage = Stage(lambda message: self.heard.append(json.loads(json.dumps(message))))

    def ask(self, ask, **request):
        self.stage.hear({"ask": ask, "number": 7, **request})
        reply = self.heard.pop()
        assert reply.pop("number") == 7
        return reply

    def open(self, game, **request):
        return self.ask("open", **{"game": game, "choice": CHOICES[game], "onOwnRules": False, **request})

    @property
    def board(self):
        (board,) = self.stage.children
        return board


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Page()
    yield page
    page.ask("close")


def test_a_match_is_reported_when_it_changes_and_goes_on_from_the_report(page):
    assert page.open("flower") == {}
    page.board.press(*middle((1, 2)))
    page.board.type_key("ArrowDown")
    _dealt, placed = page.heard
    first, position = page.board, repr(page.board)
    assert page.open("flower", kept=placed["kept"]) == {}
    assert repr(page.board) == position
    assert first.comm is None


@pytest.mark.parametrize("game", CHOICES)
@pytest.mark.parametrize("teach", [True, False])
def test_the_page_hears_whether_the_game_is_teaching(page, game, teach):
    assert page.open(game, choice=CHOICES[game] | {"teach": teach}) == {}
    assert page.heard[-1]["isTeaching"] is teach


@pytest.mark.parametrize("game", CHOICES)
@pytest.mark.parametrize("kept", [{}, [1], {"format": 99}])
def test_a_match_that_cannot_go_on_is_said_to_be_lost(page, game, kept):
    assert page.open(game, kept=kept) == {
        "problem": "That match can't go on. Start a new one.",
        "isLost": True,
    }
    assert page.stage.children == ()


def test_a_request_that_fails_still_gets_its_reply(page):
    assert "KeyError: 'chess'" in page.ask("prepare", game="chess")["problem"]


def test_own_rules_are_read_afresh_and_used_only_when_asked_for(page, tmp_path):
    assert page.ask("rules")["count"] == "Rules that are yours: 0 of 22"
    (tmp_path / "mine.ipynb").write_bytes(notebook("def place_targets(occupied):\n    return {(0, 0)}"))
    (tmp_path / "broken.ipynb").write_bytes(b"")
    rules = page.ask("rules")
    assert (rules["own"], rules["problem"]) == (["place_targets"], "broken.ipynb is empty.")
    page.open("flower", onOwnRules=True)
    assert page.board.session.rules.theirs == ("place_targets",)
    page.open("flower")
    assert page.board.session.rules.theirs == ()


def test_the_choice_lists_all_22_rules():
    assert choice.html(lessons_link="./").count("data-rule=") == 22
