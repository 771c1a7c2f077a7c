"""The table after a race: the judging, step by step, and at the end the winners."""

from collections.abc import Iterator, Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from kit.banana import messages
from kit.banana.display import art
from kit.banana.display.art import CARD, CREAM, HEIGHT, PAINTS, SUN, WIDTH, card_art
from kit.banana.display.table import COLUMN, TASK_SPOTS, task_column, turning
from kit.banana.game import Game, Judging
from kit.banana.players import Seat
from kit.language import _
from kit.view.marks import badge
from kit.view.scene import INK, LARGE, LEAST, Group, Path, Rect, Scene, Shape, Text

BUTTON = Rect(444, 417, 188, 41)

# How far the judging has come, from 0 to 1, when each part appears.
_FLIPPED, _MARKED, _SUMMED, _AWARDED = 0.25, 0.55, 0.7, 0.9
_SHEET = Rect(136, 8, 496, 402)
_NAME_WIDTH = 182  # of a row; the cards have the rest
_ITEM_WIDTH, _ITEM_HEIGHT, _LEAST_ROW = 130, 176, 76  # a card with its reason, at full size
_SUM_WIDTH = 156
_GAP = 5
RED = "#a50f1b"


class _Item(NamedTuple):
    """A card or the banana in a player's row, with how it was judged."""

    face: tuple[Shape, ...]
    mark: str
    reason: str  # two short lines


def judging_scene(
    game: Game, seats: Sequence[Seat], progress: float, next_step: str, *, large: bool
) -> Scene:
    judging = game.judging
    assert judging
    shapes = [
        art.BACKGROUND,
        task_column(game, game.round, _("Flipped"), HEIGHT - 16, large),
        *_wanted(judging, progress, large),
    ]
    items = [list(_items(game, judging, player)) for player in range(game.players)]
    scale, heights = _fit([len(row) for row in items])
    top = _SHEET.y
    size = min(1.08, min(heights) / 80)
    for player, height in enumerate(heights):
        height -= _GAP
        tokens = game.tokens if progress >= _AWARDED else judging.race.tokens
        account = _total if large else _sum
        words = account(game, seats[player], player, tokens[player], progress)
        total = Group(tuple(words), 10, height / 2, scale=1 if large else size)
        shapes.append(Group((Rect(0, 0, _SHEET.width, height, 13, fill=CREAM), total), _SHEET.x, top))
        shapes += _cards(items[player], scale, top, height, progress)
        top += height + _GAP
    if game.phase == "over" and progress >= _AWARDED:
        news = messages.winners_text(game, seats) if len(game.winners) == 1 else _("The win is shared!")
        shapes.append(Text(286, 439, news, size=LEAST, color=SUN, bold=True, room=300))
    shapes.append(art.button(BUTTON, next_step))
    return Scene(WIDTH, HEIGHT, tuple(shapes), messages.judging_text(game, judging, seats))


def _wanted(judging: Judging, progress: float, large: bool) -> Iterator[Shape]:
    for task, back, spot in zip(judging.race.tasks, judging.backs, TASK_SPOTS, strict=True):
        yield turning(card_art(task), card_art(back), spot, min(1, progress / _FLIPPED))
    if progress >= _FLIPPED:
        wanted = messages.wanted_words(judging)
        step = min(24, 110 / len(wanted))
        lines = (
            Text(68, 354 + step * n, word, size=(0.85 if large else 0.72) * step, color=CREAM, room=COLUMN)
            for n, word in enumerate(wanted)
        )
        title = Text(68, 327, _("Wanted"), size=LARGE if large else 19, color=SUN, bold=True, room=COLUMN)
        yield Group((title, *lines))


def _items(game: Game, judging: Judging, player: int) -> Iterator[_Item]:
    verdict = judging.verdicts[player]
    for mark, cards in (("right", verdict.right), ("wrong", verdict.wrong)):
        for card in cards:
            yield _Item(card_art(card), mark, messages.reason(card, mark == "right", game))
    banana = (art.blue_banana(0, 0, 1.05),)
    if verdict.banana:
        yield _Item(banana, "right", _("none left:\n2 cards"))
    elif verdict.banana is False:
        yield _Item(banana, "wrong", _("taken\ntoo early"))
        pile = min(judging.still_matching)
        if top := game.tops[pile]:  # a learner's rule may say that an empty pile matches
            yield _Item(card_art(top), "missing", _("was still\non pile {pile}", pile=pile))


def _across(scale: float) -> int:
    return int((_SHEET.width - _NAME_WIDTH) / (_ITEM_WIDTH * scale))


def _fit(counts: list[int]) -> tuple[float, list[float]]:
    """The largest cards at which everybody's grabs fit, and the height of each player's row."""
    for percent in range(60, 9, -2):
        scale = percent / 100
        lines = [ceil(count / _across(scale)) for count in counts]
        heights = [max(_LEAST_ROW, number * _ITEM_HEIGHT * scale + 12) for number in lines]
        if sum(heights) <= _SHEET.height + _GAP:
            break
    spare = (_SHEET.height + _GAP - sum(heights)) / len(counts)
    return scale, [height + spare for height in heights]


