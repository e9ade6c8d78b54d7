"""The senate action, and the votes that it gives."""

from tests.referee.trajan.position import figure


def senate_ways(game, player):
    return [("advance",)] if player.senate_space < len(game.rules["senate_track"]) else []


def advance(game, player, way):
    player.senate_space += 1
    player.points["senate"] += track_votes(game, player)
    game.discs.remove(player.seat)
    game.discs.append(player.seat)
    if player.senate_space == len(game.rules["senate_track"]):
        game.seen["top of senate"] += 1


def track_votes(game, player):
    return figure(game.rules["senate_track"], player.senate_space)


def votes_on(tile):
    return int(tile.removeprefix("votes_")) if tile.startswith("votes_") else 0


def votes(game, player):
    return track_votes(game, player) + sum(votes_on(tile) for tile in player.tiles)


def senate_position(game, player):
    return player.senate_space, game.discs.index(player.seat)
