"""Rows of cards as a picture for lessons and reports."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from kit.banana.cards import as_card, card_name, name_of
from kit.banana.display.art import CARD, FAINT, NO_CARD, card_art, card_box, paper
from kit.banana.rules import Card
from kit.language import _, pgettext
from kit.learner_code import guard
from kit.view.marks import mark
from kit.view.scene import Group, Scene, Shape, Text
from kit.view.svg import Picture

_EMPTY_PILE = NO_CARD, Text(0, 0, card_name(None), size=19, color=FAINT, room=CARD.width - 10)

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

Cards = Iterable[Sequence[str] | None]


@guard.idle_while_loading
def draw(
    rows: Sequence[str] | Cards | Mapping[str, Cards],
    *,
    marks: Mapping[tuple[str, int], str] | None = None,
    numbered: Collection[str] = (),
    caption: str = "",
) -> Picture:
    """A picture of one card, of a list of cards, or of {title: list of cards}. None is an empty pile.

    `marks` maps (title, index) to "target", "missing", "extra", "right" or "wrong"; a plain list has the
    title "". The rows whose titles are in `numbered` show each card's index.
    """
    if isinstance(numbered, str):
        numbered = [numbered]
    given = rows if isinstance(rows, Mapping) else {"": rows}
    titled = {title: _Row(title, _as_row(row), {}, title in numbered) for title, row in given.items()}
    for (title, index), kind in (marks or {}).items():
        if title not in titled or index not in range(len(titled[title].cards)):
            sentence = _("There is no card {index!r} in a row called {title!r} to mark.")
            raise ValueError(sentence.format(index=index, title=title))
        titled[title].marks[index] = kind
    return Picture(_scene(list(titled.values()), caption))


class _Row(NamedTuple):
    title: str
    cards: list[Card | None]
    marks: dict[int, str]  # by the card's index
    is_numbered: bool


def _scene(rows: list[_Row], caption: str) -> Scene:
    across = min(_PER_LINE, max([1, *(len(row.cards) for row in rows)]))
    longest_title = max((len(str(row.title)) for row in rows), default=0)
    width = 2 * _MARGIN + max(across * _STEP, longest_title * 9, min(len(caption) * 7.5, 300))
    shapes: list[Shape] = []
    y = _MARGIN
    for row in rows:
        if row.title:
            shapes.append(Text(_MARGIN + 6, y + 6, str(row.title), size=15, bold=True, anchor="start"))
            y += 22
        if not row.cards:
            shapes.append(Text(_MARGIN + 6, y + 6, _("no cards"), size=14, anchor="start", room=_STEP))
            y += 26
        for index in range(len(row.cards)):
            shapes += _figure(row, index, y)
            if index + 1 == len(row.cards) or (index + 1) % _PER_LINE == 0:
                y += 132 if row.is_numbered else 114
    for line in wrap(caption, int((width - 2 * _MARGIN) / 7)):
        shapes.append(Text(_MARGIN + 6, y + 6, line, size=14, anchor="start"))
        y += 19
    text = "\n".join(filter(None, [*map(_in_words, rows), caption]))
    return Scene(width, y + 6, (paper(width, y + 6), *shapes), text)


def _in_words(row: _Row) -> str:
    names = []
    for index, card in enumerate(row.cards):
        name = f"{index} {card_name(card)}" if row.is_numbered else card_name(card)
        kind = row.marks.get(index)
        names.append(f"{name} ({_MARKS[kind]})" if kind else name)
    words = ", ".join(names) or _("no cards")
    return f"{row.title}: {words}" if row.title else words


def _as_row(row: Any) -> list[Card | None]:
    is_one_card = isinstance(row, tuple | list) and any(isinstance(part, str) for part in row)
    if is_one_card or isinstance(row, str) or not isinstance(row, Iterable):
        row = [row]
    cards = [None if card is None else as_card(card) for card in row]
    return sorted(cards, key=card_name) if isinstance(row, set | frozenset) else cards


def _figure(row: _Row, index: int, top: float) -> list[Shape]:
    """One card, with its name, its mark and its number."""
    card = row.cards[index]
    x, y = _MARGIN + _STEP * (index % _PER_LINE + 0.5), top + 43
    shapes: list[Shape] = [Group(card_art(card) if card else _EMPTY_PILE, x, y, scale=_SCALE)]
    if card:
        # What a learner types. The card itself shows the color, unless that is in another language.
        in_code = card.thing if name_of(card.color) == card.color else " ".join(card)
        shapes.append(Text(x, y + 53, in_code, size=13.5, room=_STEP - 6))
    if kind := row.marks.get(index):
        shapes.append(mark(kind, card_box(x, y, _SCALE + 0.03), scale=0.85))
    if row.is_numbered:
        shapes.append(Text(x, y + 71, str(index), size=15, bold=True))
    return shapes
