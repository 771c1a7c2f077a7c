"""From downloads to one hand-in for each student. `hand_ins.collect` is the way in."""
