"""The military action, and the provinces."""

from tests.referee.trajan.decisions import pick


def stock_provinces(game):
    for name in sorted(game.provinces, key=lambda name: (game.provinces[name]["order"], name)):
        occupied = any(name == each.leader or name in each.stations for each in game.players)
        if name not in game.province_tiles and not occupied:
            for tile in game.draw_up_to("forum", 1):
                game.province_tiles[name] = tile


def military_ways(game, player):
    unguarded = player.leader is not None and player.leader not in player.stations
    possible = {
        "recruit": player.supply,
        "march": destinations(game, player),
        "station": unguarded and player.military_camp,
    }
    return [(way,) for way in possible if possible[way]]


def military(game, player, way):
    match way:
        case ("recruit",):
            player.military_camp += game.take_tokens(player, 1)
        case ("march",):
            march(game, player)
        case ("station",):
            station(game, player)


def destinations(game, player):
    if player.leader is None:
        return sorted(name for name, land in game.provinces.items() if land.get("borders_camp"))
    return sorted(game.provinces[player.leader].get("borders", []))


def march(game, player):
    player.leader = pick(game, player, "province", destinations(game, player))
    if player.leader in game.province_tiles:
        player.tiles.append(game.province_tiles.pop(player.leader))


def station(game, player):
    rivals = sum(player.leader in each.stations for each in game.players if each is not player)
    player.military_camp -= 1
    player.stations.add(player.leader)
    vp = game.provinces[player.leader]["vp"] - game.rules["rival_penalty"] * rivals
    player.points["provinces"] += max(0, vp)
    if rivals:
        game.seen["rival penalty"] += 1
