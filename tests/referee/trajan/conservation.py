"""Checks that the referee itself loses no piece."""

from collections import Counter

from tests.referee.trajan.position import COLOURS, TRAYS, full_piles


def check_personal_pieces(game):
    for player in game.players:
        markers = sorted(colour for tray in player.trays for colour in tray)
        assert markers == sorted(COLOURS * game.rules["markers_per_colour"])
        tokens = [player.supply, player.military_camp, player.worker_camp]
        assert min(tokens) >= 0
        assert sum(tokens) + len(player.stations) + len(player.workers) == game.rules["tokens"]
        free = [slot for slot in range(TRAYS) if player.slots[slot] is None]
        assert player.arch in (free or [None])


def check_shared_pieces(game):
    full = full_piles(game.rules)

    def check(piles, *places):
        found = [piece for pile in piles for piece in game.piles[pile]]
        found += [piece for place in places for piece in place]
        assert Counter(found) == Counter(piece for pile in piles for piece in full[pile]), piles

    def held(name):
        return [piece for player in game.players for piece in getattr(player, name) if piece]

    check(["cards"], *game.discards, held("hand"), held("display"))
    check(
        ["forum", "extra_actions"],
        game.forum,
        game.province_tiles.values(),
        game.spent_tiles,
        held("tiles"),
    )
    check(["demands"], game.demands, game.spent_demands)
    check(["bonus"], game.open_bonus_tiles, held("bonus_tiles"))
    check(["construction"], game.site.values(), held("buildings"))
    check(
        [pile for pile in full if isinstance(pile, tuple)],
        game.stack_tops.values(),
        game.spent_trajan_tiles,
        held("slots"),
        held("kept_tiles"),
    )
