"""Small slips, found by undoing them in a copy of the learner's code."""
