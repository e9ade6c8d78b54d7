"""What a bot that teaches itself is told. sim/core/network/features.py explains fields.

fields   the tables of weights, by name
slots    which rows a wonder, token or medal has for being itself
wants    what a card would do for a seat, and other sums that a player does at a glance
parts    what abilities and medals do, from their parts
view     what a seat sees
cards    what taking a card does
moves    what any move does
"""
