"""What grading writes: tables, the class report and feedback."""
