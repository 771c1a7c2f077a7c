"""Scenes as data, and the ways to show them. Knows no game."""
