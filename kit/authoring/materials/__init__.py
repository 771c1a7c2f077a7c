"""`kit materials`: plans, worksheets, tests and games to print, computed from the lessons."""
