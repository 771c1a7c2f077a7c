import _thread
import builtins
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from answers import defined

from kit.learner_code import guard

QUICK = guard.Budget(steps=20_000, seconds=30)

RUNAWAYS = {
    "one line": ("def f():\n    while True: pass", "endless", 2),
    "nested": (
        "def f():\n    n = 0\n    while n < 9:\n        for i in range(3):\n            n * i",
        "endless",
        3,
    ),
    "inner": ("def f():\n    for i in range(3):\n        while i < 9:\n            i + 1", "endless", 3),
    "helper": ("def g():\n    while 1:\n        x = 1\ndef f():\n    return g()", "endless", 2),
    "bare except": (
        "def f():\n    while 1:\n        try:\n            while 1: x = 1\n        except:\n            pass",
        "endless",
        4,
    ),
    "finally": (
        "def f():\n    while True:\n        try:\n            x = 1\n        finally:\n            x = 2",
        "endless",
        2,
    ),
    "generator": ("def g():\n    while True:\n        yield 1\ndef f():\n    return sum(g())", "endless", 2),
    "comprehension": ("from itertools import count\ndef f():\n    return [n for n in count()]", "endless", 3),
    "doubling": ("def f():\n    a = [0]\n    while True:\n        a += a", "memory", 3),
    "recursion": ("def f():\n    x = 1\n    return f()", "recursion", 3),
    "caught recursion": ("def f():\n    try:\n        f()\n    except:\n        f()", "recursion", 3),
    "sleep": ("import time\ndef f():\n    time.sleep(999)", "sleep", 3),
    "imported sleep": ("from time import sleep\ndef f():\n    sleep(999)", "sleep", 3),
    "input": ("def f():\n    while True:\n        try: input()\n        except: pass", "input", 3),
    "exit": ("def f():\n    exit()", "exit", 2),
    "sys.exit": ("import sys\ndef f():\n    sys.exit(1)", "exit", 3),
    "os._exit": ("import os\ndef f():\n    os._exit(0)", "exit", 3),
    "in a library": ("import random\ndef f():\n    random.choice([])", "exception", 3),
    "base exception": ("def f():\n    raise GeneratorExit", "exception", 2),
    "stub": ("def f():\n    raise NotImplementedError", "unsolved", 2),
}


@pytest.mark.parametrize("threaded", [False, True])
@pytest.mark.parametrize("case", RUNAWAYS)
def test_it_is_stopped_at_the_learners_own_line(case, threaded):
    source, kind, line = RUNAWAYS[case]

    def run():
        return guard.call(defined(source), budget=QUICK).fault

    with ThreadPoolExecutor() as pool:
        fault = pool.submit(run).result() if threaded else run()
    assert (fault.kind, fault.place.number) == (kind, line)
    assert fault.place.source == source.splitlines()[line - 1].strip()


def test_slow_lines_are_stopped_by_processor_time():
    slow = defined("def f():\n    while True:\n        sum(range(100_000))")
    assert guard.call(slow, budget=guard.Budget(steps=10**9, seconds=0.05)).fault.kind == "endless"


def test_waiting_for_the_processor_does_not_count():
    def delayed():
        for _ in range(5):
            threading.Event().wait(0.03)
        return "done"

    assert guard.call(delayed, budget=guard.Budget(steps=100, seconds=0.1)).value == "done"


def test_a_growing_list_is_stopped_before_it_takes_500_mb():
    script = """if True:
        import psutil
        from kit.learner_code import guard
        def doubles():
            a = [0]
            while True: a += a
        def appends():
            a = []
            while True: a.append("x" * 100_000 + str(len(a)))
        def tenfold():
            a = [0]
            while True: a = a * 10
        print(all(guard.call(grows).fault for grows in (doubles, appends, tenfold)))
        print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
    """
    if not os.path.exists("/proc/self/status"):
        pytest.skip("reads the peak memory from Linux")
    stopped, peak_kb = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert stopped == "True" and int(peak_kb) < 400_000


def test_a_short_sleep_is_skipped_and_prints_are_kept_but_cut(capsys):
    outcome = guard.call(
        defined("import time\ndef f():\n    time.sleep(1)\n    print('x' * 9999)\n    return 7")
    )
    assert (outcome.value, outcome.fault, outcome.printed) == (7, None, "x" * 2000)
    assert capsys.readouterr().out == ""


def test_everything_is_put_back():
    def state():
        return sys.gettrace(), sys.stdout, sys.stderr, time.sleep, os._exit, builtins.input, builtins.exit

    before = state()
    for source, _, _ in RUNAWAYS.values():
        guard.call(defined(source), budget=QUICK)
    assert state() == before and not guard.is_active()


def test_other_threads_still_print(capsys):
    def prints_elsewhere():
        thread = threading.Thread(target=print, args=["from another thread"])
        thread.start()
        thread.join()

    assert guard.call(prints_elsewhere).printed == ""
    assert "from another thread" in capsys.readouterr().out


def test_the_stop_button_gets_through():
    def interrupted():
        _thread.interrupt_main()
        while True:
            pass

    with pytest.raises(KeyboardInterrupt), ThreadPoolExecutor() as pool:
        if threading.current_thread() is threading.main_thread():
            guard.call(interrupted)
        pool.submit(guard.call, defined("def f():\n    raise KeyboardInterrupt")).result()
    assert not guard.is_active()


def test_calls_within_a_call_share_its_budget():
    short = defined("def f():\n    for i in range(900):\n        pass")
    assert guard.call(short, budget=QUICK).fault is None
    assert guard.call(lambda: [guard.call(short) for _ in range(99)], budget=QUICK).fault.kind == "endless"
