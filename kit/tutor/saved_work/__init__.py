"""A learner's saved notebooks: reading, loading, packing and restoring them."""
