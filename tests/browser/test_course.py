"""The course in `kit start` at 1366x650, with only Shift+Enter and typing, each part in a fresh kernel.

KIT_TEST_LESSONS=03,04 takes only those lessons.
"""

import os
import re
from collections import Counter

import nbformat
from browser import servers
from browser.lesson_view import SMALL_LAPTOP, LessonPage
from browser.pages import PANEL
from browser.sites import SOLUTIONS
from playwright.sync_api import expect

from kit.tutor import lessons

CHOSEN = os.environ.get("KIT_TEST_LESSONS", "")
LESSONS = [
    lesson
    for name, lesson in lessons.of_the_course().items()
    if not CHOSEN or name.partition("_")[0] in CHOSEN.split(",")
]
MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
SOLVED = re.compile(r"^( +)### BEGIN SOLUTION.*?### END SOLUTION", re.MULTILINE | re.DOTALL)
OUTPUTS = f"(id) => {PANEL}.content.widgets.find((cell) => cell.model.id === id).model.outputs.toJSON()"


class Learner:
    """Gets each answer wrong once, and then right. Notes all that is out of view after a cell has run."""

    def __init__(self, page):
        self.lesson = LessonPage(page, None)
        self.faults, self.counts = [], Counter()

    def take(self, part, answers):
        lesson, answer = self.lesson, None
        while True:
            cell = lesson.selected
            if cell["id"] in answers:
                answer = cell["id"]
                lesson.write(MARKER.sub("", SOLVED.sub(r"\1return set()", answers[answer])))
            if re.fullmatch(r"kit\.check\(\w+\)", cell["source"]) and answer:
                self.fail_and_mend(cell, answer, MARKER.sub("", answers[answer]))
                answer = None
            elif answer and cell["cell_type"] == "code" and cell["id"] != answer:
                self.mend(answer, MARKER.sub("", answers[answer]), back_to=cell["id"])
                answer = None
            else:
                self.run(cell)
            if cell["id"] == part.cells[-1] and lesson.selected["id"] == cell["id"]:
                return

    def fail_and_mend(self, check, answer, source):
        code = self.lesson.with_id(answer).locator(".jp-InputArea-editor")
        self.run(check, code)
        self.mend(answer, source, back_to=check["id"])
        status = self.run(check).locator("[data-kit-status]").get_attribute("data-kit-status")
        if status != "passed":
            self.faults.append(f"{check['id']}: {status}")

    def mend(self, answer, source, back_to):
        lesson = self.lesson
        lesson.page.evaluate("document.activeElement.closest('.jp-Cell')?.focus({preventScroll: true})")
        for _ in range(10):
            if lesson.selected["id"] != answer:
                lesson.page.keyboard.press("ArrowUp")
        assert lesson.selected["id"] == answer
        lesson.write(source)
        while lesson.selected["id"] != back_to:
            lesson.press_on()

    def run(self, cell, *also):
        shown = self.lesson.press_on()
        if cell["cell_type"] != "code":
            return shown
        outputs = self.lesson.page.evaluate(OUTPUTS, cell["id"])
        if "raises-exception" not in cell["metadata"].get("tags", ()):
            self.faults += [f"{cell['id']}: {one['evalue']}" for one in outputs if "evalue" in one]
        if "This board is asleep" in str(outputs):
            expect(shown.locator(".kit-board[data-ready]")).to_have_count(1)
            self.faults += shown.locator(
                ".kit-notice", has_text=re.compile("Your |problem")
            ).all_inner_texts()
        sights = {
            "verdicts": shown.locator("[data-kit-status] .kit-sentence").first,
            "pictures": shown.locator(".kit-drawn:visible"),
            "boards": shown.locator(".kit-board canvas, .kit-board .kit-message"),
            "buttons": shown.locator("button:visible", has_text="Next").first,
        }
        if "widget-view" in str(outputs):
            expect(shown.locator(".jupyter-widgets").first).to_be_attached()
        self.counts.update(name for name, sight in sights.items() if sight.count())
        self.faults += [f"{cell['id']}: {one}" for one in self.lesson.unseen(*sights.values(), *also)]
        return shown


def test_every_verdict_and_board_of_every_part_is_in_view(chromium, tmp_path):
    with servers.Server(tmp_path, "start") as server, chromium.new_context(**SMALL_LAPTOP) as context:
        context.set_default_timeout(servers.PATIENCE * 1000)
        learner = Learner(context.new_page())
        lesson, page = learner.lesson, learner.lesson.page
        for about in LESSONS:
            file = f"{about.name}.ipynb"
            if file not in page.url:  # The last lesson's button has led elsewhere, or this is the first.
                page.goto(f"{server.url}/lab/tree/{file}?token={server.token}")
            lesson.wait_until_ready()
            solved = nbformat.read(SOLUTIONS / file, 4).cells
            answers = {cell.id: cell.source for cell in solved if MARKER.search(cell.source)}
            for part in about.parts:
                page.wait_for_url(f"**/{file}?part={part.id}")
                if part is not about.parts[0]:
                    lesson.restart_kernel()
                learner.take(part, answers)
                leads_on = page.locator(".kit-front .kit-ending-card .kit-main")
                if leads_on.count():
                    expect(leads_on).to_be_focused()
                    page.keyboard.press("Shift+Enter")
                    page.wait_for_url(lambda url, part=part: not url.endswith(f"part={part.id}"))
            server.end_session(file)
        print(learner.counts)
        assert learner.faults == []
        assert learner.counts["verdicts"] >= 2 * sum(len(part.tasks) for one in LESSONS for part in one.parts)
        assert learner.counts["boards"] and learner.counts["pictures"]
