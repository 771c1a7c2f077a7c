"""The projector's page in a browser, on rounds between the kit's bots."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from browser.sites import Host
from classroom.builders import write

from kit.classroom.tournament import pages
from kit.classroom.tournament.entries import Entry, Results, finalists, table_of
from kit.classroom.tournament.referee import Referee
from kit.flower.rules import COLS

NAMES = ["Zofia <img src=x> {name}", "</script>Jakub $&", "Eliška", "Wei", "Amara"]


@pytest.fixture(scope="module")
def results():
    """The rounds are played as yardsticks, which need no process, and then become the students'."""
    levels = ["medium", "medium", "easy", "easy", "random"]
    field = [Entry(name, level=level) for name, level in zip(NAMES, levels, strict=True)]
    referee = Referee(None, "secret")

    async def play():
        rounds = [played for pair in combinations(field, 2) for played in await referee.meet(*pair, ["a"])]
        return rounds, await referee.final(*finalists(table_of(field, rounds)))

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop.
        rounds, final = thread.submit(asyncio.run, play()).result()
    for entry in field:
        object.__setattr__(entry, "level", None)
    return Results(table_of(field, rounds), rounds, final, {"Absent": "No bot."}, 1, 1)


@pytest.fixture
def page(chromium, results, tmp_path):
    write(tmp_path, pages.files(results, hide_names=False))
    errors = []
    # Served, since Chromium now and then drops what a local file has just stored.
    with Host(tmp_path) as host, chromium.new_context(viewport={"width": 1280, "height": 720}) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: errors.append(error))
        opened.goto(f"{host.url}/tournament.html")
        yield opened
    assert errors == []


def test_the_bottom_is_shown_only_when_asked_for_and_names_stay_text(page):
    assert "Amara" not in page.inner_text("body")
    page.select_option("#top", "all")
    assert sorted(page.locator("#table .name").all_inner_texts()) == sorted(NAMES)


def test_hidden_names_stay_hidden_on_every_tab_and_after_a_reload(page):
    page.select_option("#top", "all")
    page.check("#hide")
    page.keyboard.press("Space")
    page.reload()
    for tab in "table", "grid", "replay", "final", "about":
        page.click(f"[data-tab={tab}]")
        shown = page.inner_html(f"#{tab}") if tab != "about" else page.inner_text("body")
        assert not any(
            name in shown for name in ["Zofia", "Jakub", "Eliška", "Wei", "Amara", "Absent", "no bot"]
        )
    page.goto(page.url.partition("#")[0])
    assert "Zofia" not in page.inner_text("body")


def test_every_replay_agrees_with_the_engine(page, results):
    shown = page.evaluate(
        """data.rounds.map((round) => {
            replay.load(round, () => ["a", "b"]);
            return [...Array(replay.stage.last + 1).keys()].map((n) => [...replay.stage.insectsAfter(n)]);
        })"""
    )
    for played, moments in zip(results.rounds, shown, strict=True):
        assert [dict(moment) for moment in moments] == [
            {row * COLS + col: seat for seat in (0, 1) for row, col in position.insects[seat]}
            for position in played.positions()
        ]


def test_the_final_is_revealed_a_key_at_a_time(page, results):
    page.click("[data-tab=final]")
    page.keyboard.press("Space")
    page.reload()
    assert page.locator("#final .piece").count() == 1
    page.evaluate("(by) => reveal(by)", sum(len(one.actions) + 1 for one in results.final) - 3)
    page.keyboard.press("ArrowRight")
    assert page.is_hidden("#crown")
    page.keyboard.press("Space")
    assert page.inner_text("#crown .title") == f"{results.champion.name} wins the tournament!"


def test_a_key_stops_a_final_that_is_playing_by_itself(page):
    page.click("[data-tab=final]")
    page.click("#final .play")
    page.locator("#final .piece").nth(1).wait_for()
    page.keyboard.press("Space")
    assert (page.inner_text("#final .play"), page.evaluate("finalTimer")) == ("Play", None)


def test_a_learners_page_opens_where_the_round_turned(page, tmp_path):
    page.goto((tmp_path / "learners" / "Amara.html").as_uri())
    assert "Better:" in page.inner_text(".turn")
    assert page.locator(".tile.better").count() >= 1
    page.click(".on-one")
    assert page.inner_text(".story").startswith("Amara")
    assert page.locator(".tile.better").count() == 0
