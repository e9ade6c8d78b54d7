"""Trajan, for 2 to 4 players.

On a turn a player empties one of six trays and sows its markers clockwise. The last tray reached
gives the action, and completes the Trajan tile beside it if it holds that tile's colours. Each
marker sown is a step of time; laps reveal the people's demands, and each quarter ends with those
demands and an election. The game ends with the fourth quarter.

docs/reference/trajan.md lists every ruling, and how sure each is.

    components.toml, schema, packing    the rules as data, checked, and as the engine's record
    layout, moves, markers, bags        records and encodings
    start, hidden                       setup, and what a seat cannot know
    options, turn, agenda               legal moves, what moves do, and what comes next
    sowing, tiles                       the trays, and Trajan tiles
    seaport, ships, forum, military,
    senate, construction                the other actions
    quarter, scoring                    time, demands and elections; the score sheet
    bots/                               the script and its weights
    narration, describing, choices      games, components and moves in words
    drawing                             the table as shapes
"""
