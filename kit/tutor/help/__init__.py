"""Help for a learner who is stuck: watching their code run, hints, gaps and the solution."""
