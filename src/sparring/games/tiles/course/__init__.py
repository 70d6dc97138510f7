"""The formats of the 2584 course: its arena shell, episode records and statistics."""
