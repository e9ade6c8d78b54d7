"""7 Wonders Architects, for 2 to 7 players.

On a turn a player takes one card: the face-up top of the deck to the left (their own) or right,
or blind from the centre. Grey and gold cards build the stages of their wonder, green cards buy
progress tokens, blue cards score, and red cards arm them for battles with their neighbours.
Building and trading are compulsory. The game ends with the turn that finishes a wonder.

docs/reference/architects.md lists every ruling, and abilities.md beside it those of abilities
and medals.

game.py declares the game. components.toml and with/ hold its numbers, and migrations.toml what
older rules files lack. Each folder imports only from those above it in this list.

rules/       the rules of play, compiled
    constants, records, moves, multisets   limits; the rules and the state; encodings
    setup, legal_moves, turn, scoring      the course of a game
    seating, hands, draw_piles, payments, tokens, battle, medals    one subject each
    abilities/  triggers, owned, agenda    when abilities fire, whose, and in what order
                effects, standing, counts  what they do once or always, and what they count
    hidden_information, logs               for search, and for the logs
    experiments, paired_decks              for studies
bots/        the scripts, compiled; each .toml file is a named bot
    weights, records, restrictions         what a bot file can set, and the packed bot
    packing, ability_table, battle_table   what is worked out before any game
    race, useful_cards, lookahead          facts about a position
    card_prices, token_prices, ability_prices    what things are worth in it
    planner, deck_choice, ability_choice   the script of `standard`
    greedy                                 the baseline script
features/    what a learned bot is told, compiled
    fields, slots, measures, wants         the fields, and what goes into them
    observation, moves, cards, abilities   the features of a position, and of a move
components/  the rules file
    schema, ability_schema, idle_keys      what it may say
    packing, ability_packing, ability_shorthand    how it becomes the engine's record
    ablation, counterfactuals              changes that studies try, to find causes
text/        words and pictures
    descriptions, abilities                the components
    names, narration, move_labels, table_view    a game in progress
"""
