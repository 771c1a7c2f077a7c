import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, SWAPPED, Graded, notebook, wait_until, write

from kit.classroom import watch
from kit.classroom.grade import Options
from kit.classroom.markbook.standing import Result
from kit.classroom.results import Mark
from kit.classroom.run import checker


@pytest.mark.parametrize("is_polled", [False, True])
def test_the_report_follows_the_saves_and_only_what_changed_is_run(tmp_path, monkeypatch, is_polled):
    runs, check = [], checker.check
    monkeypatch.setattr(checker, "check", lambda *given: runs.append(given[1].cells) or check(*given))
    monkeypatch.setattr(watch, "is_on_a_network", lambda paths: is_polled)
    homes = write(tmp_path / "homes", {f"{name}/01_board.ipynb": notebook(SWAPPED) for name in ("ana", "bo")})
    options = Options([homes], homes / "out", ["1"])
    graded, stop = Graded(options.out, 0, ""), threading.Event()

    def shows(**totals):
        assert not watching.done(), watching.exception()
        with suppress(FileNotFoundError):
            page = graded.page()  # It stays in place during a swap, so it may be older than grades.csv.
            rows = re.findall(r"<bdi>(\w+)</bdi></a></th>\s*<td>(\d+)<", page)
            in_table = {
                row["student"]: int(row["total"]) for row in graded.rows("grades.csv") if row["total"]
            }
            return {name: int(total) for name, total in rows} == in_table == totals and page

    with ThreadPoolExecutor() as pool:
        watching = pool.submit(watch.watch_class, options, print, stop)
        try:
            lead = wait_until(lambda: shows(ana=0, bo=0)).partition("Worth another look")[0]
            assert "Stuck longest" in lead and "<b>2 of 2</b>" in lead
            write(homes, {"ana/01_board.ipynb": notebook(IN_BOUNDS)})
            lead = wait_until(lambda: shows(ana=1, bo=0)).partition("Worth another look")[0]
            assert ">bo<" in lead and ">ana<" not in lead
            write(homes, {"ana/01_board.ipynb": notebook(IN_BOUNDS)[:90], "cy/x.ipynb": notebook(NEIGHBORS)})
            assert "cut short" not in wait_until(lambda: shows(ana=1, bo=0, cy=1))
        finally:
            stop.set()
    watching.result()
    assert len(runs) == 3  # Ana's and Bo's first notebooks are the same.


def test_a_stuck_student_stays_listed_and_an_old_answer_has_no_clock():
    def saves(board, movement, code="a"):
        marks = {"in_bounds": Mark("failed", "", code=code, saved=board)}
        return Result("Ana", marks | {"place_targets": Mark("passed", "", code="b", saved=movement)})

    clocks, now = watch.Clocks(), time.time()
    last_week = now - 7 * 86400
    assert clocks.stuck(saves(last_week, last_week)).since == 0
    assert clocks.stuck(saves(last_week, now)).exercise == "in_bounds"
    since = clocks.stuck(saves(now, now, code="changed")).since
    assert since >= now and clocks.stuck(saves(now, now + 9, code="again")).since == since
