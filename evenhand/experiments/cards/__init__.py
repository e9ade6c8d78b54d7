"""Experiments on cards: their verdicts, their fair costs, and a patch that reaches those."""
