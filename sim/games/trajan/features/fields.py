"""The fields of Trajan's features. A stored network relies on each keeping its name and meaning."""

from evenhand.sim.core.network.features import Fields, amounts, cases, retired
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FORUM_KINDS,
    MAX_PLAYERS,
    ONE_VOTE,
    SHIPS,
    TRAYS,
    Effect,
    PaysFor,
    Phase,
)
from evenhand.sim.games.trajan.rules.moves import Verb

FIELDS = Fields(version=1)

RIVALS = MAX_PLAYERS - 1
# Offsets added to a lead, so that a field covers this many behind to this many ahead.
VOTE_GAP, LEAD_GAP = 8, 8
VP_A_GAP = 4
# The seat's turns left in the quarter: roughly none, one, two or three, or more.
URGENCIES = 4
# A tile lacks none, one or two markers, or there is no tile.
NO_TILE = 3
_EFFECTS, _PAYS, _QUARTERS = len(Effect), len(PaysFor), 4

Time = FIELDS.group(
    "time",
    table=cases(RIVALS, MAX_PLAYERS),
    phase=cases(len(Phase), 2),
    # On the first turn, `action` can be that of the game before.
    action=retired(cases(ACTIONS, 2, 3)),
    doing=cases(ACTIONS, 2, 3),
    round=cases(_QUARTERS, 4),
    turns_left=cases(_QUARTERS, 12),
    steps_left=cases(RIVALS, 20),
    game_left=amounts(32),
    last_turns=cases(2, MAX_PLAYERS),
    lead=amounts(60, _QUARTERS),
    lead_gap=cases(_QUARTERS, 2 * LEAD_GAP + 1),
)

Mine = FIELDS.group(
    "mine",
    markers=cases(ACTIONS, 8),
    tile=cases(ACTIONS, NO_TILE + 1),
    tile_effect=cases(_EFFECTS + 1, NO_TILE + 1),
    tile_vp=amounts(24, NO_TILE),
    in_reach=cases(ACTIONS, 3),
    tile_in_reach=amounts(10),
    arch=cases(ACTIONS + 1),
    extra_tiles=cases(ACTIONS, 3, 2),
    wilds=cases(4, 4, _QUARTERS),
    need=cases(4, 4, 2),
    kept=cases(4, 4, _QUARTERS),
    unmet=cases(4, 4, URGENCIES),
    penalty=amounts(16, URGENCIES),
    need_bonus=amounts(18, 2, _QUARTERS),
    supply=cases(5),
    workers=cases(5, _QUARTERS),
    legionnaires=cases(5, _QUARTERS),
    spaces=cases(12, _QUARTERS),
    provinces=cases(8, _QUARTERS),
    built=cases(ACTIONS, 5),
    hand=cases(10, _QUARTERS),
    cargo=cases(5, 4, 3),
    hand_bonus=amounts(24, _QUARTERS),
    card_bonus=amounts(24, _QUARTERS),
    bonus=amounts(6, _PAYS, _QUARTERS),
    senate=cases(9, URGENCIES),
    votes=cases(2, 2 * VOTE_GAP + 1, URGENCIES),
    rank=cases(RIVALS, MAX_PLAYERS, URGENCIES),
    two_tiles=amounts(18),
    ways=cases(5, 4),
)

Board = FIELDS.group(
    "board",
    gain=amounts(24, ACTIONS),
    ship=amounts(20, SHIPS),
    grey_ships=cases(1 << SHIPS),
    march=amounts(10, 2),
    march_tile=cases(2, 2),
    free_action=cases(2, 2),
    forum=cases(ONE_VOTE, 3),
    forum_votes=cases(7, URGENCIES),
    forum_needed=cases(4, 4),
    open_bonus=cases(_PAYS + 1),
    open_bonus_vp=amounts(24, 2, 2),
    pile_match=cases(4, 2),
    loads=cases(SHIPS + 1, 5),
)

Rival = FIELDS.group(
    "rival",
    lead=amounts(60, RIVALS),
    votes=cases(RIVALS, 2 * VOTE_GAP + 1),
    senate=cases(RIVALS, 9),
    unmet=cases(RIVALS, 4, URGENCIES),
    in_reach=cases(RIVALS, ACTIONS, 4),
    steps=cases(RIVALS, 4, 8),
    ends_quarter=cases(RIVALS, 3),
    tile_in_reach=amounts(10, RIVALS),
    tiles=cases(RIVALS, TRAYS + 1),
    hand=cases(RIVALS, 8),
    camps=cases(RIVALS, 3, 3),
    engine=amounts(12, 4, _QUARTERS),
    open_bonus_vp=amounts(24, RIVALS),
)

Sowing = FIELDS.group(
    "sowing",
    action=cases(ACTIONS, 3),
    steps=cases(ACTIONS, 8),
    gain=amounts(24, 3),
    steps_left=cases(RIVALS, 16),
    ends=cases(2, 2, MAX_PLAYERS),
    ends_penalty=amounts(16),
    ends_lead=amounts(30),
    completes=cases(_EFFECTS + 1),
    completed_vp=amounts(10),
    tile=cases(_EFFECTS, NO_TILE),
    tile_vp=amounts(24, NO_TILE),
    next_action=cases(ACTIONS, 3),
    next_tile=amounts(10),
    heaps=amounts(60),
    empty_trays=cases(TRAYS),
    colour=cases(3, 3, 2),
    colour_wanted=cases(4, 3),
    colour_carried=cases(TRAYS + 1, 3),
    rival_ends=cases(3, 2),
    markers=cases(ACTIONS, 7),
    then_tile=cases(ACTIONS, 2),
    then_effect=cases(_EFFECTS),
    two_tiles=amounts(18),
    ways=cases(5, 4),
    twice=cases(ACTIONS),
    then_lacks=cases(ACTIONS),
)

Act = FIELDS.group(
    "move",
    verb=cases(len(Verb)),
    vp=amounts(24),
    marker=cases(ACTIONS, 3),
    spend=cases(ACTIONS, 2, 2),
    spend_gain=amounts(48),
    forum_tile=cases(FORUM_KINDS),
    need=cases(4, 4, 2),
    need_left=cases(3, 4),
    need_bonus=amounts(18, 2),
    extra_tile=cases(3, 2, 2),
    votes=amounts(8),
    place_gained=cases(MAX_PLAYERS, MAX_PLAYERS),
    card=cases(4, 5, 2),
    card_bonus=amounts(8, 4),
    ship=cases(SHIPS, 5, 2),
    load=cases(SHIPS, 3, 4),
    province_vp=amounts(10, 2),
    beyond_vp=amounts(10),
    leaders_there=cases(2, 2),
    building=cases(ACTIONS, 5),
    free_gain=amounts(24),
    building_beyond=amounts(16),
    buildings_beside=cases(8),
    tile_effect=cases(_EFFECTS, 3),
    tile_owned=cases(_EFFECTS, 3),
    tile_vp=amounts(10, NO_TILE),
    tile_fit=cases(NO_TILE, 3, 2),
    tile_shares=cases(5),
    bonus_tile=cases(_PAYS, 2),
    bonus_vp=amounts(24, 2),
    first_marker=cases(3, 2, 2),
)
