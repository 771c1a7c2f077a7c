"""Handing the lessons out: start, build and the nbgrader export."""
