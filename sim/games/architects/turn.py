"""What each move does, and how a turn and the game end."""

from evenhand.sim.core.bits import lowest, without_lowest
from evenhand.sim.core.jit import Record, compiled, inlined
from evenhand.sim.games.architects.battle import fight
from evenhand.sim.games.architects.layout import (
    CENTRE,
    FAMILY,
    FIRST_RESOURCE,
    FIRST_SYMBOL,
    GOLD,
    Effect,
    Phase,
)
from evenhand.sim.games.architects.moves import (
    Action,
    action_of,
    cards_of,
    doubled_of,
    gold_of,
    mixed_of,
    target_of,
)
from evenhand.sim.games.architects.payments import can_trade, note_shortfalls, within_reach
from evenhand.sim.games.architects.piles import bury, count_out, dig, reveal
from evenhand.sim.games.architects.table import seat_after, tokens_remain
from evenhand.sim.games.architects.tally import with_one_more, with_only
from evenhand.sim.games.architects.tokens import draw_token, earn_draws, gain_token, refill_tokens


@inlined
def start_turn(state: Record, seat: int) -> None:
    state.seat = seat
    state.turn += 1
    state.phase = Phase.TURN_CARD
    state.draws = state.drawn_tokens = state.double_gold_used = state.any_resources_used = 0
    state.centre_seen_by |= int(state.cat == seat) << seat


@inlined
def _pass_play(state: Record, rules: Record) -> None:
    following = seat_after(rules, state.seat)
    wonder_ends_it = state.finished and (following == 0 or not rules.finish_round)
    if wonder_ends_it or state.cards_left == 0:
        state.over = True
    else:
        start_turn(state, following)


@inlined
def _end_turn(state: Record, rules: Record) -> None:
    if state.horns >= rules.conflict_tokens:
        state.phase = Phase.BATTLE
    else:
        _pass_play(state, rules)


@inlined
def _next_step(state: Record, rules: Record) -> None:
    player = state.seats[state.seat]
    note_shortfalls(player)
    if state.phase == Phase.LEFT_CARD:
        state.phase = Phase.RIGHT_CARD
    elif within_reach(player) | can_trade(state, rules, player) | (state.draws > 0):
        state.phase = Phase.NEXT_STEP
    else:
        _end_turn(state, rules)


@inlined
def _gain_card(state: Record, rules: Record, deck: int, kind: int) -> None:
    """All that follows from taking a card. Adding zeros is quicker than asking its colour."""
    player, card = state.seats[state.seat], rules.cards[kind]
    held = player.held[kind] + 0
    player.held[kind] = held + 1
    player.resources = with_one_more(player.resources, card.resource, held)
    player.symbols = with_one_more(player.symbols, card.symbol, held)
    player.vp += card.vp + card.cats * player.vp_per_cat
    player.blue_vp += card.vp
    player.cats += card.cats
    player.shields += card.shields
    player.horned_shields += card.horned_shields
    player.taken_from[deck] += 1
    state.cat = state.seat + 0 if card.cats else state.cat
    state.horns += card.horns
    state.cards_left -= 1
    earn_draws(state, player, card.draw_tokens)


@inlined
def _take_top(state: Record, rules: Record, number: int) -> None:
    deck = state.decks[number]
    kind = deck.top + 0
    reveal(deck)
    count_out(deck, kind)
    state.draws -= state.phase == Phase.NEXT_STEP
    state.centre_seen_by *= number != CENTRE
    _gain_card(state, rules, number, kind)


@inlined
def _discard(player: Record, first_kind: int, tally: int, cards: int) -> int:
    """Discard cards of one family, and return its new tally."""
    while cards:
        kind = lowest(cards) % FAMILY
        player.held[first_kind + kind] -= 1
        tally = with_only(tally, kind, player.held[first_kind + kind] + 0)
        cards = without_lowest(cards)
    return tally


@inlined
def _build(state: Record, rules: Record, move: int) -> int:
    """Pay for a stage and raise it. Returns the effect that it fires."""
    player, number = state.seats[state.seat], target_of(move)
    wonder = rules.wonders[player.wonder]
    player.resources = _discard(player, FIRST_RESOURCE, player.resources, cards_of(move))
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
    effect: int = wonder.stages[number].effect
    return effect


@inlined
def _fire(state: Record, rules: Record, effect: int) -> bool:
    """Start a wonder's effect. Returns whether it opened a decision."""
    if effect == Effect.TAKE_ANY:
        state.phase = Phase.ANY_CARD
    elif effect == Effect.TAKE_TOKEN and tokens_remain(state):
        state.phase = Phase.TOKEN
    elif effect == Effect.TAKE_CENTRE:
        state.phase = Phase.CENTRE_CARD
    elif effect == Effect.SEARCH_SIDE:
        state.phase = Phase.SIDE_TO_SEARCH
    elif effect == Effect.TAKE_SIDES:
        state.phase = Phase.LEFT_CARD
    elif effect == Effect.SHIELDS:
        player = state.seats[state.seat]
        player.shields += rules.wonders[player.wonder].shields
    note_shortfalls(state.seats[state.seat])
    return bool(state.phase != Phase.NEXT_STEP)


@inlined
def _take_token(state: Record, rules: Record, move: int) -> None:
    token = target_of(move) if action_of(move) == Action.TOKEN else draw_token(state)
    state.face_up &= ~(1 << token)
    state.supply &= ~(1 << token)
    state.last_token = token
    gain_token(state.seats[state.seat], rules, token)
    refill_tokens(state, rules)


@inlined
def _search(state: Record, rules: Record, number: int) -> None:
    deck = state.decks[number]
    state.searched = number
    state.seen_count = min(deck.size, rules.wonders[state.seats[state.seat].wonder].look)
    state.seen[0] = deck.top
    for index in range(1, state.seen_count):
        state.seen[index] = dig(deck)
    state.phase = Phase.CARD_TO_KEEP


@inlined
def _keep(state: Record, rules: Record, kind: int) -> None:
    deck = state.decks[state.searched]
    kept = False
    for index in range(state.seen_count):
        if state.seen[index] == kind and not kept:
            kept = True
        else:
            bury(deck, state.seen[index] + 0)
    state.seen_count = 0
    count_out(deck, kind)
    reveal(deck)
    _gain_card(state, rules, state.searched, kind)


@compiled
def _apply_other(state: Record, rules: Record, move: int) -> bool:
    """Apply a move that is not a plain take. Returns whether it settled what comes next."""
    action, player = action_of(move), state.seats[state.seat]
    if action == Action.BUILD:
        return _fire(state, rules, _build(state, rules, move))
    if action == Action.TRADE:
        player.symbols = _discard(player, FIRST_SYMBOL, player.symbols, cards_of(move))
        state.phase = Phase.TOKEN
    elif action == Action.TOKEN or action == Action.BLIND_TOKEN:
        _take_token(state, rules, move)
        return False
    elif action == Action.SEARCH:
        _search(state, rules, target_of(move))
    elif action == Action.KEEP:
        _keep(state, rules, target_of(move))
        return False
    elif state.phase == Phase.BATTLE:
        fight(state, rules)
        _pass_play(state, rules)
    elif state.phase == Phase.NEXT_STEP:
        _end_turn(state, rules)
    else:
        return False  # there was nothing to take
    return True


@inlined
def apply_move(state: Record, rules: Record, move: int) -> None:
    if action_of(move) == Action.TAKE:
        _take_top(state, rules, target_of(move))
    elif _apply_other(state, rules, move):
        return
    _next_step(state, rules)
