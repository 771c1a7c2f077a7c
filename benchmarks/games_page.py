"""The games page in the site: the wait from "Play now" to the first move, and click to pixel.

python benchmarks/games_page.py [--site FOLDER] [--earlier FOLDER] [--visits 3] [--clicks 48]

`--earlier` is a site of a release whose "Play now" opened a notebook. The two are visited in turns.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import boards

from kit.authoring.site.write import write_site
from kit.flower.display.table import middle

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import servers, sites
from browser.games_page import SMALL_LAPTOP, GamesTab
from browser.pages import BoardOnPage

READING = 4  # seconds on the first page, in which the site downloads
SPOTS = {
    "Tactic Flower": [middle(tile) for tile in boards.TILES],
    "Blue Banana": [boards.PAD.spot(pile) for pile in range(8)],
}
# As boards.EMPTY, whose `hold_canvas` needs numpy. The site has none.
EMPTY = """
from itertools import cycle
from kit.view.canvas import Surface
from kit.view.scene import Rect, Scene
surface = Surface(640, 504)
scenes = cycle(Scene(640, 504, (Rect(300, 200, 4, 4, fill=color),), "") for color in ["red", "blue"])
surface.canvas.on_mouse_down(lambda x, y: surface.show(next(scenes)))
surface.canvas
"""
RUN = "async (code) => (await (await import(location.href)).started).pyodide.runPython(code)"
SHOW = f"""async (code) => {{
    const comm_id = (await ({RUN})(code)).model_id;
    postMessage({{kind: "show", content: {{comm_id}}}});
}}"""
# The race stops whenever the keys go to the other canvas.
RACE = """
from ipywidgets.widgets.widget import _instances
from kit import banana
(table,) = (widget for widget in _instances.values() if type(widget).__name__ == "BananaTable")
if table.session.stage == "waiting":
    table.apply(banana.Reveal())
table.session._race()
table.refresh()
"""


def first_move(context, url, has_choice):
    """Seconds from "Play now" to the choice, and to a placed insect, for a player who never hesitates."""
    tab = sites.Tab(context, url)
    page = tab.page
    page.wait_for_timeout(READING * 1000)
    start = time.perf_counter()
    page.get_by_role("link", name="Play now").click()
    chosen = None
    if has_choice:
        games = GamesTab(page)
        games.button("Play").click(trial=True)
        chosen = time.perf_counter() - start
        games.start()
    tab.wait_for("document.querySelector('.kit-board[data-ready]')")
    board = BoardOnPage(tab.person, page.locator(".kit-board").first)
    board.wait_until_drawn()
    if not has_choice:
        board.root.evaluate("root => root.dataset.scene = '640 504'")  # The notebook's board does not say.
    empty = board.text.text_content()
    board.click(*middle((1, 2)))
    page.wait_for_function("text => document.querySelector('.kit-text').textContent !== text", arg=empty)
    moved = time.perf_counter() - start
    page.wait_for_timeout(3000)  # The browser keeps what Python has compiled.
    page.close()
    return chosen, moved


def waits(browser, host, names, visits):
    times = defaultdict(list)
    with sites.computer(browser, **SMALL_LAPTOP) as context:
        for _visit in range(1 + visits):
            for name in names:
                times[name].append(first_move(context, f"{host.url}/{name}/", has_choice=name == "site"))
    later = {name: median(moved for _chosen, moved in taken[1:]) for name, taken in times.items()}
    print(
        f'From "Play now" to the first move, with the site downloaded; later visits: the middle of {visits}'
    )
    for name, taken in times.items():
        print(f"  {name:8} first visit {taken[0][1]:5.1f} s, later {later[name]:5.1f} s")
    if "earlier" in later:
        print(f"  a later visit takes {later['site'] / later['earlier']:.2f}x the earlier site's wait")
    print(f"  the choice has taken a click after {median(chosen for chosen, _moved in times['site']):.2f} s")


def click_to_pixel(browser, host, clicks):
    """Each game in turns with an empty handler, whose canvas lies under the page."""
    print(f"Click to changed pixel in the site, {clicks} clicks each, in turns")
    with sites.computer(browser, **SMALL_LAPTOP) as context:
        games = GamesTab(sites.Tab(context, f"{host.url}/site/games.html").page)
        games.pick("A friend")
        games.start()
        (worker,) = games.page.workers
        worker.evaluate(SHOW, EMPTY)
        empty = games.page.locator("main > canvas")
        for name, spots in SPOTS.items():
            times = defaultdict(list)
            for n in range(clicks):
                if n % len(spots) == 0:
                    board = new_match(games, name)
                times["empty handler"].append(empty.evaluate(boards.CLICK, [300, 200]))
                board.canvas.focus()
                if name == "Blue Banana":
                    worker.evaluate(RUN, RACE)
                times[name].append(board.canvas.evaluate(boards.CLICK, list(spots[n % len(spots)])))
            boards.print_times(times)


def new_match(games, name):
    games.page.go_back()
    games.pick(name)
    if name == "Blue Banana":
        games.root.get_by_label("Seat 2").select_option("person")
    return games.start("New match" if games.button("New match").count() else "Play")


def main(scratch, options):
    if options.site:
        shutil.copytree(options.site, scratch / "site")
    else:
        write_site(scratch / "site")
    if options.earlier:
        shutil.copytree(options.earlier, scratch / "earlier")
    with sites.Host(scratch) as host, servers.chromium() as browser:
        if options.visits:
            waits(browser, host, ["site", "earlier"] if options.earlier else ["site"], options.visits)
        if options.clicks:
            click_to_pixel(browser, host, options.clicks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path)
    parser.add_argument("--earlier", type=Path)
    parser.add_argument("--visits", type=int, default=3)
    parser.add_argument("--clicks", type=int, default=48)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), parser.parse_args())
