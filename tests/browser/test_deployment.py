"""The ways in: `kit start`, and Binder's games page."""

import json
import zipfile
from pathlib import Path

import pytest
from browser import servers
from browser.games_page import CORNER_ONLY, SMALL_LAPTOP, GamesTab
from browser.pages import NotebookPage
from browser.servers import wait_for
from playwright.sync_api import expect

from kit.flower.display.table import middle

GAMES = Path(__file__).parents[2] / "binder" / "games.ipynb"


@pytest.fixture
def started(tmp_path):
    with servers.Server(tmp_path, "start") as server:
        yield server


def test_kit_start_opens_lesson_00_which_plays_saves_itself_and_can_be_taken_home(chromium, started):
    with chromium.new_context() as context:
        context.set_default_timeout(servers.PATIENCE * 1000)
        lesson = NotebookPage(context.new_page(), started.folder / "my lessons" / "00_play.ipynb")
        lesson.page.goto(started.front_door())
        lesson.wait_until_ready()
        cell = next(index for index, text in enumerate(lesson.sources()) if text.startswith("flower.play("))
        lesson.run_cell(cell)
        board = lesson.board(cell)
        board.click(*middle((1, 2)))
        expect(board.message).to_contain_text("(1, 2)")

        lesson.type_into(cell, 'kit.pack("Zofia Żak #1")')
        wait_for(lambda: b"Zofia" in lesson.file.read_bytes() and b"#1" in lesson.file.read_bytes())
        lesson.run_cell(cell)
        with lesson.page.expect_download() as download:
            lesson.output(cell).get_by_role("link", name="Download Zofia").click()
        assert download.value.suggested_filename == "Zofia Żak #1.zip"
        with zipfile.ZipFile(download.value.path()) as archive:
            assert json.loads(archive.read("kit-pack.json"))["name"] == "Zofia Żak #1"
            assert b"#1" in archive.read("00_play.ipynb")


def test_the_games_page_keeps_a_match_and_plays_on_the_learners_rules(open_notebook, server):
    lessons = server("voila").folder / "my-lessons"
    lessons.mkdir(exist_ok=True)
    (lessons / "mine.ipynb").write_text(CORNER_ONLY, encoding="utf-8")
    games = GamesTab(open_notebook(GAMES, app="voila", **SMALL_LAPTOP).page)
    games.plays_reloads_and_goes_back()
    games.plays_on_the_corner_rule()
