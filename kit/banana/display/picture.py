"""Rows of cards as a picture for lessons and reports."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import wrap
from typing import Any

from kit.banana.cards import as_card, card_name, name_of
from kit.banana.display.art import CARD, EDGE, FAINT, card_art, card_box
from kit.banana.rules import Card
from kit.language import _, pgettext
from kit.learner_code import guard
from kit.view.marks import mark
from kit.view.scene import PAPER, Group, Rect, Scene, Shape, Text
from kit.view.svg import Picture

_NO_CARD = (
    Rect(CARD.x, CARD.y, CARD.width, CARD.height, CARD.radius, stroke=EDGE, pen=2, dash=6),
    Text(0, 0, card_name(None), size=19, color=FAINT, room=CARD.width - 10),
)

_MARKS = {
    "target": pgettext("card", "target"),
    "missing": pgettext("card", "missing"),
    "extra": pgettext("card", "extra"),
    "right": pgettext("card", "right"),
    "wrong": pgettext("card", "wrong"),
    "pattern": pgettext("card", "pattern"),
}

_SCALE = 0.72  # of the cards in a figure
_STEP, _MARGIN, _PER_LINE = 88, 14, 8

Row = Iterable[Sequence[str] | None]


@guard.idle_while_loading
def draw(
    rows: Sequence[str] | Row | Mapping[str, Row],
    *,
    marks: Mapping[tuple[str, int], str] | None = None,
    numbered: Collection[str] = (),
    caption: str = "",
) -> Picture:
    """A picture of one card, of a list of cards, or of {title: list of cards}. None is an empty pile.

    `marks` maps (title, index) to "target", "missing", "extra", "right" or "wrong"; a plain list has the
    title "". The rows whose titles are in `numbered` show each card's index.
    """
    titled = {
        title: _as_row(row) for title, row in (rows if isinstance(rows, Mapping) else {"": rows}).items()
    }
    marks, numbered = marks or {}, [numbered] if isinstance(numbered, str) else numbered
    for title, index in marks:
        if index not in range(len(titled.get(title, ()))):
            raise ValueError(
                _("There is no card {index!r} in a row called {title!r} to mark.", index=index, title=title)
            )

    across = min(_PER_LINE, max([1, *map(len, titled.values())]))
    longest_title = max((len(str(title)) for title in titled), default=0)
    width = 2 * _MARGIN + max(across * _STEP, longest_title * 9, min(len(caption) * 7.5, 300))
    shapes: list[Shape] = []
    lines, y = [], _MARGIN
    for title, row in titled.items():
        if title:
            shapes.append(Text(_MARGIN + 6, y + 6, str(title), size=15, bold=True, anchor="start"))
            y += 22
        if not row:
            shapes.append(Text(_MARGIN + 6, y + 6, _("no cards"), size=14, anchor="start", room=_STEP))
            y += 26
        names = []
        for index, card in enumerate(row):
            kind, number = marks.get((title, index)), index if title in numbered else None
            x = _MARGIN + _STEP * (index % _PER_LINE + 0.5)
            shapes += _figure(card, x, y, kind, number)
            names.append(
                ("" if number is None else f"{number} ")
                + card_name(card)
                + (f" ({_MARKS.get(kind)})" if kind else "")
            )
            if index + 1 == len(row) or (index + 1) % _PER_LINE == 0:
                y += 114 if number is None else 132
        lines.append(f"{title}: " * bool(title) + (", ".join(names) or _("no cards")))
    for line in wrap(caption, int((width - 2 * _MARGIN) / 7)):
        shapes.append(Text(_MARGIN + 6, y + 6, line, size=14, anchor="start"))
        y += 19
    paper = Rect(0.5, 0.5, width - 1, y + 5, 12, fill=PAPER, stroke="#d9d4c0")
    return Picture(Scene(width, y + 6, (paper, *shapes), "\n".join(filter(None, [*lines, caption]))))


def _as_row(row: Any) -> list[Card | None]:
    is_one_card = isinstance(row, tuple | list) and any(isinstance(part, str) for part in row)
    if is_one_card or isinstance(row, str) or not isinstance(row, Iterable):
        row = [row]
    cards = [None if card is None else as_card(card) for card in row]
    return sorted(cards, key=card_name) if isinstance(row, set | frozenset) else cards


def _figure(card: Card | None, x: float, top: float, kind: str | None, number: int | None) -> list[Shape]:
    y = top + 43
    shapes: list[Shape] = [Group(card_art(card) if card else _NO_CARD, x, y, scale=_SCALE)]
    if card:
        in_code = card.thing if name_of(card.color) == card.color else " ".join(card)  # what a learner types
        shapes.append(Text(x, y + 53, in_code, size=13.5, room=_STEP - 6))
    if kind:
        shapes.append(mark(kind, card_box(x, y, _SCALE + 0.03), scale=0.85))
    if number is not None:
        shapes.append(Text(x, y + 71, str(number), size=15, bold=True))
    return shapes
