import subprocess
import sys


def test_sessions_load_no_widget_and_no_art():
    code = "import sys, kit.flower.session, kit.banana.session; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    unwanted = (
        "ipywidgets",
        "kit.view.scene",
        "kit.view.svg",
        "kit.view.marks",
        "kit.view.charts",
        "kit.view.board",
        "kit.flower.display.",
        "kit.banana.display.",
    )
    assert [name for name in loaded if name.startswith(unwanted)] == []
