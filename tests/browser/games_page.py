"""A player on the games page, and what must hold there both in the site and under Voilà."""

import json

from browser.pages import BoardOnPage
from browser.person import Person
from playwright.sync_api import expect

from kit.authoring import lesson_files
from kit.flower.display.table import middle

SMALL_LAPTOP = {"viewport": {"width": 1366, "height": 650}}
HOUSE_RULE = "def place_targets(occupied):\n    return {(0, 0)} - set(occupied)"
CORNER_ONLY = lesson_files.as_text(
    [{"cell_type": "code", "id": "a", "metadata": {}, "source": HOUSE_RULE, "outputs": []}]
)
IS_IN_VIEW = """(element) => {
    const { top, left, bottom, right } = element.getBoundingClientRect();
    return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
}"""


class GamesTab:
    def __init__(self, page):
        self.page, self.person = page, Person(page)
        self.root = page.locator(".kit-games")
        self.teach = self.root.get_by_label("Teach me the game first")
        self.own_rules = self.root.locator(".kit-own")

    def pick(self, label):
        self.person.click(self.root.get_by_label(label).first)

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def start(self, label="Play", *, teach=False):
        if self.teach.is_checked() != teach:
            self.person.click(self.teach)
        self.person.click(self.button(label))
        return self.board()

    def board(self):
        self.page.wait_for_function("document.documentElement.dataset.kitScreen === 'board'", polling=50)
        board = BoardOnPage(self.person, self.page.locator(".kit-board"))
        board.wait_until_drawn()
        return board

    def matches(self):
        stored = self.page.evaluate("sessionStorage.getItem(`kit games ${location.pathname}`)")
        return json.loads(stored)["matches"]

    def out_of_view(self, selector):
        shown = self.page.locator(selector).filter(visible=True).all()
        assert shown
        return [one.evaluate("one => one.outerHTML") for one in shown if not one.evaluate(IS_IN_VIEW)]

    def accessibility_faults(self):
        return BoardOnPage(self.person, self.root).accessibility_faults()

    def place(self, board, tile):
        """Returns the board in words, once the insect is on it."""
        before = board.text.inner_text()
        board.click(*middle(tile))
        expect(board.text).not_to_have_text(before)
        return board.text.inner_text()

    def plays_reloads_and_goes_back(self):
        self.pick("A friend")
        self.page.keyboard.type("ddxa1")
        assert self.out_of_view(".kit-games :is(label, button)") == []
        assert self.accessibility_faults() == []
        board = self.start()
        assert self.out_of_view(".kit-board :is(canvas, button)") == []
        assert board.box()["height"] > 550
        position = self.place(board, (1, 2))

        self.person.click(self.root.get_by_role("heading"))
        self.page.keyboard.type("ddxa1")
        expect(board.canvas).to_be_focused()
        expect(self.root.get_by_role("heading")).to_have_text("Tactic Flower")
        self.page.reload()
        expect(self.board().text).to_have_text(position)

        self.page.go_back()
        expect(self.root.get_by_label("A friend")).to_be_checked()
        expect(board.root).to_have_count(0)
        expect(self.button("Go on with the match")).to_be_focused()
        self.page.keyboard.press("Enter")
        expect(self.board().text).to_have_text(position)
        self.person.double_click(self.button("Games"))
        expect(self.button("New match")).to_be_visible()

    def plays_on_the_corner_rule(self, *, sign_in=lambda: None):
        self.pick("Play on my rules")
        sign_in()
        expect(self.root.get_by_text("Rules that are yours: 1 of 22")).to_be_in_viewport()
        expect(self.own_rules).to_have_text(["✓place_targets"])
        assert self.accessibility_faults() == []
        board = self.start("New match")
        empty, asked = board.text.inner_text(), board.message.inner_text()
        board.click(*middle((1, 2)))
        expect(board.message).not_to_have_text(asked)
        expect(board.text).to_have_text(empty)
        self.place(board, (0, 0))
