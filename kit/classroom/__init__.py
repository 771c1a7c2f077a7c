"""A teacher's commands for a whole class: `kit grade`, and `kit tournament` in its own folder."""
