"""All that the manual and the lessons show exists: names, parameters, commands and flags."""

import ast
import inspect
import json
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import kit
from kit import banana, cli, flower
from kit.authoring.start import LAB_SETTINGS

ROOT = Path(__file__).parent.parent
PACKAGES = {"kit": kit, "kit.flower": flower, "kit.banana": banana}
FOR_DEVELOPERS = {"architecture.md", "contributing.md"}
PAGES = [ROOT / "README.md", *(page for page in ROOT.glob("docs/**/*.md") if page.name not in FOR_DEVELOPERS)]
LESSONS = [*ROOT.glob("notebooks/solutions/*.ipynb")]

# What a name in the manual may begin with.
KNOWN = {name: getattr(package, name) for package in PACKAGES.values() for name in package.__all__}
KNOWN["kit"] = kit
FILES = {"kit.toml", "kit.po"}
DOTTED_NAME = re.compile(r"(?<![\w./-])(?:kit|flower|banana|Round|Game)(?:\.\w+)+")
COMMAND = re.compile(r"(?:^|&& |bin/|-m )kit (\w+)(.*?)(?= -- | #| &&|$)", re.MULTILINE)
FLAG = re.compile(r"--[a-z][a-z-]*")
FLAGS = {
    name: {"--help", *(flag for option in command.params for flag in option.opts + option.secondary_opts)}
    for name, command in cli.main.commands.items()
}


def code_in(markdown):
    """Each fenced block, and each piece between backticks."""
    found = re.findall(r"```\w*\n(.*?)```|`([^`]+)`", markdown, re.DOTALL)
    return [block or piece for block, piece in found]


def first_column(markdown):
    """The code that begins a table's row or a heading. A call there is a signature, not an example."""
    without_headers = re.sub(r".*\n\|---", "", markdown)
    return code_in(" ".join(re.findall(r"^(?:\||#+) (`[^|\n]*)", without_headers, re.MULTILINE)))


def look_up(name):
    """The thing with this dotted name, or None."""
    first, _, rest = name.partition(".")
    if first in {"kit", "flower", "banana"}:
        try:
            return pkgutil.resolve_name("kit." + name.removeprefix("kit."))
        except (AttributeError, ImportError):
            return None
    if rest:
        return getattr(KNOWN.get(first), rest, None)
    return KNOWN.get(first)


def calls_in(code):
    """Each call of something of the kit's, with that thing's parameters."""
    try:
        # The manual may leave a keyword's value out, as in `label=`.
        tree = ast.parse(re.sub(r"=(?=[,)])", "=...", code))
    except SyntaxError:
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (function := look_up(ast.unparse(node.func))):
            yield node, inspect.signature(function).parameters


def faults_in_code(code):
    for name in DOTTED_NAME.findall(code):
        if name not in FILES and look_up(name) is None:
            yield f"there is no {name}"
    for call, parameters in calls_in(code):
        for keyword in call.keywords:
            if keyword.arg and keyword.arg not in parameters:
                yield f"{ast.unparse(call.func)} takes no {keyword.arg}="
    for command, rest in COMMAND.findall(code):
        if command not in FLAGS:
            yield f"there is no kit {command}"
            continue
        for flag in set(FLAG.findall(rest)) - FLAGS[command]:
            yield f"kit {command} takes no {flag}"


def faults_in_signature(code):
    for call, parameters in calls_in(code):
        for shown, name in zip(call.args, parameters, strict=False):
            if isinstance(shown, ast.Name) and shown.id != name:
                yield f"{code}: the parameter {shown.id} is called {name}"
        for keyword in call.keywords:
            shown = ast.unparse(keyword.value)
            if keyword.arg in parameters and shown not in ("...", repr(parameters[keyword.arg].default)):
                yield f"{code}: {keyword.arg} has another default"


def faults_in_page(markdown):
    for code in code_in(markdown):
        yield from faults_in_code(code)
    for code in first_column(markdown):
        yield from faults_in_signature(code)
        flag = FLAG.match(code)
        if flag and not any(flag[0] in flags for flags in FLAGS.values()):
            yield f"no command takes {flag[0]}"


def faults_in_lesson(text):
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"])
        for code in [source] if cell["cell_type"] == "code" else code_in(source):
            yield from faults_in_code(code)


def test_all_that_the_manual_and_the_lessons_show_exists():
    assert len(PAGES) > 15 and len(LESSONS) > 13
    found = []
    for paths, faults_in in [(PAGES, faults_in_page), (LESSONS, faults_in_lesson)]:
        for path in paths:
            found += [f"{path.name}: {fault}" for fault in faults_in(path.read_text(encoding="utf-8"))]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("markdown", "fault"),
    [
        ("| `banana.draw(cards, ...)` | a picture |", "the parameter cards is called rows"),
        ("| `Round.deal(seed=None, first=1)` | a new round |", "first has another default"),
        ("| `--colour NAME` | a color |", "no command takes --colour"),
        ("Run `kit.chek(fn)`.", "there is no kit.chek"),
        ("Use `Round.shuffle`.", "there is no Round.shuffle"),
        ("Give `kit.bar_chart(bars, title=)` a title.", "kit.bar_chart takes no title="),
        ("```python\nflower.play(level=2)\n```", "flower.play takes no level="),
        ("```sh\n.venv/bin/kit mark class\n```", "there is no kit mark"),
        ("Run `kit start --out x -- --port 9000`.", "kit start takes no --out"),
    ],
)
def test_an_untrue_page_is_found_out(markdown, fault):
    [found] = faults_in_page(markdown)
    assert found.endswith(fault)


def test_the_manuals_tables_list_real_options_and_attributes():
    dealt = flower.Round.deal(seed=1)
    arena = flower.arena({"a": "random", "b": "random"}, rounds=2, seed=1, progress=False)
    subjects = {
        ("playing.md", "Tactic Flower"): [flower.play],
        ("playing.md", "Blue Banana"): [banana.play],
        ("bots.md", "The kit's bots"): [flower.bot],
        ("bots.md", "A bot of your own"): [dealt.view()],
        ("bots.md", "The ladder"): [flower.try_bot(lambda view: None, rounds=1)],
        ("bots.md", "The arena"): [flower.arena, arena],
        ("bots.md", "Records and replays"): [arena.rounds[0]],
        ("interface.md", "Engines"): [flower, dealt, flower.Match(), banana, banana.Game.deal()],
        ("own-exercises.md", "`kit.Exercise("): [kit.Exercise],
        ("own-exercises.md", "`kit.Mistake("): [kit.Mistake],
    }
    for (page, heading), things in subjects.items():
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        section = text.partition(f"\n## {heading}")[2].partition("\n#")[0]
        shown = set(re.findall(r"^\w+", "\n".join(first_column(section)), re.MULTILINE))
        real = set()
        for thing in things:
            real.update(inspect.signature(thing).parameters if callable(thing) else dir(thing))
        assert shown and shown <= real, (page, heading)


def test_the_settings_that_hubs_import_are_there():
    assert (LAB_SETTINGS / "overrides.json").is_file()


@pytest.mark.parametrize("name", PACKAGES)
def test_tab_completion_and_editors_see_every_public_name(name):
    offered = jedi.Script(f"import {name}\n{name}.", project=jedi.Project(ROOT)).complete()
    public = set(PACKAGES[name].__all__)
    assert public <= {completion.name for completion in offered} and public <= set(dir(PACKAGES[name]))


def test_importing_the_kit_loads_no_game_and_no_widgets():
    script = "import kit, sys; print(*[m for m in sys.modules if m.startswith(('kit.', 'ipy', 'jinja'))])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
