"""A game in progress, and the time that it runs on. Knows no game and no widget."""
