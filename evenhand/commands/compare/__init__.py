"""`compare`: the command, and where its versions come from."""
