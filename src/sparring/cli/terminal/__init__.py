"""The terminal as a seat and a listener at the table."""
