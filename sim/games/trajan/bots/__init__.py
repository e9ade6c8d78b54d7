"""Trajan's one script, `planner`, which prices every move in VP and makes the dearest.

    weights, layout   its numbers, and the records that hold them and its prices
    outlook           the clock and the demands, and from those what each piece is worth
    election          what bonus tiles and votes are worth
    cards, board      what the seaport, and the other actions, can gain now
    mancala           which tray to empty, and which colour to drop where
    planner           a price for each move
    restrictions      what a bot file can forbid

The named bots are the TOML files.
"""
