"""Compiled code that serves every game: randomness, the game loop, search and experiments."""
