"""The course's content: a file for each lesson, and in it a block for each exercise.

A block holds all of an exercise: its solution, its own helpers, and one `Exercise` with its cases, hints,
gaps and mistakes. A rule of a game has a `rule_exercise`, and its solution stays in that game's rules.py.
No list names the exercises: the kit finds them in the lesson's file, in the order in which they stand.
docs/contributing.md says how to add one.

Lessons never import each other. What several exercises are built from is at the top of their lesson's file,
or in shared/ if it is long or serves several lessons. What a lesson hands to a learner is in tools/.
`kit build` writes lessons.json, the table of the lessons' parts, from the solved notebooks.
"""
