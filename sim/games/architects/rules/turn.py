"""What each move does, and how a turn and the game end.

Rules are `extended` if they have medals, reshuffling, or abilities beyond those of the published
game. Other rules take a quicker path, which skips that work.
"""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.abilities.agenda import count_repeat, open_next_ability
from evenhand.sim.games.architects.rules.abilities.effects import (
    keep,
    move_card,
    search,
    use_ability,
)
from evenhand.sim.games.architects.rules.abilities.standing import refresh
from evenhand.sim.games.architects.rules.abilities.triggers import (
    on_card_taken,
    on_stage,
    on_token,
    on_turn_start,
)
from evenhand.sim.games.architects.rules.battle import fight
from evenhand.sim.games.architects.rules.constants import (
    FIRST_RESOURCE,
    FIRST_SYMBOL,
    GOLD,
    Period,
    Phase,
)
from evenhand.sim.games.architects.rules.hands import (
    count_from_deck,
    prepare_to_spend,
    restock_centre,
    spend,
    take_card,
)
from evenhand.sim.games.architects.rules.moves import (
    Action,
    action_of,
    cards_of,
    doubled_of,
    gold_of,
    mixed_of,
    seat_of,
    target_of,
)
from evenhand.sim.games.architects.rules.payments import can_trade, note_shortfalls, within_reach
from evenhand.sim.games.architects.rules.seating import seat_after
from evenhand.sim.games.architects.rules.tokens import (
    draw_token,
    earn_draws,
    gain_token,
    refill_tokens,
)
from evenhand.sim.jit import compiled, inlined


@inlined
def reset_turn(state: State, seat: int) -> None:
    state.seat = state.mover = seat
    state.turn += 1
    state.draws = state.drawn_tokens = 0
    state.double_gold_used = state.any_resources_used = state.listed = 0


@inlined
def ask_for_card(state: State) -> None:
    state.phase = Phase.TURN_CARD
    state.centre_seen_by |= int(state.cat == state.mover) << state.mover


@inlined
def _is_over(state: State, rules: Rules, ends_round: bool) -> bool:
    wonder_ends_it = state.finished and (ends_round or not rules.finish_round)
    return bool(wonder_ends_it or state.cards_left == 0)


@inlined
def _has_step(state: State, rules: Rules) -> bool:
    player = state.seats[state.seat]
    note_shortfalls(player)
    return bool(within_reach(player) | can_trade(state, rules, player) | (state.draws > 0))


@inlined
def _close_turn(state: State, rules: Rules) -> None:
    """End the game, or start the next turn. Only extended rules use this."""
    restock_centre(state, rules)
    player, following = state.seats[state.mover], state.mover
    again = player.extra_turns > 0
    player.extra_turns -= again
    if not again:
        following = seat_after(rules, state.mover)
    state.over = _is_over(state, rules, following == 0 and not again)
    state.cut_short = not state.over and state.turn == rules.last_turn
    if not (state.over or state.cut_short):
        _start_turn(state, rules, following)


@compiled
def _start_turn(state: State, rules: Rules, seat: int) -> None:
    reset_turn(state, seat)
    state.seats[seat].turns += 1
    state.period = Period.TURN_START
    on_turn_start(state, rules)


@compiled
def proceed(state: State, rules: Rules) -> None:
    """Go on to the next decision under extended rules, by way of any abilities on the agenda."""
    while not (state.over or state.cut_short):
        if state.waiting and open_next_ability(state, rules):
            return
        state.seat = max(0, state.mover)
        if state.period == Period.SETUP:
            _start_turn(state, rules, state.seat + 0)
        elif state.period == Period.TURN_START:
            state.period = Period.STEPS
            state.centre_seen_by |= int(state.seats[state.seat].standing.sees_centre) << state.mover
            ask_for_card(state)
            return
        elif state.period == Period.STEPS and _has_step(state, rules):
            state.phase = Phase.NEXT_STEP
            return
        elif state.period != Period.AFTER_BATTLE and state.horns >= rules.conflict_tokens:
            state.phase = Phase.BATTLE
            return
        else:
            _close_turn(state, rules)
    state.over = True


@inlined
def _pass_play(state: State, rules: Rules) -> None:
    following = seat_after(rules, state.seat)
    if _is_over(state, rules, following == 0):
        state.over = True
    else:
        reset_turn(state, following)
        ask_for_card(state)


@inlined
def _end_turn(state: State, rules: Rules) -> None:
    if state.horns >= rules.conflict_tokens:
        state.phase = Phase.BATTLE
    else:
        _pass_play(state, rules)


