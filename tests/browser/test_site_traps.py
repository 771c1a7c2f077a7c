"""The site on awkward hosts, behind a filter and in an old browser, and a Python that is hard to stop."""

import re

import pytest
from browser import sites
from browser.lesson_view import check_behind_a_syntax_error
from browser.pages import PANEL
from browser.sites import Tab
from playwright.sync_api import expect

from kit.authoring.site import write
from kit.flower.display.table import middle

LESSON = "lab/index.html?path=03_jump_chains.ipynb"
ISOLATING = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}
ENDLESS = (
    "def jump_targets(start, occupied):\n    return max([start], key=lambda c: jump_targets(c, occupied))"
)


@pytest.fixture(scope="module")
def folder(chromium, tmp_path_factory):
    made = tmp_path_factory.mktemp("host")
    write.write_site(made, lessons=["3"])
    (made / "filter.html").write_text("<!DOCTYPE html><h1>Not allowed at this school</h1>", encoding="utf-8")
    return made


@pytest.fixture
def host(folder):
    with sites.Host(folder) as running:
        yield running


@pytest.fixture
def computer(chromium):
    with sites.computer(chromium) as context:
        yield context


def test_after_the_first_page_alone_a_lesson_opens_offline_and_its_progress_shows(host, computer):
    tab = Tab(computer, host.url)
    expect(tab.page.locator("body")).to_have_attribute("data-offline", "ready")
    assert sum(size for _path, size in host.sent) < 12e6
    host.is_down = True
    missing = []
    computer.on("requestfailed", lambda one: "ABORTED" in one.failure or missing.append(one.url))
    tab.person.click(tab.page.get_by_role("heading", name="Jump chains"))
    tab.wait_until_ready()
    answer = (
        "def two_jumps(start, occupied):\n    one = flower.single_jumps\n    first = one(start, occupied)\n"
    )
    answer += "    return first.union(*[one(cell, occupied) for cell in first])"
    tab.type_into(tab.index_of("def two_jumps("), answer)
    tab.run_cell(check := tab.index_of("kit.check(two_jumps)"))
    expect(tab.output(check)).to_contain_text("passed!")
    tab.run_cell(board := tab.index_of('"jump_targets": two_jumps'))
    tab.board(board)
    assert [url for url in missing if "/build/" in url or "/extensions/" in url] == []  # See LAB_CHUNKS.
    tab.save()

    tab.page.goto(host.url)
    expect(tab.page.locator(".kit-state")).to_have_text(re.compile(r"^Passed: 1 of \d+$"))
    tab.person.click(tab.page.get_by_role("link", name="Go on: Jump chains, part 2"))
    tab.wait_for_notebook()
    assert tab.page.evaluate(f"{PANEL}.content.activeCellIndex") >= check


@pytest.mark.parametrize("file", ["pyodide.asm.wasm", "kit.zip", "bundle.js", "page.js", "kit-site.json"])
def test_a_file_that_a_filter_holds_back_is_named(host, computer, file):
    host.filtered = (file,)
    tab = Tab(computer, f"{host.url}/{LESSON}")
    expect(tab.page.get_by_text("filter may be blocking it")).to_be_visible()


def test_a_lesson_can_be_read_and_typed_in_before_jupyterlab_is_up(host, computer):
    host.held_back = ("bundle.js",)
    tab = Tab(computer, f"{host.url}/{LESSON}&part=3.2")
    expect(tab.page.get_by_role("heading", name="Jump again")).to_be_in_viewport()
    tab.person.click(tab.page.get_by_role("textbox", name="My code").first)
    tab.page.keyboard.press("ControlOrMeta+End")
    tab.page.keyboard.type("\nbefore = ")
    host.held_back = ()
    tab.wait_for_notebook().page.keyboard.type("after")
    assert sum(source.endswith("\n    before = after") for source in tab.sources()) == 1
    expect(tab.page.get_by_text("before = after")).to_be_in_viewport()


def test_safari_is_said_to_forget(host, computer):
    computer.add_init_script("Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})")
    expect(Tab(computer, host.url).page.get_by_text("seven days")).to_be_visible()


class TestAnOldBrowserOnAnAwkwardHost:
    @pytest.fixture(scope="class")
    @classmethod
    def tab(cls, folder, chromium):
        with sites.Host(folder) as host, sites.computer(chromium) as context:
            host.headers, host.unknown_types = ISOLATING, (".mjs", ".wasm")
            context.add_init_script("delete AbortSignal.any; delete Promise.withResolvers")
            tab = Tab(context, f"{host.url}/{LESSON}").wait_until_ready()
            tab.own = tab.index_of("def tile_behind(")
            yield tab

    def start(self, tab, source):
        tab.type_into(tab.own, source)
        tab.page.keyboard.press("ControlOrMeta+Enter")
        return tab.cell_as_it_lies(tab.own).locator(".jp-OutputArea")

    def test_a_board_takes_clicks_and_closes_when_its_cell_runs_again(self, tab):
        tab.python("open('numbers.py', 'w').write('1 / 0'); open('decimal.py', 'w').write('1 / 0')")
        self.start(tab, "import decimal\nboards = [*globals().get('boards', []), flower.play()]\nboards[-1]")
        board = tab.board(tab.own)
        before = board.message.inner_text()
        board.click(*middle((0, 0)))
        expect(board.message).not_to_have_text(before)
        tab.run_cell(tab.own)
        assert tab.python("print([board.comm is None for board in boards])") == "[True, False]"

    @pytest.mark.parametrize("waiting", ["import time; time.sleep(600)", "while True: input('Who?')"])
    def test_stop_ends_a_wait_and_python_keeps_its_names(self, tab, waiting):
        output = self.start(tab, f"kept = 42\nprint('started')\n{waiting}")
        expect(output).to_contain_text("started")
        tab.person.click(tab.cell_as_it_lies(tab.own).locator(".kit-run"))
        expect(output).to_contain_text("You stopped this cell.")
        expect(output).not_to_contain_text("%tb")
        assert tab.python("print(kept)") == "42"

    def test_exit_ends_its_cell_alone(self, tab):
        expect(self.start(tab, "exit()\nprint('after')")).to_have_text("exit() has ended this cell.")

    def test_a_check_that_waits_behind_an_error_answers(self, tab):
        check = check_behind_a_syntax_error(tab, "single_jumps")
        expect(check.locator(".kit-sentence")).to_contain_text("needs a colon")
        expect(tab.page.locator(".kit-stop")).to_be_hidden()

    def test_a_check_names_endless_recursion_through_c(self, tab):
        expect(self.start(tab, f"{ENDLESS}\nkit.check(jump_targets)")).to_contain_text("calling itself")

    def test_a_python_that_dies_starts_again(self, tab):
        self.start(tab, f"{ENDLESS}\nimport sys\nsys.setrecursionlimit(10**6)\njump_targets((0, 0), set())")
        expect(tab.page.get_by_text("Python has crashed")).to_be_visible()
        assert tab.wait_until_ready().python("print(6 * 7)") == "42"
