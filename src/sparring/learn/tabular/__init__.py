"""The learners that keep a number for each position and move."""
