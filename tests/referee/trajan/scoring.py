"""The referee's score sheet."""

from itertools import combinations

from tests.referee.trajan.position import DEMANDS, TRAYS, figure


def final_points(game, player):
    return {
        **player.points,
        "leftovers": leftover_points(game, player),
        "sets": set_points(game, player),
        "bonus": bonus_points(game, player),
    }


def leftover_points(game, player):
    counts = {
        "card": len(player.hand),
        "worker": player.worker_camp,
        "legionnaire": player.military_camp,
        "trajan_tile": TRAYS - player.slots.count(None),
    }
    return sum(count * game.rules["leftover_vp"].get(key, 0) for key, count in counts.items())


def set_size(game, player, kind):
    return [name for name, _ in player.buildings].count(kind)


def best_sets(counts, wilds, set_vp):
    """The most that sets of these sizes can score, with up to `wilds` tiles added to them."""
    # best[n] is the most that the sets so far can score with up to n wilds.
    best = [0] * (wilds + 1)
    for count in counts:
        best = [
            max(best[n - here] + figure(set_vp, count + here) for here in range(n + 1))
            for n in range(wilds + 1)
        ]
    return best[wilds]


def set_points(game, player):
    counts = [set_size(game, player, kind) for kind in game.rules["construction_tiles"]]
    return best_sets(counts, player.tiles.count("wild_construction"), game.rules["set_vp"])


def bonus_points(game, player):
    # Wild commodities and wild demands never serve the same tile, so each is placed alone.
    cards = max(
        wild_card_placements(game, player),
        key=lambda cards: bonus_points_with(game, player, cards, ()),
    )
    return max(
        bonus_points_with(game, player, cards, demands)
        for demands in wild_demand_placements(game, player)
    )


def wild_card_placements(game, player):
    # A card pays the same however many others there are, so all the wilds go the same way.
    wilds = player.tiles.count("wild_commodity")
    kinds = game.rules.get("commodities", {}) if wilds else []
    return [[], *([kind] * wilds for kind in kinds)]


def wild_demand_placements(game, player):
    if not game.rules.get("wild_demand_bonus", True):
        return [()]
    most = min(player.tiles.count("wild_demand"), len(DEMANDS))
    return [demands for size in range(most + 1) for demands in combinations(DEMANDS, size)]


def bonus_points_with(game, player, wild_cards, wild_demands):
    total = 0
    for name, side in player.bonus_tiles.items():
        tile = game.rules["bonus_tiles"][name]
        vp = tile[side] * bonus_count(game, player, tile, wild_cards, wild_demands)
        per = tile.get("grey_per", 1) if side == "grey" else 1
        total += (vp + per - 1) // per
    return total


def bonus_count(game, player, tile, wild_cards, wild_demands):
    match tile["pays_for"]:
        case "cards":
            return sum(card in tile.get("cards", []) for card in player.display + wild_cards)
        case "workers":
            return len(player.workers)
        case "legionnaires":
            return len(player.stations)
        case "yellow_tiles":
            return list(player.bonus_tiles.values()).count("yellow")
        case demand:
            assert demand in DEMANDS, demand
            return int(demand in player.tiles or demand in wild_demands)
