import re
import threading
from concurrent.futures import ThreadPoolExecutor

from classroom.builders import IN_BOUNDS, SWAPPED, grade, in_bounds_that, notebook, wait_until, write, zipped
from playwright.sync_api import expect

from kit.classroom.grade import Options
from kit.classroom.markbook.assignments import named_by
from kit.classroom.markbook.book import TERM, Markbook
from kit.classroom.markbook.record import Attempt, Record
from kit.classroom.markbook.standing import progress_of
from kit.classroom.reports.feedback import term_page
from kit.classroom.results import Mark
from kit.classroom.watch import watch_class
from kit.tutor import catalog
from kit.tutor.lessons import of_the_course


def test_the_report_draws_the_mistakes_and_hides_every_name(chromium, tmp_path):
    from axe_playwright_python.sync_playwright import Axe  # Importing it needs a UTF-8 locale.

    files = {
        "Abel.ipynb": notebook(SWAPPED),
        "Berta.ipynb": notebook(in_bounds_that("print('Berta was here')", "return")),
        "Dan.ipynb": notebook(in_bounds_that("dans_best = 1", "dans_bets")),
        "<i>Cyril.ipynb": b"",
        "Zofia.ipynb": notebook(IN_BOUNDS),
    }
    graded = grade(write(tmp_path, {"class.zip": zipped(files)}), tmp_path / "out", "--lesson", "1")
    page = chromium.new_page()
    page.goto((graded.out / "report.html").as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert not Axe().run(page).response["violations"]
    grid = page.get_by_role("region", name="Every student's exercises")
    expect(grid.get_by_role("rowheader")).to_have_text(["<i>Cyril", "Abel", "Berta", "Dan", "Zofia"])

    grid.get_by_role("row", name="Abel").get_by_role("button").click()
    expect(page.locator("dialog .listing")).to_contain_text("cell[0] < 5")
    expect(page.locator("dialog img")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_label("Hide names").check()
    page.reload()
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert not [
        name for name in ("Abel", "Berta", "Cyril", "dans_", "Zofia") if name in page.inner_text("body")
    ]
    expect(page.get_by_role("row", name="Student 1")).to_contain_text("✓")

    page.get_by_label("Hide names").uncheck()
    grid.get_by_role("link", name="Berta").click()
    expect(page.locator(".case")).to_contain_text("Berta was here")
    assert not Axe().run(page).response["violations"]


def test_the_whole_course_fits_the_width_of_a4(chromium, tmp_path):
    write(tmp_path, {"Zofia.ipynb": notebook(SWAPPED)})
    graded = grade(tmp_path / "Zofia.ipynb", tmp_path / "out", "--lesson", ",".join(map(str, range(1, 13))))
    page = chromium.new_page(viewport={"width": 703, "height": 1000})  # A4, less the margins.
    page.goto((graded.out / "report.html").as_uri())
    page.emulate_media(media="print")
    last = page.get_by_role("columnheader").last.bounding_box()
    assert last["x"] + last["width"] <= 703


def test_a_report_on_the_whole_course_is_one_page(chromium):
    book = Markbook()
    learner = book.register.add("Zofia Żak")
    parts = [part.id for one in of_the_course().values() for part in one.parts if part.exercises]
    attempts = {name: [Attempt(Mark("passed", ""), when=1.8e9)] for name in catalog.everything()}
    book.records[learner.key] = Record(attempts)
    book.set_mark(learner.key, TERM, None, "A careful worker, who helps others. " * 6)
    page = chromium.new_page()
    for part in parts:
        book.assignments.append(named_by([part]))
        if len(book.assignments) % 4 == 0 or part == parts[-1]:
            page.set_content(term_page(book, progress_of(book, learner)).decode())
            assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1, part


def test_the_live_view_changes_in_place_and_says_when_it_has_stopped(chromium, tmp_path):
    homes = write(tmp_path / "homes", {f"{name}/01_board.ipynb": notebook(SWAPPED) for name in ("ana", "bo")})
    options, stop = Options([homes], tmp_path / "out", ["1"], hide_names=True), threading.Event()
    with ThreadPoolExecutor() as pool:
        watching = pool.submit(watch_class, options, print, stop)
        try:
            wait_until((options.out / "report.html").exists)
            page = chromium.new_page(viewport={"width": 1366, "height": 650})
            page.goto((options.out / "report.html").as_uri())
            page.get_by_label("Hide names").uncheck()
            expect(page.locator("article")).to_contain_text("2 of 2")
            page.get_by_text("Who?").click()
            scrolled = page.evaluate("scrollY")
            write(homes, {"ana/01_board.ipynb": notebook(IN_BOUNDS)})
            expect(page.locator("article details[open] p")).to_have_text("bo")
            expect(page.get_by_text("Who?")).to_be_focused()
            expect(page.get_by_label("Hide names")).not_to_be_checked()
            page.wait_for_function("top => scrollY === top", arg=scrolled)
            expect(page.get_by_text("The class right now")).to_be_visible()
        finally:
            stop.set()
    watching.result()
    expect(page.get_by_text("The live view has stopped")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Class report")
