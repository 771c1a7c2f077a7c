"""The words and controls beside a board's canvas."""

from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files

from ipywidgets import HTML, Box, VBox, Widget


class Words:
    """A box of plain text that takes no room while it is empty."""

    def __init__(self, css_class: str, *, live: bool = False) -> None:
        self.widget = HTML(_dom_classes=["kit-live"] if live else [])
        self.text = ""
        self._css_class = css_class

    def send(self) -> None:
        self.widget.value = f'<div class="{self._css_class}">{escape(self.text)}</div>' if self.text else ""


class Panel:
    def __init__(self, label: str) -> None:
        self.message = Words("kit-message", live=True)
        self.notice = Words("kit-notice", live=True)
        self.whisper = Words("kit-unseen", live=True)
        self.note = Words("kit-note")
        self.credit = Words("kit-note")
        self.text = Words("kit-text")
        self.buttons = Box(_dom_classes=["kit-row"])
        self.options = Box(_dom_classes=["kit-row"])
        above = [self.message.widget, self.buttons, self.notice.widget, self.credit.widget, self.options]
        below = [self.note.widget, self.text.widget, self.whisper.widget]
        style, script = _page_file("page.css"), escape(_page_file("page.js"))
        page = HTML(f'<style data-label="{escape(label)}" onload="{script}">{style}</style>')
        self.widget = VBox([*above, *below, page], _dom_classes=["kit-panel"])
        self.reveal_text(False)

    def send(self) -> None:
        for words in (self.message, self.notice, self.credit, self.note, self.text, self.whisper):
            words.send()

    def reveal_text(self, seen: bool) -> None:
        """Screen readers always find the text form; this shows it to everybody else."""
        set_class(self.text.widget, "kit-unseen", not seen)


def set_class(widget: Widget, css_class: str, on: bool) -> None:
    (widget.add_class if on else widget.remove_class)(css_class)


def family(widget: Widget) -> Iterator[Widget]:
    """Everything inside a widget. Closing a box closes none of it, not even its layout."""
    for name in widget.keys:
        value = getattr(widget, name)
        for member in value if isinstance(value, tuple) else [value]:
            if isinstance(member, Widget):
                yield from family(member)
                yield member


@cache
def _page_file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
