"""The agenda: a stack of the abilities that have been triggered, and wait to be carried out."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.counts import amount_now
from evenhand.sim.games.architects.rules.abilities.owned import find_owned, new_owned
from evenhand.sim.games.architects.rules.constants import (
    MAX_LISTED,
    MAX_REPEATS,
    UNREAD,
    Do,
    Origin,
    Period,
    Phase,
    Reach,
    When,
)
from evenhand.sim.games.architects.rules.hands import kinds_in
from evenhand.sim.games.architects.rules.seating import (
    decks_in_reach,
    seats_in_reach,
    tokens_remain,
)
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, members_of

# The `cards` argument for a moment that is not about a card.
ANY_CARDS = -1
_NO_DECISION = -1


@inlined
def _earn_extra_draws(state: State, seat: int, ability: Record) -> None:
    if seat == state.mover and state.period != Period.AFTER_BATTLE:
        draws = min(amount_now(state, seat, ability), MAX_REPEATS)
        state.draws += draws
        if draws > 0:
            state.seats[seat].limits_used |= ability.limit


@compiled
def _list_rows(
    state: State, rules: Rules, seat: int, rows: tuple[int, int], when: int, cards: int
) -> None:
    """Put on the agenda a component's abilities that fire at this moment, for one of `cards`."""
    for row in range(rows[0], rows[1]):
        ability = rules.abilities[row]
        if ability.when != when or not (cards == ANY_CARDS or ability.cards & cards):
            continue
        if ability.is_extra_draw:
            _earn_extra_draws(state, seat, ability)
        elif state.listed == MAX_LISTED:
            state.cut_short = True
        else:
            firing = state.agenda[state.waiting]
            firing.ability, firing.seat, firing.left = row, seat, UNREAD
            state.waiting += 1
            state.listed += 1


@compiled
def _list_owned(state: State, rules: Rules, seat: int, when: int, cards: int) -> None:
    owned = new_owned()
    find_owned(state, rules, seat, 1 << when, owned)
    for index in range(owned.size):
        entry = owned.list[index]
        for _ in range(entry.copies):
            _list_rows(state, rules, seat, (entry.first, entry.end), when, cards)


@inlined
def list_moment(state: State, rules: Rules, seat: int, when: When, cards: int) -> None:
    """Put on the agenda all of a seat's abilities that fire at this moment."""
    if has(state.seats[seat].triggers + 0, when.value):
        _list_owned(state, rules, seat, when.value + 0, cards + 0)


@inlined
def list_component(state: State, rules: Rules, seat: int, span: Record, when: When) -> None:
    """Put on the agenda one component's abilities that fire at this moment."""
    if has(span.triggers + 0, when.value):
        rows = span.first + 0, span.end + 0
        _list_rows(state, rules, seat, rows, when.value + 0, ANY_CARDS + 0)


@inlined
def current_ability(state: State, rules: Rules) -> Record:
    """The ability that the open decision is for. There must be one."""
    return rules.abilities[state.agenda[state.waiting - 1].ability]


@inlined
def count_repeat(state: State, rules: Rules) -> None:
    """Use up one repeat of the current ability. Call it before triggering any other."""
    firing = state.agenda[state.waiting - 1]
    firing.left -= 1
    state.seats[firing.seat].limits_used |= rules.abilities[firing.ability].limit
    state.waiting -= firing.left == 0
    state.stacked = state.waiting


@inlined
def _reverse_new_entries(state: State) -> None:
    """Reverse the new entries, so that the first of them is on top."""
    low, high = state.stacked, state.waiting - 1
    while low < high:
        first, last = state.agenda[low], state.agenda[high]
        first.ability, last.ability = last.ability, first.ability
        first.seat, last.seat = last.seat, first.seat
        low, high = low + 1, high - 1


@inlined
def _can_draw(state: State, rules: Rules, seat: int, ability: Record) -> bool:
    for deck in members_of(decks_in_reach(rules, seat, ability.reach + 0)):
        if state.decks[deck].size:
            return True
    return False


@compiled
def _can_move_a_card(state: State, rules: Rules, seat: int, ability: Record) -> bool:
    gives = ability.do == Do.GIVE
    holders = 1 << seat if gives else seats_in_reach(rules, seat, ability.reach + 0)
    for holder in members_of(holders):
        if kinds_in(state.seats[holder].held) & ability.cards:
            return True
    return False


@inlined
def _decision_for(state: State, rules: Rules, seat: int, ability: Record) -> int:
    """The phase in which an ability is carried out, or `_NO_DECISION` if it can do nothing."""
    effect, phase, possible = ability.do, Phase.USE.value, True
    if has(ability.reach + 0, Reach.DISCARDS.value):
        phase, possible = Phase.DISCARD_TO_TAKE.value, kinds_in(state.discards) != 0
    elif effect == Do.DRAW:
        phase = Phase.DECK_TO_SEARCH.value if ability.look else Phase.DRAW.value
        possible = _can_draw(state, rules, seat, ability)
    elif effect == Do.TOKEN:
        phase, possible = Phase.TOKEN.value, tokens_remain(state)
    elif ability.reach:
        phase, possible = Phase.CARD_TO_MOVE.value, _can_move_a_card(state, rules, seat, ability)
    return phase if possible else _NO_DECISION


@compiled
def open_next_ability(state: State, rules: Rules) -> bool:
    """Open the decision of the next ability that has something to do. Return False if none has."""
    _reverse_new_entries(state)
    while state.waiting:
        firing = state.agenda[state.waiting - 1]
        seat, ability = firing.seat + 0, rules.abilities[firing.ability]
        is_new = firing.left == UNREAD
        if is_new:
            amount = amount_now(state, seat, ability)
            is_quantity = ability.do <= Do.HORNS
            firing.left = int(amount != 0) if is_quantity else min(amount, MAX_REPEATS)
        phase = _decision_for(state, rules, seat, ability) if firing.left else _NO_DECISION
        if is_new and firing.left and Origin.WONDER <= ability.origin <= Origin.STAGE:
            state.seats[seat].powers += 1
            state.seats[seat].empty_powers += phase == _NO_DECISION
        if phase != _NO_DECISION:
            state.seat, state.phase = seat, phase
            break
        state.waiting -= 1
    state.stacked = state.waiting
    return bool(state.waiting)
