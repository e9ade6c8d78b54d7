"""Features of abilities and medals, by moment and action, so that invented ones have them too."""

from typing import Any, NamedTuple

from evenhand.sim.core.network.features import note, weigh
from evenhand.sim.core.records import Features, Rules, State
from evenhand.sim.games.architects.features.fields import Act, Mine, Rate
from evenhand.sim.games.architects.rules.abilities.counts import count_of
from evenhand.sim.games.architects.rules.abilities.owned import ANY_MOMENT, find_owned, new_owned
from evenhand.sim.games.architects.rules.constants import FAMILY, NO_CARD, Count, Do, When
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of, size_of

# No more abilities or medals than this are listed at once, so that the features have room.
_MOST_LISTED = 12
_OUT_OF_REACH = 9


class Gain(NamedTuple):
    """What a move gains: a card, or else (with `NO_CARD`) one more of the count `counted`."""

    card: int
    counted: int
    # The multiset of grey cards that the move spends.
    spent: int


@inlined
def _growth(state: State, rules: Rules, seat: int, count: Record, gain: Gain) -> int:
    """How much a count would grow."""
    growth = int(count.kind == gain.counted)
    if count.kind == Count.CARDS:
        growth = int(has(count.cards + 0, gain.card))
        for card in members_of(gain.spent):
            growth -= has(count.cards + 0, card % FAMILY)
    elif gain.card != NO_CARD:
        card = rules.cards[gain.card]
        if count.kind == Count.CAT_ICONS:
            growth += card.cats
        elif count.kind == Count.SHIELDS:
            growth += card.shields
        elif count.kind == Count.CAT and card.cats and state.cat != seat:
            growth += 1
    return growth


@compiled
def _steps_to(state: State, rules: Rules, seat: int, medal: Record, gain: Gain) -> int:
    steps = 0
    for index in range(medal.needs.size):
        need = medal.needs.counts[index]
        have = 0 if need.kind == Count.BATTLE_TOKENS else count_of(state, seat, need)
        steps += max(0, need.least - have - _growth(state, rules, seat, need, gain))
    return steps


@inlined
def _no_gain() -> Gain:
    return Gain(NO_CARD + 0, Count.ONE.value + 0, 0)


@compiled
def _rivals_steps(state: State, rules: Rules, seat: int, number: int) -> int:
    fewest = _OUT_OF_REACH
    for rival in range(rules.players):
        if rival != seat and has(state.seats[rival].medals_in_reach + 0, number):
            fewest = min(fewest, _steps_to(state, rules, rival, rules.medals[number], _no_gain()))
    return fewest


@compiled
def observe_medals(state: State, rules: Rules, seat: int, seen: Features) -> None:
    for number in members_of(state.medals_left & state.seats[seat].medals_in_reach):
        medal = rules.medals[number]
        steps = _steps_to(state, rules, seat, medal, _no_gain())
        note(seen, Mine.medal, medal.slot, steps)
        weigh(seen, Mine.medal_race, medal.vp, steps, _rivals_steps(state, rules, seat, number))


@compiled
def _note_medals(state: State, rules: Rules, seat: int, gain: Gain, seen: Features) -> None:
    for number in members_of(state.medals_left & state.seats[seat].medals_in_reach):
        medal = rules.medals[number]
        before = _steps_to(state, rules, seat, medal, _no_gain())
        after = _steps_to(state, rules, seat, medal, gain)
        if after != before:
            note(seen, Act.medal, after, _rivals_steps(state, rules, seat, number), after > before)
            weigh(seen, Act.medal_vp, medal.vp * (before - after), after)


