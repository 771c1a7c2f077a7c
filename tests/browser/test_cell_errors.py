"""The page loads the extension, so even a first cell's error is explained, also after a restart."""

from browser.lesson_view import SMALL_LAPTOP, LessonPage
from playwright.sync_api import expect

from kit.authoring import lesson_files

LESSON = lesson_files.shipped_folder() / "01_board.ipynb"


def is_explained(lesson, at):
    lesson.type_into(at, "cells = [(0, 1)]\npritn(cells)")
    lesson.run_cell(at)
    cell = lesson.cell_as_it_lies(at)
    expect(cell.locator(".kit-sentence")).to_contain_text("Did you mean print?")
    expect(cell.locator("pre:visible", has_text="NameError: name 'pritn' is not defined")).to_have_count(1)
    expect(cell.get_by_text("Traceback")).to_be_hidden()
    lesson.person.click(cell.locator("summary"))
    expect(cell.get_by_text("Traceback")).to_be_visible()


def test_a_first_cells_error_is_explained(open_notebook):
    opened = open_notebook(LESSON, run=False, **SMALL_LAPTOP)
    lesson = LessonPage(opened.page, opened.file)
    at = next(at for at, source in enumerate(lesson.sources()) if "import kit" in source)
    is_explained(lesson, at)
    lesson.restart_kernel()
    is_explained(lesson, at)
    expect(lesson.cell_as_it_lies(at).locator(".jp-InputPrompt")).to_contain_text("[1]")


def test_another_notebook_keeps_its_plain_traceback(open_notebook):
    notebook = open_notebook(["import kit", "pritn(1)"])
    expect(notebook.output(1).get_by_text("Traceback")).to_be_visible()
