"""The ways in: `kit start`, and Binder's page with both games."""

import json
import zipfile
from pathlib import Path

import pytest
from browser import servers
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


def test_the_games_page_plays_both_games_with_no_cell_to_run(open_notebook):
    page = open_notebook(GAMES, app="voila")
    flower, banana = page.board(nth=0), page.board(nth=1)
    expect(page.page.get_by_text("import")).to_have_count(0)
    flower.click(*middle((1, 2)))
    expect(flower.message).to_contain_text("(1, 2)")
    waiting = banana.image()
    banana.push("Start")
    expect(banana.button("Pause")).to_be_enabled()
    wait_for(lambda: banana.image() != waiting)
