"""Experiments that several commands run."""
