"""Logs in, pandas tables with intervals out. Internal.

Each chunk of logs is reduced to sums that merge, so memory does not grow with the number of games.
"""
