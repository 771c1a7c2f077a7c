import subprocess
import sys

from kit.view import live
from kit.view.live import Slides


def test_a_widget_shows_as_a_picture_that_is_the_same_each_time_and_then_as_itself(monkeypatch):
    shown = []
    monkeypatch.setattr(live, "publish_display_data", shown.append)
    for _ in range(2):
        Slides(lambda page: f"page {page}", 3, label="Page", text="pages")._ipython_display_()
    assert [list(output) for output in shown[:2]] == [["text/plain", "text/html"], [live.WIDGET_VIEW]]
    assert "page 3" in shown[0]["text/html"] and shown[0] == shown[2]


def test_a_board_opens_without_numpy_or_pillow_and_leaves_no_stand_in():
    code = """import sys
sys.modules["numpy"] = sys.modules["PIL"] = None
from kit import flower
flower.play().press(131, 129)
assert not sys.modules.get("numpy") and not sys.modules.get("PIL")"""
    subprocess.run([sys.executable, "-c", code], check=True)
