"""A third game, as small as one can be: take sticks in turn, and whoever takes the last wins."""
