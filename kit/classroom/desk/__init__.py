"""The teacher's desk: a page of the site that does what `kit grade` and `kit tournament` do."""
