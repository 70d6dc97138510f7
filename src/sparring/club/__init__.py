"""A coach's club: pupils with names, their puzzles, reviews and ratings, and tournaments between people."""
