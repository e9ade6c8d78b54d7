"""What taking a card does: for the taker, and for the neighbour who shares its deck."""

from enum import IntEnum

from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.architects.bots.race import lead_of
from evenhand.sim.games.architects.features import abilities
from evenhand.sim.games.architects.features.fields import LEAD_GAP, SHIELD_GAP, WHOLE, Card, Side
from evenhand.sim.games.architects.features.measures import (
    shortfalls_of,
    side_of_cat,
    side_of_deck,
    spoils_with,
    vp_to_come,
)
from evenhand.sim.games.architects.features.wants import use_of
from evenhand.sim.games.architects.rules.battle import horns_to_go
from evenhand.sim.games.architects.rules.constants import GOLD, NO_CARD, Count, Phase
from evenhand.sim.games.architects.rules.multisets import most_different, with_one_more
from evenhand.sim.games.architects.rules.payments import gold_to_spend
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before, top_seen_by
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, size_of
from evenhand.sim.jit.simd import count_among

# The VP of a battle that an unseen card may start are counted in units of this many.
_VP_A_BATTLE = 4
# Gold's place in a field that otherwise counts the copies held, up to two.
_AS_GOLD = 3


class Chance(IntEnum):
    """What an unseen card may be."""

    GOLD = 0
    GREEN = 1
    TRADE = 2
    BLUE = 3
    RED = 4
    HORNED = 5
    DRAW = 6


@inlined
def _draws_earned(state: State, rules: Rules, me: Record, kind: int) -> int:
    return int(size_of(me.tokens & rules.cards[kind].draw_tokens & ~state.drawn_tokens))


@inlined
def _lead_on_finishing(state: State, rules: Rules, me: Record) -> int:
    return LEAD_GAP + lead_of(state, rules, state.seat + 0) + vp_to_come(me)


@inlined
def _note_resource(state: State, rules: Rules, wants: Record, kind: int, seen: Features) -> None:
    me = state.seats[state.seat]
    greys = with_one_more(me.resources, rules.cards[kind].resource, me.held[kind] + 0)
    different, identical = shortfalls_of(me, me.plan, greys, gold_to_spend(me) + (kind == GOLD))
    wonder, short = rules.wonders[me.wonder], max(0, min(different, identical))
    number = me.plan.different_stage if different <= identical else me.plan.identical_stage
    stage, copies = wonder.stages[number], _AS_GOLD if kind == GOLD else min(2, me.held[kind] + 0)
    note(seen, Card.short, different, identical, kind == GOLD)
    note(seen, Card.fit, copies, most_different(me.resources), size_of(me.built))
    if has(wants.advancing, kind):
        weigh(seen, Card.stage_vp, stage.vp, short)
        if stage.has_effect:
            note(seen, Card.stage_effect, wonder.slot, short)
        if me.plan.is_last:
            note(seen, Card.finishing, _lead_on_finishing(state, rules, me), short)


@inlined
def _note_blue(state: State, rules: Rules, card: Record, seen: Features) -> None:
    seat = state.seat + 0
    cat_vp = rules.cat_vp * (card.cats > 0) * (state.cat != seat)
    weigh(seen, Card.vp, card.vp + card.cats * state.seats[seat].vp_per_cat + cat_vp)
    note(seen, Card.cat_from, side_of_cat(state, rules, seat), card.cats)


@inlined
def _note_red(state: State, rules: Rules, card: Record, seen: Features) -> None:
    seat, to_go = state.seat + 0, horns_to_go(state, rules) - card.horns
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    centred = SHIELD_GAP + state.seats[seat].shields + card.shields
    after = spoils_with(state, rules, seat, card.shields)
    note(seen, Card.shields, centred - left.shields, centred - right.shields, card.horns)
    note(seen, Card.horns_left, to_go, card.horns)
    weigh(seen, Card.spoils_gained, after - spoils_with(state, rules, seat, 0), to_go)
    weigh(seen, Card.battle, after * card.horns if to_go > 0 else after, to_go)


