"""The cards, with their eight things, and what else lies on the table: tokens, faces, key caps and buttons.

Color is the whole game, so a thing wears one hue only: its leaves, beak and spout are shades of it.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from kit.banana.cards import color_word
from kit.banana.rules import MAX_TOKENS, Card
from kit.view.scene import INK, LEAST, PAPER, WHITE, Circle, Group, Path, Rect, Shape, Text

OUTLINE = "#1b1d22"
SHINE = "#ffffffa0"
CARD = Rect(-52, -56, 104, 112, 11)  # round the origin, so that a card can turn over
EDGE, FAINT = "#8d8a7c", "#5f5d53"

_BLANK = replace(CARD, fill=WHITE, stroke=EDGE, pen=1.5)
NO_CARD = replace(CARD, stroke=EDGE, pen=2, dash=6)
_BAND = "M-52 34H52V45c0 6.1-4.9 11-11 11H-41c-6.1 0-11-4.9-11-11z"


class Paint(NamedTuple):
    body: str
    shade: str
    tint: str
    detail: str = OUTLINE  # lines drawn on the body
    label: str = OUTLINE  # text written on the body


PAINTS = {
    "yellow": Paint("#ffdd1f", "#d9b200", "#fff5b0"),
    "green": Paint("#38b849", "#1d7f30", "#bdeeb6"),
    "blue": Paint("#186fe0", "#0d479e", "#b3d7ff", label=WHITE),
    "purple": Paint("#8a35c2", "#561a82", "#dcbcf5", label=WHITE),
    "pink": Paint("#ff9dd2", "#e866ad", "#ffdff0"),
    "red": Paint("#dc1a26", "#930d17", "#ffc1bb", label=WHITE),
    "orange": Paint("#ff8614", "#c85c00", "#ffd7a8"),
    "black": Paint("#2f3138", "#5d616b", "#b4b7c0", detail="#d9dbe0", label=WHITE),
}


@cache
def card_art(card: Card, *, large: bool = False) -> tuple[Shape, ...]:
    """A card's face. Its color is also written on it, for those who can't tell colors apart."""
    paint = PAINTS[card.color]
    size = 26 if large else 20  # which a small screen still shows when two people share the table
    return (
        _BLANK,
        Path(_BAND, fill=paint.body),
        Text(0, 44, color_word(*card), size=size, bold=True, color=paint.label, room=CARD.width - 10),
        Group(thing_art(*card), 0, -11, scale=0.84),
    )


def paper(width: float, height: float) -> Rect:
    """The sheet under a picture of cards."""
    return Rect(0.5, 0.5, width - 1, height - 1, 12, fill=PAPER, stroke="#d9d4c0")


def card_box(x: float, y: float, scale: float = 1) -> Rect:
    """The outline of a card whose middle is at x, y."""
    width, height = CARD.width * scale, CARD.height * scale
    return Rect(x - width / 2, y - height / 2, width, height, CARD.radius * scale)


@cache
def thing_art(color: str, thing: str) -> tuple[Shape, ...]:
    """A thing in a color, round the origin."""
    return (Group(_DRAWINGS[thing](PAINTS[color]), -50, -50),)


# The eight things, each drawn in a square of 100 by 100


def _solid(d: str, fill: str) -> Path:
    return Path(d, fill=fill, stroke=OUTLINE, pen=2.5)


def _line(d: str, color: str, pen: float = 2.2) -> Path:
    return Path(d, stroke=color, pen=pen)


def _eye(x: float, y: float, size: float) -> tuple[Shape, ...]:
    return Circle(x, y, size, fill=WHITE), Circle(x, y + size / 8, size * 0.58, fill=OUTLINE)


def _banana(paint: Paint) -> tuple[Shape, ...]:
    return (
        _solid("M70 22L68 8l10-3 3 16z", paint.shade),
        _solid("M81 19c19 26 10 62-24 71C37 95 15 87 5 71l2-7c30 7 61-5 62-43z", paint.body),
        Path("M84 29c9 24-1 51-28 58-14 3-29 0-40-8 38 9 71-13 68-50z", fill=paint.shade),
        _line("M76 28c1 33-25 51-58 45", paint.detail, 1.8),
        _solid("M5 71l2-7 5 1-3 10z", OUTLINE),
        _line("M68 45c-4 10-11 17-20 20", SHINE, 3),
    )


def _frog(paint: Paint) -> tuple[Shape, ...]:
    leg = _solid("M32 66C20 50 4 52 6 66c1 8 7 14 14 18L6 87l8 2-4 5 25-3z", paint.shade)
    arm = _solid("M30 62c-1 9 2 16 5 23l-8 7h7l3 4 4-4h6l-4-8 1-12", paint.body)
    return (
        leg,
        Group((leg,), 100, stretch=-1),
        _solid("M30 48c-9 20-5 41 20 41s29-21 20-41z", paint.body),
        Path("M50 61c-15 0-15 26 0 26s15-26 0-26z", fill=paint.tint),
        arm,
        Group((arm,), 100, stretch=-1),
        _solid("M21 29C13 7 42 1 45 20h10c3-19 32-13 24 9 15 17-2 30-29 30S6 46 21 29z", paint.body),
        *_eye(32, 21, 8),
        *_eye(68, 21, 8),
        _line("M27 41q23 17 46 0M46 34v1m8-1v1", paint.detail, 2.6),
    )


def _whale(paint: Paint) -> tuple[Shape, ...]:
    return (
        _line("M32 29c0-13-6-19-14-14m14 14c0-13 6-19 14-14M32 27V8", paint.shade, 4),
        _solid(
            "M3 63C3 43 17 34 33 34c24 0 28 25 40 24 5-1 6-7 5-13-9-1-15-8-14-18 7 0 14 3 17 8 "
            "3-6 9-9 16-9 2 10-2 17-9 19 3 26-17 44-50 44C16 89 3 79 3 63z",
            paint.body,
        ),
        Path("M6 71c16 6 41 4 60 11-21 10-52 8-60-11z", fill=paint.tint),
        _line("M16 75q3 7 9 11m1-10q3 7 8 11m2-11q2 6 7 11", paint.shade, 1.5),
        _line("M5 68q15 6 28-1", paint.detail),
        _solid("M44 72c1 10 9 18 19 19 1-8-2-16-7-21", paint.shade),
        *_eye(36, 56, 5.5),
        _line("M12 53q4-9 13-11", SHINE, 3),
    )


def _eggplant(paint: Paint) -> tuple[Shape, ...]:
    return (
        _solid("M59 21C48 34 45 43 27 50 2 60 5 93 33 95c27 1 48-27 52-56 1-16-15-28-26-18z", paint.body),
        Path("M82 46C75 73 56 94 33 93c-7 0-13-3-17-8 26 9 52-13 66-39z", fill=paint.shade),
        _solid("M74 18q2-8 9-14l7 6q-7 5-8 13z", paint.shade),
        _solid("M48 28c8-15 22-17 32-11 10 7 12 20 6 33l-7-14-11 10-1-15z", paint.shade),
        _line("M61 23q8-5 15-1", paint.tint, 1.8),
        _line("M19 72q2-10 13-14m7-3 4-3", SHINE, 4.5),
    )


def _flamingo(paint: Paint) -> tuple[Shape, ...]:
    legs = "M55 66v30h-9M62 66l14 13-27 4"
    return (
        _line(legs, OUTLINE, 5.5),
        _line(legs, paint.body, 2.4),
        _solid(
            "M21 13C24 0 46 0 46 17c0 12-14 19-12 27 1 4 5 3 8-1 14-16 40-10 52 15l-9-1 3 7c-13-1-17 6-33 6"
            "-20 0-32-9-32-23 0-14 13-20 13-28-2 4-8 5-12 3z",
            paint.body,
        ),
        _solid("M50 49c9-9 25-4 31 8-12 5-27 4-31-8z", paint.shade),
        _solid("M22 12C13 14 8 22 11 33c4-6 8-9 15-11z", WHITE),
        Path("M11 21c-1 4-1 8 0 12l7-7z", fill=OUTLINE),
        *_eye(31, 12, 3.6),
    )


def _strawberry(paint: Paint) -> tuple[Shape, ...]:
    seeds = "M26 47v3m16-2v3m16-3v3m16-4v3M34 60v3m16-2v3m16-4v3M42 73v3m16-3v3M50 84v3"
    return (
        _solid("M50 25C26 14 9 28 13 48c4 21 24 48 37 48s33-27 37-48c4-20-13-34-37-23z", paint.body),
        _line(seeds, paint.shade, 5.5),
        _line(seeds, paint.tint, 3),
        _solid("M46 20c0-7 1-12 4-16l7 2q-3 6-3 14z", paint.shade),
        _solid(
            "M50 19Q39 8 27 12l8 9q-11 1-18 11l20-1-2 11 15-8 15 8-2-11 20 1q-7-10-18-11l8-9Q61 8 50 19z",
            paint.shade,
        ),
        _line("M40 25l10 2 10-2", paint.tint, 1.8),
    )


def _basketball(paint: Paint) -> tuple[Shape, ...]:
    seams = _line("M0-42V42M-42 0H42M-29-30C-9-14-9 14-29 30M29-30C9-14 9 14 29 30", paint.detail, 2.8)
    return (
        Circle(50, 50, 43, fill=paint.body, stroke=OUTLINE, pen=2.5),
        Path("M86 29c9 16 6 37-7 50s-34 16-50 7c35 4 61-22 57-57z", fill=paint.shade),
        Group((seams,), 50, 50, rotate=20),
        _line("M38 17q6-3 12-3", SHINE, 3.5),
    )


def _hat(paint: Paint) -> tuple[Shape, ...]:
    return (
        _solid("M4 68c2-10 14-5 24-3h44c10-2 22-7 24 3 2 14-21 23-46 23S2 82 4 68z", paint.body),
        _solid("M22 17c4 18 6 36 5 54 11 10 35 10 46 0-1-18 1-36 5-54z", paint.body),
        _solid("M27 58c11 8 35 8 46 0v13c-11 10-35 10-46 0z", paint.tint),
        _solid("M22 17c0-12 56-12 56 0 0 11-56 11-56 0z", paint.shade),
        _line("M33 31q2 11 2 22", SHINE, 4),
    )


_DRAWINGS = {
    "banana": _banana,
    "frog": _frog,
    "whale": _whale,
    "eggplant": _eggplant,
    "flamingo": _flamingo,
    "strawberry": _strawberry,
    "basketball": _basketball,
    "hat": _hat,
}


# The table

CLOTH, DARK, LEAF, CREAM, SUN = "#11655c", "#0a443f", "#1a7a68", "#fff6dc", "#ffd54a"

# Each of several people has a mat. They are pale, since strong hues belong to the cards.
MATS = "#f3dcae", "#bfe0ea", "#dcd0ee", "#cfe6b8", "#f6d3cb"

_LEAF = (
    Path("M0 0C20-34 80-40 130 0 80 40 20 34 0 0z", fill=LEAF),
    Path("M0 0H116M26 0l20-20M26 0l20 20M54 0l20-20M54 0l20 20M82 0l13-13M82 0l13 13", stroke=CLOTH, pen=3),
)

FACE_DOWN = (
    replace(CARD, fill=CLOTH, stroke=CREAM, pen=3),
    Text(0, 0, "?", size=60, color=CREAM, bold=True),
)
TOKEN = (
    Circle(0, 0, 9.5, fill=SUN, stroke="#8a6400", pen=1.2),
    Path("M3-6c6 7-1 15-9 9 6 0 9-3 9-9z", fill=WHITE, stroke=OUTLINE, pen=1.3),
)
_NO_TOKEN = (Circle(0, 0, 8, stroke="#b9ae8c", pen=1.2),)

_PERSON = (
    Circle(0, 0, 12, fill=SUN, stroke=OUTLINE, pen=1.6),
    Path("M-4-4v2m8-2v2M-6 3q6 7 12 0", stroke=OUTLINE, pen=2),
)
_ROBOT = (
    Path("M0-8v-5m-13 13v4m26-4v4", stroke=OUTLINE, pen=2.4),
    Rect(-11, -8, 22, 19, 5, fill="#bfe0ea", stroke=OUTLINE, pen=1.6),
    Path("M-5-2v2m10-2v2M-5 5q5 4 10 0", stroke=OUTLINE, pen=2.4),
)


@cache
def background(width: float, height: float) -> Group:
    sprigs = (
        (width - 16, height - 18, (-170, -135, -100)),
        (width - 10, 20, (102, 140, 172)),
        (130, height - 70, (-75, -40, -5)),
    )
    leaves = (Group(_LEAF, x, y, rotate=turn) for x, y, turns in sprigs for turn in turns)
    return Group((Rect(0, 0, width, height, 18, fill=CLOTH), *leaves))


def blue_banana(x: float, y: float, scale: float) -> Group:
    return Group(thing_art("blue", "banana"), x, y, scale=scale)


def face(x: float, y: float, scale: float = 1, *, is_bot: bool) -> Group:
    return Group(_ROBOT if is_bot else _PERSON, x, y, scale=scale)


@cache
def token_row(tokens: int, *, short: bool = False) -> tuple[Shape, ...]:
    """Five slots, 21 apart, or one token and a number. A learner's rule may hand out any number."""
    if short or tokens not in range(MAX_TOKENS + 1):
        number = Text(12, 0, f"\N{MULTIPLICATION SIGN}{tokens}", size=LEAST, bold=True, anchor="start")
        return Group(TOKEN), number
    return tuple(Group(TOKEN if slot < tokens else _NO_TOKEN, 21 * slot) for slot in range(MAX_TOKENS))


def key_cap(key: str, x: float, y: float, scale: float) -> Group:
    cap = Rect(-13, -13, 26, 26, 5, fill=INK, stroke=WHITE, pen=1.5)
    size, down = (34, -8) if key in ",." else (20, 0)  # or these two would be specks
    return Group((cap, Text(0, down, key.upper(), size=size, color=WHITE, bold=True)), x, y, scale=scale)


def button(box: Rect, label: str) -> Group:
    width, height = box.width, box.height
    shapes = (
        Rect(0, 4, width, height, height / 2, fill="#a87b00"),
        Rect(0, 0, width, height, height / 2, fill=SUN, stroke="#a87b00", pen=2),
        Text(width / 2, height / 2, label, size=21, bold=True, room=width - 16),
    )
    return Group(shapes, box.x, box.y)
