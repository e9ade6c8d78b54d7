"""Nothing is made or lost. Checked between moves, from the state's own fields."""

from collections import Counter

import numpy as np

from evenhand.sim.games.trajan.rules.constants import NO_PIECE, NO_SLOT, ONE_VOTE, PaysFor, Phase
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.jit.bits import members_of


def inside(bag):
    return bag["pieces"][: bag["size"]].tolist()


def check_cards(state, rules, players):
    cards = Counter(inside(state["deck"]))
    for pile in state["piles"]:
        cards.update(pile["cards"][: pile["size"]].tolist())
        assert pile["size"] or not state["deck"]["size"] or not state["laid_out"]
    for player in players:
        hand = player["hand"]
        cards.update(dict(enumerate((hand + player["display"]).tolist())))
        assert (player["shown"] >= 0).all() and (hand >= player["shown"]).all()
        assert player["hand_size"] == hand.sum()
        assert members_of(player["hand_kinds"]) == np.flatnonzero(hand).tolist()
    assert cards == Counter(inside(rules["deck"]))


def check_player(state, rules, player, is_moving):
    markers = "".join(map(letters, player["trays"]))
    if is_moving and state["phase"] == Phase.SOW:
        markers += letters(state["in_hand"])
    if state["turn"]:
        assert Counter(markers) == dict.fromkeys("BGOPWY", rules["markers_per_colour"])
        free = [slot for slot, tile in enumerate(player["slots"]) if tile == NO_PIECE]
        assert player["arch"] in (free or [NO_SLOT])

    def tokens(owner):
        placed = len(members_of(owner["spaces"])) + len(members_of(owner["provinces"]))
        unplaced = [owner[place] for place in ("supply", "workers", "legionnaires")]
        assert min(unplaced) >= 0
        return placed + sum(unplaced)

    assert tokens(player) == tokens(rules["starting_seat"])


def check_tiles(state, rules, players):
    stacks = range(rules["stack_count"])
    tiles = [tile for s in stacks for tile in [*inside(state["stacks"][s]), state["tops"][s]]]
    tiles = [t for t in tiles + [t for p in players for t in p["slots"]] if t != NO_PIECE]
    assert len(set(tiles)) == len(tiles)
    assert len(tiles) + players["tiles_completed"].sum() == rules["stacks"]["size"].sum()

    bonus = inside(state["bonus_bag"]) + members_of(state["open_bonus"])
    bonus += [] if state["laid_out"] else state["unseen_bonus"][: len(players)].tolist()
    bonus += [tile for p in players for side in ("yellow", "grey") for tile in members_of(p[side])]
    assert sorted(bonus) == sorted(inside(rules["bonus_bag"]))

    on_grid = len(members_of(state["tiled_spaces"]))
    assert on_grid + players["built"].sum() == rules["building_bag"]["size"]


def check_running_figures(state, rules, players):
    """Those that the rules keep up to date, against working them out afresh."""
    lowered = rules["province_vp"] - rules["rival_penalty"] * state["stationed"].astype(int)
    assert (state["station_vp"] == lowered.clip(0)).all()
    for player in players:
        rates = [0.0] * len(PaysFor)
        for number in members_of(player["yellow"] | player["grey"]):
            tile, is_yellow = rules["bonus_tiles"][number], player["yellow"] >> number & 1
            rate = tile["yellow"] if is_yellow else tile["grey"] / tile["grey_per"]
            rates[tile["pays_for"]] += rate
        assert player["bonus_rates"].tolist() == rates
        assert player["best_card_bonus"] == player["card_bonus"].max()


def forum_tiles(state, players):
    """Those still in the game, senate tiles in hand aside. They can leave it, but not return."""
    tiles = Counter(inside(state["forum_bag"]) + inside(state["extra_bag"]))
    tiles.update(dict(enumerate(state["forum"].tolist())))
    tiles.update(tile for tile in state["province_tiles"].tolist() if tile != NO_PIECE)
    assert (players["held"] >= 0).all()
    tiles.update(dict(zip(range(ONE_VOTE), players["held"].sum(axis=0).tolist(), strict=True)))
    return tiles


def check_step(step, rules):
    state, count = step.after, int(rules["players"])
    players = state["seats"][:count]
    check_cards(state, rules, players)
    check_tiles(state, rules, players)
    check_running_figures(state, rules, players)
    for seat, player in enumerate(players):
        check_player(state, rules, player, seat == state["seat"])
    assert forum_tiles(state, players) <= forum_tiles(step.before, step.before["seats"][:count])
