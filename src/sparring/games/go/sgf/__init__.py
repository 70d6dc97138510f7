"""SGF, the format of games of Go, by way of sgfmill."""
