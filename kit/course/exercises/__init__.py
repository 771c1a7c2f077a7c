"""The exercises, a file a lesson: their cases, hints, gaps and pictures.

To add one, put it in its lesson's `EXERCISES`, its solution in ../solutions.py and its mistakes in
../mistakes. It then counts toward every total: one that should not belongs in ../extras.
"""
