"""A lesson in the lesson view, as a learner at a small laptop meets it."""

import time

from browser.pages import KERNEL, PANEL, NotebookPage
from browser.servers import PATIENCE
from playwright.sync_api import expect

SMALL_LAPTOP = {"viewport": {"width": 1366, "height": 650}, "reduced_motion": "reduce"}
ACTIVE = f"{PANEL}.content.activeCell"

# Which of these elements the window doesn't show whole, or shows with something else on top.
UNSEEN = """(elements) => elements.filter((element) => {
    const {left, top, right, bottom} = element.getBoundingClientRect();
    const spots = [[(left + right) / 2, top + 2], [(left + right) / 2, bottom - 2]];
    const isShown = ([x, y]) => element.parentElement?.contains(document.elementFromPoint(x, y));
    return left < 0 || right > innerWidth + 1 || !spots.every(isShown);
}).map((element) => `${element.tagName}.${element.className}: ${element.textContent.slice(0, 40)}`)"""


class LessonPage(NotebookPage):
    @property
    def selected(self):
        """The selected cell, as it would be saved."""
        return self.page.evaluate(f"{ACTIVE}.model.toJSON()")

    @property
    def part(self):
        return self.page.locator(".kit-front [aria-current=step] .kit-part-name").text_content()

    def with_id(self, id):
        find = f"(id) => {PANEL}.content.widgets.find((cell) => cell.model.id === id).node"
        self.page.evaluate(f"(id) => ({find})(id).setAttribute('data-cell', id)", id)
        return self.page.locator(f".kit-front [data-cell='{id}']")

    def press_on(self):
        """Shift+Enter, after a guess where one is asked for. Returns the cell that was selected."""
        cell = self.selected
        if self.page.evaluate("document.activeElement.matches('.kit-guess input')"):
            self.page.keyboard.type("4")
        self.shift_enter()
        return self.with_id(cell["id"])

    def go_down_to(self, text):
        for _ in range(60):
            if self.selected["cell_type"] == "code" and text in self.selected["source"]:
                return self.with_id(self.selected["id"])
            self.press_on()
        raise AssertionError(f"Shift+Enter never came to {text}")

    def write(self, source):
        """Replace the selected answer, with no click."""
        self.page.keyboard.type("x")
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def unseen(self, *locators):
        """What is out of view once the page has come to rest, of all that the locators find."""
        deadline = time.monotonic() + PATIENCE / 8
        while found := [one for locator in locators for one in locator.evaluate_all(UNSEEN)]:
            if time.monotonic() > deadline:
                break
            self.page.wait_for_timeout(100)
        return found

    def restart_kernel(self):
        self.ask(f"() => {PANEL}.sessionContext.restartKernel()")
        self.page.wait_for_function(f"{KERNEL}.connectionStatus === 'connected'")


def check_behind_a_syntax_error(notebook, name):
    """Shift+Enter twice on an answer with no colon, while Python is busy. Returns the check's cell."""
    at = notebook.sources().index(f"kit.check({name})")
    notebook.type_into(at - 1, f"def {name}(start, occupied)\n    return set()")
    notebook.page.evaluate(f"void {KERNEL}.requestExecute({{code: 'import time; time.sleep(2)'}})")
    notebook.page.keyboard.press("Shift+Enter")
    notebook.page.keyboard.press("Shift+Enter")
    expect(notebook.cell_as_it_lies(at - 1)).to_contain_text("needs a colon")
    return notebook.cell_as_it_lies(at)
