"""What bonus tiles are worth to a seat, and so what votes are."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.bots.records import Outlook
from evenhand.sim.games.trajan.rules.constants import NEEDS, PaysFor
from evenhand.sim.games.trajan.rules.scoring import counted_by
from evenhand.sim.games.trajan.rules.senate import votes
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of, size_of

_LEAST_DOUBT = 0.5
_NO_RIVAL = -100


@compiled
def expected_count(outlook: Outlook, bot: Bot, player: Record, tile: Record) -> float:
    """How many of the things that a bonus tile pays for the player will have at the end."""
    count = counted_by(player, tile)
    if tile.pays_for < NEEDS:
        return count + (bot.expect_need - count) * outlook.soon
    if tile.pays_for == PaysFor.CARDS:
        more = bot.expect_cards * size_of(tile.cards)
    elif tile.pays_for == PaysFor.WORKERS:
        more = bot.expect_workers
    elif tile.pays_for == PaysFor.LEGIONNAIRES:
        more = bot.expect_legionnaires
    else:
        more = bot.expect_yellow
    return count + more * outlook.early


@inlined
def yellow_worth(me: Record, tile: Record, count: float) -> float:
    itself = tile.pays_for == PaysFor.YELLOW_TILES
    return (count + itself) * tile.yellow + me.bonus_rates[PaysFor.YELLOW_TILES.value]


@inlined
def grey_worth(tile: Record, count: float) -> float:
    return float(count * tile.grey / tile.grey_per)


@inlined
def _chance_to_beat(outlook: Outlook, lead: float) -> float:
    return 0.5 + 0.5 * lead / (abs(lead) + outlook.vote_doubt)


@inlined
def _election_worth(outlook: Outlook, more_votes: int) -> float:
    first = _chance_to_beat(outlook, more_votes - outlook.first_votes)
    second = _chance_to_beat(outlook, more_votes - outlook.second_votes)
    return (outlook.consul - outlook.vice_consul) * first + outlook.vice_consul * second


@inlined
def read_election(outlook: Outlook, state: State, rules: Rules, bot: Bot, me: Record) -> None:
    """Fill in the outlook's election: the worth of each place, and the best two rivals' leads."""
    consul = greys = 0.0
    for number in members_of(state.open_bonus):
        tile = rules.bonus_tiles[number]
        count = expected_count(outlook, bot, me, tile)
        consul = max(consul, yellow_worth(me, tile, count))
        greys += grey_worth(tile, count)
    outlook.consul, outlook.vice_consul = consul * bot.election, greys * bot.election / 2
    first = second = _NO_RIVAL
    for rival in range(rules.players):
        lead = votes(rules, state.seats[rival]) - votes(rules, me)
        lead += _NO_RIVAL * (rival == state.seat)
        first, second = max(first, lead), max(second, min(first, lead))
    growth = bot.rival_votes * outlook.in_quarter
    outlook.first_votes, outlook.second_votes = first + growth, second + growth
    outlook.vote_doubt = _LEAST_DOUBT + abs(bot.vote_doubt) * outlook.in_quarter
    outlook.election_now = _election_worth(outlook, 0)


@inlined
def votes_worth(outlook: Outlook, bot: Bot, more_votes: int) -> float:
    return _election_worth(outlook, more_votes) - outlook.election_now + bot.vote * more_votes
