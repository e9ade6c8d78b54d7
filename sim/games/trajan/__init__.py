"""Trajan, for 2 to 4 players.

On a turn a player empties one of six trays and sows its markers clockwise. The last tray reached
gives the action, and completes the Trajan tile beside it if it holds that tile's colours. Each
marker sown is a step of time; laps reveal the people's demands, and each quarter ends with those
demands and an election. The game ends with the fourth quarter.

docs/reference/trajan.md lists every ruling, and how sure each is.

game.py declares the game. components.toml and with/ hold its numbers, and migrations.toml what
older rules files lack. Each folder imports only from those above it in this list.

rules/       the rules of play, compiled
    constants, records, moves, markers     limits; the rules and the state; encodings
    setup, legal_moves, turn, scoring      the course of a game
    sowing, agenda, quarter, demands       a turn's start, its actions to come, and time
    seaport, ships, forum, military, senate, tiles, construction    the six actions
    draw_piles                             whatever lies face down
    hidden_information, logs, experiments  for search, for the logs, and for studies
bots/        the script, compiled; each .toml file is a named bot
    weights, records, restrictions, packing    what a bot file can set, and the packed bot
    piece_prices, tile_prices, vote_prices    what pieces, tiles and votes are worth now
    card_prices, ship_prices, action_prices   what the seaport and the other actions can gain
    sketch, sowing_prices                  which tray to empty, and which colour to drop
    move_prices, planner                   a price for each move, and the choice among them
features/    what a learned bot is told, compiled
    fields, measures, reach                the fields, and what goes into them
    observation, changed_fields            the features of a position
    moves, sowing                          the features of a move
components/  the rules file
    schema, packing                        what it may say, and how it becomes the engine's record
text/        words and pictures
    descriptions                           the components
    names, narration, move_labels, table_view    a game in progress
"""
