"""The stage that runs students' code, in one of two boxes: bubblewrap, or Python in a browser."""
