"""What each move does at once, as far as the mover can know."""

from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.architects.bots.race import lead_of
from evenhand.sim.games.architects.features import abilities
from evenhand.sim.games.architects.features.cards import note_card, note_deck, note_unseen
from evenhand.sim.games.architects.features.fields import LEAD_GAP, SHIELD_GAP, WHOLE, Act
from evenhand.sim.games.architects.features.measures import (
    shortfalls_of,
    side_of_seat,
    urgency_of,
    vp_to_come,
)
from evenhand.sim.games.architects.features.wants import advancing_greys, use_of, work_out_wants
from evenhand.sim.games.architects.rules.abilities.agenda import current_ability
from evenhand.sim.games.architects.rules.abilities.counts import amount_now
from evenhand.sim.games.architects.rules.constants import CENTRE, NO_CARD, Count, Do
from evenhand.sim.games.architects.rules.moves import (
    Action,
    action_of,
    cards_of,
    doubled_of,
    gold_of,
    mixed_of,
    seat_of,
    target_of,
)
from evenhand.sim.games.architects.rules.multisets import most_different, most_identical, without
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls, within_reach
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before, top_seen_by
from evenhand.sim.games.architects.rules.tokens import vp_on_taking
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of, size_of


@inlined
def _note_leftovers(state: State, rules: Rules, plan: Record, move: int, seen: Features) -> None:
    """List how well the cards left after a payment, and those in view, fit the next stage."""
    seat, me = state.seat + 0, state.seats[state.seat]
    greys, gold = without(me.resources, cards_of(move)), gold_to_spend(me) - gold_of(move)
    shorts = shortfalls_of(me, plan, greys, gold)
    advancing, in_view = advancing_greys(rules, me, greys, shorts), 0
    for deck in (seat, seat_before(rules, seat), CENTRE):
        in_view += has(advancing, top_seen_by(state, seat, deck) + 0)
    note(seen, Act.short_after, shorts[0], shorts[1], gold)
    note(seen, Act.greys_after, size_of(greys), most_different(greys), most_identical(greys))
    note(seen, Act.fitting_tops, in_view, min(shorts))


@inlined
def _note_build(state: State, rules: Rules, move: int, seen: Features) -> None:
    me, number = state.seats[state.seat], target_of(move)
    wonder = rules.wonders[me.wonder]
    stage, plan = wonder.stages[number], wonder.plans[me.built | 1 << number]
    weigh(seen, Act.vp, stage.vp)
    note(seen, Act.stage, wonder.slot, number)
    note(seen, Act.stage_kind, stage.cost - 1, stage.identical, stage.has_effect)
    note(seen, Act.helped_by, doubled_of(move), mixed_of(move), gold_of(move))
    if plan.open:
        _note_leftovers(state, rules, plan, move, seen)
    else:
        lead = lead_of(state, rules, state.seat + 0) + vp_to_come(me)
        note(seen, Act.finishing, LEAD_GAP + lead, state.draws)
    if rules.extended:
        gain = abilities.Gain(NO_CARD + 0, Count.STAGES.value + 0, cards_of(move))
        abilities.note_abilities(state, rules, stage.abilities, seen)
        abilities.note_effects(state, rules, gain, seen)


@inlined
def _note_token(state: State, rules: Rules, number: int, seen: Features) -> None:
    token, slot = rules.tokens[number], rules.token_slots[number]
    seat, me = state.seat + 0, state.seats[state.seat]
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    lacking, denied = me.lacking, 0
    for rival in range(rules.players):
        lacking = min(lacking, state.seats[rival].lacking)
        denied = max(denied, vp_on_taking(state.seats[rival], token) * (rival != seat))
    note(seen, Act.token, slot)
    note(seen, Act.token_when, slot, urgency_of(lacking))
    weigh(seen, Act.vp, vp_on_taking(me, token))
    weigh(seen, Act.denied_vp, denied)
    abilities.note_rates(token, Act.rate, urgency_of(lacking), seen)
    if token.shields:
        centred = SHIELD_GAP + me.shields + token.shields
        note(seen, Act.shields, centred - left.shields, centred - right.shields)
    if (token.double_gold or token.any_resources) and me.plan.open:
        gold, may_mix = gold_to_spend(me), me.any_resources + token.any_resources > 0
        doublings = me.double_gold + token.double_gold
        different, identical = shortfalls(me.plan, me.resources, gold, doublings, may_mix)
        note(seen, Act.short_after, different, identical, gold)
    abilities.note_abilities(state, rules, token.abilities, seen)


@inlined
def _note_blind_token(state: State, rules: Rules, seen: Features) -> None:
    tokens, vp = state.supply & ~state.face_up, 0
    count = size_of(tokens)
    for number in members_of(tokens):
        weigh(seen, Act.blind_token, max(1, WHOLE // count), rules.token_slots[number])
        vp += vp_on_taking(state.seats[state.seat], rules.tokens[number])
    weigh(seen, Act.vp, (vp + count // 2) // count)


@inlined
def _note_card_moved(state: State, rules: Rules, other: int, kind: int, seen: Features) -> None:
    seat, effect = state.seat + 0, current_ability(state, rules).do + 0
    which = effect - Do.STEAL.value
    is_ahead = score(state, rules, other) > score(state, rules, seat)
    wants = work_out_wants(state, rules, seat if effect == Do.GIVE else other)
    note(seen, Act.victim, which, side_of_seat(rules, seat, other), is_ahead)
    note(seen, Act.victim_loses, which, use_of(rules, wants, kind))
    if effect == Do.STEAL:
        note_card(state, rules, kind, seen)
    elif effect == Do.GIVE or other == seat:
        weigh(seen, Act.vp, -rules.cards[kind].vp)
    else:
        weigh(seen, Act.denied_vp, rules.cards[kind].vp)


@compiled
def _observe_other(state: State, rules: Rules, move: int, seen: Features) -> None:
    me, action, target = state.seats[state.seat], action_of(move), target_of(move)
    note(seen, Act.action, action, state.phase)
    if action == Action.BUILD:
        _note_build(state, rules, move, seen)
    elif action == Action.TRADE:
        left = without(me.symbols, cards_of(move))
        note(seen, Act.symbols_after, most_different(left), most_identical(left))
    elif action == Action.TOKEN:
        _note_token(state, rules, target, seen)
    elif action == Action.BLIND_TOKEN:
        _note_blind_token(state, rules, seen)
    elif action == Action.SEARCH:
        note_unseen(state, rules, state.decks[target], seen)
        note_deck(state, rules, target, seen)
    elif action == Action.KEEP:
        note_card(state, rules, target, seen)
    elif action == Action.USE:
        ability = current_ability(state, rules)
        weigh(seen, Act.fires, amount_now(state, state.seat + 0, ability), ability.do)
    elif action == Action.CHOOSE:
        _note_card_moved(state, rules, seat_of(move), target, seen)
    else:
        note(seen, Act.passing, state.draws, within_reach(me), state.finished)


@inlined
def observe_move(state: State, rules: Rules, move: int, seen: Features) -> None:
    if action_of(move) == Action.TAKE:
        note_deck(state, rules, target_of(move), seen)
    else:
        _observe_other(state, rules, move, seen)
