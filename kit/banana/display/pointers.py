"""What the first game adds to the table: a flipped task, and frames round what its words speak of."""

from collections.abc import Iterator
from dataclasses import replace

from kit.banana.display.art import FACE_DOWN, OUTLINE, SUN, card_art, card_box
from kit.banana.display.layout import Layout, middle_of
from kit.banana.display.table import Face, legend_places, task_boxes
from kit.banana.first_game import TASKS, FirstGame, Step
from kit.banana.rules import flip
from kit.view.scene import WHITE, Group, Path, Rect, Shape

_HAND = (
    Path(
        "M-5 30V5c0-7 10-7 10 0v14c2-4 9-3 9 2 3-4 9-2 9 3 3-3 8-1 8 4v12c0 8-3 12-6 17H2"
        "c-6-7-12-14-17-22-3-6 4-10 10-1z",
        fill=WHITE,
        stroke=OUTLINE,
        pen=2.5,
    ),
)


def task_sides(step: Step) -> tuple[tuple[Face, Face], ...]:
    """Each task's old side and new one. The second stays hidden until the first is understood."""
    front, back = card_art(TASKS[0]), card_art(flip(TASKS[0]))
    hidden, second = (FACE_DOWN, FACE_DOWN), card_art(TASKS[1])
    return {
        "one": ((front, front), hidden),
        "flipped": ((front, back), hidden),
        "both": ((front, front), (second, second)),
    }[step.tasks]


def pointers(session: FirstGame, step: Step, layout: Layout) -> Iterator[Shape]:
    pad = layout.pads[0]
    for thing in step.things:
        place = legend_places(layout.legend)[thing]
        yield replace(place, radius=7, fill=f"{SUN}40", stroke="#a87b00", pen=1.5)
    boxes = [card_box(*pad.spot(target), pad.scale) for target in session.pointed_at]
    if step.tasks == "one":
        boxes = task_boxes(layout.tasks)[:1]
    for box in boxes:
        x, y = middle_of(box)
        frame = Rect(box.x - 3, box.y - 3, box.width + 6, box.height + 6, 14, stroke=SUN, pen=6)
        yield Group((frame, Group(_HAND, x + 0.32 * box.width, y + 0.12 * box.height, rotate=-25)))
