"""What a bot that teaches itself Trajan is told. sim/core/network/features.py explains fields.

fields   every field, with its size
gains    what an action would score at once, and other sums that a player does at a glance
view     what a seat sees
trays    what a sowing does, and what it leaves in reach
moves    what each move does
"""
