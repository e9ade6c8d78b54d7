"""7 Wonders Architects, for 2 to 7 players.

On a turn a player takes one card: the face-up top of the deck to the left (their own) or right,
or blind from the centre. Grey and gold cards build the stages of their wonder, green cards buy
progress tokens, blue cards score, and red cards arm them for battles with their neighbours.
Building and trading are compulsory. The game ends with the turn that finishes a wonder.

docs/reference/architects.md lists every ruling, and abilities.md beside it those of abilities
and medals.

    components.toml, with/, schema     the rules as data, and how they are checked
    language, shorthand                abilities, and the published keys that stand for some
    packing, packing_abilities         the rules as the engine's record
    layout, tally, moves               records and encodings
    start, options, turn               setup, legal moves, and what moves do
    payments, tokens, battle, scoring  one rule each
    hands, medals                      cards that come and go; claiming medals
    moments, owning, agenda, actions   when abilities fire, whose, in what order, and what they do
    counts, standing                   what abilities count; those that always hold
    bots/                              scripts and their weights
    narration, describing, sentences   games, components and abilities in words
    choices, drawing                   a move in words, and the table as shapes
"""
