"""Improve a bot: a script's weights by SPSA, a network by self-play."""
