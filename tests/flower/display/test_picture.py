from xml.etree import ElementTree

import pytest
from flower_table import LAYOUT

from kit import flower
from kit.flower.display.picture import round_picture, winning_cells


def test_the_text_form_tells_the_same_story():
    picture = flower.draw(
        occupied={(0, 0), (0, 1)}, start=(0, 0), marks={(0, 2): "missing", (-1, 0): "extra"}, caption="Oh."
    )
    assert repr(picture).splitlines() == [
        "    0   1   2   3   4",
        "-1  x",
        " 0  [B] F   .+  .   .",
        " 1  .   .   .   .   .",
        " 2  .   .   .   .   .",
        " 3  .   .   .   .   .",
        "B butterflies, F firebugs, [ ] the start (0, 0)",
        "+ missing: (0, 2)",
        "x should not be there: (-1, 0)",
        "Oh.",
    ]


def test_two_cells_are_not_taken_for_two_sides():
    assert flower.draw([(0, 0), (1, 1)]) == flower.draw(({(0, 0), (1, 1)}, set()))
    assert flower.draw([(0, 0), (1, 1)]) != flower.draw(({(0, 0)}, {(1, 1)}))


def test_a_mark_far_off_the_board_is_told_but_not_drawn():
    picture = flower.draw(marks={(10**9, 0): "extra"})
    assert "(1000000000, 0)" in repr(picture)
    assert picture.scene.height < 600


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"insects": (0, 1)}, "not a tile"),
        ({"marks": {(0, 0): "blue"}}, "no mark"),
        ({"flowers": {(0, 0): "rose"}}, "no flower"),
        ({"size": -5}, "size"),
    ],
)
def test_bad_input_is_explained(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        flower.draw(**options)


def test_a_full_picture_is_well_formed_and_small():
    picture = flower.draw(({(0, 0)}, {(0, 1)}), flowers=LAYOUT, labels={(1, 1): "<&'>"}, caption='"a" < b')
    assert "<&'>" in "".join(ElementTree.fromstring(picture.svg).itertext())
    assert len(picture.svg) < 14_000


def test_a_round_shows_no_hidden_tile():
    other = LAYOUT | {(3, 0): LAYOUT[3, 1], (3, 1): LAYOUT[3, 0]}
    pictures = [
        {round_picture(flower.Round(layout, ({cell}, ()))).svg for layout in (LAYOUT, other)}
        for cell in [(0, 0), (3, 0)]
    ]
    assert list(map(len, pictures)) == [1, 2]


@pytest.mark.parametrize(
    ("pattern", "spare"),
    [
        ({(row, 2) for row in range(4)}, {(0, 0)}),
        ({(1, col) for col in range(5)}, set()),
        ({(n, n) for n in range(4)}, {(0, 4)}),
    ],
)
def test_only_the_winning_pattern_is_marked(pattern, spare):
    assert winning_cells(flower.Round(LAYOUT, (pattern | spare, ()), player=1)) == pattern
