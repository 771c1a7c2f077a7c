"""The table before and during a race: tasks on the left, piles round the banana, players below."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import cos, pi, sin, tau

from kit.banana import messages
from kit.banana.cards import color_word
from kit.banana.display import art
from kit.banana.display.art import CARD, CREAM, DARK, EDGE, FAINT, HEIGHT, SUN, WIDTH, card_art, card_box
from kit.banana.game import Game
from kit.banana.players import LEVEL_NAMES, TARGETS, Seat, Target, numbered_seats
from kit.banana.rules import TRUE_COLOR, Card
from kit.language import _
from kit.view import marks
from kit.view.scene import INK, LARGE, LEAST, WHITE, Circle, Group, Line, Point, Rect, Scene, Shape, Text
from kit.view.svg import Picture

SPOTS: dict[Target, Point] = {
    target: (204 + 130 * (index % 3), 68 + 125 * (index // 3)) for index, target in enumerate(TARGETS)
}
TASK_SPOTS = ((68, 124), (68, 244))
COLUMN = 112  # the room for words beside the tasks
_PLATES_TOP = 394


@dataclass(frozen=True)
class Look:
    """What the table shows besides the game itself."""

    middle: str = ""  # a word or a number in place of the blue banana
    covered: bool = False
    large: bool = False  # text for a small screen
    legend: bool = False
    keys: bool = False
    cursor: Target | None = None
    too_late: int | None = None  # a pile
    flight: tuple[int, int] | None = None  # the player and pile of the grab that is still in the air
    progress: float = 1  # of the flight, or else of the tasks turning up


def game_picture(game: Game) -> Picture:
    return Picture(table_scene(game, numbered_seats(game.players), Look(legend=True)), width=520)


def table_scene(game: Game, seats: Sequence[Seat], look: Look) -> Scene:
    shapes = [art.BACKGROUND, *_tasks(game, look), _middle(look.middle)]
    shapes += [_pile(number, pile, look) for number, pile in enumerate(game.piles)]
    shapes += [_plate(game, seats, player, look) for player in range(game.players)]
    if look.legend:
        shapes.append(_LEGEND)
    if look.keys:
        shapes += _key_caps(seats, len(game.piles))
    if look.cursor is not None:
        shapes.append(marks.cursor(card_box(*SPOTS[look.cursor], 1.03)))
    if look.too_late is not None:
        shapes.append(Group(_TOO_LATE, *SPOTS[look.too_late], rotate=-8))
    if look.flight and look.progress < 1:
        shapes.append(_flying_card(game, *look.flight, look.progress))
    text = messages.game_text(game, seats, covered=look.covered)
    if look.legend:
        text += f"\n{messages.TRUE_COLORS}"
    return Scene(WIDTH, HEIGHT, tuple(shapes), text)


def target_at(x: float, y: float) -> Target | None:
    """What a hand at this point reaches for. The gaps count too: fingers are not exact."""
    return next((target for target, spot in SPOTS.items() if card_box(*spot, 1.1).contains(x, y)), None)


def task_column(game: Game, number: int, title: str, height: float, large: bool) -> Group:
    words = _("Round {number} of {rounds}", number=number, rounds=game.rounds)
    words = f"{number} / {game.rounds}" if large else words
    shapes = (
        Rect(8, 8, 120, height, 13, fill=DARK),
        Text(68, 25, words, size=LEAST if large else 15, color=CREAM, room=COLUMN),
        Text(68, 50, title, size=LARGE if large else 19, color=SUN, bold=True, room=COLUMN),
    )
    return Group(shapes)


def turning(front: tuple[Shape, ...], back: tuple[Shape, ...], spot: Point, progress: float) -> Group:
    """A card on its way from one side to the other."""
    return Group(front if progress < 0.5 else back, *spot, stretch=max(0.03, abs(cos(pi * progress))))


def _tasks(game: Game, look: Look) -> Iterator[Shape]:
    number = game.round + 1 if game.phase == "ready" else game.round
    yield task_column(game, number, _("Tasks"), 376, look.large)
    faces = [card_art(task) for task in game.tasks if not look.covered]
    progress = look.progress if faces and not look.flight else 1
    for face, spot in zip(faces or [art.FACE_DOWN] * 2, TASK_SPOTS, strict=True):
        yield turning(art.FACE_DOWN, face, spot, progress)
    hint = _("Think of their\nopposites,\nthen grab!")
    if game.rules.changed("matches", "wanted"):
        hint = _("Your rules\nsay what\nmatches.")
    lines = enumerate(hint.splitlines())
    yield Group(tuple(Text(68, 323 + 19 * n, line, size=15, color=CREAM, room=COLUMN) for n, line in lines))


@cache
def _middle(label: str) -> Group:
    points = [(cos(tau * n / 32), sin(tau * n / 32), 61 if n % 2 else 54) for n in range(32)]
    rays = Line(tuple((x * reach, y * reach) for x, y, reach in points), closed=True, fill=SUN)
    shapes: list[Shape] = [rays, Circle(0, 0, 49, fill=CREAM)]
    if len(label) == 1:
        shapes.append(Text(0, 0, label, size=70, bold=True))
    elif label:
        shapes += [art.blue_banana(-2, -20, 0.56), art.button(Rect(-52, 8, 104, 36), label)]
    else:
        shapes.append(art.blue_banana(-3, 0, 0.9))
    return Group(tuple(shapes), *SPOTS["banana"])


_UNDER = (replace(CARD, fill="#e9e4d2", stroke=EDGE),)
_EMPTY = (replace(CARD, fill=DARK, stroke="#6fb3a8", dash=6),)
_TOO_LATE = (
    Rect(-54, -17, 108, 34, 17, fill=INK, stroke=WHITE, pen=2.5),
    Text(0, 0, _("Too late!"), size=20, color=WHITE, bold=True, room=94),
)


def _pile(number: int, cards: Sequence[Card], look: Look) -> Group:
    if not cards:
        return Group(_EMPTY, *SPOTS[number])
    under = [Group(_UNDER, 1.5 * depth, 2.2 * depth) for depth in range(min(3, (len(cards) + 2) // 4), 0, -1)]
    label = Text(42, -44, str(number), size=LEAST if look.large else 12, color=FAINT)
    top = (Group(art.FACE_DOWN),) if look.covered else (Group(card_art(cards[0])), label)
    return Group((*under, *top), *SPOTS[number])


def _key_caps(seats: Sequence[Seat], piles: int) -> Iterator[Shape]:
    people = [seat for seat in seats if seat.keys]
    for person, seat in enumerate(people):
        for target, key in zip(TARGETS, seat.keys, strict=True):
            if target == "banana" or target < piles:
                x, y = SPOTS[target]
                yield art.key_cap(person, key, x - 57, y - 4 + 29 * (person - (len(people) - 1) / 2))


def _legend_row(row: int, thing: str, color: str) -> Group:
    shapes = (
        Group(art.thing_art(color, thing), scale=0.37),
        Text(21, 0, color_word(color, thing), size=14, bold=True, anchor="start", room=55),
    )
    return Group(shapes, 553, 59 + 43 * row)


_LEGEND = Group(
    (
        Rect(530, 8, 102, 376, 13, fill=CREAM),
        Text(581, 25, _("True colors"), size=15, bold=True, room=94),
        *(_legend_row(row, *pair) for row, pair in enumerate(TRUE_COLOR.items())),
    )
)


def _plate_box(players: int, player: int) -> Rect:
    step = min(210, (WIDTH - 10) / players)
    return Rect((WIDTH - step * players) / 2 + step * player + 3, _PLATES_TOP, step - 6, 68)


def _plate(game: Game, seats: Sequence[Seat], player: int, look: Look) -> Group:
    """A player's name plate, with their cards, tokens and grabs."""
    seat, grabs = seats[player], game.grabs[player]
    box = _plate_box(game.players, player)
    size = LEAST if look.large else 15
    icon = art.face(19, 22, is_bot=bool(seat.level))
    if look.keys and seat.keys and not seat.is_you:
        icon = art.key_cap(player, str(player + 1), 19, 21)
    shapes: list[Shape] = [
        Rect(0, 0, box.width, box.height, 13, fill=CREAM),
        icon,
        Text(36, 13, seat.name, size=size, bold=True, anchor="start", room=box.width - 48 - size),
        Text(36, 33, messages.cards_text(game.cards[player]), size=size, anchor="start", room=box.width - 40),
        Group(art.token_row(game.tokens[player]), 17, 54),
    ]
    if seat.level and box.width > 150:
        shapes.append(Text(92, 13, LEVEL_NAMES[seat.level], size=13, color=FAINT, anchor="start"))
    if grabs:
        if box.width > 150:
            shapes.append(Group(card_art(grabs[-1]), box.width - 24, 40, scale=0.34, rotate=6))
        bubble = Circle(0, 0, size - 1, fill=INK, stroke=WHITE, pen=2)
        number = Text(0, 0, f"+{len(grabs)}", size=size, color=WHITE, bold=True)
        shapes.append(Group((bubble, number), box.width - 11, 6))
    return Group(tuple(shapes), box.x, box.y)


def _flying_card(game: Game, player: int, pile: int, progress: float) -> Group:
    x, y = SPOTS[pile]
    plate = _plate_box(game.players, player)
    way = 1 - (1 - progress) ** 2  # quick at first, to uncover the next card
    x, y = x + way * (plate.x + plate.width - 24 - x), y + way * (plate.y + 40 - y)
    return Group(card_art(game.grabs[player][-1]), x, y, scale=1 - 0.66 * way, rotate=6 * way)
