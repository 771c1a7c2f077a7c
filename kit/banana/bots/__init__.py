"""Computer players, and races between them."""
