"""The course in `kit start` at 1366x650, with only Shift+Enter and typing, each part in a fresh kernel."""

import re
from collections import Counter

import nbformat
import pytest
from browser import servers
from browser.lesson_view import SMALL_LAPTOP, LessonPage
from browser.pages import PANEL
from browser.sites import SOLUTIONS
from playwright.sync_api import expect

from kit.tutor import lessons

LESSONS = list(lessons.of_the_course().values())
MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
SOLVED = re.compile(r"^( +)### BEGIN SOLUTION.*?### END SOLUTION", re.MULTILINE | re.DOTALL)
OUTPUTS = f"(id) => {PANEL}.content.widgets.find((cell) => cell.model.id === id).model.outputs.toJSON()"


class Learner:
    """Notes all that is out of view after a cell has run."""

    def __init__(self, page):
        self.lesson = LessonPage(page, None)
        self.faults, self.counts = [], Counter()

    def take(self, part, answers):
        """Go down the part. A mistake is made only in exercises, since they have the largest reports."""
        lesson, answer, cell = self.lesson, None, {"id": None}
        while cell["id"] != part.cells[-1]:
            cell = lesson.selected
            if cell["id"] in answers:
                answer, solved = cell["id"], answers[cell["id"]]
                is_wrong = any(f"def {name}(" in solved for name in part.exercises)
                lesson.write(MARKER.sub("", SOLVED.sub(r"\1return set()", solved) if is_wrong else solved))
            if not (answer and re.fullmatch(r"kit\.check\(\w+\)", cell["source"])):
                self.run(cell)
                continue
            if is_wrong:
                self.run(cell, lesson.with_id(answer).locator(".jp-InputArea-editor"))
                self.mend(answer, MARKER.sub("", solved), back_to=cell["id"])
            verdict = self.run(cell).locator("[data-kit-status]")
            if verdict.get_attribute("data-kit-status") != "passed":
                self.faults.append(f"{cell['id']}: {verdict.inner_text()}")
            answer = None

    def mend(self, answer, source, back_to):
        lesson = self.lesson
        for _ in range(10):
            if lesson.selected["id"] == answer:
                break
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


@pytest.fixture(scope="module")
def course(chromium, tmp_path_factory):
    """One learner goes through all the lessons, in one tab."""
    folder = tmp_path_factory.mktemp("course")
    with servers.Server(folder, "start") as server, chromium.new_context(**SMALL_LAPTOP) as context:
        context.set_default_timeout(servers.PATIENCE * 1000)
        yield server, context.new_page()


@pytest.mark.parametrize("about", LESSONS, ids=lambda about: about.name)
def test_every_verdict_and_board_of_every_part_is_in_view(course, about):
    server, page = course
    learner, file = Learner(page), f"{about.name}.ipynb"
    if file not in page.url:  # The last lesson's button has led elsewhere, or this is the first.
        page.goto(f"{server.url}/lab/tree/{file}?token={server.token}")
    learner.lesson.wait_until_ready()
    solved = nbformat.read(SOLUTIONS / file, 4).cells
    answers = {cell.id: cell.source for cell in solved if MARKER.search(cell.source)}
    for part in about.parts:
        page.wait_for_url(f"**/{file}?part={part.id}")
        if part is not about.parts[0]:
            learner.lesson.restart_kernel()
        learner.take(part, answers)
        leads_on = page.locator(".kit-front .kit-ending-card .kit-main")
        if leads_on.count():
            expect(leads_on).to_be_focused()
            page.keyboard.press("Shift+Enter")
            page.wait_for_url(lambda url, part=part: not url.endswith(f"part={part.id}"))
    server.end_session(file)
    assert learner.faults == []
    assert learner.counts["verdicts"] >= sum(len(part.tasks + part.exercises) for part in about.parts)
    if about.name == "03_jump_chains":
        assert all(learner.counts[sight] for sight in ("boards", "pictures", "buttons"))
