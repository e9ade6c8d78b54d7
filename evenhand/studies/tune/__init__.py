"""`tune`: the command, and its search for a patch."""
