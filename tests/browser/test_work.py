"""Work is not lost, and does not become somebody else's: in the site, and under `kit start`."""

import csv
import json
import os
import random
import shutil
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import worked_lessons
from browser import servers, sites
from browser.pages import PANEL
from browser.sites import Tab
from click.testing import CliRunner
from playwright.sync_api import expect

from kit.cli import main
from kit.tutor.saved_work import files, versions

DATA = Path(__file__).parent.parent / "data"
LESSON = "01_board.ipynb"
IN_BOUNDS = "def in_bounds(cell):\n    return 0 <= cell[0] < 4 and 0 <= cell[1] < 5"
WRONG = IN_BOUNDS.replace("< 4", "<= 4")
NEIGHBORS = """def neighbors(cell):
    row, col = cell
    near = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    return {(r, c) for r, c in near if 0 <= r < 4 and 0 <= c < 5}"""
STORAGE = """async () => {
    const script = document.querySelector("script[src*='/can-run.js']");
    const { Learner, readList } = await import(new URL("storage.js", script.src));
    return (await new Learner(readList().current).files()).map((file) => file.path);
}"""
FILL_STORAGE = """() => {
    window.put ??= IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
}"""


NO_KERNEL = """window.Worker = class extends Worker {
    constructor(url, how) {
        super(String(url).includes("merging.js") ? url : URL.createObjectURL(new Blob([])), how);
    }
}"""


