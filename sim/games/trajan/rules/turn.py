"""What each move does, and which decision follows it."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.trajan.rules import (
    construction,
    military,
    quarter,
    seaport,
    setup,
    ships,
    sowing,
)
from evenhand.sim.games.trajan.rules.agenda import begin_action, open_next_task, spend
from evenhand.sim.games.trajan.rules.constants import ACTIONS, Phase
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.games.trajan.rules.forum import take_forum_tile
from evenhand.sim.games.trajan.rules.moves import PASS, Verb, detail_of, target_of, verb_of
from evenhand.sim.games.trajan.rules.senate import advance
from evenhand.sim.games.trajan.rules.tiles import place_tile, take_top, use_effect
from evenhand.sim.jit import Record, inlined


@inlined
def _do(state: State, rules: Rules, player: Record, move: int) -> None:
    verb, target = verb_of(move), target_of(move)
    if verb == Verb.EMPTY_TRAY:
        sowing.empty_tray(state, player, target)
        sowing.continue_sowing(state, rules, player)
    elif verb == Verb.DROP:
        sowing.drop(state, player, target)
        sowing.continue_sowing(state, rules, player)
    elif verb == Verb.USE_EFFECT:
        use_effect(state, rules, player, target)
    elif verb == Verb.SPEND:
        spend(state, rules, player, target)
    elif verb == Verb.DRAW:
        seaport.draw_to_discard(state, rules, player)
    elif verb == Verb.DISCARD:
        seaport.discard(player, target, state.piles[detail_of(move)])
    elif verb == Verb.TAKE:
        state.phase = Phase.PILE.value
    elif verb == Verb.TAKE_FROM:
        seaport.take_from(state, player, state.piles[target])
    elif verb == Verb.DISPLAY:
        seaport.begin_display(state)
    elif verb == Verb.LAY_DOWN:
        seaport.lay_down(state, rules, player, target)
    elif verb == Verb.STOP_LAYING:
        seaport.stop_laying(state, player)
    elif verb == Verb.SHIP:
        state.phase = Phase.SHIP.value
    elif verb == Verb.BOARD:
        ships.board(state, target)
    elif verb == Verb.LOAD:
        ships.load(state, rules, player, target, detail_of(move))
    elif verb == Verb.SAIL:
        ships.sail(state, rules, player)
    elif verb == Verb.FORUM_TILE:
        take_forum_tile(state, player, target)
    elif verb == Verb.ENLIST:
        military.enlist(player, 1)
    elif verb == Verb.MARCH:
        state.phase = Phase.PROVINCE.value
    elif verb == Verb.MARCH_TO:
        military.march_to(state, player, target)
    elif verb == Verb.STATION:
        military.station(state, rules, player)
    elif verb == Verb.ADVANCE:
        advance(state, rules, player)
    elif verb == Verb.TRAJAN_TILE:
        place_tile(player, take_top(state, target))
    elif verb == Verb.HIRE:
        construction.hire(player, 1)
    elif verb == Verb.BUILD:
        state.phase = Phase.SPACE.value
    elif verb == Verb.BUILD_ON:
        construction.build_on(state, rules, player, target)
    elif verb == Verb.END_QUARTER:
        quarter.end_quarter(state, rules)
    elif verb == Verb.BONUS_TILE:
        quarter.choose_bonus_tile(state, rules, target)
    elif verb == Verb.FIRST_MARKER:
        setup.place_first_marker(state, rules, player, target)
    elif verb == Verb.FROM_DECK:
        seaport.gain_card(player, draw(state.deck))
    elif verb == Verb.FIRST_TILE:
        setup.place_first_tile(state, player, target)


@inlined
def apply_move(state: State, rules: Rules, move: int) -> None:
    player = state.seats[state.seat]
    if state.phase < ACTIONS and move != PASS:
        begin_action(state, player)
    state.phase = Phase.RESOLVED.value
    _do(state, rules, player, move)
    if state.phase != Phase.RESOLVED or state.over:
        return
    if state.turn == 0:
        state.setup_step += 1
        setup.continue_setup(state, rules)
    elif not open_next_task(state, player):
        quarter.end_turn(state, rules)
