"""Every seating, on a wide screen and on an upright one."""

from itertools import combinations

import pytest
from banana.tables import drawn, press, start

from kit.banana.display.layout import layout_for
from kit.banana.players import TARGETS, aim_of, seat_players

SEATINGS = [(people, bots) for people in range(6) for bots in range(6) if 2 <= people + bots <= 5]


def overlap(a, b):
    across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
    down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
    return across > 0.01 and down > 0.01


@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.parametrize(("people", "bots"), SEATINGS)
def test_everything_has_its_own_place_and_a_finger_fits_each_pile(people, bots, upright):
    layout = layout_for(people, bots, upright=upright)
    assert (len(layout.pads), len(layout.plates)) == (max(people, 1), people + bots)
    boxes = [layout.tasks, layout.legend, *layout.plates, *(pad.box for pad in layout.pads)]
    assert [pair for pair in combinations(boxes, 2) if overlap(*pair)] == []
    for box in boxes:
        assert 0 <= box.x < box.x + box.width <= layout.width
        assert 0 <= box.y < box.y + box.height <= layout.height
    for person, pad in enumerate(layout.pads):
        assert [layout.aim_at(*pad.spot(target)) for target in TARGETS] == [(person, t) for t in TARGETS]
        assert min(min(place.width, place.height) for place in pad.places.values()) >= 40


def test_five_people_grab_from_the_same_piles_by_touch_and_by_keys(for_players):
    table = start(for_players(5, []))
    piles = table.state.piles
    for person in range(5):
        press(table, person, person)
    table.clock.advance(1)
    for key in "26u]z":  # each reaches for the pile that the next person has taken from
        table.type_key(key)
    assert table.state.grabs == tuple((piles[n][0], piles[(n + 1) % 5][1]) for n in range(5))
    assert set("".join(seat.keys for seat in table.session.seats).upper()) <= set(drawn(table).split(" | "))


def test_no_key_has_two_jobs():
    keys = "".join(seat.keys for seat in seat_players(5, [], for_players=True))
    assert len(set(keys)) == 45


@pytest.mark.parametrize(
    ("key", "code", "aim"),
    [
        ("ě", "Digit2", (0, 1)),
        ("=", "Minus", (3, 1)),
        ("Dead", "Equal", (3, 2)),
        ("ů", "Semicolon", (3, 5)),
        ("z", "KeyY", (4, 0)),
        ("7", "Numpad7", (2, 0)),
        ("Shift", "ShiftLeft", None),
    ],
)
def test_a_czech_keyboard_has_the_same_keys(key, code, aim):
    assert aim_of(key, code, seat_players(5, [], for_players=True)) == aim
