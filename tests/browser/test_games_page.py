"""The games page in the site. test_deployment.py has it under Voilà."""

import json
from pathlib import Path

import pytest
from browser import sites
from browser.games_page import CORNER_ONLY, SMALL_LAPTOP, GamesTab
from browser.person import PHONE
from playwright.sync_api import expect

from kit.authoring.site.write import write_site

SAMPLE = Path(__file__).parent.parent / "data" / "games_page_v1.json"
GIVE_WORK = """async ([name, notebook]) => {
    const { Learner } = await import("./kit/storage.js"), { model } = await import("./kit/work.js");
    await Learner.create(name).change(notebook ? [model("mine.ipynb", JSON.parse(notebook), "json")] : []);
}"""


@pytest.fixture(scope="module")
def host(chromium, tmp_path_factory):
    write_site(folder := tmp_path_factory.mktemp("site"), lessons=["1"], say=lambda words: None)
    with sites.Host(folder) as host:
        yield host


@pytest.fixture(scope="module")
def computer(chromium):
    """One for all tests, since a first visit is slow. It has a mouse and a touch screen."""
    with sites.computer(chromium, **SMALL_LAPTOP, has_touch=True) as context:
        yield context


@pytest.fixture
def games(host, computer):
    home = sites.Tab(computer, host.url)
    expect(home.page.locator("#kit-safety")).not_to_be_empty()
    home.page.locator("body[data-offline]").wait_for(state="attached")
    home.person.click(home.page.get_by_role("link", name="Play now"))
    games = GamesTab(home.page)
    expect(games.button("Play")).to_be_visible()
    yield games
    home.page.evaluate("localStorage.clear()")
    home.page.close()


def test_three_people_and_a_bot_sit_round_a_phone_and_are_taught_once(games):
    games.page.set_viewport_size(PHONE["viewport"])
    games.person.tap(games.root.get_by_label("Blue Banana").first)
    for seat, who in {2: "A person", 4: "Hard bot", 5: "A person"}.items():
        games.root.get_by_label(f"Seat {seat}").select_option(label=who)
    assert games.out_of_view(".kit-games :is(label, button)") == []
    assert games.accessibility_faults() == []
    expect(games.teach).to_be_checked()
    board = games.start(teach=True)
    assert games.matches()["banana"]["choice"] == {"people": 3, "bots": ["hard"], "teach": True}
    assert board.box()["width"] > 350
    assert games.out_of_view(".kit-board :is(canvas, button)") == []
    board.push("Skip")
    expect(board.button("Skip")).to_have_count(0)
    games.person.tap(games.button("Games"))
    expect(games.teach).not_to_be_checked()
    games.person.tap(games.root.get_by_label("Tactic Flower").first)
    expect(games.teach).to_be_checked()
    games.page.go_back()
    expect(games.page.get_by_role("link", name="Play now")).to_be_visible()


def test_what_is_ticked_before_the_script_arrives_holds(host, chromium, monkeypatch):
    monkeypatch.setattr(host, "held_back", ("games.js",))
    with sites.computer(chromium, **SMALL_LAPTOP) as context:
        games = GamesTab(context.new_page())
        games.page.goto(f"{host.url}/games.html", wait_until="commit")
        games.pick("Teach me the game first")
        games.pick("Play on my rules")
        expect(games.button("Play")).to_be_disabled()
        host.held_back = ()
        expect(games.button("Play")).to_be_enabled()
        expect(games.teach).not_to_be_checked()
        expect(games.root.locator(".kit-rules")).to_be_visible()


def test_what_is_picked_before_the_script_arrives_outweighs_what_is_remembered(host, chromium, monkeypatch):
    monkeypatch.setattr(host, "held_back", ("games.js",))
    stored = json.loads(SAMPLE.read_bytes())
    stored["form"] = {"game": "flower", "opponent": "hard", "seat2": "hard", "seat3": "medium"}
    with sites.computer(chromium, **SMALL_LAPTOP) as context:
        games = GamesTab(context.new_page())
        games.page.goto(f"{host.url}/games.html", wait_until="commit")
        games.pick("A friend")
        games.pick("Blue Banana")
        games.page.evaluate(
            "text => sessionStorage.setItem('kit games /games.html', text)", json.dumps(stored)
        )
        host.held_back = ()
        expect(games.root.locator("[name=play]")).to_be_enabled()
        chosen = games.page.evaluate("Object.fromEntries(new FormData(document.querySelector('form')))")
        assert [chosen[name] for name in stored["form"]] == ["banana", "person", "hard", "medium"]


def test_a_stored_match_goes_on_offline_and_a_damaged_one_says_so(games, host):
    stored = json.loads(SAMPLE.read_bytes())
    stored["matches"]["banana"] = {**stored["matches"]["flower"], "kept": {"format": 99}}
    script = """(stored) => {
        const player = JSON.parse(localStorage.getItem("kit /")).current;
        sessionStorage.setItem("kit games /games.html", JSON.stringify({ ...stored, player }));
    }"""
    games.page.evaluate(script, stored)
    host.is_down = True
    try:
        games.page.reload()
        expect(games.start("Go on with the match").text).to_contain_text("(1, 2): a butterfly, a daisy.")
        games.page.go_back()
        games.pick("Blue Banana")
        games.person.click(games.button("Go on with the match"))
        expect(games.root.get_by_role("alert")).to_have_text("That match can't go on. Start a new one.")
        expect(games.button("Play")).to_be_visible()
    finally:
        host.is_down = False


def test_a_match_is_kept_and_own_rules_are_never_anothers(games):
    games.plays_reloads_and_goes_back()
    games.page.evaluate(GIVE_WORK, ["Ben", None])
    games.page.evaluate(GIVE_WORK, ["Zofia", CORNER_ONLY])
    who = games.page.get_by_role("dialog")

    def come_later():
        games.page.evaluate("sessionStorage.removeItem('kit /')")

    come_later()
    games.plays_on_the_corner_rule(sign_in=lambda: games.person.click(who.get_by_text("Zofia")))
    come_later()
    games.page.reload()
    games.person.click(who.get_by_text("Ben"))
    games.pick("Play on my rules")
    expect(games.root.get_by_text("Rules that are yours: 0 of 22")).to_be_visible()
    expect(games.button("Go on with the match")).to_have_count(0)
