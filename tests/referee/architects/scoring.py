"""The referee's score sheet."""

from collections import Counter

from tests.referee.architects.holdings import (
    MOST_STANDING,
    amount_of,
    card_total,
    held,
    owned,
    within,
)

MEDAL_VP = 4
# Where the VP of each kind of component's abilities are written down.
SOURCES = {
    "seat": "seat",
    "wonder": "stages",
    "stage": "stages",
    "token": "tokens",
    "card": "cards",
    "medal": "medals",
}


def final_vp(game, own):
    player, ability, copy = own
    vp = amount_of(game, own)
    if vp and ability.by_copies:
        copies = held(player, ability.kind).count(ability.component)
        vp = ability.by_copies[min(copies, len(ability.by_copies)) - 1] if copy == 0 else 0
    if vp:
        game.note("acted", ability)
    return vp


def points(game, player):
    rules = game.rules
    sheet = {
        "stages": sum(player.stages[number].get("vp", 0) for number in player.built),
        "blue": card_total(game, player, "vp"),
        "cat": rules.get("cat_vp", 0) if game.cat_holder is player else 0,
        "military": player.military_tokens * rules.get("military_vp", 0),
        "tokens": 0,
        "cards": 0,
        "medals": sum(rules["medals"][name].get("vp", MEDAL_VP) for name in player.medals),
        # The rules file counts seats from 1.
        "seat": rules.get("seats", {}).get(str(player.seat + 1), {}).get("vp", 0),
    }
    at_the_end = Counter()
    for own in owned(game, player, "game_end"):
        at_the_end[own.ability.kind] += final_vp(game, own)
    for kind, vp in at_the_end.items():
        sheet[SOURCES[kind]] += within(vp, MOST_STANDING)
    for kind, vp in player.vp_gained.items():
        sheet[SOURCES[kind]] += vp
    return sheet


def score(game, player):
    return sum(points(game, player).values())


def win_shares(game):
    ranks = [(score(game, player), len(player.built)) for player in game.players]
    best = max(ranks)
    return [1 / ranks.count(best) if rank == best else 0.0 for rank in ranks]
