"""The flowers, insects and tiles. Each is drawn round (0, 0), to fit a tile 90 across."""

from collections.abc import Sequence
from math import cos, sin, tau

from kit.view.scene import WHITE, Circle, Group, Path, Rect, Shape

Art = tuple[Shape, ...]

TILE = 90
MEADOW = "#e4f3cf"
PLAYER_COLORS = ("#0b5cad", "#b3200e")

_LEAF = "#3f9b45"
_STEM = "#27702f"
_BLACK = "#241c1c"
_NAVY = "#132c66"


def _petals(count: int, length: float, width: float, *, pointed: bool = False, turn: float = 0) -> str:
    """A path of petals round the origin. `turn` is in petals."""

    def point(petal: int, out: float, side: float) -> str:
        angle = tau * (petal + turn) / count
        return f"{round(out * sin(angle) + side * cos(angle))} {round(side * sin(angle) - out * cos(angle))}"

    def outline(n: int) -> str:
        if pointed:
            belly = 0.7 * length
            return f"M0 0Q{point(n, belly, -width)} {point(n, length, 0)}Q{point(n, belly, width)} 0 0"
        return f"M0 0C{point(n, length * 4 / 3, -width)} {point(n, length * 4 / 3, width)} 0 0"

    return "".join(map(outline, range(count)))


def _dots(count: int, radius: float) -> str:
    """A ring of strokes so short that a round pen makes them dots."""
    angles = (tau * n / count for n in range(count))
    return "".join(f"M{radius * sin(angle):.1f} {radius * cos(angle):.1f}h.1" for angle in angles)


def _both_sides(half: Art) -> Art:
    return Group(half), Group(half, stretch=-1)


_BELL: Art = (
    Path("M0 0C-8 0-8 8-8 13Q-9 18-13 20Q-7 23-4 19Q0 26 4 19Q7 23 13 20Q9 18 8 13C8 8 8 0 0 0Z",
         fill="#6f5be0", stroke="#33248f", pen=1.3),
    Path("M-3 5Q-5 10-4 15", stroke="#c5bcff", pen=1.8),
)  # fmt: skip

FLOWERS: dict[str, Art] = {
    "daisy": (
        Path(_petals(11, 32, 19), fill=WHITE, stroke="#6c8f8a", pen=1.2),
        Circle(0, 0, 10, fill="#ffc928", stroke="#c98a00", pen=1.4),
        Circle(-3, -3, 3, fill="#ffe999"),
    ),
    "poppy": (
        Path(_petals(4, 33, 66, turn=0.5), fill="#d62718", stroke="#8c1208", pen=1.4),
        Path(_petals(4, 27, 46), fill="#fa4b30", stroke="#a8180b", pen=1.2),
        Path(_dots(10, 11.5), stroke=_BLACK, pen=3),
        Circle(0, 0, 7, fill=_BLACK),
        Circle(0, 0, 2.8, fill="#a9cf78"),
    ),
    "tulip": (
        Path("M0 8V44", stroke=_STEM, pen=4),
        Path("M0 44Q-24 40-26 12Q-6 20 0 44Z", fill=_LEAF, stroke=_STEM, pen=1.2),
        Path("M0-33Q20-14 0 10Q-20-14 0-33Z", fill="#d6317f", stroke="#8f1550", pen=1.4),
        Path("M20-29C28-2 18 12 0 12C-10-2 2-22 20-29Z", fill="#f25ca2", stroke="#8f1550", pen=1.4),
        Path("M-20-29C-28-2-18 12 0 12C12 0 0-22-20-29Z", fill="#ff86bd", stroke="#8f1550", pen=1.4),
        Path("M-16-18Q-18-6-13 1", stroke="#ffd3e7", pen=2.4),
    ),
    "sunflower": (
        Path(_petals(12, 35, 12, pointed=True, turn=0.5), fill="#f59a0b", stroke="#b26500"),
        Path(_petals(12, 34, 12, pointed=True), fill="#ffd21f", stroke="#c47f00"),
        Circle(0, 0, 16, fill="#63391a", stroke="#3d2109", pen=1.4),
        Path(_dots(11, 11) + _dots(5, 5), stroke="#c4904f", pen=2.6),
    ),
    "bluebell": (
        Path("M-26 44C-30 4-28-30 0-31Q14-32 21-26M-25-4Q-19-10-13-4M-15-26Q-7-30-3-25", stroke=_STEM, pen=3),
        Path("M-26 44Q-20 28-4 28Q-10 42-26 44Z", fill=_LEAF, stroke=_STEM, pen=1.2),
        Group(_BELL, 21, -27, rotate=-22),
        Group(_BELL, -3, -26, rotate=-8),
        Group(_BELL, -13, -3, scale=1.05),
    ),
}

