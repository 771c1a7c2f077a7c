import threading
from types import SimpleNamespace

import IPython
import IPython.display
import pytest

import kit
from kit.learner_code import guard


@pytest.fixture
def shown(monkeypatch):
    lines = []

    def display(data, **options):
        lines.append(data["text/plain"])
        return SimpleNamespace(update=display)

    shell = SimpleNamespace(kernel=None, display_pub=SimpleNamespace(publish=print))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)
    monkeypatch.setattr(IPython.display, "display", display)
    return lines


def test_the_bar_needs_no_thread_and_leaves_no_trace(shown):
    before = set(threading.enumerate())
    assert [(item, set(threading.enumerate()) - before) for item in kit.progress_bar("ab")] == [
        ("a", set()),
        ("b", set()),
    ]
    assert shown[0] == shown[-1] == ""
    assert any("0/2" in line for line in shown)


def test_it_is_silent_while_a_notebook_is_loaded(shown):
    assert guard.call(lambda: list(kit.progress_bar(range(3)))).value == [0, 1, 2]
    assert shown == []
