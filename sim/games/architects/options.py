"""The legal moves of each decision."""

from evenhand.sim.core.bits import lowest, without_lowest
from evenhand.sim.core.engine import add_move
from evenhand.sim.core.jit import Record, compiled, inlined
from evenhand.sim.games.architects.layout import CENTRE, Phase
from evenhand.sim.games.architects.moves import PASS, Action, move_of
from evenhand.sim.games.architects.payments import (
    can_trade,
    list_builds,
    list_trades,
    must_build,
    within_reach,
)
from evenhand.sim.games.architects.table import left_deck, right_deck


@inlined
def _list_deck(state: Record, action: Action, deck: int, moves: Record) -> None:
    """List a deck unless it is empty."""
    moves.list[moves.count] = move_of(action, deck)
    moves.count += state.decks[deck].size > 0


@inlined
def _list_three_decks(state: Record, rules: Record, moves: Record) -> None:
    decks = left_deck(state), right_deck(state, rules), CENTRE
    left, right, centre = state.decks[decks[0]], state.decks[decks[1]], state.decks[CENTRE]
    if min(left.size, right.size, centre.size) > 0:
        # The usual case. Knowing where each move goes lets the processor run ahead.
        for deck in decks:
            add_move(moves, move_of(Action.TAKE, deck))
    else:
        for deck in decks:
            _list_deck(state, Action.TAKE, deck, moves)


@compiled
def _list_steps(state: Record, rules: Record, moves: Record) -> None:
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
def _list_tokens(state: Record, rules: Record, moves: Record) -> None:
    tokens = state.face_up
    while tokens:
        token = lowest(tokens)
        add_move(moves, move_of(Action.TOKEN, token))
        tokens &= ~rules.tokens[token].copies
    if state.stack.size:
        add_move(moves, move_of(Action.BLIND_TOKEN, 0))


@inlined
def _list_cards_seen(state: Record, moves: Record) -> None:
    kinds = 0
    for index in range(state.seen_count):
        kinds |= 1 << state.seen[index]
    while kinds:
        add_move(moves, move_of(Action.KEEP, lowest(kinds)))
        kinds = without_lowest(kinds)


@compiled
def _list_effect(state: Record, rules: Record, moves: Record) -> None:
    phase = state.phase
    if phase == Phase.TOKEN:
        _list_tokens(state, rules, moves)
    elif phase == Phase.ANY_CARD:
        for deck in range(rules.players):
            _list_deck(state, Action.TAKE, deck, moves)
        _list_deck(state, Action.TAKE, CENTRE, moves)
    elif phase == Phase.SIDE_TO_SEARCH:
        _list_deck(state, Action.SEARCH, left_deck(state), moves)
        _list_deck(state, Action.SEARCH, right_deck(state, rules), moves)
    elif phase == Phase.CARD_TO_KEEP:
        _list_cards_seen(state, moves)
    elif phase == Phase.CENTRE_CARD:
        _list_deck(state, Action.TAKE, CENTRE, moves)
    elif phase == Phase.LEFT_CARD:
        _list_deck(state, Action.TAKE, left_deck(state), moves)
    elif phase == Phase.RIGHT_CARD:
        _list_deck(state, Action.TAKE, right_deck(state, rules), moves)


@inlined
def list_moves(state: Record, rules: Record, moves: Record) -> None:
    moves.count = 0
    if state.phase == Phase.TURN_CARD:
        _list_three_decks(state, rules, moves)
    elif state.phase == Phase.NEXT_STEP:
        _list_steps(state, rules, moves)
    else:
        _list_effect(state, rules, moves)
    if moves.count == 0:  # nothing to take, or a battle to fight
        add_move(moves, PASS)
