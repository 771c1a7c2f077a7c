import subprocess
import sys

import pytest

from kit import language

SCRIPT = """
from kit.banana import COLORS, THINGS, cards as names
for color in COLORS:
    for thing in THINGS:
        print(ascii([names.card_name((color, thing)), names.name_of(color), names.name_of(thing)]))
"""


@pytest.mark.parametrize("code", language.known())
def test_each_card_is_called_by_its_own_color_and_thing(code, monkeypatch):
    monkeypatch.setenv(language.VARIABLE, code)
    rows = [
        eval(line) for line in subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).splitlines()
    ]
    assert len({card for card, _, _ in rows}) == 64
    assert [card for card, color, thing in rows if color[:-1] not in card or thing not in card] == []
