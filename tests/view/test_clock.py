import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

from kit.view.clock import SimulatedClock, current_clock


def test_simulated_timers_ring_in_order_and_only_when_due():
    clock, rung = SimulatedClock(), []
    for name, seconds in [("late", 3), ("first", 1), ("second", 1)]:
        clock.call_later(seconds, lambda name=name: rung.append((name, clock.now())))
    clock.call_later(0.5, lambda: rung.append("cancelled")).cancel()
    clock.advance(2)
    assert (rung, clock.now()) == ([("first", 1), ("second", 1)], 2)


def test_an_event_from_another_thread_runs_on_the_loop():
    async def threads():
        clock, ran_on = current_clock(), asyncio.get_running_loop().create_future()
        await asyncio.to_thread(clock.call_soon, lambda: ran_on.set_result(threading.get_ident()))
        return await ran_on, threading.get_ident()

    with ThreadPoolExecutor() as pool:  # a thread with no loop yet, whatever other tests have left running
        ran_on, loop_thread = pool.submit(asyncio.run, threads()).result()
    assert ran_on == loop_thread
