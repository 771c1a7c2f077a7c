"""A real kernel knows its saved notebook."""

from playwright.sync_api import expect

from kit.tutor.saved_work.kernel import QUICK_SAVE

ANSWER = "def in_bounds(cell):\n    return 0 <= cell[0] < HEIGHT and 0 <= cell[1] < 5"
CELLS = ["import kit", "HEIGHT = 4", ANSWER, "kit.check(in_bounds)", "kit.progress()", "kit.pack()"]


def test_a_learner_is_told_when_the_kernel_and_the_saved_notebook_differ(open_notebook):
    lesson = open_notebook(CELLS)
    expect(lesson.output(5)).to_contain_text("Download")

    lesson.type_into(1, "# Not needed any more.")
    lesson.save()
    for index in 3, 4, 5:
        lesson.run_cell(index)
        expect(lesson.output(index)).to_contain_text("is run from the top")

    lesson.page.wait_for_timeout(1000 * QUICK_SAVE)  # Or the save could be a late one from before the run.
    lesson.type_into(2, ANSWER.replace("5", "6"))
    lesson.save()
    lesson.run_cell(3)
    expect(lesson.output(3)).to_contain_text("not yet")
    expect(lesson.output(3)).not_to_contain_text("passed")
