"""Single games: finding one, telling it, and its page."""
