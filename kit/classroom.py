"""Keeps hub configurations working that say `from kit.classroom.start import LAB_SETTINGS`."""

import sys

from kit.authoring import start

sys.modules[f"{__name__}.start"] = start