_WINGS = "M1-2C6-22 24-27 28-19C31-10 24-1 15 1C27 5 24 21 14 21C7 21 3 14 1 6Z"
_BUTTERFLY: Art = (
    *_both_sides((Path(_WINGS + "M1-11Q2-20 7-23", fill=WHITE, stroke=WHITE, pen=7),)),
    *_both_sides(
        (
            Path(_WINGS, fill="#1e9bf0", stroke=_NAVY, pen=2.2),
            Path("M4-3C9-16 19-20 22-16C23-9 13-3 4-3ZM4 5Q16 5 16 13Q8 17 4 5Z", fill="#9fe3ff"),
            Path("M23-19h.1M25-13h.1M18 16h.1", stroke=WHITE, pen=3.2),
            Path("M1-11Q2-20 7-23", stroke=_NAVY, pen=1.6),
        )
    ),
    Group((Circle(0, 0, 13, fill=_NAVY),), 0, 4, stretch=0.26),
    Circle(0, -10, 4.6, fill=_NAVY),
    Path("M-1.8-11h.1M1.8-11h.1", stroke=WHITE, pen=2),
)

_LEGS = "M9-8L17-12L20-17M12 2L20 2L24 6M10 12L17 16L19 22M2-20Q5-27 11-27"
_SHELL = "M0-14C9-14 14-6 14 5C14 17 7 24 0 24C-7 24-14 17-14 5C-14-6-9-14 0-14Z"
_FIREBUG: Art = (
    *_both_sides((Path(_LEGS, stroke=WHITE, pen=7),)),
    Path(_SHELL, fill=WHITE, stroke=WHITE, pen=7),
    Circle(0, -15, 10.5, fill=WHITE),
    *_both_sides((Path(_LEGS, stroke=_BLACK, pen=2.2),)),
    Circle(0, -16, 7, fill=_BLACK),
    Path(_SHELL, fill="#f0361c", stroke=_BLACK, pen=1.8),
    Path("M-6-11H6L7-7H-7ZM-7-4H7L0 6ZM0 13L7 21Q0 26-7 21Z", fill=_BLACK),
    Path("M-7.5 8h.1M7.5 8h.1", stroke=_BLACK, pen=7),
    Path("M-3-18h.1M3-18h.1", stroke=WHITE, pen=3),
)

INSECTS = (_BUTTERFLY, _FIREBUG)


def _blank(color: str, edge: str) -> Art:
    half = TILE / 2
    return (
        Rect(-half, -half + 3, TILE, TILE - 3, 13, fill=edge),
        Rect(-half + 1, -half + 1, TILE - 2, TILE - 6, 12, fill=color, stroke=edge, pen=1.5),
    )


_CLOVER_LEAF = (Path("M0-2C-19-11-13-28 0-20C13-28 19-11 0-2Z", fill="#92d67a"),)
FACE_DOWN: Art = (
    *_blank("#72c05c", "#3f8a3a"),
    Path("M0-3Q0 14 5 23", stroke="#92d67a", pen=3),
    *(Group(_CLOVER_LEAF, 0, -3, rotate=turn) for turn in (-110, 0, 110)),
)

GLOW = Rect(-43, -43, 86, 86, 12, fill="#fffbd0d9")  # lights a face-down tile up

# A face-up tile whose flower is not part of the story.
PLAIN: Art = _blank("#fffaea", "#bfae7c")

_GROUNDS = {
    "daisy": ("#b5e6dc", "#55a395"),
    "poppy": ("#fff1dc", "#d1a468"),
    "tulip": ("#ffe6f0", "#d68cab"),
    "sunflower": ("#d3ecff", "#6fa5d1"),
    "bluebell": ("#eee9ff", "#9d90d6"),
}
_FACES = {name: _blank(*colors) for name, colors in _GROUNDS.items()}
PERCH = (16, 15)  # where an insect sits on a flower


def tile(flower: str | None, players: Sequence[int] = (), *, face_up: bool = False) -> Art:
    """A tile with the insects on it. Only wrong rules put two there, or show a flower under none."""
    if flower in FLOWERS:
        # The flower leans to one corner and the insect sits in the other, so that both can be seen.
        lean = (-7, -8) if players else (0, -4)
        ground = (Group(_FACES[flower]), Group(FLOWERS[flower], *lean, scale=0.95))
        return (*ground, *(insect(p, PERCH[0] - 30 * n, PERCH[1]) for n, p in enumerate(players)))
    back = Group(PLAIN if face_up else FACE_DOWN)
    return (back, *(Group(INSECTS[p], 18 * n, 18 * n - 1, scale=1.25) for n, p in enumerate(players)))


def insect(player: int, x: float, y: float, *, scale: float = 1) -> Group:
    return Group(INSECTS[player], x, y, scale=0.9 * scale, rotate=-20)
