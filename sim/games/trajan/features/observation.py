"""What a seat sees: the time, its own board, the common board, and each rival's open pieces."""

from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.trajan.bots.sketch import copy_trays, markers_on, new_sketch
from evenhand.sim.games.trajan.features import measures
from evenhand.sim.games.trajan.features.changed_fields import cache_in, find_stale
from evenhand.sim.games.trajan.features.fields import (
    LEAD_GAP,
    NO_TILE,
    VOTE_GAP,
    VP_A_GAP,
    Board,
    Mine,
    Rival,
    Time,
)
from evenhand.sim.games.trajan.features.reach import lacks_on, reach_for, reach_of, two_turns_of
from evenhand.sim.games.trajan.rules.agenda import can_repeat
from evenhand.sim.games.trajan.rules.constants import (
    ACTIONS,
    FIRST_NEED,
    MAX_COMMODITIES,
    NEEDS,
    NO_PIECE,
    NO_SLOT,
    ONE_VOTE,
    OPEN_BONUS_TILES,
    PILES,
    SHIPS,
    TRAYS,
    WILD_COMMODITY,
    Effect,
    PaysFor,
    Phase,
)
from evenhand.sim.games.trajan.rules.demands import short_of, unmet_demands
from evenhand.sim.games.trajan.rules.markers import target_tray, total
from evenhand.sim.games.trajan.rules.quarter import quarters_after, steps_in_quarter
from evenhand.sim.games.trajan.rules.scoring import bonus_for_one, score, tiles_on_slots
from evenhand.sim.games.trajan.rules.seaport import top_card
from evenhand.sim.games.trajan.rules.senate import position, votes
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import bit_length, has, lowest, members_of, size_of, without_lowest

_STEPS_A_TURN = 2
_WILD_KINDS = ONE_VOTE - WILD_COMMODITY
_NO_EFFECT, _NO_BONUS = len(Effect), len(PaysFor)


