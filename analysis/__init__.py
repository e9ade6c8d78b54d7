"""Games into sums, sums into tables, and tables into findings. All statistics are done here.

stats     the methods: sums that merge, intervals, the verdict, and when to stop
tables    a module for each topic: `..._sums` reduces some games, and `..._table` estimates
pricing   the same, for what is measured in VP
tuning    the goal of a search for patches, and the model that guides it
plays     real plays beside simulated ones
findings  what the tables show, as typed values for reports to word
"""
