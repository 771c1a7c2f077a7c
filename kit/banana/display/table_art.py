"""What stands on the table besides the cards: the cloth, tokens, faces, key caps and buttons."""

from functools import cache

from kit.banana.display.card_art import CARD, OUTLINE, thing_art
from kit.banana.players import Seat
from kit.banana.rules import MAX_TOKENS
from kit.view.scene import INK, WHITE, Circle, Group, Path, Rect, Shape, Text

WIDTH, HEIGHT = 640, 470
CLOTH, DARK, LEAF, CREAM, SUN = "#11655c", "#0a443f", "#1a7a68", "#fff6dc", "#ffd54a"

_LEAF = (
    Path("M0 0C20-34 80-40 130 0 80 40 20 34 0 0z", fill=LEAF),
    Path("M0 0H116M26 0l20-20M26 0l20 20M54 0l20-20M54 0l20 20M82 0l13-13M82 0l13 13", stroke=CLOTH, pen=3),
)
_SPRIGS = ((624, 452, (-170, -135, -100)), (630, 20, (102, 140, 172)), (130, 400, (-75, -40, -5)))
BACKGROUND = Group(
    (
        Rect(0, 0, WIDTH, HEIGHT, 18, fill=CLOTH),
        *(Group(_LEAF, x, y, rotate=turn) for x, y, turns in _SPRIGS for turn in turns),
    )
)

FACE_DOWN = (
    Rect(CARD.x, CARD.y, CARD.width, CARD.height, CARD.radius, fill=CLOTH, stroke=CREAM, pen=3),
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

# Each person's caps differ in shape and lightness: hues belong to the cards.
_CAPS = ((4, CREAM, INK), (13, INK, WHITE), (9, "#9fe3dc", INK))


def blue_banana(x: float, y: float, scale: float) -> Group:
    return Group(thing_art("blue", "banana"), x, y, scale=scale)


def face(seat: Seat, x: float, y: float, scale: float = 1) -> Group:
    return Group(_ROBOT if seat.level else _PERSON, x, y, scale=scale)


@cache
def token_row(tokens: int) -> tuple[Shape, ...]:
    """Five places, 21 apart. A learner's rule may hand out any number, which is then written."""
    if tokens not in range(MAX_TOKENS + 1):
        return Group(TOKEN), Text(
            14, 0, f"\N{MULTIPLICATION SIGN} {tokens}", size=15, bold=True, anchor="start"
        )
    return tuple(Group(TOKEN if place < tokens else _NO_TOKEN, 21 * place) for place in range(MAX_TOKENS))


def key_cap(person: int, key: str, x: float, y: float) -> Group:
    radius, fill, ink = _CAPS[person]
    cap = Rect(-13, -13, 26, 26, radius, fill=fill, stroke=ink, pen=1.5)
    return Group((cap, Text(0, 0, key.upper(), size=20, color=ink, bold=True)), x, y)


def button(box: Rect, label: str) -> Group:
    width, height = box.width, box.height
    shapes = (
        Rect(0, 4, width, height, height / 2, fill="#a87b00"),
        Rect(0, 0, width, height, height / 2, fill=SUN, stroke="#a87b00", pen=2),
        Text(width / 2, height / 2, label, size=21, bold=True, room=width - 16),
    )
    return Group(shapes, box.x, box.y)
