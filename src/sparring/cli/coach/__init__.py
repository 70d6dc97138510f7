"""A coach's commands: puzzles, the library, endings, pupils and the club's tournaments."""
