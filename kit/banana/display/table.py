"""The table before and during a race: tasks on the left, piles round the banana, players below."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import cos, pi, sin, tau

from kit.banana import messages
from kit.banana.bots.levels import Target
from kit.banana.display import table_art
from kit.banana.display.card_art import thing_art
from kit.banana.display.picture import CARD, EDGE, FAINT, card_art, card_box
from kit.banana.display.table_art import CREAM, DARK, HEIGHT, SUN, WIDTH
from kit.banana.game import Game
from kit.banana.players import PLACES, Seat
from kit.banana.rules import TRUE_COLOR, Card
from kit.drawing import marks
from kit.drawing.scene import INK, WHITE, Circle, Group, Line, Point, Rect, Scene, Shape, Text
from kit.drawing.svg import Picture
from kit.drawing.wording import count

SPOTS: dict[Target, Point] = {
    place: (204 + 130 * (index % 3), 68 + 125 * (index // 3)) for index, place in enumerate(PLACES)
}
TASK_SPOTS = ((68, 124), (68, 244))
_PLATES_TOP = 394


@dataclass(frozen=True)
class Extras:
    """What the table shows besides the game itself."""

    middle: str = ""  # a word or a number in place of the blue banana
    legend: bool = False
    keys: bool = False
    cursor: Target | None = None
    too_late: int | None = None  # a pile
    flight: tuple[int, int] | None = None  # the player and pile of the grab that is still in the air
    progress: float = 1  # of the flight, or else of the tasks turning up


def game_picture(game: Game) -> Picture:
    return Picture(table_scene(game, messages.numbered_seats(game), Extras(legend=True)), width=520)


def table_scene(game: Game, seats: Sequence[Seat], extras: Extras) -> Scene:
    shapes = [
        table_art.BACKGROUND,
        *_tasks(game, 1 if extras.flight else extras.progress),
        _middle(extras.middle),
    ]
    shapes += [_pile(number, pile[0] if pile else None, len(pile)) for number, pile in enumerate(game.piles)]
    shapes += [_plate(game, seats, player, extras.keys) for player in range(game.players)]
    if extras.legend:
        shapes.append(_LEGEND)
    if extras.keys:
        shapes += _key_caps(seats, len(game.piles))
    if extras.cursor is not None:
        shapes.append(marks.cursor(card_box(*SPOTS[extras.cursor], 1.03)))
    if extras.too_late is not None:
        shapes.append(Group(_TOO_LATE, *SPOTS[extras.too_late], rotate=-8))
    if extras.flight and extras.progress < 1:
        shapes.append(_flying_card(game, *extras.flight, extras.progress))
    text = messages.game_text(game, seats) + f"\n{messages.TRUE_COLORS}" * extras.legend
    return Scene(WIDTH, HEIGHT, tuple(shapes), text)


def target_at(x: float, y: float) -> Target | None:
    """What a hand at this point reaches for. The gaps count too: fingers are not exact."""
    return next((place for place, spot in SPOTS.items() if card_box(*spot, 1.1).contains(x, y)), None)


def task_column(game: Game, title: str, height: float) -> Group:
    shown = game.round + (game.phase == "ready" and title == "Tasks")
    shapes = (
        Rect(8, 8, 120, height, 13, fill=DARK),
        Text(68, 26, f"Round {shown} of {game.rounds}", size=15, color=CREAM),
        Text(68, 50, title, size=19, color=SUN, bold=True),
    )
    return Group(shapes)


def turning(front: tuple[Shape, ...], back: tuple[Shape, ...], spot: Point, progress: float) -> Group:
    """A card on its way from one side to the other."""
    return Group(front if progress < 0.5 else back, *spot, stretch=max(0.03, abs(cos(pi * progress))))


def _tasks(game: Game, progress: float) -> Iterator[Shape]:
    yield task_column(game, "Tasks", 376)
    faces = [card_art(task) for task in game.tasks] or [table_art.HIDDEN_TASK] * 2
    for face, spot in zip(faces, TASK_SPOTS, strict=True):
        yield turning(table_art.HIDDEN_TASK, face, spot, progress if game.tasks else 1)
    hint = ("Think of their", "opposites,", "then grab!")
    yield Group(tuple(Text(68, 323 + 19 * row, line, size=15, color=CREAM) for row, line in enumerate(hint)))


@cache
def _middle(label: str) -> Group:
    points = [(cos(tau * n / 32), sin(tau * n / 32), 61 if n % 2 else 54) for n in range(32)]
    rays = Line(tuple((x * reach, y * reach) for x, y, reach in points), closed=True, fill=SUN)
    shapes: list[Shape] = [rays, Circle(0, 0, 49, fill=CREAM)]
    if len(label) == 1:
        shapes.append(Text(0, 0, label, size=70, bold=True))
    elif label:
        shapes += [table_art.blue_banana(-2, -20, 0.56), table_art.button(Rect(-52, 8, 104, 36), label)]
    else:
        shapes.append(table_art.blue_banana(-3, 0, 0.9))
    return Group(tuple(shapes), *SPOTS["banana"])


_UNDER = (Rect(CARD.x, CARD.y, CARD.width, CARD.height, CARD.radius, fill="#e9e4d2", stroke=EDGE),)
_EMPTY = (Rect(CARD.x, CARD.y, CARD.width, CARD.height, CARD.radius, fill=DARK, stroke="#6fb3a8", dash=6),)
_TOO_LATE = (
    Rect(-54, -17, 108, 34, 17, fill=INK, stroke=WHITE, pen=2.5),
    Text(0, 0, "Too late!", size=19, color=WHITE, bold=True),
)


def _pile(number: int, top: Card | None, height: int) -> Group:
    if top is None:
        return Group(_EMPTY, *SPOTS[number])
    under = [Group(_UNDER, 1.5 * depth, 2.2 * depth) for depth in range(min(3, (height + 2) // 4), 0, -1)]
    label = Text(43, -45, str(number), size=12, color=FAINT)
    return Group((*under, Group(card_art(top)), label), *SPOTS[number])


def _key_caps(seats: Sequence[Seat], piles: int) -> Iterator[Shape]:
    people = [seat for seat in seats if seat.keys]
    for person, seat in enumerate(people):
        for place, key in zip(PLACES, seat.keys, strict=True):
            if place == "banana" or place < piles:
                x, y = SPOTS[place]
                yield table_art.key_cap(person, key, x - 57, y - 4 + 29 * (person - (len(people) - 1) / 2))


def _legend_row(row: int, thing: str, color: str) -> Group:
    shapes = (
        Group(thing_art(color, thing), scale=0.37),
        Text(21, 0, color, size=14, bold=True, anchor="start"),
    )
    return Group(shapes, 553, 59 + 43 * row)


_LEGEND = Group(
    (
        Rect(530, 8, 102, 376, 13, fill=CREAM),
        Text(581, 25, "True colors", size=15, bold=True),
        *(_legend_row(row, *pair) for row, pair in enumerate(TRUE_COLOR.items())),
    )
)


def _plate_box(players: int, player: int) -> Rect:
    step = min(210, (WIDTH - 10) / players)
    return Rect((WIDTH - step * players) / 2 + step * player + 3, _PLATES_TOP, step - 6, 68)


def _plate(game: Game, seats: Sequence[Seat], player: int, with_keys: bool) -> Group:
    seat, grabs, box = seats[player], game.grabs[player], _plate_box(game.players, player)
    has_cap = with_keys and seat.keys and seat.name != "You"
    shapes: list[Shape] = [
        Rect(0, 0, box.width, box.height, 13, fill=CREAM),
        table_art.key_cap(player, str(player + 1), 19, 21) if has_cap else table_art.face(seat, 19, 22),
        Text(38, 14, seat.name, size=15, bold=True, anchor="start"),
        Text(38, 32, count(game.cards[player], "card"), size=15, anchor="start"),
        Group(table_art.token_row(game.tokens[player]), 17, 54),
    ]
    if seat.level and box.width > 150:
        shapes.append(Text(92, 14, seat.level, size=13, color=FAINT, anchor="start"))
    if grabs:
        if box.width > 150:
            shapes.append(Group(card_art(grabs[-1]), box.width - 24, 40, scale=0.34, rotate=6))
        bubble = Circle(0, 0, 14, fill=INK, stroke=WHITE, pen=2)
        number = Text(0, 0, f"+{len(grabs)}", size=14, color=WHITE, bold=True)
        shapes.append(Group((bubble, number), box.width - 11, 6))
    return Group(tuple(shapes), box.x, box.y)


def _flying_card(game: Game, player: int, pile: int, progress: float) -> Group:
    (x, y), plate = SPOTS[pile], _plate_box(game.players, player)
    way = 1 - (1 - progress) ** 2  # quick at first, to uncover the next card
    x, y = x + way * (plate.x + plate.width - 24 - x), y + way * (plate.y + 40 - y)
    return Group(card_art(game.grabs[player][-1]), x, y, scale=1 - 0.66 * way, rotate=6 * way)
