"""Real plays beside simulated ones."""
