"""Modules that have moved since a release. Old pickles and hub configurations still name them."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "kit.classroom": "kit.authoring",
    "kit.classroom.start": "kit.authoring.start",
    "kit.plugging": "kit.learner_code",
    "kit.plugging.rulebook": "kit.learner_code.rulebook",
    "kit.flower.records": "kit.flower.bots.records",
    "kit.flower.standings": "kit.flower.bots.standings",
}


class Forwarder:
    """A finder and loader for Python's import system."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = vars(import_module(MOVED[module.__name__]))
        vars(module).update({name: value for name, value in moved.items() if not name.startswith("__")})


sys.meta_path.append(Forwarder())
