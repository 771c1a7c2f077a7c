"""The static site, below a sub-path of a plain host, as learners meet it."""

import csv
import json
import re
import shutil
import textwrap
import time
import zipfile
from pathlib import Path

import nbformat
import pytest
from browser import sites
from browser.pages import KERNEL, PANEL
from browser.servers import PATIENCE
from browser.sites import SOLUTIONS, Tab
from click.testing import CliRunner
from playwright.sync_api import expect

from kit.authoring import handout, lesson_files
from kit.cli import main
from kit.flower.display.table import middle

DATA = Path(__file__).parent.parent / "data"
EXERCISES = """
import kit
def double(number):
    return 2 * number
kit.add_exercise(kit.Exercise(double, lesson="doubles", cases=[(1,), (3,)], hints=["Two times."]))
"""
STORED = """async () => {
    const script = document.querySelector("script[src*='/can-run.js']");
    const { Learner, readList } = await import(new URL("storage.js", script.src));
    return JSON.stringify(await new Learner(readList().current).files());
}"""


def kit(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def publish(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kit.tutor.catalog._added", {})
        kit("site", *arguments)


@pytest.fixture(scope="module")
def host(chromium, tmp_path_factory):
    own, folder = tmp_path_factory.mktemp("teacher"), tmp_path_factory.mktemp("host")
    (own / "ours.py").write_text(EXERCISES, encoding="utf-8")
    source = "def double(number):\n    ### BEGIN SOLUTION\n    return 2 * number\n    ### END SOLUTION"
    cell = {"cell_type": "code", "id": "a", "metadata": {}, "source": source, "outputs": []}
    lesson_files.write(own / "doubles.ipynb", lesson_files.as_text([cell]))
    publish(folder / "class 8b", "--exercises", own / "ours.py")
    with sites.Host(folder) as host:
        host.site = f"{host.url}/class%208b/"
        yield host


@pytest.fixture
def computer(chromium):
    with sites.computer(chromium) as context:
        yield context


def home(computer, url):
    tab = Tab(computer, url)
    expect(tab.page.locator("#kit-safety")).not_to_be_empty()
    return tab


def with_work(computer, url, pack):
    tab = home(computer, url)
    tab.bring_back(pack)
    expect(tab.page.locator("#kit-notice-work")).to_contain_text("is back")
    tab.push("Close")
    return tab


def files_in(pack):
    with zipfile.ZipFile(pack) as archive:
        saved = json.loads(archive.read("kit-pack.json"))["saved"]
        return {name: (json.loads if name.endswith("nb") else bytes)(archive.read(name)) for name in saved}


def test_from_the_link_to_full_marks_with_the_tab_closed_and_the_network_gone_in_between(
    host, computer, tmp_path
):
    asked, host.sent = [], []
    computer.on("request", lambda request: asked.append(request.url))
    tab = home(computer, host.site)
    tab.person.click(tab.page.get_by_role("heading", name="Jump chains"))
    expect(tab.page.locator("#kit-loading")).to_be_visible()
    tab.wait_until_ready()
    solved = handout.worked_cells(SOLUTIONS / "03_jump_chains.ipynb")
    for index, (cell, source) in enumerate(zip(solved, tab.sources(), strict=True)):
        if cell["cell_type"] == "code" and cell["source"] != source:
            tab.type_into(index, re.sub(r" *### \w+ SOLUTION\n?", "", cell["source"]))
    assert sites.faults_in(tab, "03_jump_chains")[0] == []
    expect(tab.page.locator("body")).to_have_attribute("data-offline", "ready")
    assert sum(size for path, size in host.sent) < 12e6
    last = tab.index_of("def jump_path(")
    tab.type_into(last, f"{tab.sources()[last]}\n# the last words")
    deadline = time.monotonic() + PATIENCE
    while "the last words" not in tab.page.evaluate(STORED):
        assert time.monotonic() < deadline, "typing was not saved"
        tab.page.wait_for_timeout(200)
    expect(tab.safety).to_have_text("Saved here")
    typed = tab.sources()
    tab.page.close()

    host.is_down = True
    try:
        tab = Tab(computer, host.site)
        tab.push("Work with no name")
        tab.person.click(tab.page.get_by_role("link", name="Go on: Jump chains"))
        assert tab.wait_until_ready().sources() == typed
        assert tab.python("import kit; print(kit.progress()['jump_path'])") == "passed"
        pack = tab.download(tmp_path, name="Zofia Żak")
        expect(tab.safety).to_have_text("Zofia Żak · Downloaded")
    finally:
        host.is_down = False

    assert (pack.name, list(files_in(pack))) == ("Zofia Żak.zip", ["03_jump_chains.ipynb"])
    kit("grade", pack, "--lesson", 3, "--out", tmp_path / "marks")
    with (tmp_path / "marks" / "grades.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert (row["student"], row["total"], row["possible"]) == ("Zofia Żak", "3", "3")
    assert [url for url in asked if not url.startswith((host.url, "blob:", "data:"))] == []


class TestInOnePython:
    @pytest.fixture(scope="class")
    @classmethod
    def tab(cls, host, chromium):
        with sites.computer(chromium) as context:
            tab = with_work(context, host.site, DATA / "pack_v2.zip")
            tab.page.goto(f"{host.site}lab/index.html?path=doubles.ipynb")
            tab.wait_until_ready().python("import kit")
            yield tab

    def stop(self, tab, source):
        tab.type_into(0, f"print('started')\n{source}")
        tab.page.keyboard.press("ControlOrMeta+Enter")
        expect(tab.output(0)).to_contain_text("started")
        tab.person.click(tab.cell_as_it_lies(0).locator(".kit-run"))

    def test_a_teachers_own_lesson_comes_unsolved_and_with_its_check(self, tab):
        assert "NotImplementedError" in tab.sources()[0]
        code = "import ours\ndef double(n):\n    return n + n\nprint(kit.check(double).status)"
        assert tab.python(code) == "passed"

    def test_a_check_looks_at_no_file_but_its_own_notebook(self, tab):
        """Each look at a file is a round trip through the service worker."""
        tab.python("import os, kit\ndef double(n):\n    return n + n")
        code = """
            seen, stat = set(), os.stat
            os.stat = lambda path, **how: seen.add(os.path.basename(path)) or stat(path, **how)
            kit.check(double), seen.clear()
            print(kit.check(double).status, seen)
            os.stat = stat"""
        assert tab.python(textwrap.dedent(code)) == "passed {'doubles.ipynb'}"

    def test_the_guard_stops_a_loop_and_hints_come(self, tab):
        code = "def neighbors(cell):\n    while True:\n        pass"
        assert tab.python(f"{code}\nprint(kit.check(neighbors).status)\ndel neighbors") == "timeout"
        assert "Hint 1" in tab.python("print(kit.hint('neighbors'))")

    def test_pytest_runs_twice_and_charts_are_drawn(self, tab):
        assert "assert 1 == 2" in tab.python("kit.run_pytest('def test_a(): assert 1 == 2')")
        assert tab.python("kit.run_pytest('def test_a(): assert 1 == 1')").endswith("All tests passed.")
        assert tab.python("print(kit.bar_chart({'a': 0.5}, percent=True))") == "a: 50%"

    def test_tab_completes_names(self, tab):
        request = f"() => {KERNEL}.requestComplete({{code: 'kit.prog', cursor_pos: 8}})"
        matches = tab.ask(f"{request}.then(reply => reply.content.matches)")
        assert "progress" in [match.rpartition(".")[2] for match in matches], matches

    def test_a_click_on_the_board_gets_the_bots_reply(self, tab):
        tab.type_into(0, "from kit import flower\nflower.play('medium', seed=1)")
        tab.shift_enter()
        board = tab.board(0)
        board.click(*middle((1, 1)))
        expect(board.message).to_contain_text("firebug")

    def test_kit_pack_and_kit_restore_work_on_the_browsers_files(self, tab, tmp_path):
        tab.type_into(0, "kit.pack()")
        tab.shift_enter()
        with tab.page.expect_download() as started:
            tab.person.click(tab.output(0).get_by_role("link"))
        assert started.value.suggested_filename == "Zofia Żak.zip"
        started.value.save_as(tmp_path / "pack.zip")
        assert "0 <= row < 4" in str(files_in(tmp_path / "pack.zip")["01_board.ipynb"])
        code = """
            import pathlib, shutil, kit.tutor.saved_work.files as files
            lesson = pathlib.Path("01_board.ipynb")
            lesson.write_bytes((files.shipped_lessons() / lesson).read_bytes())
            kit.restore()"""
        assert tab.python(textwrap.dedent(code)) == "01_board.ipynb is back."
        stored = next(one for one in json.loads(tab.page.evaluate(STORED)) if one["name"] == "01_board.ipynb")
        assert stored["type"] == "notebook" and "0 <= row < 4" in str(stored["content"]["cells"])

    @pytest.mark.parametrize("body", ["pass", "print('again')", "display(kept)"])
    def test_stop_ends_a_loop_and_keeps_the_variables(self, tab, body):
        self.stop(tab, f"kept = {body!r}\nwhile True:\n    {body}")
        tab.wait_for(f"{PANEL}.content.widgets[0].model.toJSON().outputs.at(-1).ename")
        assert tab.python("print(kept)") == body

    def test_stop_starts_python_again_if_the_cell_will_not_stop(self, tab):
        self.stop(tab, "sum(range(10**15))")
        expect(tab.page.locator("#kit-notice-restart")).to_contain_text("Your code is still here")
        expect(tab.page.locator("#kit-loading")).to_be_visible()
        assert tab.wait_until_ready().python("print('kit' in globals())") == "False"
        assert "10**15" in tab.sources()[0]


def test_outputs_saved_by_an_installed_jupyter_show_without_stray_commas(host, computer, tmp_path):
    data = {"text/html": "<p>one</p>\n<p>two</p>", "application/x-mine+json": ["a", "b"]}
    outputs = [nbformat.v4.new_output("display_data", data), nbformat.v4.new_output("stream", text="3\n4\n")]
    cell = nbformat.v4.new_code_cell("report", outputs=outputs)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "mine.ipynb")
    tab = with_work(computer, host.site, sites.pack_of([path], tmp_path / "home.zip"))
    tab.page.goto(f"{host.site}lab/index.html?path=mine.ipynb")
    expect(tab.wait_for_notebook().page.locator(".jp-OutputArea-output")).to_have_text(["one two", "3 4"])
    tab.save()
    [cell] = nbformat.reads(json.dumps(files_in(tab.download(tmp_path, name="Ada"))["mine.ipynb"]), 4).cells
    assert cell.outputs == outputs


def test_jupyterlite_never_has_to_upgrade_a_learners_database(host, computer):
    """A save during an upgrade would hang, and Python would never start."""
    tab = Tab(computer, f"{host.site}lab/index.html?path=01_board.ipynb").wait_for_notebook()
    tab.wait_for(f"Boolean({KERNEL})")
    tab.page.evaluate("jupyterapp.serviceManager.contents.newUntitled({type: 'notebook'})")
    databases = tab.page.evaluate("indexedDB.databases()")
    assert [one["version"] for one in databases if one["name"].startswith("kit ")] == [1]


def test_two_sites_keep_apart_and_a_republished_lesson_takes_the_answers(
    host, computer, tmp_path, monkeypatch
):
    folder, url = shutil.copytree(host.folder / "class 8b", host.folder / "8c"), f"{host.url}/8c/"
    notebook = json.loads((folder / "files" / "02_movement.ipynb").read_bytes())
    notebook["cells"][-1]["source"] = "my notes"
    (tmp_path / "02_movement.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    tab = with_work(computer, url, sites.pack_of([tmp_path / "02_movement.ipynb"], tmp_path / "mine.zip"))
    other = home(computer, host.site)
    expect(other.page.locator("#kit-safety")).to_have_attribute("data-state", "noWork")
    other.page.close()
    tab.page.keyboard.press("Shift")  # Still here.
    tab.page.goto(f"{url}lab/index.html?path=01_board.ipynb")
    tab.wait_for_notebook().save()  # Only looked at.
    tab.page.close()

    news, cells = (
        {"cell_type": "markdown", "id": "news", "metadata": {}, "source": "News"},
        handout.worked_cells,
    )
    monkeypatch.setattr(handout, "worked_cells", lambda *chosen: [*cells(*chosen), news])
    (folder / "CNAME").touch()
    publish(folder, "--lesson", "1,movement")
    assert (folder / "CNAME").exists()
    assert [path.stem for path in sorted(folder.glob("files/0*"))] == ["01_board", "02_movement"]

    tab = Tab(computer, f"{url}lab/index.html?path=01_board.ipynb")
    tab.push("Work with no name")
    assert tab.wait_for_notebook().sources()[-1] == "News"
    tab.push("Close")
    tab.page.goto(f"{url}lab/index.html?path=02_movement.ipynb")
    assert tab.wait_for_notebook().sources()[-2:] == ["my notes", "News"]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("Object.defineProperty(window, 'isSecureContext', {value: false})", "https://"),
        ("delete Navigator.prototype.serviceWorker", "private windows"),
        (
            "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }",
            "private windows",
        ),
        ("Storage.prototype.setItem = () => { throw new DOMException('', 'SecurityError') }", "site data"),
        ("delete window.WebAssembly", "too old"),
        ("localStorage.setItem('kit /class%208b/', '{\"format\": 2}')", "newer version"),
    ],
)
def test_a_window_that_cannot_run_the_course_says_what_to_do(host, computer, script, words):
    computer.add_init_script(script)
    for page in ("", "lab/index.html?path=00_play.ipynb"):
        tab = Tab(computer, host.site + page)
        expect(tab.page.get_by_role("alert")).to_contain_text(words)
        expect(tab.page.get_by_role("button")).to_have_count(0)


def test_a_site_opened_as_a_file_says_so(host, computer):
    tab = Tab(computer, (host.folder / "class 8b" / "index.html").as_uri())
    expect(tab.page.get_by_role("alert")).to_contain_text("--serve")


def test_the_first_page_is_accessible(host, computer):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(with_work(computer, host.site, DATA / "pack_v2.zip").page).response
    assert found["passes"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found["violations"]] == []
