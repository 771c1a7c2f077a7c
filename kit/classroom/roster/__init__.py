"""`--roster`: who should have handed in, and the files that take the marks back to the school's system."""
