"""How much a learner's code may use in one call, and the meters that tell how much it has used."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

IN_BROWSER = sys.platform == "emscripten"
BROWSER_SLOWDOWN = 4


@dataclass(frozen=True)
class Budget:
    """Lines that a call may run. Seconds of processor time are the backstop for lines that are each slow."""

    steps: int
    seconds: float
    megabytes: int = 40  # of growth: one more line can multiply it before the next look
    counts_calls: bool = False  # whether each call within the kit or a library is a step too


RULE_BUDGET = Budget(steps=400_000, seconds=1.2)
BOT_BUDGET = Budget(steps=3_000_000, seconds=1.7, megabytes=100)


def seconds_used() -> float:
    """A clock that stands still while this thread waits. A browser has none: there it runs slow."""
    return time.perf_counter() / BROWSER_SLOWDOWN if IN_BROWSER else time.thread_time()


def bytes_used() -> int:
    return _memory_meter()()


@cache
def _memory_meter() -> Callable[[], int]:
    if IN_BROWSER:  # Its memory never shrinks, so growth shows only once what is free has been used up.
        runtime = import_module("pyodide_js")._module
        return lambda: int(runtime.HEAPU8.length)
    if sys.platform == "linux":  # Importing psutil takes longer than most checks.
        return _resident_on_linux
    process = import_module("psutil").Process
    return lambda: int(process().memory_info().rss)


def _resident_on_linux() -> int:
    with open("/proc/self/statm", "rb", buffering=0) as pages:
        return int(pages.read(200).split()[1]) * os.sysconf("SC_PAGE_SIZE")
