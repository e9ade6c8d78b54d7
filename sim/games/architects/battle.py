"""Battles between neighbours."""

from evenhand.sim.core.bits import lowest, without_lowest
from evenhand.sim.core.jit import Record, compiled, inlined
from evenhand.sim.games.architects.table import seat_after, seat_before


@inlined
def spoils(players: int, shields: int, rival_shields: int) -> int:
    """Military tokens won from one rival. With two players a rout counts twice."""
    rout = (players == 2) & (shields >= 2) & (shields >= 2 * rival_shields)
    return int(shields > rival_shields) + int(rout)


@compiled
def fight(state: Record, rules: Record) -> None:
    players = rules.players
    for seat in range(players):
        player = state.seats[seat]
        left, right = state.seats[seat_after(rules, seat)], state.seats[seat_before(rules, seat)]
        won = spoils(players, player.shields, left.shields)
        if players > 2:
            won += spoils(players, player.shields, right.shields)
        player.military += won
        player.vp += won * (rules.military_vp + player.vp_per_military)
    for seat in range(players):
        _discard_horned(state.seats[seat], rules)
    state.horns = 0
    state.battles += 1


@inlined
def _discard_horned(player: Record, rules: Record) -> None:
    player.shields -= player.horned_shields
    player.horned_shields = 0
    kinds = rules.horned_cards
    while kinds:
        player.held[lowest(kinds)] = 0
        kinds = without_lowest(kinds)
