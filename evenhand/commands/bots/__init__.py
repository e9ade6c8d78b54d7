"""The `bots` commands, one to a module."""
