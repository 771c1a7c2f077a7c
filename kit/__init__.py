"""Learn Python by writing the rules of two board games, then playing on them."""

import sys

import lazy_loader

# The public names are in __init__.pyi. Each is imported on first use, so that `import kit` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "IPython" in sys.modules:  # To tell a saved edit from the version that ran, the kit must know when it ran.
    from kit.tutor import missing_function as _missing_function

    _missing_function.listen()
