"""The table's scenery, which no action changes: the meadow, its signs and its prizes."""

from dataclasses import replace
from functools import cache

from kit.flower.display import art
from kit.flower.display.arrangement import Arrangement
from kit.flower.rules import COLS, ROWS
from kit.language import _
from kit.view.marks import STAR
from kit.view.scene import INK, LARGE, PAPER, WHITE, Circle, Group, Path, Point, Rect, Shape, Text

GOLD = "#ffd21f"
AMBER = "#ffab1f"
EDGE = "#b5cc9a"
_FOREST = "#25683a"
_BRASS = "#a87500"

PLUS = Group(
    (
        Circle(0, 0, 11, fill="#fffbe0", stroke=_FOREST, pen=1.5),
        Path("M-5 0H5M0-5V5", stroke=_FOREST, pen=2.5),
    ),
    28,
    -28,
)
VEIL = Rect(-46, -46, 92, 92, 13, fill=f"{art.MEADOW}99")
CONFETTI = [(Path(STAR, fill=color, stroke=WHITE),) for color in (GOLD, "#f25ca2", "#1e9bf0", "#6f5be0")]

_SKY = Path("M0 18Q0 0 18 0H622Q640 0 640 18V76Q590 58 480 62T320 60T160 62T0 76Z", fill="#c8e9fb")
_CLOUD = Path(
    "M-48 14c-17 0-17-26 0-26c3-11 21-14 30-5c8-11 30-11 38 0c9-8 25-5 28 5c17 0 17 26 0 26Z", fill=WHITE
)
_HAND = Path(
    "M-4 3Q-4-2 0-2Q4-2 4 3V15Q9 11 11 17Q17 14 18 20Q24 18 24 24"
    "V33Q24 44 13 44H7Q1 44-3 38L-12 26Q-9 19-4 26Z",
    fill=WHITE,
    stroke=INK,
    pen=2.4,
)


@cache
def backdrop(at: Arrangement) -> Group:
    return Group(
        (
            Rect(0, 0, at.width, at.height, 18, fill=art.MEADOW),
            Group((_SKY,), stretch=at.width / 640),
            Group((_CLOUD,), *at.heading),
            *(replace(tray, fill=PAPER, stroke=EDGE, pen=2) for tray in at.trays),
        )
    )


@cache
def coordinates(at: Arrangement, size: int) -> Group:
    left, top = at.first_tile
    rows = (Text(left - 55, at.middle((row, 0))[1], str(row), size=size, bold=True) for row in range(ROWS))
    cols = (Text(at.middle((0, col))[0], top - 55, str(col), size=size, bold=True) for col in range(COLS))
    return Group((*rows, *cols))


@cache
def scoring(at: Arrangement, large: bool) -> Group:
    """The reminder under the tiles of what each pattern scores."""
    words = _("a column: 1 point"), _("a row: 2 points"), _("four alike: 3 points")
    if large:
        words = _("1 point"), _("2 points"), _("3 points")
    signs: list[tuple[Shape, ...]] = [
        (Path("M0-11h.1M0-4h.1M0 3h.1M0 10h.1", stroke=_FOREST, pen=6),),
        (Path("M0 0h.1M8 0h.1M16 0h.1M24 0h.1M32 0h.1", stroke=_FOREST, pen=6),),
        tuple(Group(art.FLOWERS["poppy"], 19 * n, 0, scale=0.28) for n in range(4)),
    ]
    ends = (*at.scoring[1:], at.width + 6)
    reminders = []
    for sign, width, text, x, end in zip(signs, (12, 44, 73), words, at.scoring, ends, strict=True):
        label = Text(width, 0, text, size=LARGE if large else 16, anchor="start", room=end - x - width - 15)
        reminders.append(Group((Group(sign), label), x))
    return Group(tuple(reminders), 0, at.banner.y + at.banner.height / 2)


def banner(at: Arrangement, text: str, size: int, *, is_button: bool = True) -> Group:
    box = at.banner
    fill, edge, ink = (_FOREST, GOLD, WHITE) if is_button else (GOLD, _BRASS, INK)
    x, y = box.x + box.width / 2, box.y + box.height / 2
    words = Text(x, y, text, size=size, color=ink, bold=True, room=box.width - 24)
    pill = Rect(box.x, box.y, box.width, box.height, box.radius, fill=fill, stroke=edge, pen=2)
    return Group((pill, words))


def rosette(at: Arrangement, player: int) -> Group:
    """The winners' prize, pinned over the round's number."""
    star = (Path(STAR, fill=WHITE, stroke=_BRASS),)
    shapes: tuple[Shape, ...] = (
        Rect(-66, -25, 132, 48, 24, fill=GOLD, stroke=_BRASS, pen=2),
        *(Group(star, x, -1, scale=1.7) for x in (-42, 42)),
        Group(art.INSECTS[player], scale=0.8),
    )
    return Group(shapes, *at.heading)


def pointer(tile: Point) -> Group:
    """A hand that points at the tile whose middle this is."""
    return Group((_HAND,), tile[0] + 22, tile[1] + 18, rotate=-28)
