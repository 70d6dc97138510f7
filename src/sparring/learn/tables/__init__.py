"""Internal: the learners that keep a number for each position and move."""
