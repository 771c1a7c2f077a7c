"""The mistakes that learners make, a file a lesson and a list an exercise.

Each has an id for results.csv, a label for the class report, what the learner reads, and wrong solutions.
The checker sees only answers, so the words must be true of every function that answers like one of those,
or shows the `sign`. The lists are laid out by hand, so that a mistake's words stand together.
"""