@inlined
def _take_top(state: State, rules: Rules, number: int, is_mover: bool) -> int:
    kind = state.decks[number].top + 0
    count_from_deck(state, number, kind)
    state.draws -= state.phase == Phase.NEXT_STEP
    take_card(state, rules, number, kind, is_mover)
    return kind


@inlined
def _draw(state: State, rules: Rules, number: int) -> None:
    kind = _take_top(state, rules, number, state.seat == state.mover)
    if state.waiting:
        count_repeat(state, rules)
    if rules.extended:
        on_card_taken(state, rules, kind)


@inlined
def _build(state: State, rules: Rules, move: int) -> None:
    player, number = state.seats[state.seat], target_of(move)
    wonder = rules.wonders[player.wonder]
    if rules.extended:
        prepare_to_spend(state, FIRST_RESOURCE + 0, cards_of(move), gold_of(move))
    player.resources = spend(player, FIRST_RESOURCE, player.resources, cards_of(move))
    player.held[GOLD] -= gold_of(move)
    state.double_gold_used += doubled_of(move)
    state.any_resources_used += mixed_of(move)
    player.built |= 1 << number
    player.plan = wonder.plans[player.built]
    finished = player.plan.open == 0
    player.vp += wonder.stages[number].vp + player.vp_if_finished * finished
    player.stage_vp += wonder.stages[number].vp
    state.finished |= finished
    earn_draws(state, player, rules.stage_draw_tokens)
    note_shortfalls(player)
    on_stage(state, rules, wonder, wonder.stages[number])


@inlined
def _trade(state: State, rules: Rules, move: int) -> None:
    player = state.seats[state.seat]
    player.symbols = spend(player, FIRST_SYMBOL, player.symbols, cards_of(move))
    if rules.extended:
        prepare_to_spend(state, FIRST_SYMBOL + 0, cards_of(move), gold_of(move))
        refresh(state, rules)
    state.phase = Phase.TOKEN


@inlined
def _take_token(state: State, rules: Rules, move: int) -> None:
    token = target_of(move) if action_of(move) == Action.TOKEN else draw_token(state)
    state.face_up &= ~(1 << token)
    state.supply &= ~(1 << token)
    state.last_token = token
    gain_token(state.seats[state.seat], rules, token)
    refill_tokens(state, rules)
    if state.waiting:
        count_repeat(state, rules)
    if rules.extended:
        on_token(state, rules, state.seat + 0, token)


@inlined
def _pass(state: State, rules: Rules) -> bool:
    if state.waiting:
        state.agenda[state.waiting - 1].left = 0
    elif state.phase == Phase.BATTLE:
        fight(state, rules)
        if not rules.extended:
            _pass_play(state, rules)
            return True
    elif state.phase == Phase.NEXT_STEP:
        if not rules.extended:
            _end_turn(state, rules)
            return True
        state.period = Period.TURN_END
    return False


@inlined
def _carry_out(state: State, rules: Rules, move: int) -> bool:
    """Carry out a move, and return whether that has already opened the next decision."""
    action = action_of(move)
    if action == Action.BUILD:
        _build(state, rules, move)
    elif action == Action.TRADE:
        _trade(state, rules, move)
    elif action == Action.TOKEN or action == Action.BLIND_TOKEN:
        _take_token(state, rules, move)
    elif action == Action.TAKE:
        _draw(state, rules, target_of(move))
    elif action == Action.SEARCH:
        search(state, rules, target_of(move))
    elif action == Action.KEEP:
        keep(state, rules, target_of(move))
    elif action == Action.USE:
        use_ability(state, rules)
    elif action == Action.CHOOSE:
        move_card(state, rules, seat_of(move), target_of(move))
    else:
        return _pass(state, rules)
    return action == Action.TRADE or action == Action.SEARCH


@inlined
def _next_step(state: State, rules: Rules) -> None:
    if _has_step(state, rules):
        state.phase = Phase.NEXT_STEP
    else:
        _end_turn(state, rules)


@compiled
def _apply_any(state: State, rules: Rules, move: int) -> None:
    """Apply any move. `_carry_out` is inlined in both branches, so each copy is specialised."""
    if rules.extended:
        if not _carry_out(state, rules, move):
            proceed(state, rules)
    elif not (
        _carry_out(state, rules, move) or (state.waiting and open_next_ability(state, rules))
    ):
        _next_step(state, rules)


@inlined
def apply_move(state: State, rules: Rules, move: int) -> None:
    if (action_of(move) ^ Action.TAKE.value) | state.waiting | rules.extended == 0:
        # The fast path, found with one test: a TAKE under plain rules, with no ability waiting.
        _take_top(state, rules, target_of(move), True)
        _next_step(state, rules)
    else:
        _apply_any(state, rules, move)
