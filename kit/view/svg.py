"""A scene as an SVG picture, which needs no kernel and no widget."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape

from kit.templating import render
from kit.view.scene import FONT, Circle, Group, Line, Painted, Path, Rect, Scene, Shape, Text

Shapes = tuple[Shape, ...]


@dataclass(frozen=True, repr=False)
class Picture:
    """Shows itself as an image in a notebook and as text in a terminal."""

    scene: Scene
    width: float | None = None  # on screen, in pixels; the scene's own when not given

    @cached_property
    def svg(self) -> str:
        scene = self.scene
        uses = Counter(_groups(scene.shapes, set()))
        shared = {shapes: f"s{n}" for n, shapes in enumerate(s for s in uses if uses[s] > 1)}
        definitions = "".join(f"<g id='{name}'>{_all(shapes, shared)}</g>" for shapes, name in shared.items())
        width = self.width or scene.width
        return _tag(
            "svg",
            f"<desc>{escape(scene.text)}</desc><defs>{definitions}</defs>{_all(scene.shapes, shared)}",
            xmlns="http://www.w3.org/2000/svg",
            viewBox=_numbers(0, 0, scene.width, scene.height),
            width=round(width),
            height=round(width * scene.height / scene.width),
            role="img",
            fill="none",
            stroke_linecap="round",
            stroke_linejoin="round",
            font_family=FONT,
        )

    @property
    def html(self) -> str:
        """An `<img>`, because a notebook that is not trusted yet hides SVG outputs."""
        svg = b64encode(self.svg.encode()).decode()
        return render("view/templates/image.html", svg=svg, text=self.scene.text)

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.scene.text


def _groups(shapes: Shapes, seen: set[Shapes]) -> Iterator[Shapes]:
    """The contents of every group. What is repeated is written once, and so is looked into once."""
    for shape in shapes:
        if isinstance(shape, Group):
            yield shape.shapes
            if shape.shapes not in seen:
                seen.add(shape.shapes)
                yield from _groups(shape.shapes, seen)


def _all(shapes: Shapes, shared: dict[Shapes, str]) -> str:
    return "".join(_element(shape, shared) for shape in shapes)


def _element(shape: Shape, shared: dict[Shapes, str]) -> str:
    match shape:
        case Group():
            return _group(shape, shared)
        case Text():
            return _text(shape)
        case Rect(x, y, width, height, radius):
            return _tag("rect", "", x=x, y=y, width=width, height=height, rx=radius or None, **_paint(shape))
        case Circle(x, y, radius):
            return _tag("circle", "", cx=x or None, cy=y or None, r=radius, **_paint(shape))
        case Line(points, closed):
            corners = " ".join(_numbers(*point) for point in points)
            return _tag("polygon" if closed else "polyline", "", points=corners, **_paint(shape))
        case Path(d):
            return _tag("path", "", d=d, **_paint(shape))


def _group(group: Group, shared: dict[Shapes, str]) -> str:
    steps = []
    if group.x or group.y:
        steps.append(f"translate({_numbers(group.x, group.y)})")
    if group.rotate:
        steps.append(f"rotate({_numbers(group.rotate)})")
    if (group.scale, group.stretch) != (1, 1):
        steps.append(f"scale({_numbers(group.scale * group.stretch, group.scale)})")
    placed = {"transform": "".join(steps) or None, "opacity": group.opacity if group.opacity < 1 else None}
    if group.shapes in shared:
        return _tag("use", "", href=f"#{shared[group.shapes]}", **placed)
    return _tag("g", _all(group.shapes, shared), **placed)


def _text(text: Text) -> str:
    is_squeezed = text.squeeze < 1
    return _tag(
        "text",
        escape(text.text),
        x=text.x,
        y=text.baseline,
        fill=text.color,
        font_size=text.drawn_size,
        font_weight="bold" if text.bold else None,
        text_anchor=text.anchor,
        textLength=text.room if is_squeezed else None,
        lengthAdjust="spacingAndGlyphs" if is_squeezed else None,
    )


def _paint(shape: Painted) -> dict[str, str | float | None]:
    return {
        "fill": shape.fill,
        "stroke": shape.stroke,
        "stroke_width": shape.pen if shape.stroke and shape.pen != 1 else None,
        "stroke_dasharray": shape.dash or None,
    }


def _tag(name: str, content: str, **attributes: str | float | None) -> str:
    written = "".join(
        f" {key.replace('_', '-')}='{escape(value) if isinstance(value, str) else _numbers(value)}'"
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def _numbers(*values: float) -> str:
    return " ".join(f"{round(value, 2) + 0:g}" for value in values)
