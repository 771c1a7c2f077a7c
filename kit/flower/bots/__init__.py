"""Computer players, their search, the arena and its records."""
