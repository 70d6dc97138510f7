"""The draughts engine, and the other players that know only draughts."""
