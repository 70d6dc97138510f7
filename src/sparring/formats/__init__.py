"""The files that Sparring reads and writes."""