@inlined
def _note_card(state: State, rules: Rules, kind: int, side: int, seen: Features) -> None:
    """List the features of taking a card that the mover can see."""
    me, card = state.seats[state.seat], rules.cards[kind]
    wants = state.wants[state.seat]
    use, draws = use_of(rules, wants, kind), _draws_earned(state, rules, me, kind)
    note(seen, Card.use, use, min(side, Side.FAR.value), state.phase != Phase.TURN_CARD)
    if draws:
        note(seen, Card.draws, use, draws - 1)
    if card.resource or kind == GOLD:
        _note_resource(state, rules, wants, kind, seen)
    elif card.symbol:
        note(seen, Card.symbols, most_different(me.symbols), me.held[kind])
    elif has(rules.blue_cards, kind):
        _note_blue(state, rules, card, seen)
    else:
        _note_red(state, rules, card, seen)
    if rules.extended:
        abilities.note_abilities(state, rules, rules.card_abilities[kind], seen)
        abilities.note_effects(state, rules, abilities.Gain(kind, Count.CARDS.value + 0, 0), seen)


@compiled
def note_card(state: State, rules: Rules, kind: int, seen: Features) -> None:
    """List the features of gaining a card that is not the top of a deck."""
    _note_card(state, rules, kind, Side.FAR.value + 0, seen)


@inlined
def _share(deck: Record, kinds: int) -> int:
    return int(count_among(deck.left, kinds) * (WHOLE / deck.size) + 0.5)


@compiled
def note_unseen(state: State, rules: Rules, deck: Record, seen: Features) -> None:
    """List the chances of what an unseen card may be, by counting what is left in the deck."""
    seat, me = state.seat + 0, state.seats[state.seat]
    wants, horned = state.wants[state.seat], _share(deck, rules.horned_cards)
    advancing = _share(deck, wants.advancing)
    weigh(seen, Card.may_advance, advancing, wants.short - 1, me.plan.is_last)
    if wants.finishing:
        chance = _share(deck, wants.building) * 6 // WHOLE
        note(seen, Card.may_finish, _lead_on_finishing(state, rules, me), chance)
    weigh(seen, Card.may_be, _share(deck, 1 << GOLD), Chance.GOLD.value)
    weigh(seen, Card.may_be, _share(deck, rules.green_cards), Chance.GREEN.value)
    weigh(seen, Card.may_be, _share(deck, wants.trading), Chance.TRADE.value)
    weigh(seen, Card.may_be, _share(deck, rules.blue_cards), Chance.BLUE.value)
    weigh(seen, Card.may_be, _share(deck, rules.red_cards), Chance.RED.value)
    weigh(seen, Card.may_be, horned, Chance.HORNED.value)
    weigh(seen, Card.may_be, _share(deck, me.draw_cards), Chance.DRAW.value)
    if horns_to_go(state, rules) <= 1:
        weigh(seen, Card.may_battle, horned * spoils_with(state, rules, seat, 1) // _VP_A_BATTLE)


@inlined
def _note_denial(state: State, rules: Rules, deck: Record, side: int, seen: Features) -> None:
    """List what taking the top card denies the neighbour, and what it may uncover for them."""
    seat, kind = state.seat + 0, deck.top + 0
    rival = seat_after(rules, seat) if side == Side.LEFT else seat_before(rules, seat)
    player, card = state.seats[rival], rules.cards[kind]
    wants, is_next = state.wants[rival], rival == seat_after(rules, seat)
    use = use_of(rules, wants, kind)
    note(seen, Card.denied, is_next, use, has(player.draw_cards, kind))
    if card.shields:
        vp = spoils_with(state, rules, rival, card.shields) - spoils_with(state, rules, rival, 0)
        weigh(seen, Card.denied_vp, vp, horns_to_go(state, rules) <= card.horns)
    helpful = wants.building | wants.trading | player.draw_cards
    danger = 2 * player.plan.is_last + (wants.short <= 1)
    weigh(seen, Card.uncovered, _share(deck, helpful), is_next, danger)


@inlined
def note_deck(state: State, rules: Rules, number: int, seen: Features) -> None:
    """List the features of taking a deck's top card."""
    seat, deck = state.seat + 0, state.decks[number]
    kind, side = top_seen_by(state, seat, number) + 0, side_of_deck(rules, seat, number)
    note(seen, Card.source, side, kind == NO_CARD, deck.size - 1)
    if kind == NO_CARD:
        note_unseen(state, rules, deck, seen)
    else:
        if side < Side.FAR:
            _note_denial(state, rules, deck, side, seen)
        _note_card(state, rules, kind, side, seen)
