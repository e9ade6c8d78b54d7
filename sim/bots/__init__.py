"""Bots for any game: loading them, and fitting a script's weights."""
