"""Logs in; tables with intervals, and findings, out. Internal.

Each chunk of logs is reduced to sums that merge, so memory does not grow with the number of games.
"""
