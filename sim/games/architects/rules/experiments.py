"""What experiments do to a game. An item is a kind of token; a piece is one copy."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.triggers import on_token
from evenhand.sim.games.architects.rules.constants import Period
from evenhand.sim.games.architects.rules.draw_piles import count_out, nth_member, put_back
from evenhand.sim.games.architects.rules.moves import Action, move_of
from evenhand.sim.games.architects.rules.payments import note_shortfalls
from evenhand.sim.games.architects.rules.tokens import gain_token, kinds_of, refill_tokens
from evenhand.sim.games.architects.rules.turn import proceed
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import has, lowest, size_of, without_lowest


@inlined
def in_supply(state: State, rules: Rules) -> int:
    return kinds_of(rules, state.supply)


@inlined
def _copy_of(state: State, rules: Rules, kind: int, preferred: int) -> int:
    """A copy from the supply, among the preferred tokens if possible. There must be one."""
    tokens = state.supply
    while rules.tokens[lowest(tokens)].kind != kind:
        tokens = without_lowest(tokens)
    copies = state.supply & rules.tokens[lowest(tokens)].copies
    return lowest(copies & preferred if copies & preferred else copies)


@inlined
def _pull_from_stack(stack: Record, token: int) -> None:
    place = 0
    while stack.pieces[place] != token:
        place += 1
    stack.face_down -= 1
    stack.pieces[place] = stack.pieces[stack.face_down]
    count_out(stack, token)


@compiled
def withdraw(state: State, rules: Rules, kind: int) -> int:
    token = _copy_of(state, rules, kind, state.supply)
    if not has(state.face_up, token):
        _pull_from_stack(state.stack, token)
    state.face_up &= ~(1 << token)
    state.supply &= ~(1 << token)
    refill_tokens(state, rules)
    return token


@compiled
def grant(state: State, rules: Rules, seat: int, token: int) -> None:
    gain_token(state.seats[seat], rules, token)
    note_shortfalls(state.seats[seat])
    if rules.extended:
        if state.period == Period.STEPS:  # the turn's card is still to be taken
            state.period = Period.TURN_START
        on_token(state, rules, seat, token)
        proceed(state, rules)


@inlined
def add_vp(state: State, rules: Rules, seat: int, vp: int) -> None:
    state.seats[seat].vp += vp
    state.seats[seat].seat_vp += vp


@compiled
def arrange_pick(state: State, rules: Rules, kind: int, luck: int) -> int:
    token, stack = _copy_of(state, rules, kind, state.face_up), state.stack
    if not has(state.face_up, token):
        _pull_from_stack(stack, token)
        if state.face_up:  # a random face-up token makes room
            other = nth_member(state.face_up, luck % size_of(state.face_up))
            state.face_up &= ~(1 << other)
            put_back(stack, other)
            stack.size += 1
            stack.left[other] += 1
        state.face_up |= 1 << token
    return move_of(Action.TOKEN, token)
