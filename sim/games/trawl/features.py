"""What a bot that teaches itself Trawl is told. sim/core/network/features.py explains fields."""

from evenhand.sim.core.jit import Record, inlined
from evenhand.sim.core.network.features import Fields, amounts, cases, note, weigh
from evenhand.sim.games.trawl.play import DIE, MAX_LURES, Move, score

FIELDS = Fields(version=1)
View = FIELDS.group(
    "view", rounds_left=cases(12), boat=cases(DIE + 1, 8), catch=amounts(30), lead=amounts(40)
)
Act = FIELDS.group("move", kind=cases(3), lure_fish=amounts(DIE), lure_vp=amounts(12))


@inlined
def observe(state: Record, rules: Record, seat: int, seen: Record) -> None:
    boat, best_rival = rules.boats[state.seats[seat].boat], -(1 << 62)
    for rival in range(rules.players):
        if rival != seat:
            best_rival = max(best_rival, score(state, rules, rival))
    note(seen, View.rounds_left, rules.rounds - 1 - (state.turn - 1) // rules.players)
    note(seen, View.boat, boat.tears, state.seats[seat].fish_a_cast)
    weigh(seen, View.catch, state.trip.catch * (state.seat == seat))
    weigh(seen, View.lead, score(state, rules, seat) - best_rival)


@inlined
def observe_move(state: Record, rules: Record, move: int, seen: Record) -> None:
    note(seen, Act.kind, 0 if move < MAX_LURES else 1 + (move == Move.SAIL_HOME))
    if move < MAX_LURES:
        weigh(seen, Act.lure_fish, rules.lures[move].fish)
        weigh(seen, Act.lure_vp, rules.lures[move].vp)
