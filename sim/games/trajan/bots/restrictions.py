"""What a bot file can forbid, to ask whether a part of the game matters."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to, restriction_enum
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FIRST_NEED,
    FORUM_KINDS,
    NEEDS,
    ONE_VOTE,
    WILD_DEMAND,
)
from evenhand.sim.games.trajan.rules.moves import PASS, Verb, target_of, verb_of
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has, set_of

# The first six are in the order of `Action`, which `shuns_action` relies on.
RESTRICTIONS = {
    "never_seaport": "always passes the seaport action",
    "never_forum": "always passes the forum action",
    "never_military": "always passes the military action",
    "never_senate": "never advances in the senate, or takes votes from the forum",
    "never_trajan": "always passes the Trajan action",
    "never_construction": "always passes the construction action",
    "ignore_demands": "never takes a forum or Trajan tile that meets demands, by choice",
    "no_extra_actions": "never spends an extra action tile",
}
Restriction = restriction_enum(RESTRICTIONS)

VOTE_TILES = set_of(range(ONE_VOTE, FORUM_KINDS))
_DEMAND_TILES = set_of([*range(FIRST_NEED, FIRST_NEED + NEEDS), WILD_DEMAND])


@inlined
def shuns_action(bot: Bot, action: int) -> bool:
    return has(bot.restrictions, action)


@inlined
def shunned_forum_tiles(bot: Bot) -> int:
    votes = VOTE_TILES * is_held_to(bot, Restriction.NEVER_SENATE)
    return votes | _DEMAND_TILES * is_held_to(bot, Restriction.IGNORE_DEMANDS)


@inlined
def shuns_trajan_tile(bot: Bot, tile: Record) -> bool:
    return tile.effect < NEEDS and is_held_to(bot, Restriction.IGNORE_DEMANDS)


@inlined
def shuns(state: State, rules: Rules, bot: Bot, move: int) -> bool:
    verb, target = verb_of(move), target_of(move)
    if state.phase < ACTIONS and shuns_action(bot, state.phase):
        return move != PASS
    if verb == Verb.FORUM_TILE:
        return has(shunned_forum_tiles(bot), target)
    if verb == Verb.TRAJAN_TILE or verb == Verb.FIRST_TILE:
        return shuns_trajan_tile(bot, rules.tiles[state.tops[target]])
    return verb == Verb.SPEND and is_held_to(bot, Restriction.NO_EXTRA_ACTIONS)
