"""Bringing back a whole course, natively and in the site, and what a term's history adds to a lesson.

python benchmarks/bring_back.py [REPEATS [SITE_FOLDER]]
"""

import contextlib
import io
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import kit
from kit.authoring import handout, start
from kit.authoring.site import write
from kit.tutor.saved_work import files, versions

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import servers, sites

VERSIONS_A_LESSON = (30, 300)
# Ten versions a period in each of a lesson's answers, for 30 periods, recorded by the page's own code.
A_TERM = """async (answers) => {
    const { bound, grow } = await import("#lab/history.js");
    const cells = Object.fromEntries(Object.keys(answers).map((id) => [id, { versions: [] }]));
    for (let number = 0; number < 300; number++) {
        for (const [id, source] of Object.entries(answers)) {
            const version = grow(cells[id].versions, `${source}  # try ${number}`, 1.8e9 + number);
            Object.assign(version, { exercise: "single_jumps", verdict: "failed", checked: 1.8e9 });
        }
        if (number % 10 === 9) bound(cells);
    }
    return cells;
}"""


def answers_to(lesson):
    worked = handout.worked_cells(files.shipped_lessons() / "solutions" / lesson)
    return {
        cell["id"]: cell["source"] for cell in worked if handout.without_solutions(cell) != cell["source"]
    }


def pack_of_a_course(folder, count):
    start.copy_lessons(folder)
    for path in files.notebooks_in(folder):
        notebook, answers = files.read_document(path), answers_to(path.name)
        records = {}
        for cell in (cell for cell in notebook["cells"] if cell["id"] in answers):
            history = []
            for number in range(count // len(answers)):
                cell["source"] = f"{answers[cell['id']]}  # try {number}"
                history = versions.grown(history, cell["source"], 1.7e9 + number, cell["cell_type"])
            records[cell["id"]] = {"versions": [one.as_json() for one in history]}
        notebook["metadata"][versions.HISTORY] = {"format": 1, "cells": records}
        path.write_bytes(files.as_bytes(notebook))
    with contextlib.chdir(folder):
        return kit.pack("Ada").path


def natively(pack, folder):
    start.copy_lessons(folder)
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as said:
        began = time.process_time()
        kit.restore(pack)
        seconds = time.process_time() - began
    assert said.getvalue().count("is back") >= 13
    return seconds


def in_the_site(pack, browser, url):
    """From choosing the file to the words that it is back, with Python downloaded but not started."""
    with sites.computer(browser) as computer:
        tab = sites.Tab(computer, url)
        tab.page.locator("#kit-mine").wait_for()
        tab.page.wait_for_load_state("networkidle")
        began = time.perf_counter()
        tab.bring_back(pack)
        tab.page.get_by_text("is back").wait_for()
        return time.perf_counter() - began


def size_of_a_term(browser, url):
    lesson = files.shipped_lessons() / "03_jump_chains.ipynb"
    with sites.computer(browser) as computer:
        cells = sites.Tab(computer, url).page.evaluate(
            f"async (a) => JSON.stringify(await ({A_TERM})(a))", answers_to(lesson.name)
        )
    notebook = files.read_document(lesson)
    notebook["metadata"][versions.HISTORY] = {"format": 1, "cells": json.loads(cells)}
    return len(files.as_bytes(notebook)) - lesson.stat().st_size


def main(repeats="5", site=None):
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        if not site:
            write.write_site(site := home / "site", say=lambda _words: None)
        with servers.chromium() as browser, sites.Host(site) as host:
            print("| versions a lesson | natively, processor time | in the site |\n|---|---|---|")
            for count in VERSIONS_A_LESSON:
                pack, tries = pack_of_a_course(home / str(count), count), range(int(repeats))
                native = statistics.median(natively(pack, home / f"{count}-{number}") for number in tries)
                in_site = statistics.median(in_the_site(pack, browser, f"{host.url}/") for _ in tries)
                print(f"| {count} | {native:.2f} s | {in_site:.1f} s |")
            size = size_of_a_term(browser, f"{host.url}/")
            print(f"\nA term's history adds {size / 1000:.0f} kB to a lesson.")


if __name__ == "__main__":
    main(*sys.argv[1:])
