"""Time: laps reveal demands, and a quarter ends with those demands and an election."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules.constants import NEEDS, Phase
from evenhand.sim.games.trajan.rules.demands import meet_demands
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.games.trajan.rules.forum import clear_forum, fill_forum
from evenhand.sim.games.trajan.rules.military import supply_provinces
from evenhand.sim.games.trajan.rules.senate import (
    award_bonus_tiles,
    hold_election,
    open_bonus_tiles,
    return_discs,
)
from evenhand.sim.games.trajan.rules.sowing import start_turn
from evenhand.sim.jit import compiled, inlined


@inlined
def steps_in_quarter(state: State, rules: Rules) -> int:
    return (rules.rounds - state.round) * rules.lap - state.steps


@inlined
def quarters_after(state: State, rules: Rules) -> int:
    return rules.quarters - 1 - state.quarter


@inlined
def _last_lap_waits(state: State, rules: Rules) -> bool:
    """Whether the game's last lap must wait for the last seat's move, to give equal turns."""
    is_last_lap = quarters_after(state, rules) == 0 and state.round == rules.rounds - 1
    return bool(rules.equal_turns and is_last_lap and state.turn % rules.players != 0)


@inlined
def end_turn(state: State, rules: Rules) -> None:
    """Resolve the laps completed, stopping at a quarter's end; then the next seat plays."""
    while state.steps >= rules.lap:
        if _last_lap_waits(state, rules):
            state.steps = rules.lap
            break
        state.steps -= rules.lap
        state.round += 1
        if state.round == rules.rounds:
            state.phase = Phase.QUARTER_END.value
            return
        if state.demand_bag.size > rules.demands_removed:
            state.demands[draw(state.demand_bag)] += 1
    start_turn(state, state.turn % rules.players)


@compiled
def _next_quarter(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        state.seats[seat].tile_votes = 0
    for need in range(NEEDS):
        state.demands[need] = 0
    clear_forum(state)
    state.round = 0
    state.quarter += 1
    state.over = state.quarter == rules.quarters
    # The discs' final places break ties, so return them at the end only to rank by the election.
    if not state.over or rules.election_breaks_ties:
        return_discs(state, rules)
    if not state.over:
        fill_forum(state, rules)
        open_bonus_tiles(state)
        state.grey_ships = 0
        supply_provinces(state, rules)


@compiled
def end_quarter(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        meet_demands(state, rules, state.seats[seat])
    hold_election(state, rules)
    if state.open_bonus:
        state.seat = state.ranking[0]
        state.phase = Phase.BONUS_TILE.value
    else:
        _next_quarter(state, rules)


@compiled
def choose_bonus_tile(state: State, rules: Rules, tile: int) -> None:
    award_bonus_tiles(state, rules, tile)
    _next_quarter(state, rules)
