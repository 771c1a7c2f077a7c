"""What a tournament writes: the projector's page, a page for each learner, and the sheets."""
