import re
from ast import literal_eval
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit import flower

RING = flower.Round(
    flower.sample_flowers(), insects=({(0, 0), (0, 3), (2, 1)}, {(0, 1), (1, 0), (1, 4), (2, 3)})
)
cells = st.sampled_from(sorted(flower.CELLS))


def test_the_sample_layout_is_legal_and_is_where_the_lessons_say():
    garden = flower.sample_flowers()
    assert set(garden) == set(flower.CELLS)
    assert list(Counter(garden.values()).values()) == [4] * 5
    assert {cell for cell in garden if garden[cell] == "poppy"} == {(0, 1), (1, 3), (2, 0), (3, 2)}
    assert {garden[row, 4] for row in range(4)} == {"bluebell"}


def test_changing_the_sample_layout_does_not_change_the_next_one():
    flower.sample_flowers().clear()
    assert len(flower.sample_flowers()) == 20


@settings(deadline=None, derandomize=True, max_examples=60)
@given(st.lists(cells, min_size=1, max_size=6, unique=True), st.sampled_from(["oldest", "newest"]))
def test_the_search_ends_having_visited_the_jump_targets(insects, take):
    start = insects[0]
    position = flower.Round(flower.sample_flowers(), insects=(insects[3:], insects[:3]))
    story = repr(flower.watch_search(position, start, take=take))
    to_visit, visited = re.findall("to_visit = (.*)\nvisited = (.*)", story)[-1]
    assert to_visit == "[]"
    assert literal_eval(visited) == flower.jump_targets(start, set(insects)) | {start}


@pytest.mark.parametrize(
    ("take", "top_row"),
    [("oldest", ["0", "[B:0]", "F", "1", "B", "2"]), ("newest", ["0", "[B:0]", "F", "1", "B", "4"])],
)
def test_only_breadth_first_finds_the_short_way_round_the_ring(take, top_row):
    story = repr(flower.watch_search(RING, (0, 0), take=take))
    assert top_row in [line.split() for line in story.splitlines()]


def test_the_buttons_walk_through_the_steps_and_stop_at_the_ends():
    stepper = flower.watch_search(RING, (0, 0))
    controls, page = stepper.children
    back, forward, _slider = controls.children
    back.click()
    assert "only the start" in page.value
    forward.click()
    assert "to_visit = [(0, 2), (2, 0)]" in page.value
    for _ in range(20):
        forward.click()
    assert "the search is over" in page.value


def test_without_a_kernel_it_shows_a_picture_and_tells_every_step():
    bundle = flower.watch_search(RING, (0, 0))._repr_mimebundle_()
    assert "<img" in bundle["text/html"]
    assert "Take (2, 4) off to_visit" in bundle["text/plain"]


@pytest.mark.parametrize(
    ("position", "start", "take", "complaint"),
    [
        (RING, (3, 0), "oldest", r"no insect on \(3, 0\)"),
        (RING, [0, 0], "oldest", r"no insect on \[0, 0\]"),
        ((0, 0), RING, "oldest", "must be a flower.Round"),
        (RING, (0, 0), "first", '"oldest" or "newest"'),
    ],
)
def test_bad_arguments_are_named(position, start, take, complaint):
    with pytest.raises(ValueError, match=complaint):
        flower.watch_search(position, start, take=take)