def kit(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


class Lesson(Tab):
    """A tab that is on its way to lesson 01."""

    def sit_down(self, name, is_new=False):
        expect(self.page.locator("#kit-new-name")).to_be_focused()
        if is_new:
            self.page.keyboard.type(f"{name}\n")
        else:
            self.push(name)
        return self

    def write(self, source):
        """Type over the answer that this text begins like."""
        self.type_into(self.index_of(source.partition("(")[0] + "("), source)

    def answer(self, name):
        return self.sources()[self.index_of(f"def {name}(")]

    def check(self, name):
        self.run_cell(self.index_of(f"kit.check({name})"))

    def wait_until_saved(self):
        expect(self.safety).to_have_attribute("data-state", "onlyHere")

    def hear(self, words):
        news = self.page.locator("#kit-notice-work, .kit-toast").filter(has_text=words)
        expect(news).to_be_visible()
        self.person.click(news.get_by_role("button", name="Close"))

    def my_versions(self, name):
        self.choose("My versions")
        self.person.click(self.page.locator(".kit-versions nav").get_by_role("button", name=name))
        return self.page.locator(".kit-versions li")


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    if built := os.environ.get("KIT_TEST_SITE"):
        shutil.copytree(built, folder / "site")
    else:
        kit("site", folder / "site", "--lesson", "1,2")
    with sites.Host(folder) as host:
        yield f"{host.url}/site/"


@pytest.fixture
def link(site):
    return f"{site}lab/index.html?path={LESSON}"


@pytest.fixture
def computers(chromium):
    """Gives another computer at each call. A lesson's Python is slow to start, and seldom needed here."""

    def another(has_kernel=False):
        context = stack.enter_context(sites.computer(chromium))
        if not has_kernel:
            context.add_init_script(NO_KERNEL)
        return context

    with ExitStack() as stack:
        yield another


@pytest.fixture
def computer(computers):
    return computers()


def lesson_in(pack):
    with zipfile.ZipFile(pack) as archive:
        return files.document_in(archive.read(LESSON))


def answer_in(pack, name):
    return worked_lessons.cell_of(lesson_in(pack), name)["source"]


def marks(tmp_path, *packs):
    (tmp_path / "hand-ins").mkdir()
    for pack in packs:
        shutil.copy(pack, tmp_path / "hand-ins")
    kit("grade", tmp_path / "hand-ins", "--lesson", 1, "--out", tmp_path / "marks")
    with (tmp_path / "marks" / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: float(row["total"]) for row in csv.DictReader(file)}


def school_home_school_home(tmp_path, arrive):
    """`arrive(place, learner)` opens lesson 01 there for them."""
    tab = arrive("school", "Ada Lovelace")
    tab.write(WRONG)
    tab.check("in_bounds")
    tab.person.click(tab.page.get_by_text("Hint 1", exact=True).first)
    pack = tab.download(tmp_path / "monday", name="Ada Lovelace")
    tab.page.close()

    tab = arrive("home", "Ada Lovelace")
    tab.bring_back(pack)
    tab.hear("is back")
    assert tab.answer("in_bounds") == WRONG
    tab.write(IN_BOUNDS)
    pack = tab.download(tmp_path / "tuesday")
    tab.page.close()

    tab = arrive("school", "Ben Okri")
    assert "NotImplementedError" in tab.answer("in_bounds")
    tab.write(NEIGHBORS)
    his = tab.download(tmp_path / "wednesday", name=tab.name_to_give)
    tab.bring_back(pack)
    expect(tab.page.get_by_role("dialog")).to_contain_text("is the work of Ada Lovelace")
    tab.page.keyboard.type(" \n")
    tab.push("No, leave it")
    assert "NotImplementedError" in tab.answer("in_bounds")
    tab.page.close()

    tab = arrive("school", "Ada Lovelace")
    tab.check("in_bounds")  # This saves the old answer again, later than the mended one.
    tab.bring_back(pack)
    tab.hear("is back")
    assert tab.answer("in_bounds") == IN_BOUNDS
    tab.write(f"{NEIGHBORS}  # mine")
    pack = tab.download(tmp_path / "thursday")
    tab.page.close()

    tab = arrive("home", "Ada Lovelace")
    tab.write(f"{IN_BOUNDS}  # at home")
    tab.bring_back(pack)
    tab.hear("is back")
    newest = [f"{IN_BOUNDS}  # at home", f"{NEIGHBORS}  # mine"]
    assert [tab.answer("in_bounds"), tab.answer("neighbors")] == newest
    hers = tab.download(tmp_path / "friday")
    history = versions.history_of(lesson_in(hers), "in_bounds")
    assert [(one.source, one.verdict) for one in history] == [
        (WRONG, "failed"),
        (IN_BOUNDS, ""),
        (newest[0], ""),
    ]
    assert history[0].help == ("hint 1",)
    assert marks(tmp_path, hers, his) == {"Ada Lovelace": 2, "Ben Okri": 1}


def test_school_home_school_home_in_the_site(link, computers, tmp_path):
    places, been = {"school": computers(has_kernel=True), "home": computers()}, []

    def arrive(place, learner):
        tab = Lesson(places[place], link)
        tab.name_to_give = None
        if any(there == place for there, _who in been):
            tab.sit_down(learner, is_new=(place, learner) not in been)
        been.append((place, learner))
        return tab.wait_for_notebook()

    school_home_school_home(tmp_path, arrive)


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with servers.Server(tmp_path_factory.mktemp("start"), "start") as server:
        yield server


def open_in(server, computer, folder):
    """A folder that `kit start` has made, in the JupyterLab that it has opened."""
    kit("start", server.folder / "my lessons" / folder, "--copy-only")
    address = f"{server.url}/lab/workspaces/{random.randbytes(4).hex()}/tree/{folder}/{LESSON}"
    return Lesson(computer, f"{address}?token={server.token}").wait_for_notebook()


def test_school_home_school_home_with_kit_start(started, computer, tmp_path):
    def arrive(place, learner):
        tab = open_in(started, computer, f"{place}-{learner[:3]}")
        tab.name_to_give = learner
        return tab

    school_home_school_home(tmp_path, arrive)


def test_an_open_lesson_shows_what_kit_restore_brings_and_keeps_what_is_typed(started, computer):
    tab = open_in(started, computer, "restoring")
    shutil.copy(DATA / "pack_v3.zip", started.folder / "my lessons" / "restoring")
    tab.choose("Add a cell")
    expect(tab.page.locator(".jp-mod-active .cm-content")).to_be_focused()
    tab.page.keyboard.insert_text("import kit; kit.restore()")
    tab.page.keyboard.press("ControlOrMeta+Enter")
    tab.wait_for(f"{PANEL}.model.toString().includes('0 <= row < 4')")
    tab.wait_until_saved()
    saved = worked_lessons.code_of(started.folder / "my lessons" / "restoring" / LESSON)
    assert saved == tab.sources() and "import kit; kit.restore()" in saved
    expect(tab.page.locator(".jp-Dialog")).to_have_count(0)


def test_what_is_overwritten_or_cut_comes_back_with_one_click_after_a_reload(link, computer):
    tab = Lesson(computer, link).wait_for_notebook()
    tab.write(WRONG)
    tab.page.keyboard.press("ControlOrMeta+a")
    tab.page.keyboard.type("def in_bounds")
    tab.write(NEIGHBORS)
    tab.push("JupyterLab")
    tab.select(tab.index_of("def neighbors("))
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("x")
    assert NEIGHBORS not in tab.sources()
    tab.wait_until_saved()
    tab.page.reload()
    tab.wait_for_notebook()
    for name, source in ("in_bounds", WRONG), ("neighbors", NEIGHBORS):
        tab.person.click(tab.my_versions(name).filter(has_text=source).get_by_role("button"))
        assert tab.answer(name) == source
    assert tab.index_of("def neighbors(") < tab.index_of("kit.check(neighbors)")

    from axe_playwright_python.sync_playwright import Axe

    tab.my_versions("in_bounds")
    found = Axe().run(tab.page, context=".kit-ask").response
    assert found["passes"] and [fault["id"] for fault in found["violations"]] == []


def test_two_tabs_on_one_lesson_lose_nothing(link, computer):
    first = Lesson(computer, link).wait_for_notebook()
    second = Lesson(computer, link).wait_for_notebook()
    expect(first.page.get_by_role("dialog")).to_contain_text("open in another tab")
    first.push("Go on here")
    first.write(IN_BOUNDS)
    second.page.keyboard.type("a b")
    second.push("Go on here")
    second.write(NEIGHBORS)
    first.push("Go on here")
    for tab in second, first:
        tab.wait_for(f"{PANEL}.model.toString().includes('near = [')")
        tab.wait_for(f"{PANEL}.model.toString().includes('cell[0] < 4')")
    first.wait_until_saved()
    first.page.reload()
    assert [first.wait_for_notebook().answer(name) for name in ("in_bounds", "neighbors")] == [
        IN_BOUNDS,
        NEIGHBORS,
    ]


def test_an_open_lesson_shows_what_another_tab_brings_back_and_go_on_leads_to_it(site, link, computer):
    lesson, home = Lesson(computer, link).wait_for_notebook(), Lesson(computer, site)
    home.bring_back(DATA / "pack_v2.zip")
    home.hear("is back")
    lesson.wait_for(f"{PANEL}.model.toString().includes('0 <= row < 4')")
    expect(home.page.locator("#kit-go-on")).to_contain_text("The board")
    expect(home.page.locator("#kit-name")).to_have_value("Zofia Żak")
    expect(home.safety).to_have_attribute("data-state", "copied")
    home.page.locator("#kit-name").fill("Zofia")
    expect(home.safety).to_have_attribute("data-state", "onlyHere")


def test_with_full_storage_the_page_says_so_and_the_download_has_what_is_on_the_screen(
    link, computer, tmp_path
):
    tab = Lesson(computer, link).wait_for_notebook()
    tab.page.evaluate(FILL_STORAGE)
    tab.write(IN_BOUNDS)
    expect(tab.safety).to_contain_text("Not saved")
    assert answer_in(tab.download(tmp_path, name="Ada"), "in_bounds") == IN_BOUNDS
    expect(tab.safety).to_contain_text("Not saved")
    tab.page.evaluate("() => { IDBObjectStore.prototype.put = window.put }")
    expect(tab.safety).not_to_contain_text("Not saved")
    assert LESSON in tab.page.evaluate(STORAGE)


def test_a_lesson_stays_open_when_the_storage_is_cleared(link, computer, tmp_path):
    tab = Lesson(computer, link).wait_for_notebook()
    tab.write(IN_BOUNDS)
    tab.wait_until_saved()
    what = {"origin": link.partition("/site")[0], "storageTypes": "indexeddb,local_storage"}
    computer.new_cdp_session(tab.page).send("Storage.clearDataForOrigin", what)
    expect(tab.page.locator("#kit-notice-cleared")).to_be_visible()
    tab.write(NEIGHBORS)
    pack = tab.download(tmp_path, name="Ada")
    assert [answer_in(pack, name) for name in ("in_bounds", "neighbors")] == [IN_BOUNDS, NEIGHBORS]
    assert LESSON in tab.page.evaluate(STORAGE)


def test_no_file_takes_a_lessons_name_and_no_lesson_another(link, computer):
    tab = Lesson(computer, link).wait_for_notebook()
    rename = "(names) => jupyterapp.serviceManager.contents.rename(...names).then(() => 'done', String)"
    tab.page.evaluate("jupyterapp.serviceManager.contents.newUntitled({type: 'notebook'})")
    for names in ["Untitled.ipynb", "02_movement.ipynb"], [LESSON, "mine.ipynb"]:
        assert "keeps its name" in tab.page.evaluate(rename, names)
    assert tab.page.evaluate(rename, ["Untitled.ipynb", "mine.ipynb"]) == "done"


def test_who_is_there_is_asked_whenever_it_is_not_known_and_no_key_answers(site, computer):
    computer.clock.install()
    tab = Lesson(computer, site)
    tab.page.locator("#kit-name").fill("Zofia Żak")
    tab.wait_for("JSON.stringify(localStorage).includes('Zofia')")
    tab.page.reload()
    expect(tab.page.locator("#kit-name")).to_have_value("Zofia Żak")
    tab.page.close()

    tab = Lesson(computer, site)
    expect(tab.page.locator("#kit-new-name")).to_be_focused()
    for key in "Enter", "Space", "Enter", "Escape", "Escape":
        tab.page.keyboard.press(key)
    tab.sit_down("zofia zak", is_new=True)
    tab.push("Yes, that is me")
    expect(tab.page.locator("#kit-name")).to_have_value("Zofia Żak")

    computer.clock.fast_forward("03:00")
    tab.page.goto(site)
    tab.sit_down("Ben Okri", is_new=True)
    expect(tab.page.locator("#kit-name")).to_have_value("Ben Okri")

    computer.clock.fast_forward("30:00")
    expect(tab.page.locator("#kit-known b")).to_have_text(["Ben Okri", "Zofia Żak"])
    tab.sit_down("Ben Okri")
    asked = []
    tab.page.once("dialog", lambda question: (asked.append(question.message), question.accept()))
    tab.push("Remove my work")
    expect(tab.page.locator("#kit-known b")).to_have_text(["Zofia Żak"])
    assert "Ben Okri" in asked[0]


def test_a_damaged_file_changes_nothing_and_a_plain_notebook_is_taken(site, computer, tmp_path):
    tab, whole = Lesson(computer, site), (DATA / "pack_v2.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:-40])
    tab.bring_back(tmp_path / "cut.zip")
    tab.hear("cut.zip: it is damaged")
    tab.push("Download my work")
    tab.hear("no work to download")
    shutil.copy(files.shipped_lessons() / LESSON, notebook := tmp_path / "homework.ipynb")
    mine = worked_lessons.answer(notebook, "in_bounds", "True")
    tab.bring_back(notebook)
    tab.hear(f"{LESSON} is back")
    assert answer_in(tab.download(tmp_path, name="Ada"), "in_bounds") == mine
    tab.hear("It holds")
    zips = []
    tab.page.on("download", lambda started: zips.append(started))
    tab.page.locator("#kit-download").dblclick(delay=150)
    tab.hear("It holds")
    assert len(zips) == 1


@pytest.mark.parametrize("has_list", [True, False])
def test_storage_of_format_1_opens_whole_with_its_restored_copies(site, computer, tmp_path, has_list):
    sample = json.loads((DATA / "site_storage_v1.json").read_bytes())
    [stored] = sample["files"]
    with zipfile.ZipFile(DATA / "released_lessons.zip") as archive:
        (path := tmp_path / "01_board (restored).ipynb").write_bytes(archive.read(f"second_pl/{LESSON}"))
    restored = worked_lessons.answer(path, "neighbors", "set()")
    sample["files"].append(
        stored | {"name": path.name, "path": path.name, "content": files.read_document(path)}
    )
    fill = """async ([{list, files}, key, hasList]) => {
        if (hasList) localStorage.setItem(key, JSON.stringify(list));
        const opening = indexedDB.open(`${key} ${list.current}`);
        opening.onupgradeneeded = () => {
            const store = opening.result.createObjectStore("files");
            for (const file of files) store.put(file, file.path);
        };
        await new Promise((resolve) => (opening.onsuccess = resolve));
    }"""
    tab = Lesson(computer, f"{site}package.json")
    tab.page.evaluate(fill, [sample, "kit /site/", has_list])
    tab.page.goto(site)
    tab.sit_down("Ada" if has_list else "Work with no name")
    tab.hear("newest edition")
    pack = tab.download(tmp_path, name=None if has_list else "Ada")
    assert answer_in(pack, "in_bounds") == stored["content"]["cells"][0]["source"]
    assert answer_in(pack, "neighbors") == restored
    assert len(lesson_in(pack)["cells"]) == len(worked_lessons.code_of(files.shipped_lessons() / LESSON))
    assert tab.page.evaluate(STORAGE) == [LESSON, "kit-learner.json"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("KIT_WORK_SEEDS", "1"))))
