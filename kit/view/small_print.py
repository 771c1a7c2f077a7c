"""A scene for a phone, where the panel says in words what the picture is too small to say."""

from dataclasses import replace
from functools import lru_cache

from kit.view.scene import Group, Scene, Shape, Text

LEAST = 20  # the smallest text that can be read when a board is shown at half its size
LARGE = 24  # for what must be read there


def without_small_print(scene: Scene) -> Scene:
    return replace(scene, shapes=_legible(scene.shapes, 1))


@lru_cache(maxsize=1024)
def _legible(shapes: tuple[Shape, ...], scale: float) -> tuple[Shape, ...]:
    return tuple(
        replace(shape, shapes=_legible(shape.shapes, scale * shape.scale))
        if isinstance(shape, Group)
        else shape
        for shape in shapes
        if not isinstance(shape, Text) or shape.size * scale >= LEAST
    )
