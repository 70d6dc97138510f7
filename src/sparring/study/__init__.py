"""Looking at games: analysis, review, replay and game trees."""
