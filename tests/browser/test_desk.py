"""The teacher's desk in the site: two weeks of Moodle, a reload, no network, and the next person's visit."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import sites
from browser.desks import DeskTab
from classroom.builders import IN_BOUNDS, NEIGHBORS, SWAPPED, moodle_week, rows_of
from playwright.sync_api import expect

from kit.authoring.site.write import write_site

BOT = "def my_bot(view):\n    return view.actions()[{}]"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    write_site(site := tmp_path_factory.mktemp("desk") / "site", lessons=["1,9"])
    with sites.Host(site) as serving:
        yield serving


def violations(tab):
    found = Axe().run(tab.page).response["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in found]


def test_a_term_at_the_desk(chromium, host, tmp_path):
    first = moodle_week(tmp_path, 1, "01_board", {"Ada Żak": [IN_BOUNDS], "Bo Lind": [SWAPPED]})
    second = moodle_week(tmp_path, 2, "01_board", {"Ada Żak": [IN_BOUNDS, NEIGHBORS], "Bo Lind": None})
    bots, _sheet = moodle_week(
        tmp_path, 3, "09_memory_bot", {"Ada Żak": [BOT.format(0)], "Bo Lind": [BOT.format(-1)]}
    )
    with sites.computer(chromium) as context:
        tab = DeskTab(context, host.url)
        tab.drop(*first)
        tab.push("Mark them for 1.1")
        tab.sees("Sheet to upload, for 1.1")
        assert violations(tab) == []
        tab.page.get_by_role("button", name="Bo Lind").press("Enter")
        expect(tab.page.get_by_label("Your own mark")).to_be_focused()
        assert violations(tab) == []
        tab.page.keyboard.type("0.5\n")
        tab.sees("your mark")
        tab.sees("changes that are not downloaded")
        assert [row["Grade"] for row in rows_of(tab.download("Sheet to upload").read_bytes())] == ["10", "5"]

        other = DeskTab(context, host.url)
        other.sees("open in another tab")
        other.page.close()
        host.is_down = True
        tab.page.on("dialog", lambda dialog: dialog.accept())
        tab.page.reload()
        tab.sees("your mark")
        tab.page.locator("#which").select_option("1.2")
        tab.sees("Worksheet")
        with context.expect_page() as opened:
            tab.push("Answers")
        expect(opened.value.locator(".number:visible")).to_have_text(["1"], timeout=90_000)
        opened.value.close()
        assert b"1-key.html" in tab.download("Tests").read_bytes()
        tab.drop(*second)
        tab.sees("Sheet to upload, for 1.2")
        results = tab.results()
        assert [list(row.values()) for row in rows_of(results["markbook.csv"])] == [
            ["Ada Żak", "1", "1", "2", "2"],
            ["Bo Lind", "0.5", "", "0.5", "2"],
        ]
        assert {"report.html", "term/Ada Żak.html", "upload/feedback.zip"} <= results.keys()

        tab.page.get_by_text("Tournament", exact=True).click()
        tab.page.locator("#bots").set_input_files(bots)
        with context.expect_page(timeout=600_000) as opened:
            tab.push("Open the projector's page")
        expect(opened.value.get_by_role("heading", name="Tactic Flower tournament")).to_be_visible()

        tab.page.close()
        stranger = DeskTab(context, host.url)
        stranger.sees("Copy the class's link")
        expect(stranger.page.get_by_text("Ada")).to_have_count(0)
