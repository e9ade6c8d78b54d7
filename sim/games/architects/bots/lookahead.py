"""Whether a card or a token wins in this turn, or does harm, as far as the mover can see."""

from typing import NamedTuple

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.counts import amount_now
from evenhand.sim.games.architects.rules.battle import spoils
from evenhand.sim.games.architects.rules.constants import (
    CENTRE,
    FIRST_SYMBOL,
    GOLD,
    NO_CARD,
    Do,
    When,
)
from evenhand.sim.games.architects.rules.hands import kinds_in
from evenhand.sim.games.architects.rules.multisets import with_one_more
from evenhand.sim.games.architects.rules.payments import gold_to_spend, shortfalls
from evenhand.sim.games.architects.rules.scoring import score
from evenhand.sim.games.architects.rules.seating import (
    left_deck,
    right_deck,
    seat_after,
    seat_before,
    top_seen_by,
)
from evenhand.sim.games.architects.rules.tokens import vp_on_taking
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import lowest, members_of


class Gain(NamedTuple):
    """What a token would add to the mover."""

    vp: int
    shields: int
    vp_per_military: int
    double_gold: int
    any_resources: int
    tokens: int  # the token itself, as a set


@inlined
def _no_gain() -> Gain:
    return Gain(0, 0, 0, 0, 0, 0)


@inlined
def _final_vp(player: Record, token: Record) -> int:
    """What a token adds to the score of a seat that finishes in this turn."""
    return vp_on_taking(player, token) + token.vp_if_finished * (player.plan.open != 0)


@inlined
def _last_effect(state: State, rules: Rules, tokens: int) -> tuple[int, int]:
    """The VP and the shields that the wonder's power is sure to add, with these tokens on offer."""
    player, vp, shields = state.seats[state.seat], 0, 0
    wonder = rules.wonders[player.wonder]
    if not wonder.stages[lowest(player.plan.open)].star:
        return 0, 0
    for row in range(wonder.abilities.first, wonder.abilities.end):
        ability = rules.abilities[row]
        amount = amount_now(state, state.seat + 0, ability) if ability.when == When.STARRED else 0
        if ability.do == Do.SHIELDS:
            shields += amount
        elif ability.do == Do.TOKEN and amount > 0:
            for token in members_of(tokens):
                vp = max(vp, _final_vp(player, rules.tokens[token]))
    return vp, shields


@inlined
def _can_finish(state: State, gain: Gain, card: int) -> bool:
    player = state.seats[state.seat]
    plan, resources = player.plan, player.resources
    if plan.open == 0:
        return True
    if plan.cost_left > min(plan.different_cost, plan.identical_cost):  # more than one stage
        return False
    if card < FIRST_SYMBOL:
        resources = with_one_more(resources, 1 << card, player.held[card] + 0)
    gold = gold_to_spend(player) + (card == GOLD)
    doublings = max(0, player.double_gold + gain.double_gold - state.double_gold_used)
    may_mix = player.any_resources + gain.any_resources > state.any_resources_used
    return min(shortfalls(plan, resources, gold, doublings, may_mix)) <= 0


@inlined
def _tokens_won(state: State, rules: Rules, seat: int, more_shields: int) -> int:
    """The military tokens that a seat would win now, if the mover had so many more shields."""
    own, won = state.seats[seat].shields + more_shields * (seat == state.seat), 0
    neighbours = seat_after(rules, seat), seat_before(rules, seat)
    for side in range(min(2, rules.players - 1)):
        rival = neighbours[side]
        theirs = state.seats[rival].shields + more_shields * (rival == state.seat)
        won += spoils(rules.players, own, theirs)
    return won


@inlined
def _score_after(state: State, rules: Rules, seat: int, tokens_won: int) -> int:
    each = rules.military_vp + state.seats[seat].vp_per_military
    return score(state, rules, seat) + tokens_won * each


@compiled
def _wins(state: State, rules: Rules, gain: Gain, card: int) -> bool:
    """Whether the mover wins in this turn with `gain` and `card`, which may be `NO_CARD`."""
    ends_at_once = not rules.finish_round or state.seat == rules.players - 1
    if state.seat != state.mover or not ends_at_once or not _can_finish(state, gain, card):
        return False
    player, vp, shields, horns = state.seats[state.seat], gain.vp, gain.shields, state.horns + 0
    if card != NO_CARD:
        vp += rules.cards[card].vp
        shields += rules.cards[card].shields
        horns += rules.cards[card].horns
    if player.plan.open:
        effect_vp, effect_shields = _last_effect(state, rules, state.face_up & ~gain.tokens)
        vp += player.plan.vp_left + player.vp_if_finished + effect_vp
        shields += effect_shields
    is_battle = horns >= rules.conflict_tokens
    won = _tokens_won(state, rules, state.seat + 0, shields) if is_battle else 0
    own = _score_after(state, rules, state.seat + 0, won) + vp + won * gain.vp_per_military
    for seat in range(rules.players):
        won = _tokens_won(state, rules, seat, shields) if is_battle else 0
        # A finished wonder wins a tie.
        if seat != state.seat and _score_after(state, rules, seat, won) > own:
            return False
    return True


@inlined
def is_nearly_finished(player: Record) -> bool:
    """Whether one card might finish the wonder: a quick test that is necessary, not sufficient."""
    return player.lacking <= 1 + player.double_gold


@inlined
def wins_from_deck(state: State, rules: Rules, deck: int) -> bool:
    card = top_seen_by(state, state.seat, deck)
    return card != NO_CARD and _wins(state, rules, _no_gain(), card)


@compiled
def wins_with_token(state: State, rules: Rules, number: int) -> bool:
    """Whether taking the token wins at once, or with a card that an extra draw can take."""
    token = rules.tokens[number]
    gain = Gain(
        _final_vp(state.seats[state.seat], token),
        token.shields + 0,
        token.vp_per_military + 0,
        token.double_gold + 0,
        token.any_resources + 0,
        1 << number,
    )
    wins = _wins(state, rules, gain, NO_CARD)
    if state.draws:
        for deck in (left_deck(state), right_deck(state, rules), CENTRE):
            wins |= _wins(state, rules, gain, top_seen_by(state, state.seat, deck))
    return wins


@inlined
def _harms(state: State, rules: Rules, card: int) -> bool:
    """Whether a card finishes the wonder without a win, or starts a battle that favours a rival."""
    nothing = _no_gain()
    if state.seats[state.seat].plan.open and _can_finish(state, nothing, card):
        return not _wins(state, rules, nothing, card)
    if not state.horns < rules.conflict_tokens <= state.horns + rules.cards[card].horns:
        return False
    shields, most = rules.cards[card].shields + 0, 0
    for seat in range(rules.players):
        most = max(most, _tokens_won(state, rules, seat, shields))
    return most > _tokens_won(state, rules, state.seat + 0, shields)


@inlined
def could_harm(state: State, rules: Rules, deck: int) -> bool:
    """Whether any card that may be on top of the deck harms the mover."""
    seen = top_seen_by(state, state.seat, deck)
    for kind in members_of(kinds_in(state.decks[deck].left) if seen == NO_CARD else 1 << seen):
        if _harms(state, rules, kind):
            return True
    return False
