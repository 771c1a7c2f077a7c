"""The pages on paper and on a projector."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from kit.authoring.materials import pages

# The fullest pages of each kind, with the number of sheets that each should take.
SHEETS = {
    "0.1/worksheet": 1,
    "6.3/worksheet": 1,
    "0.1/plan": 4,
    "3.4/plan": 2,
    "0.1/answers": 2,
    "tests/3-papers": 4,
    "tests/banana-papers": 8,
    "games/flower": 2,
    "games/banana": 13,
    "games/flower-rules": 1,
    "games/banana-rules": 1,
}


@pytest.mark.parametrize("language", ["en", "pl", "cs"])
def test_pages_print_whole(chromium, tmp_path, language):
    options = ["--lesson", "0.1,3.4,6.3", "--seed", "2", "--language", language]
    subprocess.run([sys.executable, "-m", "kit", "materials", tmp_path, *options], check=True)
    with chromium.new_page() as page:
        for name, sheets in SHEETS.items():
            page.goto((tmp_path / f"{name}.html").as_uri())
            counts = [page.pdf(format=size).count(b"/Type /Page\n") for size in ("A4", "Letter")]
            assert counts == [sheets, sheets], name


# The pictures and words that stick out of their question, or out of their choice.
STRAYS = """() => [...document.querySelectorAll(".board, .cards, code")].filter((one) => {
    const room = one.closest(".choices > li, .question")?.getBoundingClientRect();
    return room && one.getBoundingClientRect().right > room.right + 2;
}).map((one) => one.closest(".question").innerText)"""


def test_nothing_sticks_out_of_its_question(chromium):
    written = pages.for_parts(pages.choose([]), 1)
    sheets = {name: page for name, page in written.items() if name.endswith("worksheet.html")}
    assert len(sheets) > 25
    with chromium.new_page() as page:
        for name, sheet in sheets.items():
            page.set_content(sheet.decode())
            assert page.evaluate(STRAYS) == [], name


def test_a_projector_shows_a_question_and_then_its_answer(chromium):
    with chromium.new_page(viewport={"width": 1366, "height": 650}) as page:
        page.set_content(pages.for_parts(pages.choose(["3.3"]), 1)["3.3/answers.html"].decode())
        for numbers in ("123", "456"):
            for number in numbers:
                expect(page.locator(".number:visible")).to_have_text([number])
                expect(page.locator(".key:visible")).to_have_count(0)
                page.keyboard.press("ArrowRight")
                expect(page.locator(".key:visible")).to_be_in_viewport(ratio=0.99)
                expect(page.locator(".choices:visible, .work:visible, .ask:visible").last).to_be_in_viewport(
                    ratio=0.99
                )
                page.keyboard.press("Space")
            # Neither one key more nor Show all leads to the exit ticket.
            page.get_by_role("button", name="Show all").click()
            expect(page.locator(".number:visible")).to_have_text(list(numbers))
            page.get_by_role("button", name="Show all").click()
            page.get_by_role("button", name="Exit ticket").click()
