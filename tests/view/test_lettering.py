from xml.etree import ElementTree

import pytest

from kit.view.scene import Scene, Text, width_of
from kit.view.svg import Picture


def drawn(text):
    return ElementTree.fromstring(Picture(Scene(100, 100, (text,))).svg).find("{*}text").attrib


@pytest.mark.parametrize(
    ("text", "bold", "pixels"),  # measured in Liberation Sans, which has Arial's widths
    [
        ("pomarańczowy", True, 722),
        ("Příliš žluťoučký kůň", False, 866),
        ("Źdźbło, żółw i gęś", True, 850),
        ("WWW 123", False, 478),
    ],
)
def test_widths_are_near_the_fonts_own(text, bold, pixels):
    assert width_of(text, 100, bold=bold) == pytest.approx(pixels, rel=0.05)


def test_a_label_that_fits_is_left_alone():
    assert drawn(Text(0, 0, "orange", size=20, room=94)) == drawn(Text(0, 0, "orange", size=20))


def test_a_label_that_is_too_long_gets_smaller_and_takes_just_its_room():
    label = drawn(Text(0, 0, "pomarańczowy", size=20, bold=True, room=94))
    assert (label["textLength"], label["lengthAdjust"]) == ("94", "spacingAndGlyphs")
    assert 15 < float(label["font-size"]) < 17
