"""Abilities: what wonders do, and what a designer can invent. See docs/reference/abilities.md."""
