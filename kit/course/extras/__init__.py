"""Warm-ups, small steps and stretch tasks: checked and shown, but in no total.

Every module here is found by itself. It lists `EXERCISES`, each made with `extra=True`.
"""
