import pytest

import kit
from kit.view.charts import BAR
from kit.view.scene import Circle, Line, Rect, Text


def shapes(picture, kind):
    return [shape for shape in picture.scene.shapes if isinstance(shape, kind)]


def label(picture, words):
    return [text for text in shapes(picture, Text) if text.text == words][-1]


def test_points_lie_where_the_axes_say():
    chart = kit.line_chart({"Ada": [0, 30, -10]}, x_label="round", y_label="cards")
    expected = [(label(chart, x).x, label(chart, y).y) for x, y in [("1", "0"), ("2", "30"), ("3", "-10")]]
    assert [(dot.x, dot.y) for dot in shapes(chart, Circle)] == expected
    assert repr(chart) == "cards\nAda: 0, 30, -10"


def test_a_bar_and_its_margin_end_where_the_axis_says():
    chart = kit.bar_chart({"real rules": (0.4, 0.2)}, percent=True)
    [bar] = [rect for rect in shapes(chart, Rect) if rect.fill == BAR]
    whisker = shapes(chart, Line)[-1].points
    found = [bar.x, bar.x + bar.width, whisker[0][0], whisker[-1][0]]
    assert found == pytest.approx([label(chart, words).x for words in ("0%", "40%", "20%", "60%")])
    assert repr(chart) == "real rules: 40% ± 20%"


@pytest.mark.parametrize("values", [[0], [5, 5], [-3, -1], [1e-9, 2e-9], [True, False], range(5000)])
def test_any_numbers_stay_inside_the_picture(values):
    scene = kit.line_chart({1: values}).scene
    points = [point for shape in scene.shapes if isinstance(shape, Line) for point in shape.points]
    assert all(0 <= x <= scene.width and 0 <= y <= scene.height for x, y in points)


@pytest.mark.parametrize("chart", [kit.line_chart, kit.bar_chart])
@pytest.mark.parametrize("given", [[1, 2], {}, {"a": []}, {"a": "12"}, {"a": None}, {"a": [1, float("nan")]}])
def test_what_cannot_be_drawn_gets_an_example(chart, given):
    with pytest.raises(ValueError, match="such as"):
        chart(given)
