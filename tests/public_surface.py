"""Everything that programs, notebooks and scripts may rely on. Run it to print today's, for a release."""

import inspect
import json
import re
from pathlib import Path

import click

import kit
from kit import banana, cli, flower
from kit.tutor import catalog

ROOT = Path(kit.__file__).parent.parent
KINDS = {"POSITIONAL_OR_KEYWORD": "any", "KEYWORD_ONLY": "keyword", "VAR_POSITIONAL": "many"}


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # An exception with no __init__ of its own.
        return []
    return [describe(parameter) for parameter in found if not parameter.name.startswith("_")]


def describe(parameter):
    default = parameter.default
    plain = isinstance(default, int | float | str | tuple | None)
    shown = "required" if default is parameter.empty else repr(default) if plain else "optional"
    return f"{parameter.name} {KINDS.get(parameter.kind.name, parameter.kind.name)} {shown}"


def samples():
    """One of each kind of thing that the public functions give back."""
    round_ = flower.Round.deal(seed=1)
    race = banana.Game.deal(seed=1).apply(banana.Reveal())
    result = flower.arena({name: flower.bot("random", seed=1) for name in "ab"}, rounds=2, seed=1)
    return {
        "Round": round_,
        "Match": flower.Match(seed=1),
        "view": round_.view(),
        "history": round_.apply(flower.Place((0, 0))).view().history[0],
        "arena": result,
        "record": result.rounds[0],
        "Game": race,
        "verdict": race.apply(banana.TakeBanana(0)).verdict[0],
        "simulate": banana.simulate(seed=1),
        "Report": kit.check(lambda cell: True, "in_bounds"),
        "GameTree": kit.GameTree([1, 2]),
        "flower.play": flower.play(),
        "banana.play": banana.play(),
    }


def surface(mentioned=lambda name: True):
    """Name -> its parameters, or [] for a plain value."""
    found = {}
    for package in (kit, flower, banana):
        for name in package.__all__:
            value = getattr(package, name)
            found[f"{package.__name__}.{name}"] = parameters(value) if callable(value) else []
    for label, sample in samples().items():
        for name in dir(sample):
            if not name.startswith("_") and mentioned(name) and not inherited_from_a_library(sample, name):
                value = getattr(sample, name)
                found[f"{label}: {name}"] = parameters(value) if inspect.ismethod(value) else []
        getattr(sample, "close", list)()
    context = click.Context(cli.main)
    for name in cli.main.list_commands(context):
        for option in cli.main.get_command(context, name).params:
            found |= {f"kit {name} {flag}": [] for flag in option.opts if flag.startswith("-")}
    for name, exercise in catalog.exercises().items():
        found[f"exercise {name} in {exercise.lesson}"] = []
        found |= {f"mistake {mistake.id} of {name}": [] for mistake in exercise.mistakes}
    return found


def inherited_from_a_library(sample, name):
    libraries = [kind for kind in type(sample).__mro__ if not kind.__module__.startswith("kit.")]
    return name != "close" and any(name in vars(kind) for kind in libraries)


def breaks(old, new):
    """Why a call that fitted the old parameters might not fit the new ones, or mean something else."""
    was, now = ({text.split()[0]: text.split(maxsplit=2)[1:] for text in side} for side in (old, new))
    by_position = [name for name, (kind, _) in was.items() if kind != "keyword"]
    if [name for name, (kind, _) in now.items() if kind != "keyword"][: len(by_position)] != by_position:
        yield "the order changed"
    for name, (_, default) in was.items():
        if name not in now or default not in ("required", now[name][1]):
            yield f"{name} is gone, or has another default"
    yield from (f"{name} is new and required" for name in now.keys() - was if now[name][1] == "required")


if __name__ == "__main__":
    # An attribute is public if the manual shows it as code, or a lesson uses it.
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    lessons = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("notebooks/solutions/*.ipynb"))
    words = set(re.findall(r"[`.](\w+)", manual) + re.findall(r"\.(\w+)", lessons))
    rows = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface(words.__contains__).items()]
    print("{\n" + ",\n".join(rows) + "\n}")
