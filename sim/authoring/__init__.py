"""Turn an author's class and functions into a `GameSpec`. `evenhand.authoring` exports from here.

What an author uses
    declaration         the class `Game`
    fields              what all fields of the state have in common, and who sees one
    field_kinds         each kind of field, with all that differs by kind
    hooks, helpers      the functions that an author writes, and those that they can call
Reading a game
    building            the entry point: builds each part of the `GameSpec`
    authored_game       the game, read and checked by validation, source and unseeded_chance
    components          the schema and the record that follow from components.toml
    stored_rules        fits rules from an earlier draft to that schema
    digests             what stored runs and networks know the game by
Compiled code
    engine_functions    the engine's functions, in terms of the hooks
    guard_insertion     adds checks to the author's functions
    layouts             the records of the state and the logs
    observation         lists a network's features, by the tables of observation_plan
    redrawing           deals again what a seat cannot see, by the tables of redraw_plan
Uncompiled play, with uncompiled_game
    dry_run             measures the game's scale
    hidden_information  which moves are secret (onlooker), and what seats can work out (inference)
Text
    narration           states and moves
    descriptions        components
"""
