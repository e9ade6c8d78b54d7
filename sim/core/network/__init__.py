"""The learned bot's network, compiled and game-blind. A game supplies only features.

Like the NNUE of chess engines, it has one hidden layer, in integers, which is updated by the
features that change.

features    how a game lists what a seat sees, and what each move does
layers      the forward pass: a logit for each move, a value, and a probability of winning
policy      the best move, and search on top of it
evaluation  the network's estimates for a position, a move or whole games
self_play   games to learn from
trajectory  what such a game records, and the other records of training
gradients   the backward pass, from a trajectory
optimiser   from gradients to better weights
"""
