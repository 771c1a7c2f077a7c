"""Blue Banana: a race to grab the matching cards, for two to five players at once."""

import lazy_loader

from kit.banana.contracts import RULEBOOK

# The public names are in __init__.pyi. Each is imported on first use, so the engine needs no widgets.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
globals().update(RULEBOOK.public_rules())
