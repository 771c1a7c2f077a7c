"""Whose work is whose: from a download to one hand-in for each student."""
