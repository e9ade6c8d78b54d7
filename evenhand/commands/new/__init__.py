"""`new`: the command, and the game that it writes."""
