"""Draws a failing case that is about counts, not tiles: a row of small pictures for each number."""

from collections.abc import Sequence
from typing import NamedTuple

from kit.banana.display.art import TOKEN
from kit.flower.display.art import INSECTS
from kit.language import _, ngettext
from kit.view.marks import badge
from kit.view.scene import PAPER, Group, Rect, Scene, Shape, Text
from kit.view.svg import Picture

ICONS: dict[str, Shape] = {
    "butterflies": Group(INSECTS[0], scale=0.42),
    "firebugs": Group(INSECTS[1], scale=0.48),
    "card": Rect(-8, -11, 16, 22, 3, fill="#cfe3ff", stroke="#1259c3", pen=1.5),
    "token": Group(TOKEN, scale=1.1),
    "mistake": badge("wrong", 0, 0, scale=0.8),
}
_MOST_ICONS = 6
_ICON_WIDTH = 27
_LETTER_WIDTH = 7.4
_ROW_HEIGHT = 32


class Row(NamedTuple):
    """A label, some icons and some words. A verdict, "right" or "wrong", puts a badge in front."""

    label: str
    words: str
    icon: str = "card"
    count_of_icons: int = 0
    verdict: str | None = None


def tally(rows: Sequence[Row]) -> Picture:
    labels_end = 44 + max(len(row.label) for row in rows) * _LETTER_WIDTH
    icons_end = labels_end + min(_MOST_ICONS, max(1, *(row.count_of_icons for row in rows))) * _ICON_WIDTH
    width = icons_end + 20 + max(len(row.words) for row in rows) * _LETTER_WIDTH
    height = len(rows) * _ROW_HEIGHT + 12
    shapes: list[Shape] = [Rect(0.5, 0.5, width - 1, height - 1, 12, fill=PAPER, stroke="#d9d4c0")]
    for number, row in enumerate(rows):
        y = 22 + number * _ROW_HEIGHT
        if row.verdict:
            shapes.append(badge(row.verdict, 18, y, scale=0.8))
        shapes.append(Text(34, y, row.label, size=14, bold=bool(row.verdict), anchor="start"))
        shown = range(min(row.count_of_icons, _MOST_ICONS))
        shapes += [Group((ICONS[row.icon],), labels_end + (n + 0.5) * _ICON_WIDTH, y) for n in shown]
        shapes.append(Text(icons_end + 8, y, row.words, size=14, anchor="start"))
    text = "\n".join(f"{row.label}: {row.words}" for row in rows)
    return Picture(Scene(width, height, tuple(shapes), text))


def counted(label: str, count: int, icon: str, verdict: str | None = None) -> Row:
    """A row of so many cards, tokens or mistakes."""
    if abs(count) >= 10**6:
        return Row(label, _("very many"), icon, count, verdict)
    words = {
        "card": ngettext("{n} card", "{n} cards", count),
        "token": ngettext("{n} token", "{n} tokens", count),
        "mistake": ngettext("{n} mistake", "{n} mistakes", count),
    }
    return Row(label, words[icon], icon, count, verdict)
