"""A class's term as plain data: what was set, what came in, and how each learner stands."""
