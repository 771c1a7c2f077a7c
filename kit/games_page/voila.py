"""The games page as one widget, which Voilà shows on Binder."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from ipywidgets import Box
from traitlets import Unicode

from kit.games_page import choice
from kit.games_page.stage import Stage
from kit.view.clock import notebook_clock


def _file(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


class _Script(AnyWidget):
    # A widget's script is one text, with no files beside it.
    _esm = _file("voila.js").replace('import { GamesPage } from "./games.js";', _file("games.js"))  # not text
    _css = _file("games.css")
    html = Unicode().tag(sync=True)


def games_page(lessons: str, lessons_link: str) -> Box:
    """`lessons` is the folder that holds the learner's own rules. This kernel moves there, if it exists."""
    if Path(lessons).is_dir():
        os.chdir(lessons)
        cast(Any, get_ipython()).starting_dir = os.getcwd()
    script = _Script(html=choice.html(lessons_link))
    stage = Stage(script.send)
    loop = notebook_clock()
    assert loop is not None
    # Some kernels deliver messages on another thread, whose loop a board must not take for its clock.
    script.on_msg(lambda widget, request, buffers: loop.call_soon_threadsafe(lambda: stage.hear(request)))
    return Box([script, stage])
