"""What a seat sees: the race, its own wonder and hand, the table, and up to three rivals."""

from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.architects.bots.race import FAR_BEHIND
from evenhand.sim.games.architects.features import abilities
from evenhand.sim.games.architects.features.fields import (
    LEAD_GAP,
    PLANS,
    RIVALS,
    SHIELD_GAP,
    Board,
    Mine,
    Rival,
    Side,
    Time,
    Use,
)
from evenhand.sim.games.architects.features.measures import (
    lasting_shields,
    net_spoils,
    shortfalls_of,
    side_of_cat,
    urgency_of,
    vp_to_come,
)
from evenhand.sim.games.architects.features.wants import use_of, work_out_wants
from evenhand.sim.games.architects.rules.abilities.agenda import current_ability
from evenhand.sim.games.architects.rules.battle import horns_to_go
from evenhand.sim.games.architects.rules.constants import CENTRE, GOLD, UNPAYABLE
from evenhand.sim.games.architects.rules.multisets import most_different, most_identical
from evenhand.sim.games.architects.rules.payments import gold_to_spend
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import (
    rivals_of,
    seat_after,
    seat_before,
    top_seen_by,
)
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, lowest, members_of, size_of, without_lowest

# A seat is in the race if it lacks at most this many cards more than the seat nearest the end.
_CLOSE_BEHIND = 2
# Roughly the VP that a seat's standing falls by for each card that its wonder lacks.
_VP_A_CARD = 2
_CARDS_A_STEP = 4
_MOST_TOKENS = 12


@inlined
def _observe_race(state: State, rules: Rules, seat: int, seen: Features) -> int:
    """List who leads and how near the end is, and return the urgency."""
    me, own = state.seats[seat], score(state, rules, seat)
    best, nearest, finisher, racing = FAR_BEHIND, UNPAYABLE + 0, 0, 0
    for rival in members_of(rivals_of(rules, seat)):
        lacking = state.seats[rival].lacking
        finisher = rival if lacking < nearest else finisher
        best, nearest = max(best, score(state, rules, rival)), min(nearest, lacking)
    for other in members_of((1 << rules.players) - 1):
        racing += state.seats[other].lacking <= min(nearest, me.lacking) + _CLOSE_BEHIND
    finishers_vp = score(state, rules, finisher) + vp_to_come(state.seats[finisher])
    urgency, lead = urgency_of(min(nearest, me.lacking)), own - best
    note(seen, Time.race, me.lacking, nearest)
    note(seen, Time.crowd, rules.players - 2, urgency, racing - 1)
    weigh(seen, Time.lead, lead, urgency)
    note(seen, Time.lead_gap, urgency, LEAD_GAP + lead)
    note(seen, Time.lead_on_finishing, urgency_of(me.lacking), LEAD_GAP + lead + vp_to_come(me))
    note(seen, Time.lead_over_finisher, urgency_of(nearest), LEAD_GAP + own - finishers_vp)
    return urgency


