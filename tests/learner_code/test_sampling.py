"""A check runs most cases untraced. That must change how long it takes, and nothing else."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from answers import defined
from learner_code.test_guard import RUNAWAYS

import kit
from kit.flower import rules
from kit.learner_code import guard
from kit.learner_code.monitor import Monitor

WAYS = {"timer": hasattr(signal, "setitimer"), "loops_and_calls": hasattr(sys, "monitoring")}


@pytest.fixture(params=[way for way, works in WAYS.items() if works], autouse=True)
def each_way_to_be_woken(request, monkeypatch):
    monkeypatch.setattr(guard, "_ticks", lambda: getattr(guard, f"_{request.param}"))


@pytest.mark.parametrize("case", RUNAWAYS)
def test_every_runaway_is_stopped_untraced(case):
    source, kind, _ = RUNAWAYS[case]
    with guard.sampling(rules.neighbors) as sampled:
        outcome = guard.call(defined(source), budget=guard.Budget(steps=1, seconds=0.1), traced=False)
    assert sampled and sys.gettrace() is None
    assert outcome.fault.kind in {
        kind,
        *(["endless", "memory"] if kind in ("endless", "memory", "recursion") else []),
    }


def test_a_slow_look_is_not_interrupted_by_the_next(monkeypatch):
    look_in, under_way, depths = Monitor.look_in, [], []

    def slow_look(watch, frame):
        under_way.append(frame)
        depths.append(len(under_way))
        until = time.process_time() + 0.02
        while len(under_way) < 3 and time.process_time() < until:
            pass
        look_in(watch, frame)
        under_way.pop()

    monkeypatch.setattr(Monitor, "look_in", slow_look)
    endless = defined("def f():\n    while True:\n        x = 1")
    with guard.sampling(rules.neighbors):
        outcome = guard.call(endless, budget=guard.Budget(steps=1, seconds=0.1), traced=False)
    assert outcome.fault.kind == "endless" and set(depths) == {1}


def neighbors_that(first_line):
    return defined(
        f"import kit\ndef neighbors(cell):\n    {first_line}\n"
        "    return {c for c in kit.flower.CELLS if abs(c[0] - cell[0]) + abs(c[1] - cell[1]) == 1}"
    )


def test_a_right_answer_may_run_more_lines_than_tracing_allows():
    slow = neighbors_that("for n in range(250_000 * (cell == (2, 2))):\n        pass")
    assert guard.call(slow, (2, 2)).fault.kind == "endless"
    assert kit.check(slow).passed


def test_a_slow_wrong_answer_is_wrong_and_no_timeout():
    slow = neighbors_that(
        "if cell == (2, 2):\n        for n in range(250_000):\n            pass\n        return []"
    )
    assert kit.check(slow).status == "failed"


def test_a_loop_in_a_late_case_is_reported_as_it_is_under_tracing(monkeypatch):
    late = neighbors_that("while cell == (3, 4):\n        cell = cell")
    report = kit.check(late)
    monkeypatch.setattr(guard, "_ticks", lambda: None)
    assert report.status == "timeout" and str(report) == str(kit.check(late))


@pytest.mark.parametrize("way", ["kit.flower.neighbors", "kit.flower.rules.neighbors"])
def test_borrowing_the_kits_answer_in_one_case_is_noticed(way):
    report = kit.check(neighbors_that(f"if cell == (2, 3):\n        return {way}(cell)"))
    assert (report.status, report.mistake) == ("failed", kit.check(rules.neighbors).mistake)


def test_a_check_that_would_take_minutes_ends_and_does_not_call_the_answer_wrong(monkeypatch):
    monkeypatch.setattr("kit.tutor.attempt.CHECK_SECONDS", -1)  # Windows' clock may not tick in a check.
    report = kit.check(neighbors_that("pass"))
    assert report.status == "timeout" and "slow" in report.message


def test_everything_is_put_back():
    def state():
        ticks = (
            (signal.getsignal(signal.SIGPROF), signal.getitimer(signal.ITIMER_PROF)) if WAYS["timer"] else ()
        )
        return ticks, sys.getrecursionlimit(), rules.neighbors.__code__, rules.neighbors.__kwdefaults__

    before = state()
    with pytest.raises(KeyboardInterrupt):
        kit.check(neighbors_that("raise KeyboardInterrupt"))
    assert state() == before


def test_on_another_thread_a_check_traces(monkeypatch):
    monkeypatch.undo()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(kit.check, neighbors_that("while True: pass")).result().status == "timeout"
