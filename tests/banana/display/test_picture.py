from xml.etree import ElementTree

import pytest

from kit import banana
from kit.banana.display.art import CLOTH, CREAM, DARK, MATS, PAINTS, SUN
from kit.banana.display.picture import FAINT
from kit.banana.display.results import RED
from kit.view.scene import INK


def written(picture):
    return [text.text for text in ElementTree.fromstring(picture.svg).iterfind(".//{*}text")]


def test_every_pair_has_a_small_picture_that_names_its_color():
    pictures = {(c, t): banana.draw((c, t)) for c in banana.COLORS for t in banana.THINGS}
    assert all(written(picture) == list(card) for card, picture in pictures.items())
    assert max(len(picture.svg) for picture in pictures.values()) < 2500


def test_text_on_the_canvas_has_aa_contrast():
    """axe-core cannot see into a canvas."""

    def luminance(color):
        channels = [byte / 255 for byte in bytes.fromhex(color[1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    pairs = [(paint.body, paint.label) for paint in PAINTS.values()]
    pairs += [(text, cloth) for text in (SUN, CREAM) for cloth in (CLOTH, DARK)]
    pairs += [(text, mat) for text in (INK, RED) for mat in MATS]
    for pair in [*pairs, (INK, SUN), (INK, CREAM), (FAINT, CREAM), (RED, CREAM)]:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5


def test_the_text_form_has_rows_numbers_marks_and_caption():
    picture = banana.draw(
        {"task": ("red", "frog"), "tops": [None, ["blue", "hat"]], "grabbed": []},
        marks={("tops", 1): "missing"},
        numbered=["tops"],
        caption="Look <here>.",
    )
    assert (
        repr(picture)
        == "task: red frog\ntops: 0 empty, 1 blue hat (missing)\ngrabbed: no cards\nLook <here>."
    )
    assert {"task", "tops", "empty", "0", "1", "Look <here>."} <= set(written(picture))


def test_long_rows_wrap():
    assert banana.draw(banana.FACES).scene.width == banana.draw(banana.FACES[:8]).scene.width


@pytest.mark.parametrize(
    ("rows", "marks", "words"),
    [
        (("frog", "red"), None, "'frog' is not one of the colors"),
        ("red frog", None, "not a card"),
        (7, None, "not a card"),
        ([("red", "frog")], {("", 1): "right"}, "no card 1"),
        ([("red", "frog")], {("", 0): "nice"}, "no mark called 'nice'"),
    ],
)
def test_bad_input_says_why(rows, marks, words):
    with pytest.raises(ValueError, match=words):
        banana.draw(rows, marks=marks)
