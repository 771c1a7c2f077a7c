"""Python's errors, put in a learner's terms."""
