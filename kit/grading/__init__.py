"""`kit grade`: find the hand-ins, check each in a process of its own, and write the reports."""
