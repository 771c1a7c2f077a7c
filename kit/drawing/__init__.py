"""Scenes as data, and as SVG. Pure Python that knows no game."""