@inlined
def _turns_left(state: State, rules: Rules) -> int:
    """Roughly how many turns the seat has left in this quarter."""
    return int(max(0, steps_in_quarter(state, rules)) // (_STEPS_A_TURN * rules.players))


@inlined
def _urgency(seen: Features) -> int:
    return cache_in(seen).urgency


@inlined
def _vote_gap(rules: Rules, me: Record, rival: Record) -> int:
    """The lead in votes, plus 1 if `me` would beat the rival, so that a won tie counts as 1."""
    gap = votes(rules, me) - votes(rules, rival)
    return gap + int(gap > 0 or (gap == 0 and position(me) > position(rival)))


@inlined
def _observe_time(state: State, rules: Rules, seat: int, turns: int, seen: Features) -> None:
    after, steps = quarters_after(state, rules), steps_in_quarter(state, rules)
    action = state.action + 0 if state.turn and state.phase != Phase.TRAY else 0
    if state.phase == Phase.SOW:
        action = rules.action_of_tray[target_tray(state.tray + 0, total(state.in_hand))] + 0
    wait = seat - state.seat
    note(seen, Time.table, rules.players - 2, wait + rules.players * (wait < 0))
    note(seen, Time.phase, state.phase, state.seat == seat)
    note(seen, Time.action, action, state.spent_extra, state.tasks)
    is_before_any = state.turn == 1 and state.phase == Phase.EFFECT
    note(seen, Time.doing, 0 if is_before_any else action, state.spent_extra, state.tasks)
    note(seen, Time.round, after, rules.rounds - 1 - state.round)
    note(seen, Time.turns_left, after, turns)
    note(seen, Time.steps_left, rules.players - 2, steps)
    whole = after * rules.rounds * rules.lap + steps
    weigh(seen, Time.game_left, whole // (_STEPS_A_TURN * rules.players))
    note(seen, Time.last_turns, rules.equal_turns and after == 0, rules.players - 1 - seat)


@inlined
def _observe_turn(state: State, me: Record, seen: Features) -> None:
    for pile in range(PILES):
        kind = top_card(state.piles[pile]) if state.piles[pile].size else MAX_COMMODITIES - 1
        note(seen, Board.pile_match, me.hand[kind], me.card_bonus[kind] > 0)
    loading = state.phase == Phase.LOAD
    note(seen, Board.loads, state.ship + 0 if loading else SHIPS, state.loads * loading)


@inlined
def _observe_trays(rules: Rules, me: Record, seen: Features) -> None:
    sketch = new_sketch()
    copy_trays(sketch, rules, me)
    reach = reach_of(sketch, rules, me)
    for tray in range(TRAYS):
        action, lacks = rules.action_of_tray[tray], lacks_on(sketch, tray)
        tile = rules.tiles[me.slots[tray]]
        note(seen, Mine.markers, action, markers_on(sketch, tray))
        note(seen, Mine.tile, action, lacks)
        note(seen, Mine.tile_effect, max(tile.effect, _NO_EFFECT * (lacks == NO_TILE)), lacks)
        weigh(seen, Mine.tile_vp, tile.vp * (lacks != NO_TILE), lacks)
        note(seen, Mine.in_reach, action, reach_for(reach, tray))
    weigh(seen, Mine.tile_in_reach, reach.best_tile_vp)
    then = two_turns_of(sketch, rules, me)
    weigh(seen, Mine.two_tiles, then.best_tiles_vp)
    note(seen, Mine.ways, size_of(then.before_tile), size_of(then.with_tile))
    note(seen, Mine.arch, ACTIONS if me.arch == NO_SLOT else rules.action_of_tray[me.arch] + 0)


@inlined
def _observe_actions(state: State, rules: Rules, me: Record, seen: Features) -> None:
    for action in range(ACTIONS):
        note(seen, Mine.extra_tiles, action, me.held[action], has(me.plus_two, action))
        weigh(seen, Board.gain, measures.gain_of(state, rules, me, action), action)


@inlined
def _observe_demands(state: State, rules: Rules, me: Record, seen: Features) -> None:
    after, urgency = quarters_after(state, rules), _urgency(seen)
    kinds_kept = kept = spare = on_offer = 0
    for need in range(NEEDS):
        short, offered = short_of(state, me, need), state.forum[FIRST_NEED + need] + 0
        note(seen, Mine.need, short + 2, me.kept[need] + me.held[FIRST_NEED + need], offered)
        weigh(seen, Mine.need_bonus, bonus_for_one(rules, me, need), short < 0, after)
        kinds_kept, kept = kinds_kept + (me.kept[need] > 0), kept + me.kept[need]
        spare, on_offer = spare + max(0, -short), on_offer + min(offered, max(0, short))
    note(seen, Mine.kept, kinds_kept, kept - kinds_kept, after)
    note(seen, Mine.unmet, unmet_demands(state, me), spare, urgency)
    weigh(seen, Mine.penalty, measures.penalty(state, rules, me), urgency)
    note(seen, Board.forum_needed, unmet_demands(state, me), on_offer)


@inlined
def _observe_holdings(state: State, rules: Rules, me: Record, seen: Features) -> None:
    after = quarters_after(state, rules)
    for wild in range(_WILD_KINDS):
        note(seen, Mine.wilds, wild, me.held[WILD_COMMODITY + wild], after)
    note(seen, Mine.supply, me.supply)
    note(seen, Mine.workers, me.workers, after)
    note(seen, Mine.legionnaires, me.legionnaires, after)
    note(seen, Mine.spaces, size_of(me.spaces), after)
    note(seen, Mine.provinces, size_of(me.provinces), after)
    for kind in range(rules.type_count):
        note(seen, Mine.built, rules.free_action[kind], me.built[kind])
    for pays in range(PaysFor.WORKERS.value, _NO_BONUS):
        weigh(seen, Mine.bonus, bonus_for_one(rules, me, pays), pays, after)


@inlined
def _observe_seaport(state: State, rules: Rules, me: Record, seen: Features) -> None:
    after, hand, card_bonus = quarters_after(state, rules), measures.hand_of(me), 0
    for kind in range(MAX_COMMODITIES):
        card_bonus += me.card_bonus[kind]
    note(seen, Mine.hand, me.hand_size, after)
    note(seen, Mine.cargo, hand.most_alike, hand.pairs, hand.kinds // 2)
    weigh(seen, Mine.hand_bonus, hand.bonus, after)
    weigh(seen, Mine.card_bonus, card_bonus, after)
    for ship in range(SHIPS):
        weigh(seen, Board.ship, measures.shipping_vp(state, rules, me, hand, ship), ship)
    note(seen, Board.grey_ships, state.grey_ships)


@inlined
def _observe_map(state: State, rules: Rules, me: Record, seen: Features) -> None:
    beside = rules.borders[me.leader]
    tiled = useful = False
    for province in members_of(beside):
        tile = state.province_tiles[province] + 0
        tiled, useful = tiled | (tile != NO_PIECE), useful | measures.would_use(state, me, tile)
    weigh(seen, Board.march, measures.best_province_vp(state, me, beside), me.legionnaires)
    note(seen, Board.march_tile, tiled, useful)
    is_first = False
    for space in members_of(me.reach & state.tiled_spaces):
        is_first |= me.built[rules.buildings[state.grid[space]].type] == 0
    note(seen, Board.free_action, is_first, me.workers)


@inlined
def _observe_offers(state: State, rules: Rules, me: Record, seen: Features) -> None:
    for tile in range(ONE_VOTE):
        note(seen, Board.forum, tile, state.forum[tile])
    most_votes = bit_length(state.forum_kinds >> ONE_VOTE)
    note(seen, Board.forum_votes, most_votes, _urgency(seen))
    tiles, is_last = state.open_bonus, quarters_after(state, rules) == 0
    for _ in range(OPEN_BONUS_TILES):
        pays_for = rules.bonus_tiles[lowest(tiles)].pays_for if tiles else _NO_BONUS
        note(seen, Board.open_bonus, pays_for)
        tiles = without_lowest(tiles)
    for best in (True, False):
        vp = measures.open_bonus_vp(state, rules, me, best)
        weigh(seen, Board.open_bonus_vp, vp, best, is_last)


@inlined
def _observe_standing(state: State, rules: Rules, seat: int, seen: Features) -> None:
    me, urgency = state.seats[seat], _urgency(seen)
    closest = second = 1 << 30
    for number in range(rules.players - 1):
        gap = _vote_gap(rules, me, state.seats[measures.rival_of(rules, seat, number)])
        closest, second = min(closest, gap), min(second, max(closest, gap))
    note(seen, Mine.senate, me.senate, urgency)
    note(seen, Mine.votes, 0, VOTE_GAP + closest, urgency)
    note(seen, Mine.votes, 1, VOTE_GAP + second, urgency)
    note(seen, Mine.rank, rules.players - 2, measures.place_with(state, rules, seat, 0), urgency)


@inlined
def _observe_rival(state: State, rules: Rules, seat: int, number: int, seen: Features) -> None:
    """List a rival's public features. Only the size of its hand is public."""
    rival, summary = state.seats[seat], cache_in(seen).summaries[seat]
    sketch, after = new_sketch(), quarters_after(state, rules)
    copy_trays(sketch, rules, rival)
    reach = reach_of(sketch, rules, rival)
    summary.fewest_steps, summary.most_steps = reach.fewest_steps, reach.most_steps
    summary.score = score(state, rules, seat)
    note(seen, Rival.senate, number, rival.senate)
    extra_tiles = 0
    for tray in range(TRAYS):
        action = rules.action_of_tray[tray] + 0
        strength = 1 + can_repeat(rival, action) * (1 + has(rival.plus_two, action))
        note(seen, Rival.in_reach, number, action, has(reach.trays, tray) * strength)
        extra_tiles += rival.held[action]
    note(seen, Rival.steps, number, reach.fewest_steps - 1, reach.most_steps - 1)
    weigh(seen, Rival.tile_in_reach, reach.best_tile_vp, number)
    note(seen, Rival.tiles, number, tiles_on_slots(rival))
    note(seen, Rival.hand, number, rival.hand_size)
    note(seen, Rival.camps, number, rival.workers, rival.legionnaires)
    weigh(seen, Rival.engine, extra_tiles, 0, after)
    weigh(seen, Rival.engine, size_of(rival.plus_two), 1, after)
    weigh(seen, Rival.engine, rival.kept[0] + rival.kept[1] + rival.kept[2], 2, after)
    weigh(seen, Rival.engine, size_of(rival.spaces), 3, after)
    weigh(seen, Rival.open_bonus_vp, measures.open_bonus_vp(state, rules, rival, True), number)


@inlined
def _observe_race(state: State, rules: Rules, seat: int, seen: Features) -> None:
    me, after = state.seats[seat], quarters_after(state, rules)
    own, lead = score(state, rules, seat), 1 << 30
    for number in range(rules.players - 1):
        other = measures.rival_of(rules, seat, number)
        rival, gap = state.seats[other], own - cache_in(seen).summaries[other].score
        note(seen, Rival.votes, number, VOTE_GAP + _vote_gap(rules, me, rival))
        note(seen, Rival.unmet, number, unmet_demands(state, rival), _urgency(seen))
        weigh(seen, Rival.lead, gap, number)
        lead = min(lead, gap)
    weigh(seen, Time.lead, lead, after)
    note(seen, Time.lead_gap, after, LEAD_GAP + lead // VP_A_GAP)


@inlined
def _observe_position(state: State, rules: Rules, seat: int, seen: Features) -> None:
    me = state.seats[seat]
    _observe_actions(state, rules, me, seen)
    _observe_demands(state, rules, me, seen)
    _observe_holdings(state, rules, me, seen)
    _observe_seaport(state, rules, me, seen)
    _observe_map(state, rules, me, seen)
    _observe_offers(state, rules, me, seen)
    _observe_standing(state, rules, seat, seen)
    _observe_race(state, rules, seat, seen)


@compiled
def observe(state: State, rules: Rules, seat: int, seen: Features) -> None:
    """List what a seat sees, skipping the groups of features that cannot have changed."""
    cache, turns = cache_in(seen), _turns_left(state, rules)
    _observe_time(state, rules, seat, turns, seen)
    _observe_turn(state, state.seats[seat], seen)
    stale = find_stale(seen, state, rules, seat, int(turns > 0) + int(turns > 1) + int(turns > 3))
    if has(stale.seats, seat):
        _observe_trays(rules, state.seats[seat], seen)
        cache.summaries[seat].end = seen.count
    seen.count, steps = cache.summaries[seat].end, steps_in_quarter(state, rules)
    for number in range(rules.players - 1):
        rival = measures.rival_of(rules, seat, number)
        summary = cache.summaries[rival]
        if has(stale.seats, rival):
            _observe_rival(state, rules, rival, number, seen)
            summary.end = seen.count
        seen.count = summary.end
        ends = int(summary.most_steps >= steps) + int(summary.fewest_steps >= steps)
        note(seen, Rival.ends_quarter, number, ends)
    if stale.position:
        _observe_position(state, rules, seat, seen)
        cache.end = seen.count
    seen.count = cache.end
