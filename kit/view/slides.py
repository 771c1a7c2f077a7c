"""Pages to step through with a slider."""

from collections.abc import Callable
from typing import Any

from ipywidgets import HTML, Box, Button, IntSlider

from kit.language import pgettext
from kit.view.live import Live


class Slides(Live):
    """Shows the HTML of `page(slider.value)`, from 0 to `last`. `text` is the whole show in words."""

    def __init__(self, page: Callable[[int], str], last: int, *, label: str, text: str) -> None:
        self._page, self._text = page, text
        self.slider = IntSlider(max=last, description=label, style={"description_width": "initial"})
        self._shown = HTML(page(0))
        labels = pgettext("slides", "Back"), pgettext("slides", "Next")
        back, forward = (Button(description=name, layout={"width": "7em"}) for name in labels)
        back.on_click(lambda _: self._move(-1))
        forward.on_click(lambda _: self._move(+1))
        self.slider.observe(self.refresh, "value")
        self.controls = Box([back, forward, self.slider], layout={"flex_flow": "row wrap"})  # not text
        super().__init__([self.controls, self._shown])

    def _move(self, by: int) -> None:
        self.slider.value += by  # the slider keeps itself in range

    def refresh(self, change: Any = None) -> None:
        self._shown.value = self._page(self.slider.value)

    def still(self) -> str:
        return self._page(self.slider.max)

    def __repr__(self) -> str:
        return self._text
