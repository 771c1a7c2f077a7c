"""A running function's variables as cards: each that holds any, under its name."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kit.banana.cards import card_name
from kit.banana.display.art import CARD, EDGE, card_art
from kit.banana.rules import TRUE_COLOR, TRUE_THING, Card
from kit.view.scene import PAPER, Group, Rect, Scene, Shape, Text

Variables = Mapping[str, Any]
Row = tuple[str, tuple[Card | None, ...]]

WIDTH, MARGIN, STEP, LINE, SCALE = 440, 12, 69, 112, 0.6
ACROSS, MOST_CARDS = 6, 8  # A row of more than fit across is drawn smaller.


def scenes(moments: Sequence[Variables], given: Variables) -> list[Scene]:
    """A picture for each moment, all of one size. None, if there is no card among these variables."""
    rows = [
        tuple((name, cards) for name, value in moment.items() if (cards := _cards(value)))
        for moment in moments
    ]
    if not any(rows):
        return []
    laid = {each: list(_laid_out(each)) for each in set(rows)}
    height = max(y for places in laid.values() for _row, _x, y in places) + LINE + MARGIN / 2
    paper = Rect(0.5, 0.5, WIDTH - 1, height - 1, 12, fill=PAPER, stroke="#d9d4c0")
    made = {
        each: Scene(
            WIDTH,
            height,
            (paper, *(Group(_row(*row), x, y) for row, x, y in places)),
            "; ".join(f"{name}: {', '.join(map(card_name, cards))}" for name, cards in each),
        )
        for each, places in laid.items()
    }
    return [made[each] for each in rows]


def _is_card(value: Any) -> bool:
    if (
        type(value) not in (Card, tuple, list)
        or len(value) != 2
        or not type(value[0]) is type(value[1]) is str
    ):
        return False
    return value[0] in TRUE_THING and value[1] in TRUE_COLOR


def _cards(value: Any) -> tuple[Card | None, ...]:
    """None among cards is an empty pile."""
    if _is_card(value):
        return (Card(*value),)
    if type(value) not in (list, tuple, set, frozenset, deque) or not any(map(_is_card, value)):
        return ()
    if not all(item is None or _is_card(item) for item in value):
        return ()
    cards = [item and Card(*item) for item in value]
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
    empty = Rect(CARD.x, CARD.y, CARD.width, CARD.height, CARD.radius, stroke=EDGE, pen=2, dash=6)
    for number, card in enumerate(shown):
        x = (number + 0.5) * STEP
        shapes.append(Group(card_art(card) if card else (empty,), x, 53, scale=SCALE))
        shapes.append(Text(x, 96, card.thing if card else "None", size=13))
    if len(shown) < len(cards):
        shapes.append(Text((len(shown) + 0.5) * STEP, 53, f"+{len(cards) - len(shown)}", size=20, bold=True))
    scale = min(1, ACROSS / min(len(cards), MOST_CARDS))
    return Text(3, 7, name, size=15, bold=True, anchor="start"), Group(
        tuple(shapes), 0, 20 * (1 - scale), scale=scale
    )
