"""All the statistics: games are reduced to sums, sums to tables, and tables to findings.

stats     the methods: sums that merge, intervals, the verdict, and when to stop
tables    a module for each topic: `..._sums` reduces some games, and `..._table` estimates
pricing   sums and tables for what is measured in VP
tuning    the goal of a search for patches, and the model that guides it
plays     real plays beside simulated ones
findings  what the tables show, as typed values for reports to word
"""
