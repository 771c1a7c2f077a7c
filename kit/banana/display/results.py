"""The table after a race: the judging, step by step, and at the end the winners."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from random import Random
from typing import NamedTuple

from kit.banana import messages
from kit.banana.display import art
from kit.banana.display.art import CARD, CREAM, PAINTS, SUN, card_art
from kit.banana.display.layout import BAND, GAP, MARGIN, Layout, cells, middle_of
from kit.banana.display.table import task_boxes, task_panel, turning
from kit.banana.game import Game, Judging
from kit.banana.players import Seat
from kit.language import _
from kit.view.marks import badge
from kit.view.scene import INK, LARGE, LEAST, Group, Path, Rect, Scene, Shape, Text

# How far the judging has come, from 0 to 1, when each part appears.
_FLIPPED, _MARKED, _SUMMED, _AWARDED = 0.25, 0.55, 0.7, 0.9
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


def button_box(layout: Layout) -> Rect:
    return Rect(layout.width - 196, layout.height - 53, 188, 41)


def judging_scene(
    game: Game, seats: Sequence[Seat], layout: Layout, progress: float, next_step: str, *, large: bool
) -> Scene:
    judging = game.judging
    assert judging
    flipped, wanted, sheet = _places(layout)
    shapes: list[Shape] = [
        art.background(layout.width, layout.height),
        task_panel(flipped, game, game.round, _("Flipped"), large=large),
    ]
    for task, back, box in zip(judging.race.tasks, judging.backs, task_boxes(flipped), strict=True):
        shapes.append(turning(card_art(task), card_art(back), box, min(1, progress / _FLIPPED)))
    if progress >= _FLIPPED:
        shapes.append(_wanted(judging, wanted, large))
    items = [list(_items(game, judging, player)) for player in range(game.players)]
    zoom = 1.35 if game.players < 4 and sheet.width > 450 else 1  # of the sums, where there is room
    for_cards = replace(sheet, x=sheet.x + _NAME_WIDTH * zoom, width=sheet.width - _NAME_WIDTH * zoom)
    scale, heights = _fit([len(row) for row in items], for_cards)
    top = sheet.y
    size = min(1.08 * zoom, min(heights) / 80)
    for player, height in enumerate(heights):
        row = Rect(sheet.x, top, sheet.width, height - _GAP, 13, fill=layout.color_of(player))
        tokens = game.tokens if progress >= _AWARDED else judging.race.tokens
        account = _total if large else _sum
        words = account(game, seats[player], player, tokens[player], progress)
        total = Group(tuple(words), row.x + 10, middle_of(row)[1], scale=1 if large else size)
        shapes.append(Group((row, total)))
        shapes += _cards(items[player], scale, replace(for_cards, y=top, height=row.height), progress)
        top += height
    shapes.append(art.button(button_box(layout), next_step))
    return Scene(layout.width, layout.height, tuple(shapes), messages.judging_text(game, judging, seats))


def _places(layout: Layout) -> tuple[Rect, Rect, Rect]:
    """For the flipped tasks, for what they want, and for the players' rows."""
    width, height = layout.width - 2 * MARGIN, layout.height - 2 * MARGIN
    bottom = button_box(layout).y - 7
    if height > width:
        flipped, wanted = cells(Rect(MARGIN, MARGIN, width, BAND), 2)
        top = MARGIN + BAND + GAP
        return flipped, wanted, Rect(MARGIN, top, width, bottom - top)
    sheet = Rect(136, MARGIN, width - 128, bottom - MARGIN)
    return Rect(MARGIN, MARGIN, 120, height), Rect(MARGIN, 314, 120, 140), sheet


def _wanted(judging: Judging, box: Rect, large: bool) -> Group:
    words = messages.wanted_words(judging)
    step = min(24, (box.height - 30) / len(words))
    x, room = middle_of(box)[0], box.width - 8
    size = (0.85 if large else 0.72) * step
    lines = (
        Text(x, box.y + 40 + step * n, word, size=size, color=CREAM, room=room)
        for n, word in enumerate(words)
    )
    title = Text(x, box.y + 13, _("Wanted"), size=LARGE if large else 19, color=SUN, bold=True, room=room)
    return Group((title, *lines))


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
            yield _Item(card_art(top), "missing", _("was still\nthere"))


def _across(scale: float, row: Rect) -> int:
    return int(row.width / (_ITEM_WIDTH * scale))


def _fit(counts: list[int], sheet: Rect) -> tuple[float, list[float]]:
    """The largest cards at which everybody's grabs fit, and the height of each player's row."""
    room = sheet.height + _GAP
    least = min(_LEAST_ROW, room // len(counts) - 4)
    for percent in range(64, 9, -2):
        scale = percent / 100
        lines = [ceil(count / _across(scale, sheet)) for count in counts]
        heights = [max(least, number * _ITEM_HEIGHT * scale + 12) for number in lines]
        if sum(heights) <= room:
            break
    spare = (room - sum(heights)) / len(counts)
    return scale, [height + spare for height in heights]


def _cards(items: list[_Item], scale: float, row: Rect, progress: float) -> Iterator[Shape]:
    across = _across(scale, row)
    top = row.y + (row.height - ceil(len(items) / across) * _ITEM_HEIGHT * scale) / 2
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
        x = row.x + _ITEM_WIDTH * scale * (column + 0.5) - 4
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


def winners_scene(
    game: Game, seats: Sequence[Seat], layout: Layout, progress: float, next_step: str
) -> Scene:
    width, button = layout.width, button_box(layout)
    news = messages.winners_text(game, seats)
    shapes: list[Shape] = [art.background(width, layout.height), _confetti(layout, progress)]
    title = news if len(game.winners) == 1 else _("The win is shared!")
    shapes.append(Text(width / 2, 40, title, size=30, color=SUN, bold=True, room=width - 30))
    step = min(120, (width - MARGIN) / game.players)
    for player, (seat, cards) in enumerate(zip(seats, game.cards, strict=True)):
        height = 76 + 150 * progress * max(cards, 0) / max(*game.cards, 1)
        won = player in game.winners
        column: list[Shape] = [
            Rect(4 - step / 2, -height, step - 8, height, 13, fill=SUN if won else layout.color_of(player)),
            Text(0, 24 - height, seat.name, size=LEAST, bold=True, room=step - 14),
            Text(0, 52 - height, messages.cards_text(cards), size=LEAST, room=step - 14),
            art.face(0, -height - 29, 2.2, is_bot=bool(seat.level)),
        ]
        if won and progress == 1:
            column.append(Group(_CROWN, 6, -height - 68, rotate=10))
        x = width / 2 + step * (player - (game.players - 1) / 2)
        shapes.append(Group(tuple(column), x, button.y - 17))
    shapes.append(art.button(button, next_step))
    return Scene(width, layout.height, tuple(shapes), f"{news}\n{messages.players_text(game, seats)}")


def _confetti(layout: Layout, progress: float) -> Group:
    scatter = Random(0).uniform
    pieces = []
    for paint in list(PAINTS.values())[:-1] * 6:
        x, y = scatter(20, layout.width - 20), 70 + scatter(0, layout.height - 170) * progress
        piece = Rect(-6, -3, 12, 6, 2, fill=paint.body)
        pieces.append(Group((piece,), x, y, rotate=scatter(0, 500) * progress))
    return Group(tuple(pieces))
