"""Scenes in a live notebook: the canvas, input, timers and sliders. Knows no game."""
