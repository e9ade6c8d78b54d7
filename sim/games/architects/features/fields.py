"""The fields of Architects' features. A stored network relies on each keeping its meaning."""

from enum import IntEnum

from evenhand.sim.core.network.features import Fields, amounts, cases
from evenhand.sim.games.architects.features.slots import MEDALS, TOKENS, WONDERS
from evenhand.sim.games.architects.rules.constants import (
    MAX_PLAYERS,
    MAX_STAGES,
    Count,
    Do,
    Phase,
    When,
)

FIELDS = Fields(version=1)


class Use(IntEnum):
    """What a card would do for a seat."""

    NO_CARD = 0
    UNSEEN = 1
    SPARE_GREY = 2
    # GREY and GOLD each take three values: the card nears a stage, builds one, or ends the wonder.
    GREY = 3
    GOLD = 6
    GREEN = 9
    TRADE = 10
    BLUE = 11
    CAT = 12
    RED = 13
    HORNS = 14
    BATTLE = 15


# By colour: the `Use` of a card that has no cat or horn, and brings no stage or token nearer.
PLAIN_USES = {
    "grey": Use.SPARE_GREY,
    "yellow": Use.GOLD,
    "green": Use.GREEN,
    "blue": Use.BLUE,
    "red": Use.RED,
}


class Side(IntEnum):
    """Where a deck or a rival is, from a seat."""

    LEFT = 0
    RIGHT = 1
    FAR = 2
    CENTRE = 3
    SELF = 4


class Rate(IntEnum):
    """The kinds of lasting benefit that a token gives."""

    DRAWS = 0
    DOUBLE_GOLD = 1
    ANY_RESOURCES = 2
    FINISHING = 3
    CATS = 4
    MILITARY = 5
    TOKENS = 6


# Offsets added to a lead, so that a field covers this many behind to this many ahead.
LEAD_GAP, SHIELD_GAP = 14, 3
# Shares of a deck are counted in this many parts.
WHOLE = 32
# How near the end is, by the cards that a wonder lacks: 1, 2, 3 or 4, 5 or 6, up to 9, or more.
URGENCIES = 6
# A rival is the left one, the right one, or the best placed of the others.
RIVALS = Side.FAR.value + 1
# `_SHORTS`: a stage lacks 0 to 3 cards, or else is far off or not there.
_SHORTS, _LACKS = 5, 15
_LEADS, _SHIELDS, _SIZES = 2 * LEAD_GAP + 1, 2 * SHIELD_GAP + 1, MAX_PLAYERS - 1
_USES, _SIDES, _EFFECTS = len(Use) + 4, len(Side), len(Do)
# How many sets of built stages, and how many distances from a medal, the fields tell apart.
PLANS, _STEPS = 32, 5

Time = FIELDS.group(
    "time",
    table=cases(_SIZES, MAX_PLAYERS),
    phase=cases(len(Phase), 3, 2),
    race=cases(_LACKS, _LACKS),
    crowd=cases(_SIZES, URGENCIES, 4),
    last_round=cases(2, 2, MAX_PLAYERS),
    lead=amounts(32, URGENCIES),
    lead_gap=cases(URGENCIES, _LEADS),
    lead_on_finishing=cases(URGENCIES, _LEADS),
    lead_over_finisher=cases(URGENCIES, _LEADS),
    horns=cases(6, URGENCIES),
    centre=cases(10, URGENCIES),
)

Mine = FIELDS.group(
    "mine",
    wonder=cases(WONDERS.count, PLANS),
    costs=cases(6, 6, 6),
    short=cases(_SHORTS, _SHORTS, 3),
    greys=cases(6, 5, 4),
    next_vp=amounts(10, _SHORTS),
    vp_left=amounts(32, URGENCIES),
    next_effect=cases(2, _SHORTS),
    symbols=cases(4, URGENCIES),
    cat=cases(_SIDES, URGENCIES),
    shields=cases(_SHIELDS, _SHIELDS, 3),
    lasting_shields=cases(_SHIELDS, _SHIELDS),
    spoils=amounts(12, 4),
    lasting_spoils=amounts(12, URGENCIES),
    rate=amounts(8, len(Rate), 3),
    token=cases(TOKENS.count, URGENCIES),
    ability=amounts(8, len(When), _EFFECTS),
    medal=cases(MEDALS.count, _STEPS),
    medal_race=amounts(8, _STEPS, _STEPS),
)

Board = FIELDS.group(
    "board",
    top=cases(_SIDES, _USES, 2),
    top_for_rival=cases(_SIDES, _USES, 2),
    token=cases(TOKENS.count, 3),
    firing=cases(_EFFECTS + 1, 3),
)

Rival = FIELDS.group(
    "rival",
    lead=amounts(32, RIVALS),
    vp_left=amounts(32, RIVALS),
    wonder=cases(RIVALS, WONDERS.count, 6),
    lacking=cases(RIVALS, _LACKS, 3),
    hand=cases(RIVALS, 3, 3),
    horned=cases(RIVALS, 4, 4),
    token=cases(RIVALS, TOKENS.count, 2),
)

Card = FIELDS.group(
    "card",
    source=cases(_SIDES, 2, 3),
    use=cases(_USES, 3, 2),
    draws=cases(_USES, 2),
    fit=cases(4, 5, 5),
    short=cases(_SHORTS, _SHORTS, 2),
    stage_vp=amounts(10, 3),
    stage_effect=cases(WONDERS.count, 3),
    finishing=cases(_LEADS, 2),
    symbols=cases(4, 2),
    vp=amounts(10),
    cat_from=cases(_SIDES, 2),
    shields=cases(_SHIELDS, _SHIELDS, 2),
    horns_left=cases(5, 3),
    spoils_gained=amounts(12, 4),
    battle=amounts(12, 2),
    denied=cases(2, _USES, 2),
    denied_vp=amounts(12, 2),
    uncovered=amounts(WHOLE, 2, 4),
    # The chances of an unseen card.
    may_advance=amounts(WHOLE, 4, 2),
    may_finish=cases(_LEADS, 3),
    may_be=amounts(WHOLE, 7),
    may_battle=amounts(WHOLE),
)

Act = FIELDS.group(
    "move",
    action=cases(16, len(Phase)),
    vp=amounts(16),
    stage=cases(WONDERS.count, MAX_STAGES),
    stage_kind=cases(6, 2, 2),
    helped_by=cases(3, 2, 4),
    short_after=cases(_SHORTS, _SHORTS, 3),
    greys_after=cases(6, 5, 4),
    fitting_tops=cases(4, 4),
    finishing=cases(_LEADS, 2),
    symbols_after=cases(3, 3),
    token=cases(TOKENS.count),
    token_when=cases(TOKENS.count, URGENCIES),
    blind_token=amounts(WHOLE, TOKENS.count),
    rate=amounts(8, len(Rate), 3),
    denied_vp=amounts(16),
    shields=cases(_SHIELDS, _SHIELDS),
    passing=cases(3, 2, 2),
    ability=amounts(8, len(When), _EFFECTS),
    ability_per=amounts(8, len(Count), 2),
    fires=amounts(12, _EFFECTS),
    victim=cases(3, _SIDES, 2),
    victim_loses=cases(3, _USES),
    medal=cases(_STEPS, _STEPS, 2),
    medal_vp=amounts(8, 3),
)
