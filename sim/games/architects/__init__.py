"""7 Wonders Architects, for 2 to 7 players.

On a turn a player takes one card: the face-up top of the deck to the left (their own) or right,
or blind from the centre. Grey and gold cards build the stages of their wonder, green cards buy
progress tokens, blue cards score, and red cards arm them for battles with their neighbours.
Building and trading are compulsory. The game ends with the turn that finishes a wonder.

The Medals expansion is left out. docs/architects.md lists every ruling.

    components.toml, schema, packing   the rules as data, checked, and as the engine's record
    layout, tally, moves               records and encodings
    start, options, turn               setup, legal moves, and what moves do
    payments, tokens, battle, scoring  one rule each
    bots/                              scripts and their weights
    narration, describing              games and components in words
"""
