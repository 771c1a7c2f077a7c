from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from kit.view import marks
from kit.view.canvas import Box, bounds, changed_boxes
from kit.view.scene import Circle, Group, Path, Rect, Scene, Text
from kit.view.svg import Picture

RED, BLUE = Circle(10, 10, 5, fill="#ff0000"), Circle(50, 10, 5, fill="#0000ff")


def scene(*shapes, text=""):
    return Scene(100, 100, shapes, text)


def test_a_picture_is_an_image_with_its_text_as_alt_desc_and_repr():
    picture = Picture(scene(Text(0, 0, "<i>"), text='é "<&>"'))
    image = ElementTree.fromstring(picture.html + "</img>")
    svg = ElementTree.fromstring(b64decode(image.get("src").partition(",")[2]))
    assert image.get("alt") == svg.find("{*}desc").text == repr(picture) == 'é "<&>"'
    assert svg.find("{*}text").text == "<i>"


def test_art_that_is_used_again_is_written_once():
    svg = Picture(scene(*(Group((RED, BLUE), x) for x in range(9)))).svg
    assert (svg.count("<circle"), svg.count("<use")) == (2, 9)


def test_only_what_changed_is_damaged():
    assert changed_boxes(scene(RED, BLUE), scene(RED, BLUE)) == []
    assert changed_boxes(scene(RED, BLUE), scene(RED)) == [Box(44, 4, 56, 16)]
    assert (
        changed_boxes(scene(RED, BLUE), scene(BLUE, RED))
        == changed_boxes(None, scene())
        == [Box(0, 0, 100, 100)]
    )


def test_bounds_follow_a_group_and_the_pen():
    turned = Group((Path("m0 0h10v2z", stroke="#000000", pen=2),), 100, 100, scale=2, rotate=90)
    assert bounds(turned) == pytest.approx((92, 96, 104, 124))


def test_the_marks_that_appear_together_differ_in_shape():
    signs = [
        marks.badge(kind, 0, 0).shapes[-1] for kind in ("target", "missing", "extra", "right", "pattern")
    ]
    assert len({replace(sign, fill=None, stroke=None) for sign in signs}) == 5
    with pytest.raises(ValueError, match="target, missing"):
        marks.mark("nice", Rect(0, 0, 9, 9))
