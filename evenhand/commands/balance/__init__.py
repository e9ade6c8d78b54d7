"""`balance`: the command, and the plan of what it plays."""
