"""The scripted bots. Each .toml file here is a named bot: a script, and weights for it."""