@inlined
def _response_to(state: State, rules: Rules, seat: int, ability: Record, gain: Gain) -> int:
    """How much more an owned ability would give after a gain, by firing or by counting more."""
    fires = ability.when == When.TAKE and has(ability.cards + 0, gain.card)
    fires |= ability.when == When.BUILD and gain.counted == Count.STAGES
    fires |= ability.when == When.TOKEN and gain.counted == Count.TOKENS
    if fires:
        is_used = state.seats[seat].limits_used & ability.limit
        return 0 if is_used else int(ability.amount * count_of(state, seat, ability.per))
    if ability.per.kind == Count.ONE:
        return 0
    return int(ability.amount * _growth(state, rules, seat, ability.per, gain))


@compiled
def note_effects(state: State, rules: Rules, gain: Gain, seen: Features) -> None:
    """List what a gain does for the mover's own abilities and medals."""
    seat, owned, listed = state.seat + 0, new_owned(), 0
    find_owned(state, rules, seat, ANY_MOMENT + 0, owned)
    for index in range(owned.size):
        entry = owned.list[index]
        for row in range(entry.first, entry.end):
            ability = rules.abilities[row]
            amount = _response_to(state, rules, seat, ability, gain) * entry.copies
            if amount and listed < _MOST_LISTED:
                listed += 1
                weigh(seen, Act.fires, amount, ability.do)
                weigh(seen, Act.vp, amount * (ability.do == Do.VP))
    _note_medals(state, rules, seat, gain, seen)


@compiled
def note_abilities(state: State, rules: Rules, span: Record, seen: Features) -> None:
    """List the abilities of a component that a move would gain."""
    for row in range(span.first + 0, min(span.end + 0, span.first + _MOST_LISTED)):
        ability = rules.abilities[row]
        amount = ability.amount * count_of(state, state.seat + 0, ability.per)
        at_once = ability.when == When.ALWAYS or ability.when == When.GAINED
        weigh(seen, Act.ability, ability.amount, ability.when, ability.do)
        weigh(seen, Act.ability_per, ability.amount, ability.per.kind, ability.do == Do.VP)
        weigh(seen, Act.vp, amount * (at_once and ability.do == Do.VP))


@compiled
def observe_abilities(state: State, rules: Rules, seat: int, seen: Features) -> None:
    owned, listed = new_owned(), 0
    find_owned(state, rules, seat, ANY_MOMENT + 0, owned)
    for index in range(owned.size):
        entry = owned.list[index]
        for row in range(entry.first, min(entry.end, entry.first + _MOST_LISTED - listed)):
            ability, listed = rules.abilities[row], listed + 1
            if ability.when != When.STARRED:  # `observe_power` lists the starred ones
                weigh(seen, Mine.ability, ability.amount * entry.copies, ability.when, ability.do)


@inlined
def observe_power(rules: Rules, player: Record, seen: Features) -> None:
    """List how many starred effects the wonder has left, under its first ability's action."""
    wonder = rules.wonders[player.wonder]
    ability = rules.abilities[wonder.abilities.first]
    times = size_of(wonder.starred & ~player.built) * (ability.when == When.STARRED)
    times *= (wonder.abilities.end + 0) - (wonder.abilities.first + 0)
    weigh(seen, Mine.ability, times, When.STARRED.value, ability.do)


@inlined
def note_rates(holder: Record, field: Any, urgency: int, seen: Features) -> None:
    """List the rates of `holder`: one token, or a seat, which has the sums over its tokens."""
    when = urgency >> 1
    weigh(seen, field, size_of(holder.draw_cards), Rate.DRAWS.value, when)
    weigh(seen, field, holder.double_gold, Rate.DOUBLE_GOLD.value, when)
    weigh(seen, field, holder.any_resources, Rate.ANY_RESOURCES.value, when)
    weigh(seen, field, holder.vp_if_finished, Rate.FINISHING.value, when)
    weigh(seen, field, holder.vp_per_cat, Rate.CATS.value, when)
    weigh(seen, field, holder.vp_per_military, Rate.MILITARY.value, when)
    weigh(seen, field, holder.vp_per_token, Rate.TOKENS.value, when)
