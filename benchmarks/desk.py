"""The teacher's desk in Chromium, beside nbgrader, on the classes of grading.py and tournament.py.

python benchmarks/desk.py [--site FOLDER] [--students N] [--only grading|scale|tournament]
"""

import argparse
import os
import shutil
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import grading
import psutil
import tournament

from kit.authoring.site.write import write_site

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import servers, sites
from browser.desks import DeskTab


def browsers_memory():
    """In MB, with what its processes share counted once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        try:
            total += process.memory_full_info().pss
        except psutil.Error:
            continue
    return total >> 20


def timed(tab, start, first, last):
    """The seconds from `start` until each of two things shows, and the browser's peak memory."""
    began, seconds, peak = time.perf_counter(), [], 0
    start()
    for selector in first, last:
        while not tab.page.locator(selector).count():
            peak = max(peak, browsers_memory())
            time.sleep(0.5)
        seconds.append(time.perf_counter() - began)
    return *seconds, peak


def opened(context, url):
    began = time.perf_counter()
    tab = DeskTab(context, url)
    tab.page.locator("#which").select_option("3")
    print(f"The desk can be used after {time.perf_counter() - began:.1f} s. The files are dropped at once.")
    return tab


def grade(browser, url, course, students):
    grading.hand_in(course, folder := f"class of {students}", students)
    download = shutil.make_archive(str(course / folder), "zip", course / folder)
    with sites.computer(browser) as context:
        tab = opened(context, url)
        first, last, peak = timed(tab, lambda: tab.drop(download), "#marks td .sign", "#results:enabled")
    print(f"{students} hand-ins: {last:.1f} s, the first mark after {first:.1f} s; peak memory {peak} MB")
    return last


def play(browser, url, folder):
    tournament.write_packs(folder, 30, simple=False)
    with sites.computer(browser) as context:
        tab = opened(context, url)
        bots = tab.page.locator("#bots")
        first, last, peak = timed(
            tab, lambda: bots.set_input_files(list(folder.iterdir())), "#contest table", "#contest-page"
        )
    print(f"30 bots: {last:.0f} s, the first standings after {first:.0f} s; peak memory {peak} MB")


def main(course):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--site", type=Path, help="one that is already written")
    parser.add_argument("--students", type=int, default=300, help="the size of the large class")
    parser.add_argument("--only", choices=["grading", "scale", "tournament"])
    options = parser.parse_args()
    if not (site := options.site):
        write_site(site := course / "site")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    with sites.Host(site) as host, servers.chromium() as browser:
        if options.only != "tournament":
            grading.measure(grading.ROOT, "kit", "build", "--nbgrader", str(course), grading.LESSON)
            grading.measure(course, "nbgrader", "generate_assignment", grading.LESSON)
            ours = grade(browser, host.url, course, 30)
        if options.only in (None, "grading"):
            grading.hand_in(course, "submitted", 30)
            theirs = grading.measure(course, "nbgrader", "autograde", grading.LESSON).seconds
            print(f"nbgrader takes {theirs:.1f} s, so the desk is {theirs / ours:.1f} times as fast.")
        if options.only in (None, "scale"):
            large = grade(browser, host.url, course, options.students)
            print(f"That is {large / ours:.1f} times as long as 30.")
        if options.only in (None, "tournament"):
            play(browser, host.url, course / "packs")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
