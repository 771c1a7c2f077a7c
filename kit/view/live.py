"""Widgets that leave a picture behind. Every widget that the kit shows is a `LiveWidget`.

Jupyter saves only a widget's id, and says "model not found" once its kernel is gone. So a still picture is
shown as an output of its own, before the widget, with a style sheet that lets only one of the two be seen.
"""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from IPython.display import publish_display_data
from ipywidgets import HTML, Box, Button, IntSlider, Widget

from kit.language import _, pgettext
from kit.templating import render

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def page_file(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


class _KernelMonitor(AnyWidget):
    """Tells the page when the kernel has gone. Never shown, and one is enough for a whole kernel."""

    _esm = page_file("kernel_watch.js")
    running: "_KernelMonitor | None" = None


class LiveWidget(Box):  # type: ignore[misc]
    """A column of widgets. A subclass gives `still`, and its text as `__repr__`."""

    def __init__(self, children: Sequence[Widget] = (), **options: Any) -> None:
        super().__init__(children, **options)
        self.add_class("widget-vbox").add_class("kit-awake")

    def still(self) -> str:
        """HTML to show where there is no kernel."""
        raise NotImplementedError

    def how_to_wake(self) -> str:
        return _("This is asleep, so it is only a picture. Run the cell to wake it.")

    def _repr_html_(self) -> str:
        return render("view/templates/still.html", still=self.still(), note=self.how_to_wake())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _ipython_display_(self) -> None:
        publish_display_data(self._repr_mimebundle_())
        if self.comm is not None:
            if _KernelMonitor.running is None or _KernelMonitor.running.comm is None:
                _KernelMonitor.running = _KernelMonitor()
            publish_display_data({WIDGET_VIEW: super()._repr_mimebundle_()[WIDGET_VIEW]})


class Slides(LiveWidget):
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
