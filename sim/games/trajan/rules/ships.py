"""Loading and scoring the three ships."""

from evenhand.sim.core.engine import add_if
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.constants import SHIPS, WILD_COMMODITY, Cargo, Phase
from evenhand.sim.games.trajan.rules.moves import Verb, move_of, with_detail
from evenhand.sim.games.trajan.rules.seaport import display_card
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has, members_of, size_of


@inlined
def load_size(ship: int) -> int:
    return 2 if ship == Cargo.PAIRS else 1


@inlined
def load_of(kind: int, wilds: int) -> int:
    """The move that loads `kind` with `wilds` wilds. For a load of only wilds, `kind` is unused."""
    return with_detail(move_of(Verb.LOAD, kind), wilds)


@inlined
def has_cargo(player: Record) -> bool:
    return player.hand_size + player.held[WILD_COMMODITY] > 0


@inlined
def can_board(player: Record, ship: int) -> bool:
    """Whether the player, who must have some cargo, can make one load for this ship."""
    wilds, holds_a_pair = player.held[WILD_COMMODITY], player.hand_size > size_of(player.hand_kinds)
    return bool(ship != Cargo.PAIRS or holds_a_pair or (wilds > 0 and wilds + player.hand_size > 1))


@inlined
def list_ships(player: Record, moves: Moves) -> None:
    for ship in range(SHIPS):
        add_if(moves, move_of(Verb.BOARD, ship), can_board(player, ship))


@inlined
def board(state: State, ship: int) -> None:
    state.ship, state.loads, state.loaded_kinds = ship, 0, 0
    state.phase = Phase.LOAD.value


@inlined
def kinds_that_fit(player: Record, ship: int, loaded_kinds: int) -> int:
    same = ship == Cargo.IDENTICAL and loaded_kinds != 0
    return player.hand_kinds & (loaded_kinds if same else ~loaded_kinds)


@inlined
def list_loads(state: State, player: Record, moves: Moves) -> None:
    size, wilds = load_size(state.ship), player.held[WILD_COMMODITY]
    add_if(moves, Verb.SAIL.value, state.loads > 0)
    add_if(moves, load_of(0, size), wilds >= size)
    for kind in members_of(kinds_that_fit(player, state.ship, state.loaded_kinds)):
        add_if(moves, load_of(kind, 0), player.hand[kind] >= size)
        add_if(moves, load_of(kind, 1), size > 1 and wilds > 0)


@inlined
def ship_vp(state: State, rules: Rules, ship: int, loads: int) -> int:
    return rules.ships[ship].vp[int(has(state.grey_ships, ship)), loads]


@inlined
def sail(state: State, rules: Rules, player: Record) -> None:
    player.vp_ships += ship_vp(state, rules, state.ship + 0, state.loads)
    state.grey_ships |= 1 << (state.ship + 0)


@inlined
def load(state: State, rules: Rules, player: Record, kind: int, wilds: int) -> None:
    player.held[WILD_COMMODITY] -= wilds
    for _ in range(load_size(state.ship) - wilds):
        display_card(player, kind)
        state.loaded_kinds |= 1 << kind
    state.loads += 1
    if state.loads < rules.ships[state.ship].capacity:
        state.phase = Phase.LOAD.value
    else:
        sail(state, rules, player)
