"""What a board does in the page, without Python: its scripts, and what they need to know of a scene."""

import re
from functools import lru_cache
from typing import Any

from anywidget import AnyWidget
from traitlets import Bool, Dict, Unicode

from kit.language import _
from kit.templating import render
from kit.view.canvas import bounds
from kit.view.live import page_file
from kit.view.scene import Drag, Group, Rect, Scene, Shape
from kit.view.svg import Picture

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";$', re.MULTILINE)


def _joined(name: str, included: set[str]) -> str:
    """A widget takes its script as one text, so each module stands in place of its first import."""
    if name in included:
        return ""
    included.add(name)
    return _IMPORT.sub(lambda found: _joined(found[1], included), page_file(f"board/{name}"))


class Script(AnyWidget):
    """The board's script and style sheet, and the few controls that work without Python."""

    _esm = _joined("main.js", set())
    _css = page_file("board/board.css") + page_file("board/players.css")
    label = Unicode().tag(sync=True)
    html = Unicode().tag(sync=True)
    for_players = Bool().tag(sync=True)
    layout_of_scene = Dict().tag(sync=True)

    def __init__(self, name: str, size: tuple[int, int], *, for_players: bool) -> None:
        super().__init__(
            label=_("{game}: the board. Tab or Escape leaves it. The board follows as text.", game=name),
            html=render("view/templates/board/page.html", for_players=for_players),
            for_players=for_players,
            layout_of_scene=_layout(*size, (), False),
        )

    def show(self, scene: Scene) -> None:
        self.layout_of_scene = _layout(scene.width, scene.height, scene.drags, scene.is_race)


@lru_cache(maxsize=8)
def _layout(width: float, height: float, drags: tuple[Drag, ...], is_race: bool) -> dict[str, Any]:
    arts = list(dict.fromkeys(drag.art for drag in drags))  # a side's insects all look alike
    return {
        "width": width,
        "height": height,
        "is_race": is_race,
        "images": [_image(art) for art in arts],
        "drags": [
            {"box": _box(drag.box), "image": arts.index(drag.art), "targets": list(map(_box, drag.targets))}
            for drag in drags
        ],
    }


def _box(rect: Rect) -> list[float]:
    return [rect.x, rect.y, rect.width, rect.height]


@lru_cache(maxsize=64)
def _image(art: tuple[Shape, ...]) -> dict[str, Any]:
    left, top, right, bottom = bounds(Group(art))
    scene = Scene(right - left, bottom - top, (Group(art, -left, -top),))
    return {"box": [left, top, scene.width, scene.height], "svg": Picture(scene).svg}
