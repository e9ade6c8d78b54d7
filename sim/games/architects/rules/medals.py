"""Medals: where they lie, and who claims them."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.core.rng import STREAM, Key, below, seed
from evenhand.sim.games.architects.rules.abilities.agenda import list_component
from evenhand.sim.games.architects.rules.abilities.counts import meets
from evenhand.sim.games.architects.rules.abilities.standing import refresh
from evenhand.sim.games.architects.rules.constants import Origin, When
from evenhand.sim.games.architects.rules.draw_piles import nth_member
from evenhand.sim.games.architects.rules.seating import seat_after
from evenhand.sim.jit import compiled, inlined, local
from evenhand.sim.jit.bits import members_of, size_of

_new_stream = local(STREAM)


@inlined
def lay_medals(state: State, rules: Rules, key: Key) -> None:
    """Lay one medal between each seat and the next, and then the medals that are open to all."""
    stream, box = _new_stream(), (1 << rules.medal_count) - 1
    seed(stream, key)
    for place in range(min(rules.players + rules.open_medals, rules.medal_count)):
        unlaid = box & ~state.medals_left
        medal = 1 << nth_member(unlaid, below(stream, size_of(unlaid)))
        state.medals_left |= medal
        for seat in range(rules.players):
            if place >= rules.players or seat == place or seat == seat_after(rules, place):
                state.seats[seat].medals_in_reach |= medal


@compiled
def claim_medals(state: State, rules: Rules, seat: int, claimable: int) -> None:
    player, claimed = state.seats[seat], True
    while claimed:  # one medal may meet another's goal
        claimed = False
        for number in members_of(state.medals_left & player.medals_in_reach & claimable):
            medal = rules.medals[number]
            if meets(state, seat, medal.needs):
                state.medals_left &= ~(1 << number)
                player.medals |= 1 << number
                player.triggers |= medal.abilities.triggers
                player.vp += medal.vp
                player.earned_vp[Origin.MEDAL.value] += medal.vp
                refresh(state, rules)
                list_component(state, rules, seat, medal.abilities, When.GAINED)
                claimed = True
