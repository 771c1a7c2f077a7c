"""Finds the cause of a failed check."""
