"""A running function's variables as cards: each that holds any, under its name."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kit.banana.cards import card_name
from kit.banana.display.art import NO_CARD, card_art, paper
from kit.banana.rules import TRUE_COLOR, TRUE_THING, Card
from kit.view.scene import Group, Scene, Shape, Text

Variables = Mapping[str, Any]
Row = tuple[str, tuple[Card | None, ...]]

WIDTH, MARGIN, STEP, LINE, SCALE = 440, 12, 69, 112, 0.6
ACROSS, MOST_CARDS = 6, 8  # A row of more than fit across is drawn smaller.


def scenes(moments: Sequence[Variables], given: Variables) -> list[Scene]:
    """A picture for each moment, all of one size. No picture, if there is no card among these variables."""
    sheets = [_rows(moment) for moment in moments]
    if not any(sheets):
        return []
    layouts = {rows: list(_laid_out(rows)) for rows in set(sheets)}
    height = max(y for layout in layouts.values() for _row, _x, y in layout) + LINE + MARGIN / 2
    made = {}
    for rows, layout in layouts.items():
        shapes = [Group(_row(*row), x, y) for row, x, y in layout]
        text = "; ".join(f"{name}: {', '.join(map(card_name, cards))}" for name, cards in rows)
        made[rows] = Scene(WIDTH, height, (paper(WIDTH, height), *shapes), text)
    return [made[rows] for rows in sheets]


def _rows(moment: Variables) -> tuple[Row, ...]:
    rows = [(name, _cards(value)) for name, value in moment.items()]
    return tuple((name, cards) for name, cards in rows if cards)


def _is_card(value: Any) -> bool:
    if type(value) not in (Card, tuple, list) or len(value) != 2:
        return False
    color, thing = value
    return type(color) is str and type(thing) is str and color in TRUE_THING and thing in TRUE_COLOR


def _cards(value: Any) -> tuple[Card | None, ...]:
    """None among cards is an empty pile."""
    if _is_card(value):
        return (Card(*value),)
    if type(value) not in (list, tuple, set, frozenset, deque) or not any(map(_is_card, value)):
        return ()
    if not all(item is None or _is_card(item) for item in value):
        return ()
    cards = [None if item is None else Card(*item) for item in value]
    return tuple(sorted(cards, key=card_name) if type(value) in (set, frozenset) else cards)


def _laid_out(rows: Sequence[Row]) -> Iterator[tuple[Row, float, float]]:
    """Like words on a page, from the left and from the top."""
    x = y = MARGIN
    for name, cards in rows:
        width = max(min(len(cards), ACROSS) * STEP, 9 * len(name))
        if x > MARGIN and x + width > WIDTH - MARGIN:
            x, y = MARGIN, y + LINE
        yield (name, cards), x, y
        x += width + 20


@lru_cache(maxsize=512)
def _row(name: str, cards: tuple[Card | None, ...]) -> tuple[Shape, ...]:
    shapes: list[Shape] = []
    shown = cards if len(cards) <= MOST_CARDS else cards[: MOST_CARDS - 1]
    for number, card in enumerate(shown):
        x = (number + 0.5) * STEP
        shapes.append(Group(card_art(card) if card else (NO_CARD,), x, 53, scale=SCALE))
        shapes.append(Text(x, 96, card.thing if card else "None", size=13))
    if len(shown) < len(cards):
        shapes.append(Text((len(shown) + 0.5) * STEP, 53, f"+{len(cards) - len(shown)}", size=20, bold=True))
    scale = min(1, ACROSS / min(len(cards), MOST_CARDS))
    title = Text(3, 7, name, size=15, bold=True, anchor="start")
    return title, Group(tuple(shapes), 0, 20 * (1 - scale), scale=scale)
