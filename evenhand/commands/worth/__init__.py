"""`worth`: the command, and its experiments on combinations."""
