"""A learner's function inside our code: guarded, given copies, its answer tidied."""
