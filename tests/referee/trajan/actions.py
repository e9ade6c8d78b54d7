"""Doing one of the six actions, and repeating it with an extra action tile."""

from tests.referee.trajan.construction import construction, construction_ways
from tests.referee.trajan.decisions import PASS, choose
from tests.referee.trajan.forum import forum_ways, take_forum_tile
from tests.referee.trajan.military import military, military_ways
from tests.referee.trajan.seaport import seaport, seaport_ways
from tests.referee.trajan.senate import advance, senate_ways
from tests.referee.trajan.tiles import place_trajan_tile, trajan_ways


def act_and_offer_repeat(game, player, action):
    if act(game, player, action) and not game.extra_spent:
        offer_repeat(game, player, action)


def act(game, player, action):
    """Do the action once. False if it was passed."""
    ways, do = {
        "seaport": (seaport_ways, seaport),
        "forum": (forum_ways, take_forum_tile),
        "military": (military_ways, military),
        "senate": (senate_ways, advance),
        "trajan": (trajan_ways, place_trajan_tile),
        "construction": (construction_ways, construction),
    }[action]
    way = choose(game, player, [PASS, *ways(game, player)])
    if way == PASS:
        return False
    if free_action := do(game, player, way):
        act_and_offer_repeat(game, player, free_action)
    return True


def offer_repeat(game, player, action):
    tiles = [tile for tile in [action, "wild_extra_action"] if tile in player.tiles]
    choice = choose(game, player, [PASS, *(("extra", tile) for tile in tiles)])
    if choice == PASS:
        return
    game.spend(player, choice[1])
    game.extra_spent = True
    game.seen["extra action" if choice[1] == action else "wild extra action"] += 1
    marked = action in player.plus_two
    if marked:
        game.seen["double repeat"] += 1
    for _ in range(game.rules["repeats_with_marker" if marked else "repeats"]):
        act(game, player, action)
