"""Abilities: what wonders do, and all that a designer can invent. See docs/abilities.md."""