@inlined
def _observe_time(state: State, rules: Rules, seat: int, urgency: int, seen: Features) -> None:
    wait = seat - max(0, state.mover)
    later_seats = (rules.players - 1 - seat) * rules.finish_round
    note(seen, Time.table, rules.players - 2, wait + rules.players * (wait < 0))
    note(seen, Time.phase, state.phase, state.draws, state.seat == seat)
    note(seen, Time.last_round, state.finished, rules.finish_round, later_seats)
    note(seen, Time.horns, horns_to_go(state, rules), urgency)
    note(seen, Time.centre, (state.decks[CENTRE].size + 3) // _CARDS_A_STEP, urgency)
    if state.waiting:
        repeats = state.agenda[state.waiting - 1].left
        note(seen, Board.firing, 1 + current_ability(state, rules).do, repeats + state.waiting - 2)
    else:
        note(seen, Board.firing)


@inlined
def _observe_wonder(rules: Rules, me: Record, wants: Record, seen: Features) -> None:
    wonder, plan, greys = rules.wonders[me.wonder], me.plan, me.resources
    stage, gold = wonder.stages[wants.stage], gold_to_spend(me)
    different, identical = shortfalls_of(me, plan, greys, gold)
    note(seen, Mine.wonder, wonder.slot, me.built % PLANS)
    note(seen, Mine.costs, plan.different_cost - 1, plan.identical_cost - 1, size_of(me.built))
    note(seen, Mine.short, different, identical, gold)
    note(seen, Mine.greys, size_of(greys), most_different(greys), most_identical(greys))
    weigh(seen, Mine.next_vp, stage.vp, wants.short)
    note(seen, Mine.next_effect, stage.has_effect, wants.short)
    weigh(seen, Mine.vp_left, plan.vp_left, urgency_of(me.lacking))
    abilities.observe_power(rules, me, seen)


@inlined
def _observe_arms(state: State, rules: Rules, seat: int, urgency: int, seen: Features) -> None:
    me, to_go = state.seats[seat], horns_to_go(state, rules)
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    centred = SHIELD_GAP + me.shields
    note(seen, Mine.shields, centred - left.shields, centred - right.shields, to_go - 1)
    weigh(seen, Mine.spoils, net_spoils(rules, me.shields, left.shields, right.shields), to_go)
    own, lefts, rights = lasting_shields(me), lasting_shields(left), lasting_shields(right)
    note(seen, Mine.lasting_shields, SHIELD_GAP + own - lefts, SHIELD_GAP + own - rights)
    weigh(seen, Mine.lasting_spoils, net_spoils(rules, own, lefts, rights), urgency)


@inlined
def _note_top(
    state: State, rules: Rules, seat: int, wants: Record, deck: int, side: Side, seen: Features
) -> None:
    kind = top_seen_by(state, seat, deck) + 0
    use = max(use_of(rules, wants, kind), Use.UNSEEN.value * (state.decks[deck].size > 0))
    note(seen, Board.top, side.value, use, has(state.seats[seat].draw_cards, kind))


@inlined
def _observe_rival(
    state: State, rules: Rules, own_vp: int, rival: int, side: int, seen: Features
) -> None:
    player = state.seats[rival]
    wants = work_out_wants(state, rules, rival)
    weigh(seen, Rival.lead, own_vp - score(state, rules, rival), side)
    weigh(seen, Rival.vp_left, vp_to_come(player), side)
    note(seen, Rival.wonder, side, rules.wonders[player.wonder].slot, size_of(player.built))
    note(seen, Rival.lacking, side, player.lacking, wants.short - 1)
    note(seen, Rival.hand, side, player.held[GOLD], most_different(player.symbols))
    note(seen, Rival.horned, side, player.horned_shields, lasting_shields(player))
    for deck in (rival, seat_before(rules, rival)):
        kind = state.decks[deck].top + 0
        use, draws = use_of(rules, wants, kind), has(player.draw_cards, kind)
        note(seen, Board.top_for_rival, side, use, draws)


@inlined
def _best_far_rival(state: State, rules: Rules, seat: int) -> int:
    rival = best = seat_after(rules, seat_after(rules, seat))
    best_standing = FAR_BEHIND
    for _ in range(rules.players - 3):
        player = state.seats[rival]
        standing = score(state, rules, rival) + vp_to_come(player) - _VP_A_CARD * player.lacking
        best = rival if standing > best_standing else best
        best_standing = max(standing, best_standing)
        rival = seat_after(rules, rival)
    return best


@inlined
def _observe_tokens(state: State, rules: Rules, seat: int, urgency: int, seen: Features) -> None:
    """List the tokens on offer and held. Their number varies, so they follow the fixed features."""
    me, tokens = state.seats[seat], state.face_up
    for _ in range(min(size_of(tokens), _MOST_TOKENS)):
        note(seen, Board.token, rules.token_slots[lowest(tokens)], urgency >> 1)
        tokens = without_lowest(tokens)
    tokens = me.tokens
    for _ in range(min(size_of(tokens), _MOST_TOKENS)):
        note(seen, Mine.token, rules.token_slots[lowest(tokens)], urgency)
        tokens = without_lowest(tokens)
    for side in range(min(rules.players - 1, Side.FAR.value)):
        rival = seat_before(rules, seat) if side == Side.RIGHT else seat_after(rules, seat)
        tokens = state.seats[rival].tokens
        for _ in range(min(size_of(tokens), _MOST_TOKENS)):
            note(seen, Rival.token, side, rules.token_slots[lowest(tokens)], urgency // 3)
            tokens = without_lowest(tokens)


@compiled
def observe(state: State, rules: Rules, seat: int, seen: Features) -> None:
    me, own_vp = state.seats[seat], score(state, rules, seat)
    left, right = seat_after(rules, seat), seat_before(rules, seat)
    urgency, wants = _observe_race(state, rules, seat, seen), work_out_wants(state, rules, seat)
    _observe_time(state, rules, seat, urgency, seen)
    _observe_wonder(rules, me, wants, seen)
    _observe_arms(state, rules, seat, urgency, seen)
    note(seen, Mine.symbols, most_different(me.symbols), urgency)
    note(seen, Mine.cat, side_of_cat(state, rules, seat), urgency)
    abilities.note_rates(me, Mine.rate, urgency, seen)
    _note_top(state, rules, seat, wants, seat, Side.LEFT, seen)
    _note_top(state, rules, seat, wants, right, Side.RIGHT, seen)
    _note_top(state, rules, seat, wants, CENTRE, Side.CENTRE, seen)
    far = _best_far_rival(state, rules, seat) if rules.players > 4 else seat_after(rules, left)
    for side in range(min(rules.players - 1, RIVALS)):
        rival = left if side == Side.LEFT else right if side == Side.RIGHT else far
        _observe_rival(state, rules, own_vp, rival, side, seen)
    _observe_tokens(state, rules, seat, urgency, seen)
    if rules.extended:
        abilities.observe_medals(state, rules, seat, seen)
        abilities.observe_abilities(state, rules, seat, seen)
