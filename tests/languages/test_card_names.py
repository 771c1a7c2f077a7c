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


WRITTEN = """
import re
from kit import banana
for card in [("yellow", "frog"), ("red", "banana"), ("blue", "basketball")]:
    print(ascii(re.search(r">([^<]+)</text>", banana.draw(card).svg)[1]))
print(ascii(re.findall(r">([^<]+)</text>", game_picture(banana.Game.deal(seed=1)).svg)))
"""


@pytest.mark.parametrize(
    ("code", "on_cards", "in_legend"),
    [
        ("cs", ["žlutá", "červený", "modrý"], ["žlutý", "zelená", "modrá", "fialový"]),
        ("pl", ["żółta", "czerwony", "niebieska"], ["żółty", "zielona", "niebieski", "fioletowy"]),
    ],
)
def test_the_color_under_a_thing_agrees_with_it(code, on_cards, in_legend, monkeypatch):
    monkeypatch.setenv(language.VARIABLE, code)
    script = f"from kit.banana.display.table import game_picture{WRITTEN}"
    *cards, table = map(eval, subprocess.check_output([sys.executable, "-c", script], text=True).splitlines())
    assert cards == on_cards
    assert "|".join(in_legend) in "|".join(table)
