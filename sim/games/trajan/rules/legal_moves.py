"""The legal moves of each decision."""

from evenhand.sim.core.engine import add_if, add_move
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.agenda import list_extra_actions
from evenhand.sim.games.trajan.rules.constants import ACTIONS, Phase
from evenhand.sim.games.trajan.rules.construction import list_construction
from evenhand.sim.games.trajan.rules.military import list_military
from evenhand.sim.games.trajan.rules.moves import PASS, Verb, add_each
from evenhand.sim.games.trajan.rules.seaport import (
    can_take,
    list_discards,
    list_displays,
    list_piles,
)
from evenhand.sim.games.trajan.rules.senate import can_advance
from evenhand.sim.games.trajan.rules.setup import first_stacks
from evenhand.sim.games.trajan.rules.ships import has_cargo, list_loads, list_ships
from evenhand.sim.games.trajan.rules.sowing import list_colours, list_trays
from evenhand.sim.games.trajan.rules.tiles import list_effects, stacks_on_offer
from evenhand.sim.jit import Record, inlined


@inlined
def _list_seaport(state: State, player: Record, moves: Moves) -> None:
    add_if(moves, Verb.DRAW.value, state.deck.size > 0)
    add_if(moves, Verb.TAKE.value, can_take(state))
    add_if(moves, Verb.DISPLAY.value, player.hand_size > 0)
    add_if(moves, Verb.SHIP.value, has_cargo(player))


@inlined
def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    player, phase = state.seats[state.seat], state.phase
    moves.count = 0
    add_if(moves, PASS, phase < ACTIONS)
    if phase == Phase.TRAY:
        list_trays(player, moves)
    elif phase == Phase.SOW:
        list_colours(state, Verb.DROP, moves)
    elif phase == Phase.SEAPORT:
        _list_seaport(state, player, moves)
    elif phase == Phase.FORUM:
        add_each(moves, Verb.FORUM_TILE, state.forum_kinds)
    elif phase == Phase.MILITARY:
        list_military(rules, player, moves)
    elif phase == Phase.SENATE:
        add_if(moves, Verb.ADVANCE.value, can_advance(rules, player))
    elif phase == Phase.TRAJAN:
        add_each(moves, Verb.TRAJAN_TILE, stacks_on_offer(state, player))
    elif phase == Phase.CONSTRUCTION:
        list_construction(player, moves)
    elif phase == Phase.EFFECT:
        list_effects(state, rules, player, moves)
    elif phase == Phase.EXTRA_ACTION:
        list_extra_actions(state, player, moves)
    elif phase == Phase.DISCARD:
        list_discards(player, moves)
    elif phase == Phase.PILE:
        list_piles(state, moves)
    elif phase == Phase.DISPLAY:
        list_displays(state, player, moves)
    elif phase == Phase.SHIP:
        list_ships(player, moves)
    elif phase == Phase.LOAD:
        list_loads(state, player, moves)
    elif phase == Phase.PROVINCE:
        add_each(moves, Verb.MARCH_TO, rules.borders[player.leader])
    elif phase == Phase.SPACE:
        add_each(moves, Verb.BUILD_ON, player.reach)
    elif phase == Phase.QUARTER_END:
        add_move(moves, Verb.END_QUARTER.value)
    elif phase == Phase.BONUS_TILE:
        add_each(moves, Verb.BONUS_TILE, state.open_bonus)
    elif phase == Phase.FIRST_MARKER:
        list_colours(state, Verb.FIRST_MARKER, moves)
    elif phase == Phase.FIRST_CARD:
        add_if(moves, Verb.FROM_DECK.value, state.deck.size > 0)
        list_piles(state, moves)
    else:
        add_each(moves, Verb.FIRST_TILE, first_stacks(state))