def _cards(items: list[_Item], scale: float, top: float, height: float, progress: float) -> Iterator[Shape]:
    across = _across(scale)
    top += (height - ceil(len(items) / across) * _ITEM_HEIGHT * scale) / 2
    for index, (face, mark, reason) in enumerate(items):
        shapes: list[Shape] = [Group(face)]
        if progress >= _FLIPPED + (_MARKED - _FLIPPED) * (index + 1) / len(items):
            color = RED if mark == "wrong" else INK
            shapes.append(badge(mark, -CARD.x - 6, CARD.y + 12, scale=1.6))
            shapes += [
                Text(0, 72 + 24 * n, line, size=24, color=color, room=_ITEM_WIDTH - 6)
                for n, line in enumerate(reason.splitlines())
            ]
        line, column = divmod(index, across)
        x = _SHEET.x + _NAME_WIDTH + _ITEM_WIDTH * scale * (column + 0.5) - 4
        yield Group(tuple(shapes), x, top + (_ITEM_HEIGHT * line + 62) * scale, scale=scale)


def _sum(game: Game, seat: Seat, player: int, tokens: int, progress: float) -> Iterator[Shape]:
    """The name, the tokens and the sum, round the middle of a row's left edge."""
    *terms, total = messages.sum_lines(game, player)
    top = -10 - 7.5 * len(terms)
    room = 96 if game.verdict[player].new_token else _SUM_WIDTH  # for the total
    yield Text(0, top, seat.name, size=16, bold=True, anchor="start", room=64)
    yield Group(art.token_row(tokens), 75, top, scale=0.8)
    if progress >= _SUMMED:
        for n, term in enumerate(terms):
            color = RED if n else INK
            yield Text(0, top + 18 + 15 * n, term, size=13.5, color=color, anchor="start", room=_SUM_WIDTH)
        yield Text(0, -top, total, size=15, bold=True, anchor="start", room=room)
    if progress >= _AWARDED and game.verdict[player].new_token:
        yield Group(_NEW_TOKEN, 128, -top)


def _total(game: Game, seat: Seat, player: int, tokens: int, progress: float) -> Iterator[Shape]:
    """In place of `_sum` on a small screen, where the panel has the sum."""
    yield Text(0, -22, seat.name, size=LARGE, bold=True, anchor="start")
    yield Group(art.token_row(tokens), 10, 25)
    if progress >= _SUMMED:
        yield Text(0, 2, messages.cards_text(game.cards[player]), size=LARGE, anchor="start")


_NEW_TOKEN = (Rect(-28, -8, 56, 16, 8, fill=SUN), Text(0, 0, _("+ token"), size=13, bold=True, room=50))
_CROWN = (Path("M-22 14l-5-28 15 12L0-20 12-2l15-12-5 28z", fill=SUN, stroke="#8a6400", pen=2),)


def winners_scene(game: Game, seats: Sequence[Seat], progress: float, next_step: str) -> Scene:
    news = messages.winners_text(game, seats)
    shapes: list[Shape] = [art.BACKGROUND, _confetti(progress)]
    shapes.append(Text(WIDTH / 2, 40, news, size=30, color=SUN, bold=True, room=WIDTH - 30))
    for player, (seat, cards) in enumerate(zip(seats, game.cards, strict=True)):
        height = 76 + 150 * progress * max(cards, 0) / max(*game.cards, 1)
        won = player in game.winners
        column: list[Shape] = [
            Rect(-54, -height, 108, height, 13, fill=SUN if won else CREAM),
            Text(0, 24 - height, seat.name, size=LEAST, bold=True, room=100),
            Text(0, 52 - height, messages.cards_text(cards), size=LEAST, room=100),
            art.face(0, -height - 29, 2.2, is_bot=bool(seat.level)),
        ]
        if won and progress == 1:
            column.append(Group(_CROWN, 6, -height - 68, rotate=10))
        shapes.append(Group(tuple(column), WIDTH / 2 + 120 * (player - (game.players - 1) / 2), 400))
    shapes.append(art.button(BUTTON, next_step))
    return Scene(WIDTH, HEIGHT, tuple(shapes), f"{news}\n{messages.players_text(game, seats)}")


def _confetti(progress: float) -> Group:
    scatter = Random(0).uniform
    pieces = []
    for paint in list(PAINTS.values())[:-1] * 6:
        x, y = scatter(20, WIDTH - 20), 70 + scatter(0, 300) * progress
        piece = Rect(-6, -3, 12, 6, 2, fill=paint.body)
        pieces.append(Group((piece,), x, y, rotate=scatter(0, 500) * progress))
    return Group(tuple(pieces))
