"""Battles between neighbours."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.standing import refresh
from evenhand.sim.games.architects.rules.abilities.triggers import on_spoils
from evenhand.sim.games.architects.rules.constants import Period
from evenhand.sim.games.architects.rules.seating import seat_after, seat_before
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of


@inlined
def spoils(players: int, shields: int, rival_shields: int) -> int:
    """Military tokens won from one rival. With two players a rout counts twice."""
    rout = (players == 2) & (shields >= 2) & (shields >= 2 * rival_shields)
    return int(shields > rival_shields) + int(rout)


@inlined
def _win_tokens(state: State, rules: Rules, seat: int) -> None:
    player, players = state.seats[seat], rules.players
    left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
    won, lost = spoils(players, player.shields, left.shields), int(left.shields > player.shields)
    if players > 2:
        won += spoils(players, player.shields, right.shields)
        lost += right.shields > player.shields
    player.battle_tokens, player.defeats = won, lost
    player.military += won
    player.vp += won * (rules.military_vp + player.vp_per_military)


@inlined
def _discard_horned(state: State, rules: Rules, player: Record) -> None:
    player.shields -= player.horned_shields
    player.horned_shields = 0
    for kind in members_of(rules.horned_cards):
        if rules.extended:
            state.discards[kind] += player.held[kind]
        player.held[kind] = 0


@compiled
def fight(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        _win_tokens(state, rules, seat)
    if rules.extended:
        state.period = Period.AFTER_BATTLE
        on_spoils(state, rules)
    for seat in range(rules.players):
        if not state.seats[seat].standing.keeps_horned:
            _discard_horned(state, rules, state.seats[seat])
    state.horns = 0
    state.battles += 1
    if rules.extended:
        refresh(state, rules)


@inlined
def horns_to_go(state: State, rules: Rules) -> int:
    return rules.conflict_tokens - state.horns
