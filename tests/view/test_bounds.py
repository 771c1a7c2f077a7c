import pytest

from kit.view.canvas import bounds
from kit.view.scene import Path


@pytest.mark.parametrize(
    ("d", "box"),
    [
        ("M10 10h5v-20H2z", (2, -10, 15, 10)),
        ("m1 1 2 2 2-8.5.5.5", (1, -5.5, 5.5, 3)),
        ("M5 5l1 1zl-3-3", (2, 2, 6, 6)),
        ("M0 0Q5 10 10 0T20 0", (0, -10, 20, 10)),
        ("M0 0c0 9 9 9 9 0s9 0 9 0", (0, -9, 18, 9)),
    ],
)
def test_a_path_is_boxed_by_its_points(d, box):
    left, top, right, bottom = bounds(Path(d))
    assert (left + 1, top + 1, right - 1, bottom - 1) == box