def test_a_short_walk_between_two_computers_loses_no_version(link, computers, tmp_path, seed):
    chance, tabs = random.Random(seed), [Lesson(computers(), link).wait_for_notebook() for _ in range(2)]
    tabs[0].write(WRONG)
    packs, written = (
        [tabs[0].download(tmp_path / "first", name="Ada")],
        {"in_bounds": {WRONG}, "neighbors": set()},
    )

    def bring_back(tab, pack):
        tab.bring_back(pack)
        tab.hear(".")

    tabs[0].hear("It holds")
    bring_back(tabs[1], packs[0])
    for step, action in enumerate(chance.sample(["edit"] * 6 + ["pack", "pack", "restore", "reload"], 10)):
        tab, name = chance.choice(tabs), chance.choice(list(written))
        if action == "edit":
            tab.write(source := f"def {name}(cell):\n    return 'the version of step {step}'")
            written[name].add(source)
        elif action == "pack":
            packs.append(tab.download(tmp_path / str(step)))
            tab.hear("It holds")
        elif action == "restore":
            bring_back(tab, chance.choice(packs))
        else:
            expect(tab.safety).not_to_have_attribute("data-state", "saving")
            tab.page.reload()
            tab.wait_for_notebook()
    last = [tab.download(tmp_path / f"last {number}") for number, tab in enumerate(tabs)]
    for tab, pack in zip(tabs, reversed(last), strict=True):
        tab.hear("It holds")
        bring_back(tab, pack)
        for name in filter(written.get, written):
            assert set(tab.my_versions(name).locator("pre").all_text_contents()) == written[name]
            tab.page.keyboard.press("Escape")
    assert tabs[0].sources() == tabs[1].sources()
