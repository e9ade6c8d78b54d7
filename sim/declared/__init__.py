"""A game that is declared, not laid out by hand: all that `evenhand.authoring` builds on.

marks       what an author says of each field of the state
components  the schema, record and packing that follow from components.toml
own         the functions that an author writes
tools       the functions that they can call
source      their code, read and guarded
adapters    the engine's functions, in terms of theirs
sights      what a seat sees and what is hidden from it, compiled
plans       the tables which that code goes by
words       a state and a move in words
pilot       a few uncompiled games, which show a game's scale

The class that joins them is built up in declaration, packing, scale and game.
"""
