"""The games, one to a folder. Nothing outside a game's folder imports it."""
