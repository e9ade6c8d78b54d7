"""`check`: the command, and what every game must pass."""
