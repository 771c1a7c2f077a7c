"""How any game is shown and played: scenes, SVG, the canvas, sessions and the clock."""
