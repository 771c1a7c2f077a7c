"""The course's content: a file for each lesson, and in it a block for each exercise.

A block holds all of an exercise: its solution, its own helpers, and one `Exercise` with its cases, hints,
gaps and mistakes. A rule of a game has a `rule_exercise`, and its solution stays in that game's rules.py.
No list names the exercises: the kit finds them in the lesson's file, in the order in which they stand.

To add an exercise to lesson 03:

1. In lesson_03_jump_chains.py, copy the block from `# --- two_jumps ---` down to the next such line.
   Put the copy where the lesson will teach it.
2. In the copy, rename each `two_jumps`, and `TWO_JUMPS` too. Write the solution, cases, hints and gaps.
   With `extra=True`, the exercise is checked and shown, but is in no total.
3. Write at least three hints and two mistakes. A `Mistake` has an id for results.csv, a label for the class
   report, the words that the learner reads, and a wrong solution. The checker sees only answers, so the
   words must be true of every function that answers like the wrong one.
4. Give the exercise its cells in notebooks/solutions/03_jump_chains.ipynb. Then run `kit build`, which writes
   the learners' notebook and lessons.json. See docs/contributing.md, and docs/languages.md for the texts.

Lessons never import each other. What several exercises are built from is at the top of their lesson's file,
or in shared/ if it is long or serves several lessons. What a lesson hands to a learner is in tools/.
"""
