"""Handing lessons out, collecting them and grading them."""
