"""The legal moves of each decision."""

from evenhand.sim.core.engine import add_if, add_move
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.architects.rules.abilities.agenda import current_ability
from evenhand.sim.games.architects.rules.constants import CENTRE, Do, Phase, Reach
from evenhand.sim.games.architects.rules.hands import kinds_in
from evenhand.sim.games.architects.rules.moves import PASS, Action, move_of, with_seat, with_target
from evenhand.sim.games.architects.rules.payments import (
    can_trade,
    list_builds,
    list_trades,
    must_build,
    within_reach,
)
from evenhand.sim.games.architects.rules.seating import left_deck, right_deck, seats_in_reach
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, lowest, members_of


@inlined
def _list_deck(state: State, action: Action, deck: int, moves: Moves) -> None:
    add_if(moves, move_of(action, deck), state.decks[deck].size > 0)


@inlined
def _list_three_decks(state: State, rules: Rules, moves: Moves) -> None:
    decks = left_deck(state), right_deck(state, rules), CENTRE
    left, right, centre = state.decks[decks[0]], state.decks[decks[1]], state.decks[CENTRE]
    if min(left.size, right.size, centre.size) > 0:
        # The usual case. It is quicker, since each move has a fixed place in the list.
        for deck in decks:
            add_move(moves, move_of(Action.TAKE, deck))
    else:
        for deck in decks:
            _list_deck(state, Action.TAKE, deck, moves)


@compiled
def _list_steps(state: State, rules: Rules, moves: Moves) -> None:
    player = state.seats[state.seat]
    compulsory = False
    if within_reach(player):
        list_builds(state, rules, moves)
        compulsory = must_build(rules, moves)
    if can_trade(state, rules, player):
        list_trades(rules, player, moves)
        compulsory = True
    if state.draws:
        _list_three_decks(state, rules, moves)
    if not compulsory:
        add_move(moves, PASS)


@inlined
def _list_tokens(state: State, rules: Rules, moves: Moves) -> None:
    tokens = state.face_up
    while tokens:
        token = lowest(tokens)
        add_move(moves, move_of(Action.TOKEN, token))
        tokens &= ~rules.tokens[token].copies
    if state.stack.size:
        add_move(moves, move_of(Action.BLIND_TOKEN, 0))


@inlined
def _list_kinds(move: int, kinds: int, moves: Moves) -> None:
    """List a move once for each of these cards, as its target."""
    for kind in members_of(kinds):
        add_move(moves, with_target(move, kind))


@inlined
def _cards_seen(state: State) -> int:
    kinds = 0
    for index in range(state.seen_count):
        kinds |= 1 << state.seen[index]
    return kinds


@inlined
def _list_decks(state: State, rules: Rules, action: Action, reach: int, moves: Moves) -> None:
    if has(reach, Reach.FAR.value):
        for deck in range(rules.players):
            _list_deck(state, action, deck, moves)
    else:
        if has(reach, Reach.LEFT.value):
            _list_deck(state, action, left_deck(state), moves)
        if has(reach, Reach.RIGHT.value):
            _list_deck(state, action, right_deck(state, rules), moves)
    if has(reach, Reach.CENTRE.value):
        _list_deck(state, action, CENTRE, moves)


@compiled
def _list_cards_to_move(state: State, rules: Rules, ability: Record, moves: Moves) -> None:
    for other in members_of(seats_in_reach(rules, state.seat + 0, ability.reach + 0)):
        holder = state.seats[state.seat + 0 if ability.do == Do.GIVE else other]
        move = with_seat(move_of(Action.CHOOSE, 0), other)
        _list_kinds(move, kinds_in(holder.held) & ability.cards, moves)


@compiled
def _list_for_token_or_ability(state: State, rules: Rules, moves: Moves) -> None:
    phase = state.phase
    if phase == Phase.TOKEN:
        _list_tokens(state, rules, moves)
    elif phase == Phase.CARD_TO_KEEP:
        _list_kinds(move_of(Action.KEEP, 0), _cards_seen(state), moves)
        return
    if not state.waiting:
        return
    ability = current_ability(state, rules)
    if phase == Phase.DRAW or phase == Phase.DECK_TO_SEARCH:
        action = Action.TAKE if phase == Phase.DRAW else Action.SEARCH
        _list_decks(state, rules, action, ability.reach + 0, moves)
    elif phase == Phase.USE:
        add_move(moves, move_of(Action.USE, 0))
    elif phase == Phase.DISCARD_TO_TAKE:
        _list_kinds(move_of(Action.KEEP, 0), kinds_in(state.discards), moves)
    elif phase == Phase.CARD_TO_MOVE:
        _list_cards_to_move(state, rules, ability, moves)
    if ability.optional:
        add_move(moves, PASS)


@inlined
def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    moves.count = 0
    if state.phase == Phase.TURN_CARD:
        _list_three_decks(state, rules, moves)
    elif state.phase == Phase.NEXT_STEP:
        _list_steps(state, rules, moves)
    else:
        _list_for_token_or_ability(state, rules, moves)
    if moves.count == 0:  # nothing to take, or a battle to fight
        add_move(moves, PASS)
