"""The construction action."""

from tests.referee.trajan.decisions import pick
from tests.referee.trajan.scoring import set_size


def construction_ways(game, player):
    possible = {
        "recruit": player.supply,
        "build": player.worker_camp and legal_spaces(game, player),
    }
    return [(way,) for way in possible if possible[way]]


def construction(game, player, way):
    """Returns the free action that it earns, if any."""
    match way:
        case ("recruit",):
            player.worker_camp += game.take_tokens(player, 1)
        case ("build",):
            return build(game, player)
    return None


def spaces(game):
    return list(range(game.rules["grid"]["rows"] * game.rules["grid"]["columns"]))


def adjacent(game, one, other):
    row, column = divmod(one, game.rules["grid"]["columns"])
    other_row, other_column = divmod(other, game.rules["grid"]["columns"])
    return abs(row - other_row) + abs(column - other_column) == 1


def legal_spaces(game, player):
    if not player.workers:
        return spaces(game)
    return [
        space
        for space in spaces(game)
        if space not in player.workers
        and any(adjacent(game, space, worker) for worker in player.workers)
    ]


def build(game, player):
    space = pick(game, player, "space", legal_spaces(game, player))
    player.worker_camp -= 1
    player.workers.add(space)
    if space not in game.site:
        game.seen["built on a bare space"] += 1
        return None
    kind, vp = game.site.pop(space)
    player.buildings.append((kind, vp))
    player.points["construction"] += vp
    count = set_size(game, player, kind)
    if count == 3:
        game.seen["set of three"] += 1
    if count == 4:
        game.seen["set of four"] += 1
    if count == 1:
        game.seen["free action"] += 1
        return game.rules["construction_tiles"][kind]["action"]
    return None
