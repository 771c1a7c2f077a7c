"""The words and controls beside a board's canvas."""

from collections.abc import Iterator

from anywidget import AnyWidget
from ipywidgets import HTML, Box, VBox, Widget
from traitlets import Unicode

from kit.language import _
from kit.templating import render
from kit.view.live import page_file


class Page(AnyWidget):
    """The board's script and style sheet, and the two controls that work without Python."""

    _esm = page_file("gestures.js")
    _css = page_file("board.css")
    label = Unicode().tag(sync=True)
    html = Unicode().tag(sync=True)


class Words:
    """A box of plain text that takes no room while it is empty."""

    def __init__(self, css_class: str, *, live: bool = False) -> None:
        self.widget = HTML(_dom_classes=["kit-live"] if live else [])
        self.text = self._sent = ""
        self._css_class = css_class

    def send(self) -> None:
        if self.text != self._sent:
            self._sent = text = self.text
            self.widget.value = text and render(
                "view/templates/words.html", css_class=self._css_class, text=text
            )


class Panel:
    def __init__(self, name: str) -> None:
        self.message = Words("kit-message", live=True)
        self.notice = Words("kit-notice", live=True)
        self.whisper = Words("kit-unseen", live=True)
        self.note = Words("kit-note")
        self.credit = Words("kit-note")
        self.text = Words("kit-text")
        self.buttons = Box(_dom_classes=["kit-row"])
        self.options = Box(_dom_classes=["kit-row"])
        label = _("{game}: the board. Tab or Escape leaves it. The board follows as text.", game=name)
        self.page = Page(label=label, html=render("view/templates/page.html"))
        above = [self.message.widget, self.buttons, self.notice.widget, self.page, self.credit.widget]
        below = [self.options, self.note.widget, self.text.widget, self.whisper.widget]
        self.widget = VBox([*above, *below], _dom_classes=["kit-panel"])
        self.whisper.widget.add_class("kit-last")  # which the script waits for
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
