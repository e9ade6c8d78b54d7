"""Turn an author's class and functions into a `GameSpec`. `evenhand.authoring` exports from here.

What an author uses
    declaration         the class `Game`
    fields              what all fields of the state have in common, and who sees one
    field_kinds         each kind of field, with all that differs by kind
    deck_field          the kind of field that holds cards in order
    tables, move_space  a table's entries as the cards of fields and moves
    limits, text_values the ranges of numbers, and the meanings of texts such as "2 wood"
    hooks, helpers      the functions that an author writes, and those that they can call
    decks, simultaneous further helpers: moving cards, and choosing at once
Reading a game
    building            the entry point: builds each part of the `GameSpec`
    authored_game       the game, read and checked by validation, source and unseeded_chance
    components          the schema that follows from components.toml and from sheet_tables
    rules_record        the rules as the author's code reads them
    stored_rules        fits rules from an earlier draft to that schema
    digests             what stored runs and networks know the game by
Compiled code
    engine_functions    the engine's functions, in terms of the hooks
    guard_insertion     adds checks to the author's functions
    layouts             the records of the state and the logs
    observation         lists a network's features, by the tables of observation_plan
    card_observation    the same for cards, by card_slots and card_numbers
    deck_records        how a deck is stored, and who knows which of its cards
    redrawing           deals again what a seat cannot see, by the tables of redraw_plan
Uncompiled play, with uncompiled_game
    dry_run             measures the game's scale
    hidden_information  which moves are secret (onlooker), and what seats can work out (inference)
Text
    narration           states and moves
    descriptions        components
"""
