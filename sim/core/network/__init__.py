"""The learned bot's network, compiled and game-blind. A game supplies only features.

features    how a game lists what a seat sees, and what each move does
memos       how it can step past features that still hold
vectors     arithmetic on a whole row of weights at once
layers      from features to a rank for each move, a value and a chance to win, in integers
choosing    the best move, and search on top of it
advice      what it makes of a position, a move or whole games
practice    games of self-play, with a trace of each decision
gradients   from a trace to the slope of each weight
optimiser   from slopes to better weights
"""
