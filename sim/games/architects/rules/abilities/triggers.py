"""The moments of play at which medals are claimed and abilities are put on the agenda."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.agenda import (
    ANY_CARDS,
    list_component,
    list_moment,
)
from evenhand.sim.games.architects.rules.abilities.standing import refresh
from evenhand.sim.games.architects.rules.constants import When
from evenhand.sim.games.architects.rules.hands import restock_centre
from evenhand.sim.games.architects.rules.medals import claim_medals
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.jit import Record, compiled, inlined


@compiled
def _update_and_claim(state: State, rules: Rules, seat: int) -> None:
    note_shortfalls(state.seats[seat])
    refresh(state, rules)
    if seat == state.mover and state.medals_left:
        claim_medals(state, rules, seat, ~rules.battle_medals)


@inlined
def on_setup(state: State, rules: Rules) -> None:
    refresh(state, rules)
    for seat in range(rules.players):
        list_moment(state, rules, seat, When.SETUP, ANY_CARDS)


@inlined
def on_turn_start(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.seats[seat].limits_used &= ~rules.turn_limits
    _update_and_claim(state, rules, state.mover)
    list_moment(state, rules, state.mover, When.TURN_START, ANY_CARDS)


@compiled
def on_card_gained(state: State, rules: Rules, seat: int, kind: int) -> None:
    state.seats[seat].triggers |= rules.card_abilities[kind].triggers
    _update_and_claim(state, rules, seat)
    list_component(state, rules, seat, rules.card_abilities[kind], When.GAINED)


@compiled
def on_card_taken(state: State, rules: Rules, kind: int) -> None:
    restock_centre(state, rules)
    on_card_gained(state, rules, state.seat + 0, kind)
    list_moment(state, rules, state.seat + 0, When.TAKE, 1 << kind)


@compiled
def on_token(state: State, rules: Rules, seat: int, token: int) -> None:
    _update_and_claim(state, rules, seat)
    list_component(state, rules, seat, rules.tokens[token].abilities, When.GAINED)
    list_moment(state, rules, seat, When.TOKEN, ANY_CARDS)


@inlined
def on_stage(state: State, rules: Rules, wonder: Record, stage: Record) -> None:
    seat = state.seat + 0
    if rules.extended:
        player = state.seats[seat]
        player.triggers |= stage.abilities.triggers
        player.limits_used |= player.standing.discount_limits
        _update_and_claim(state, rules, seat)
        list_component(state, rules, seat, stage.abilities, When.GAINED)
        list_moment(state, rules, seat, When.BUILD, ANY_CARDS)
        if stage.star:
            list_moment(state, rules, seat, When.STARRED, ANY_CARDS)
    elif stage.star:  # under plain rules, only a wonder has starred abilities
        list_component(state, rules, seat, wonder.abilities, When.STARRED)


@compiled
def on_spoils(state: State, rules: Rules) -> None:
    """Claim battle medals and trigger battle abilities, before horned cards are discarded."""
    refresh(state, rules)
    for step in range(rules.players):
        claim_medals(state, rules, (state.mover + step) % rules.players, rules.battle_medals)
    for step in range(rules.players):
        seat = (state.mover + step) % rules.players
        player = state.seats[seat]
        # With two players a rout wins two tokens from one neighbour.
        for _ in range(min(player.battle_tokens + 0, rules.players - 1)):
            list_moment(state, rules, seat, When.BATTLE_WON, ANY_CARDS)
        for _ in range(player.defeats):
            list_moment(state, rules, seat, When.BATTLE_LOST, ANY_CARDS)
