"""`whatif`: the command, and its variants."""
