"""The library: games from files, games played here and analysed ones, searched by their tags and positions."""
