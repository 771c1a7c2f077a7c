"""The words and controls beside a board's canvas. Controls keep their places, whatever the words do."""

from ipywidgets import HTML, Box, Button, VBox, Widget

from kit.templating import render
from kit.view.script import Script


class TextBox(HTML):  # type: ignore[misc]
    """Plain text that takes no room while it is empty. A screen reader announces a `live` one's changes."""

    def __init__(self, css_class: str, *, live: bool = False) -> None:
        super().__init__(_dom_classes=["kit-live"] if live else [])
        self.text = ""
        self._css_class = css_class

    def show(self, text: str) -> None:
        if text != self.text:
            self.text = text
            html = render("view/templates/board/words.html", css_class=self._css_class, text=text)
            self.value = html if text else ""


class Panel:
    def __init__(self, page: Script) -> None:
        self.message = TextBox("kit-message", live=True)
        self.notice = TextBox("kit-notice", live=True)
        self.spoken = TextBox("kit-unseen", live=True)
        self.note = TextBox("kit-note")
        self.credit = TextBox("kit-note")
        self.text = TextBox("kit-text")
        self.buttons = Box(_dom_classes=["kit-buttons"])
        self.options = Box(_dom_classes=["kit-options"])
        self.page = page
        words = [self.message, self.notice, self.credit, self.note, self.text, self.spoken]
        # All that changes its length comes last, so that it moves no control from under a finger.
        parts = [self.buttons, self.options, page, VBox(words, _dom_classes=["kit-words"])]
        self.widget = VBox(parts, _dom_classes=["kit-panel"])
        # The script waits for this class, to know that the whole panel is on the page.
        self.spoken.add_class("kit-last")
        self.reveal_text(False)

    def add_button(self, label: str, place_of: Button | None) -> Button:
        """A button in the next free place of the grid in board.css, or in another's place."""
        taken = {button.layout.grid_area for button in self.buttons.children}
        place = place_of.layout.grid_area if place_of else f"place{len(taken)}"
        button = Button(description=label, layout={"grid_area": place})
        self.buttons.children += (button,)
        return button

    def reveal_text(self, seen: bool) -> None:
        """Screen readers always find the text form; this shows it to everybody else."""
        set_class(self.text, "kit-unseen", not seen)


def set_class(widget: Widget, css_class: str, on: bool) -> None:
    if on != (css_class in widget._dom_classes):
        (widget.add_class if on else widget.remove_class)(css_class)
