"""Tactic Flower: a game of memory, steps and jump chains for two players."""

import lazy_loader

from kit.flower.contracts import RULEBOOK

# The public names are in __init__.pyi. Each is imported on first use, so the engine needs no widgets.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
globals().update(RULEBOOK.public_rules())
