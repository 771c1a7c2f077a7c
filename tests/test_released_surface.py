"""What was released keeps working. The record is made by public_surface.py, and only ever grows."""

import json
import subprocess
import sys

import jedi
import pytest
from public_surface import ROOT, breaks, surface

import kit

PACKAGES = {"kit": kit, "kit.flower": kit.flower, "kit.banana": kit.banana}


def test_every_released_name_flag_and_parameter_is_still_there(data):
    released, today = json.loads((data / "released_surface.json").read_text(encoding="utf-8")), surface()
    assert released.keys() - today.keys() == set()
    assert [(name, why) for name in released for why in breaks(released[name], today[name])] == []


@pytest.mark.parametrize(
    ("new", "is_broken"),
    [
        (["a any required", "b any 1", "c keyword 2"], False),
        (["a any None", "b any 1", "c any 2"], False),
        (["b any 1", "a any required"], True),
        (["a any required", "b keyword 1"], True),
        (["a any required", "b any 2"], True),
        (["a any required"], True),
        (["a any required", "b any 1", "c keyword required"], True),
    ],
)
def test_a_break_is_told_from_an_addition(new, is_broken):
    assert any(breaks(["a any required", "b any 1"], new)) == is_broken


def test_the_general_mistakes_keep_their_ids(data):
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "kit").rglob("*.py"))
    ids = (data / "released_mistakes.txt").read_text(encoding="utf-8").split()
    assert [known for known in ids if f'"{known}"' not in source] == []


@pytest.mark.parametrize(
    "statement",
    ["from kit.errors import IllegalAction, RuleFault", "from kit.authoring.start import LAB_SETTINGS"],
)
def test_a_documented_path_still_imports(statement):
    assert subprocess.run([sys.executable, "-c", statement], check=False).returncode == 0


@pytest.mark.parametrize("name", PACKAGES)
def test_tab_completion_and_editors_see_every_public_name(name):
    offered = jedi.Script(f"import {name}\n{name}.", project=jedi.Project(ROOT)).complete()
    public = set(PACKAGES[name].__all__)
    assert public <= {completion.name for completion in offered} and public <= set(dir(PACKAGES[name]))


def test_importing_the_kit_loads_no_game_and_no_widgets():
    script = "import kit, sys; print(*[m for m in sys.modules if m.startswith(('kit.', 'ipy', 'jinja'))])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
