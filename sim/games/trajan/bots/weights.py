"""The weights of the `planner` script. They are in VP, unless they say "share" or "factor".

A benefit that pays only later fades as the game ends: over a player's last few turns or, if its
name ends in `_early`, over most of the game.
"""

from evenhand.sim.game.bots import Weight
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES

# name: default, step, meaning
_TRAINED = {
    # Demands and forum tiles.
    "demand_due": (1.0, 0.15, "share of the penalty that a tile saves, at a quarter's end"),
    "demand_wait": (0.3, 0.15, "share less at its start, when other chances may come"),
    "demand_last": (0.2, 0.2, "share more in the seat's last turn of the quarter"),
    "frees_wild": (0.7, 0.15, "share of a usual penalty, for a tile that saves a wild demand"),
    "spare_now": (0.4, 0.15, "the same for a tile in reserve, with all demands still hidden"),
    "spare_later": (0.5, 0.15, "and more, if another quarter follows"),
    "spare_glut": (0.6, 0.15, "factor on that, for each such tile already in reserve"),
    "need_bonus": (0.3, 0.15, "share of a bonus tile's VP, for the forum tile that it wants"),
    "need_bonus_last": (0.5, 0.15, "and more in the last quarter"),
    "wild_demand": (1.0, 0.6, "a wild demand, above the best tile that it can stand for"),
    "wild_first": (0.0, 0.0, "if above 0, its least lead over a tile that it can wholly replace"),
    "extra_action": (2.5, 0.5, "an extra action tile"),
    "extra_action_early": (1.0, 0.5, "and more, early"),
    "extra_with_marker": (3.0, 0.8, "more for each further repeat that a +2 marker gives it"),
    "extra_glut": (0.4, 0.3, "less for each extra action tile held"),
    "extra_wild": (1.0, 0.5, "more for a wild one"),
    "wild_commodity": (3.0, 0.7, "a wild commodity"),
    "wild_construction": (0.3, 0.12, "share of the best step in set VP, for a wild construction"),
    # The senate and bonus tiles.
    "election": (1.0, 0.2, "factor on the bonus tiles that votes are likely to win"),
    "rival_votes": (4.0, 1.5, "votes that a rival is expected to gain on it over a quarter"),
    "vote_doubt": (4.0, 1.5, "votes by which that may be wrong"),
    "vote": (0.1, 0.1, "any vote"),
    "climb": (2.0, 0.6, "a senate step with a whole quarter left, for the steps that it opens"),
    "expect_need": (0.7, 0.15, "chance of getting the forum tile that a bonus tile wants"),
    "expect_cards": (1.2, 0.4, "cards of a kind to be displayed over a game"),
    "expect_workers": (4.0, 1.5, "workers to be placed over a game"),
    "expect_legionnaires": (2.5, 1.0, "legionnaires to be placed over a game"),
    "expect_yellow": (1.0, 0.5, "yellow bonus tiles to be won over a game"),
    "deny_bonus": (0.3, 0.3, "share of what the vice-consul makes of the tile left"),
    # Cards.
    "card": (0.7, 0.3, "a card in hand, above its VP at the end"),
    "card_match": (1.0, 0.3, "more for each card of its kind in hand"),
    "card_bonus": (0.5, 0.15, "share of what a bonus tile will pay for a card in hand"),
    "card_glut": (0.05, 0.05, "less for each card in hand"),
    "displayed": (0.3, 0.2, "a displayed card, for bonus tiles still to come"),
    "draw": (0.7, 0.4, "drawing with a discard, above the cards gained"),
    "ship": (0.0, 0.5, "any shipment"),
    "ship_share": (1.0, 0.12, "factor on a ship's VP"),
    # The military.
    "legionnaire": (2.0, 0.5, "a legionnaire in an empty camp, above its VP at the end"),
    "legionnaire_glut": (0.6, 0.15, "factor on that, for each one already there"),
    "station_next": (0.4, 0.1, "share of the VP for a station where the leader stands"),
    "station_unmanned": (0.5, 0.2, "factor on that with an empty camp"),
    "enlist_to_station": (0.2, 0.1, "share of those VP, for the first legionnaire in the camp"),
    "march_next": (0.2, 0.08, "share of the best VP one march further"),
    "march": (0.5, 0.5, "any march"),
    "march_early": (0.5, 0.5, "and more, early"),
    "station": (0.0, 0.5, "any station"),
    # Construction.
    "worker": (2.0, 0.5, "a worker in an empty camp, above its VP at the end"),
    "worker_glut": (0.7, 0.15, "factor on that, for each one already there"),
    "hire_to_build": (0.1, 0.08, "share of the best building's worth, for the first worker"),
    "build": (0.0, 0.5, "any building"),
    "set_first": (0.03, 0.03, "share of the full set's VP, for a type's first tile"),
    "set_further": (0.15, 0.05, "and for a later one, if the set can still grow"),
    "free_action": (0.9, 0.2, "share of a free action's worth"),
    "build_next": (0.3, 0.12, "share of the best tile that a space brings within reach"),
    # Trajan tiles.
    "plus_two": (1.0, 0.7, "a first +2 marker"),
    "plus_two_early": (2.0, 1.0, "and more, early"),
    "marker_on_held": (2.0, 1.0, "a +2 marker's action, for each extra action tile held for it"),
    "kept_demand": (0.7, 0.15, "share of a usual penalty for each quarter that a kept tile has"),
    "kept_glut": (0.35, 0.15, "factor on that, for each such tile kept or on a slot"),
    "tile_share": (0.45, 0.08, "share of a tile's worth, for taking it"),
    "tile_share_early": (0.15, 0.08, "and more, early"),
    "tile_crowding": (0.04, 0.02, "less for each tile already on a slot"),
    "tile_fits": (0.1, 0.05, "more for each of its markers that is in the tray"),
    "tile_double": (0.08, 0.05, "less for a tile of one colour"),
    # Sowing.
    "complete": (0.9, 0.12, "share of a tile's worth, for completing it"),
    "complete_last": (0.1, 0.1, "and more, at the end of the game"),
    "ready": (0.45, 0.08, "share of a tile's worth, while its tray holds both its markers"),
    "half_ready": (0.2, 0.06, "and while it holds one"),
    "next_turn": (0.5, 0.1, "share of the best turn that the trays will then allow"),
    "next_turns": (0.05, 0.03, "share of all those turns together"),
    "next_tile": (0.6, 0.15, "share of a tile that such a turn would complete"),
    "same_again": (0.8, 0.15, "factor on doing the same action in that turn"),
    "forum_lapses": (1.0, 0.3, "share of the forum's worth that does not outlast the quarter"),
    "senate_lapses": (1.0, 0.3, "the same for the senate"),
    "next_quarter": (5.0, 1.5, "either action, in the next quarter"),
    "usual_action": (3.0, 1.0, "an action, when only colours are in question"),
    "heap": (0.03, 0.03, "less for the square of each tray's markers"),
    "time": (0.1, 0.15, "less for each step of time"),
    "end_quarter": (0.3, 0.2, "share of the rivals' penalty less its own, for ending a quarter"),
    "repeat": (0.9, 0.15, "share of an action's worth, for repeating it"),
    **{f"{action}_turn": (0.0, 0.4, f"any turn at the {action} action") for action in ACTION_NAMES},
    **{f"{action}_turn_early": (0.0, 0.5, "and more, early") for action in ACTION_NAMES},
    **{
        f"{action}_turn_fresh": (0.0, 0.5, "and more, as a quarter begins")
        for action in ACTION_NAMES
    },
    **{
        f"{action}_repeat": (0.0, 0.5, f"a tile or +2 marker for {action}")
        for action in ACTION_NAMES
    },
}

PLANNER = {name: Weight(*about) for name, about in _TRAINED.items()} | {
    f"favour_{action}": Weight(0.0, 0.0, f"a style's liking for the {action} action")
    for action in ACTION_NAMES
}
