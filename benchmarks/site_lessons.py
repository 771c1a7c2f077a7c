"""Run every solution notebook, and the games page, in a built site in Chromium. Fails if any cell does.

python benchmarks/site_lessons.py [SITE_FOLDER [LESSON...]]
"""

import sys
import tempfile
import time
from pathlib import Path

from kit.authoring import lessons
from kit.authoring.site.write import write_site

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import servers, sites


def main(scratch, site=None, *names):
    if not site:
        write_site(site := scratch / "site")
    failed = False
    with sites.Host(site) as host, servers.chromium() as browser, sites.computer(browser) as context:
        home = sites.Tab(context, host.url)
        home.bring_back(sites.pack_of(lessons.lessons_in(sites.SOLUTIONS), scratch / "solutions.zip"))
        home.page.locator("#kit-notice-restored").wait_for()
        paths = [*lessons.lessons_in(sites.SOLUTIONS), Path("games.ipynb")]
        for lesson in (path.stem for path in lessons.choose(paths, names)):
            tab = sites.Tab(context, f"{host.url}/lab/index.html?path={lesson}.ipynb").wait_until_ready()
            start = time.perf_counter()
            faults, runs = sites.faults_in(tab, lesson)
            seconds, boards = time.perf_counter() - start, tab.page.locator(".kit-board").count()
            line = f"{lesson:<16}{len(runs):>3} cells, {boards} boards, {seconds:.0f} s, {len(faults)} faults"
            print(line, *faults, sep="\n    ", flush=True)
            failed |= bool(faults)
            tab.page.close()
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder), *sys.argv[1:]))
