"""A game that is declared, not laid out by hand: all that `evenhand.authoring` builds on.

marks       what an author says of each field of the state
components  the schema, record and packing that follow from components.toml
own         the functions that an author writes
tools       the functions that they can call
source      their code, read and checked; outside_luck finds chance in it that no seed fixes
guarding    their code, rewritten to call guards
adapters    the engine's functions, in terms of theirs
knowing     what the table knows of a state and a move
survey      what a seat can work out about the rest
sights      what a seat sees, compiled
redrawing   what is hidden from it, dealt again, compiled
plans       the tables which that code goes by
words       a state and a move in words
trials      uncompiled play
pilot       a few such games, which show a game's scale

The class that joins them is built up in declaration, packing, scale, secrecy and game.
"""
