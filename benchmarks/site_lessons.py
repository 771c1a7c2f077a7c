"""Run every solution notebook in a built site in Chromium. Fails if any cell does.

python benchmarks/site_lessons.py [SITE_FOLDER [LESSON...]]
"""

import sys
import tempfile
from pathlib import Path

from kit.authoring import lesson_files, outline
from kit.authoring.site.write import write_site

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import servers, sites

LONGEST_CELL = 600  # seconds: lessons 11 and 12 play thousands of games in one cell


class Tab(sites.Tab):
    def run_one(self, index):
        run = super().run_one(index)
        print(".", end="", flush=True)
        return run


def run_lesson(context, url, lesson):
    print(f"{lesson:<16}", end="", flush=True)
    tab = Tab(context, f"{url}/lab/index.html?path={lesson}.ipynb")
    tab.push("Work with no name")
    tab.wait_until_ready()
    faults, runs = sites.faults_in(tab, lesson)
    seconds, boards = [run["seconds"] for run in runs], tab.page.locator(".kit-board").count()
    line = f" {boards} boards, {sum(seconds):.0f} s, slowest cell {max(seconds):.0f} s, {len(faults)} faults"
    print(line, *faults, sep="\n    ", flush=True)
    tab.page.close()
    return not faults


def main(scratch, site=None, *names):
    if not site:
        write_site(site := scratch / "site")
    failed = False
    with sites.Host(site) as host, servers.chromium() as browser, sites.computer(browser) as context:
        context.set_default_timeout(LONGEST_CELL * 1000)
        home = sites.Tab(context, host.url)
        home.bring_back(sites.pack_of(lesson_files.lessons_in(sites.SOLUTIONS), scratch / "solutions.zip"))
        home.page.locator("#kit-notice-work", has_text="is back").wait_for()
        for path in outline.choose(lesson_files.lessons_in(sites.SOLUTIONS), names):
            failed |= not run_lesson(context, host.url, path.stem)
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder), *sys.argv[1:]))
