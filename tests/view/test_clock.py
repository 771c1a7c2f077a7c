from kit.view.clock import SimulatedClock


def test_simulated_timers_ring_in_order_and_only_when_due():
    clock, rung = SimulatedClock(), []
    for name, seconds in [("late", 3), ("first", 1), ("second", 1)]:
        clock.call_later(seconds, lambda name=name: rung.append((name, clock.time())))
    clock.advance(2)
    assert (rung, clock.time()) == ([("first", 1), ("second", 1)], 2)
