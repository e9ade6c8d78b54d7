"""Trawl, a dice game for 2 to 4 players, made up as an example of dealing and picking.

Each player is dealt a boat, and makes one trip a round. A trip starts with a cast of the net: roll
a die. A low roll tears the net, and the trip's catch is lost; any other adds its pips to the catch.
Then cast again, if the boat has casts left, or sail home and score the catch. A player whose net
tears takes one lure from the market, while they last. The most VP wins, and ties are shared.
"""
