"""Internal: the files that Sparring reads and writes."""
