"""What grading writes: tables, the class report, feedback and term reports."""
