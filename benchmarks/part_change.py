"""How long the lesson view takes from a click on a part until that part is painted, with every cell run.

python benchmarks/part_change.py [LESSON [ROUNDS]]
"""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import pages, servers
from browser.lesson_view import SMALL_LAPTOP

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
CHANGE = """async (button) => {
    const start = performance.now();
    button.click();
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    if (button.getAttribute("aria-current") !== "step") throw new Error("The part did not change.");
    return (performance.now() - start) / 1000;
}"""


def main(lesson="03_jump_chains", rounds="5"):
    with (
        tempfile.TemporaryDirectory() as home,
        servers.Server(home) as server,
        servers.chromium() as browser,
        pages.opened(browser, server, NOTEBOOKS / f"{lesson}.ipynb", **SMALL_LAPTOP) as notebook,
    ):
        page, seconds, busy = notebook.page, [], []
        browser_tools = page.context.new_cdp_session(page)
        browser_tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def processor_time():
            metrics = browser_tools.send("Performance.getMetrics")["metrics"]
            return next(one["value"] for one in metrics if one["name"] == "TaskDuration")

        for button in page.locator(".kit-parts button").all() * int(rounds):
            page.wait_for_timeout(500)
            before = processor_time()
            seconds.append(button.evaluate(CHANGE))
            busy.append(processor_time() - before)
    for name, values in [("waited", seconds), ("the page's processor time", busy)]:
        print(f"{name}: median {statistics.median(values):.3f} s, most {max(values):.3f} s of {len(values)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
