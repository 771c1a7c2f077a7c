from classroom.builders import IN_BOUNDS, SWAPPED, grade, in_bounds_that, notebook, write, zipped
from playwright.sync_api import expect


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
