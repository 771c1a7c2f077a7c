"""The table before and during a race: the tasks, the true colors, the piles, and the players' plates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from math import cos, pi, sin, tau

from kit.banana import messages
from kit.banana.cards import color_word
from kit.banana.display import art
from kit.banana.display.art import CARD, CREAM, DARK, EDGE, FAINT, SUN, card_art, card_box
from kit.banana.display.layout import Layout, Pad, cells, layout_for, middle_of
from kit.banana.game import Game
from kit.banana.players import LEVEL_NAMES, TARGETS, Seat, Target, numbered_seats
from kit.banana.rules import TRUE_COLOR, Card
from kit.language import _
from kit.view import marks
from kit.view.scene import INK, LARGE, LEAST, WHITE, Circle, Group, Line, Rect, Scene, Shape, Text
from kit.view.svg import Picture

Face = tuple[Shape, ...]


@dataclass(frozen=True)
class Look:
    """What the table shows besides the game itself."""

    middle: str = ""  # a word or a number in place of the blue banana
    covered: bool = False
    large: bool = False  # text for a small screen
    legend: bool = False
    keys: bool = False
    numbered: bool = True  # the piles
    cursor: Target | None = None
    refused: Mapping[int, tuple[Target, str]] = field(default_factory=dict)  # as in the session
    flight: tuple[int, int] | None = None  # the player and pile of the grab that is still in the air
    progress: float = 1  # of the flight, or else of the tasks turning up
    tasks: tuple[tuple[Face, Face], ...] = ()  # each one's old and new side, if they don't just turn up


def game_picture(game: Game) -> Picture:
    scene = table_scene(game, numbered_seats(game.players), layout_for(0, game.players), Look(legend=True))
    return Picture(scene, width=520)


def table_scene(game: Game, seats: Sequence[Seat], layout: Layout, look: Look) -> Scene:
    shapes = [art.background(layout.width, layout.height), *_tasks(game, layout, look)]
    shapes += [
        replace(mat, radius=13, fill=layout.color_of(person)) for person, mat in enumerate(layout.mats)
    ]
    for pad, seat in zip(layout.pads, seats, strict=False):
        shapes += _pad(game, pad, seat, look)
    shapes += [_plate(game, seat, player, layout, look) for player, seat in enumerate(seats)]
    if look.legend:
        shapes.append(_legend(layout.legend))
    if look.cursor is not None:
        first = layout.pads[0]
        shapes.append(marks.cursor(card_box(*first.spot(look.cursor), 1.03 * first.scale)))
    if look.flight and look.progress < 1:
        shapes.append(_flying_card(game, layout, *look.flight, look.progress))
    shapes += [_tag(layout, player, *refusal, large=look.large) for player, refusal in look.refused.items()]
    text = messages.game_text(game, seats, covered=look.covered)
    if look.legend:
        text += f"\n{messages.TRUE_COLORS}"
    return Scene(layout.width, layout.height, tuple(shapes), text)


# The tasks and the true colors


def _is_column(box: Rect) -> bool:
    return box.height > box.width


def task_boxes(box: Rect) -> list[Rect]:
    """Where the two tasks lie on their panel."""
    x, y = middle_of(box)
    if _is_column(box):
        return [card_box(x, box.y + down) for down in (116, 236)]
    scale = min((box.height - 30) / CARD.height, (box.width - 18) / 2 / CARD.width)
    return [card_box(x + side * (CARD.width * scale / 2 + 3), y + 10, scale) for side in (-1, 1)]


def task_panel(box: Rect, game: Game, number: int, title: str, *, large: bool) -> Group:
    words = _("Round {number} of {rounds}", number=number, rounds=game.rounds)
    short = f"{number} / {game.rounds}"
    if _is_column(box):
        x, room = box.x + box.width / 2, box.width - 8
        texts = (
            Text(
                x, box.y + 17, short if large else words, size=LEAST if large else 15, color=CREAM, room=room
            ),
            Text(x, box.y + 42, title, size=LARGE if large else 19, color=SUN, bold=True, room=room),
        )
    else:
        size, y = LEAST if large else 16, box.y + 13
        texts = (
            Text(box.x + 12, y, title, size=size, color=SUN, bold=True, anchor="start", room=box.width - 70),
            Text(box.x + box.width - 12, y, short, size=size, color=CREAM, anchor="end"),
        )
    return Group((replace(box, radius=13, fill=DARK), *texts))


def turning(front: Face, back: Face, box: Rect, progress: float) -> Group:
    """A card on its way from one side to the other."""
    stretch = 1 if front == back else max(0.03, abs(cos(pi * progress)))
    face = front if progress < 0.5 else back
    return Group(face, *middle_of(box), scale=box.width / CARD.width, stretch=stretch)


def _tasks(game: Game, layout: Layout, look: Look) -> Iterator[Shape]:
    number = game.round + 1 if game.phase == "ready" else game.round
    yield task_panel(layout.tasks, game, number, _("Tasks"), large=look.large)
    faces = [card_art(task, large=look.large) for task in game.tasks if not look.covered] or [
        art.FACE_DOWN
    ] * 2
    sides = look.tasks or [(art.FACE_DOWN, face) for face in faces]
    for (old, new), box in zip(sides, task_boxes(layout.tasks), strict=True):
        yield turning(old, new, box, 1 if look.flight else look.progress)
    if layout.hint:
        hint = _("Think of their\nopposites,\nthen grab!")
        if game.rules.changed("matches", "wanted"):
            hint = _("Your rules\nsay what\nmatches.")
        x, y = middle_of(layout.hint)
        room = layout.hint.width - 8
        lines = enumerate(hint.splitlines(), start=-1)
        yield Group(tuple(Text(x, y + 19 * n, line, size=15, color=CREAM, room=room) for n, line in lines))


def legend_places(box: Rect) -> dict[str, Rect]:
    """Where each thing stands among the true colors."""
    top = 30 if _is_column(box) else 18
    inside = Rect(box.x + 2, box.y + top, box.width - 4, box.height - top - 2)
    places = cells(inside, 1, 8, gap=0) if _is_column(box) else cells(inside, 4, 2, gap=0)
    return dict(zip(TRUE_COLOR, places, strict=True))


@cache
def _legend(box: Rect) -> Group:
    size, down = (15, 17) if _is_column(box) else (13, 11)
    title = Text(middle_of(box)[0], box.y + down, _("True colors"), size=size, bold=True, room=box.width - 8)
    shapes: list[Shape] = [replace(box, radius=13, fill=CREAM), title]
    for thing, place in legend_places(box).items():
        color, (x, y) = TRUE_COLOR[thing], middle_of(place)
        picture, word = art.thing_art(color, thing), color_word(color, thing)
        if _is_column(box):
            shapes.append(Group(picture, place.x + 21, y, scale=0.37))
            shapes.append(Text(place.x + 42, y, word, size=14, bold=True, anchor="start", room=55))
        else:
            shapes.append(Group(picture, x, y - 5, scale=round((place.height - 13) / 100, 2)))
            shapes.append(Text(x, place.y + place.height - 6, word, size=11, room=place.width - 3))
    return Group(tuple(shapes))


# The piles


def _pad(game: Game, pad: Pad, seat: Seat, look: Look) -> Iterator[Shape]:
    yield Group(_middle(look.middle), *pad.spot("banana"), scale=pad.scale)
    for number, cards in enumerate(game.piles):
        top = cards[0] if cards and not look.covered else None
        depth = min(3, (len(cards) + 2) // 4) if cards else None
        label = str(number) if look.numbered and top else ""
        yield Group(_pile(top, depth, label, look.large), *pad.spot(number), scale=pad.scale)
    for target, key in zip(TARGETS, seat.keys if look.keys else "", strict=False):
        if target == "banana" or target < len(game.piles):
            x, y = pad.spot(target)
            scale = 1 if look.large else max(0.75, pad.scale)
            yield art.key_cap(key, x - 50 * pad.scale - 3, y - 36 * pad.scale, scale)


@cache
def _middle(label: str) -> Face:
    points = [(cos(tau * n / 32), sin(tau * n / 32), 61 if n % 2 else 54) for n in range(32)]
    rays = Line(tuple((x * reach, y * reach) for x, y, reach in points), closed=True, fill=SUN)
    shapes: list[Shape] = [rays, Circle(0, 0, 49, fill=CREAM)]
    if len(label) == 1:
        shapes.append(Text(0, 0, label, size=70, bold=True))
    elif label:
        shapes += [art.blue_banana(-2, -20, 0.56), art.button(Rect(-52, 8, 104, 36), label)]
    else:
        shapes.append(art.blue_banana(-3, 0, 0.9))
    return tuple(shapes)


_UNDER = (replace(CARD, fill="#e9e4d2", stroke=EDGE),)
_EMPTY = (replace(CARD, fill=DARK, stroke="#6fb3a8", dash=6),)


@lru_cache(maxsize=256)
def _pile(top: Card | None, depth: int | None, label: str, large: bool) -> Face:
    """`depth` is how many edges show under the top card, or None for an empty pile."""
    if depth is None:
        return _EMPTY
    shapes: list[Shape] = [Group(_UNDER, 1.5 * below, 2.2 * below) for below in range(depth, 0, -1)]
    shapes.append(Group(card_art(top, large=large) if top else art.FACE_DOWN))
    if label:
        shapes.append(Text(42, -44, label, size=LEAST if large else 12, color=FAINT))
    return tuple(shapes)


def _tag(layout: Layout, player: int, target: Target, words: str, *, large: bool) -> Group:
    """Why a grab was ignored: above the finger, so that it hides neither itself nor the card."""
    shapes = (
        Rect(-62, -17, 124, 34, 17, fill=INK, stroke=WHITE, pen=2.5),
        Text(0, 0, words, size=LEAST, color=WHITE, bold=True, room=110),
    )
    pad = layout.pads[player]
    (x, y), scale = pad.spot(target), 1 if large else max(0.7, 0.9 * pad.scale)
    x = min(max(x, 64 * scale), layout.width - 64 * scale)
    return Group(shapes, x, max(y - 52 * pad.scale, 22 * scale), scale=scale, rotate=-6)


def _flying_card(game: Game, layout: Layout, player: int, pile: int, progress: float) -> Group:
    pad = layout.pads[player] if player < len(layout.pads) else layout.pads[0]
    (x, y), plate = pad.spot(pile), layout.plates[player]
    way = 1 - (1 - progress) ** 2  # quick at first, to uncover the next card
    x, y = x + way * (plate.x + plate.width - 24 - x), y + way * (middle_of(plate)[1] - y)
    scale = pad.scale + way * (0.3 - pad.scale)
    return Group(card_art(game.grabs[player][-1]), x, y, scale=scale, rotate=6 * way)


# The players


def _plate(game: Game, seat: Seat, player: int, layout: Layout, look: Look) -> Group:
    """A player's name, cards, tokens and grabs. A narrow plate has no face, and a low one only two lines."""
    grabs, cards = game.grabs[player], messages.cards_text(game.cards[player])
    box, fill = layout.plates[player], layout.color_of(player)
    size = LEAST if look.large else 15
    is_wide, is_low = box.width > 150, box.height < 50
    left = 36 if box.width > 115 else 7
    first, second, third = (10, 28, 28) if is_low else (12, 0.48 * box.height, 0.8 * box.height)
    tokens = art.token_row(game.tokens[player], short=is_low or box.width < 115)
    beside = 44 if is_low else 0  # the tokens' share of the second line
    shapes: list[Shape] = [Rect(0, 0, box.width, box.height, 13, fill=fill)]
    if left > 7:
        shapes.append(art.face(19, 20, is_bot=bool(seat.level)))
    shapes += [
        Text(left, first, seat.name, size=size, bold=True, anchor="start", room=box.width - left - 24),
        Text(left, second, cards, size=size, anchor="start", room=box.width - left - beside - 4),
        Group(
            tokens,
            min(box.width - 36, 135) if is_low else 17,
            third,
            scale=0.85 if is_low and not look.large else 1,
        ),
    ]
    if seat.level and is_wide:
        shapes.append(Text(92, first, LEVEL_NAMES[seat.level], size=13, color=FAINT, anchor="start"))
    if grabs:
        if box.width > (220 if is_low else 150):
            scale = min(0.34, box.height / 130)
            shapes.append(Group(card_art(grabs[-1]), box.width - 36, box.height / 2, scale=scale, rotate=6))
        bubble = Circle(0, 0, size - 2, fill=INK, stroke=WHITE, pen=2)
        number = Text(0, 0, str(len(grabs)), size=size, color=WHITE, bold=True, room=2 * size - 6)
        shapes.append(Group((bubble, number), box.width - 11, 7))
    return Group(tuple(shapes), box.x, box.y)
