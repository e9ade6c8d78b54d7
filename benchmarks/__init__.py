"""Measurements of speed and memory. Run them with `make bench`."""
