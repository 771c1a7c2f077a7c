"""Everything that touches code which a learner wrote: its source, the guard, its answers, using=."""
