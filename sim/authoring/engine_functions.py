"""The engine's functions for an authored game. Each calls a hook, and checks what it did.

An error here starts with the name of the author's function that is at fault.
"""

from enum import IntEnum
from typing import Any

from evenhand.sim.authoring import helpers, hooks
from evenhand.sim.authoring.card_observation import list_card_features, list_card_numbers
from evenhand.sim.authoring.deck_records import redraw_decks, set_up_decks
from evenhand.sim.authoring.observation import list_features, list_numbers
from evenhand.sim.authoring.redrawing import redraw_secrets
from evenhand.sim.authoring.simultaneous import choose, forget_choices, start_choosing
from evenhand.sim.core.engine import NOT_PICKING
from evenhand.sim.core.outcome import TIE_BREAKS, win_share
from evenhand.sim.core.records import Bot, Features, Moves, Rules, State
from evenhand.sim.core.rng import Key, seed, subkey
from evenhand.sim.jit import Record, compiled, inlined, words_of
from evenhand.sim.jit.bits import has

MAX_SCORE = 2**31 - 1


class Upshot(IntEnum):
    """What a move does at once."""

    CHANCE = 0
    MOVES_AGAIN = 1
    PASSES = 2
    WINS = 3
    LOSES = 4


# `AuthoredGame` gives each game its own version of these.


def new_view() -> Record:
    raise NotImplementedError


def new_move_view() -> Record:
    raise NotImplementedError


def new_state() -> Record:
    raise NotImplementedError


def is_open() -> bool:
    """Whether nothing in the state is hidden from anybody."""
    raise NotImplementedError


def is_simultaneous() -> bool:
    raise NotImplementedError


def move_axes() -> tuple[int, ...]:
    """The length of each axis of the game's verbs, from the last axis to the first."""
    raise NotImplementedError


def moves_have_cards() -> bool:
    raise NotImplementedError


def new_move_flags() -> Record:
    raise NotImplementedError


def taking_verbs() -> tuple[bool, ...]:
    """For each verb, whether it picks its card. None does in a game that has `on_offer`."""
    raise NotImplementedError


def has_takes() -> bool:
    raise NotImplementedError


@inlined
def _cleared(whole: Record) -> Record:
    words = words_of(whole)
    for word in range(len(words)):
        words[word] = 0
    return whole


@inlined
def _seed_luck(state: State, rules: Rules, key: Key) -> None:
    for seat in range(rules.players):
        seed(state._luck[seat], subkey(key, seat))


@inlined
def set_up(state: State, rules: Rules, dealt: Any, key: Key) -> None:
    _cleared(state).turn = 1
    state._empty_seats = len(state._luck) - rules.players
    _seed_luck(state, rules, key)
    for seat in range(rules.players):
        state.dealt[seat], state._head_start[seat] = dealt[seat], rules._head_start[seat]
    set_up_decks(state, rules)
    hooks.set_up(state, rules)
    state.turn = 1
    start_choosing(state)
    if state.over or not 0 <= state.seat < rules.players:
        raise RuntimeError("set_up must leave a seat to move, counted from 0")


@inlined
def _drop_repeats(rules: Rules, moves: Moves) -> None:
    """Keep each move once, so that an author can list a hand card by card."""
    is_listed, kept = new_move_flags().list, 0
    for index in range(moves.count):
        if helpers.card_of(moves.list[index]) >= len(rules._card_numbers):
            raise IndexError("list_moves listed a move for a card that the rules do not have")
        is_listed[moves.list[index]] = False
    for index in range(moves.count):
        move = moves.list[kept] = moves.list[index]
        kept += not is_listed[move]
        is_listed[move] = True
    moves.count = kept


@inlined
def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    moves.count = 0
    hooks.list_moves(state, rules, moves)
    if not (state.over or 0 < moves.count <= len(moves.list)):
        raise RuntimeError("list_moves listed no move, though the game is not over")
    if moves_have_cards():
        _drop_repeats(rules, moves)


@inlined
def apply_move(state: State, rules: Rules, move: int) -> None:
    """Play a move. The turn ends when the author ends it, or when the seat changes."""
    seat, turn = state.seat, state.turn
    was_at_once = is_simultaneous() and state._waiting != 0
    is_among_choices = was_at_once and state._waiting != 1 << seat
    if was_at_once:
        choose(state, rules, move)
    else:
        hooks.apply_move(state, rules, move)
    state._moves += 1
    if state._moves >= rules._longest_game and not state.over:
        state.over = state._capped = True
    if state.over:
        state.seat, state.turn = seat, turn
        if helpers.ending_count() and not (state._ending or state._capped):
            raise RuntimeError("a game that names its `endings` must end with end_game")
    elif not 0 <= state.seat < rules.players:
        raise RuntimeError(
            "apply_move left a state.seat that is not at the table; they count from 0"
        )
    elif not was_at_once:
        is_new_turn = (state.seat != seat) | (state.turn != turn)
        state.turn = turn + (is_new_turn or (is_simultaneous() and state._waiting != 0))
    if is_simultaneous() and not is_among_choices:
        start_choosing(state)


@inlined
def score(state: State, rules: Rules, seat: int) -> int:
    total = helpers.score(state, rules, seat)
    if abs(total) > MAX_SCORE:
        raise OverflowError("apply_move gave a score beyond the limit of 2,147,483,647")
    return total


@inlined
def add_vp(state: State, rules: Rules, seat: int, vp: int) -> None:
    state._head_start[seat] += vp


@inlined
def tie_break(state: State, rules: Rules, seat: int) -> int:
    rank = hooks.tie_break(state, rules, seat) + TIE_BREAKS // 2
    if not 0 <= rank < TIE_BREAKS or rank != int(rank):
        raise OverflowError("tie_break must return a whole number from -32,768 to 32,767")
    return int(rank)


@compiled
def redraw(state: State, rules: Rules, seat: int, key: Key) -> None:
    _seed_luck(state, rules, key)
    redraw_decks(state, seat)
    forget_choices(state, rules, seat)
    if rules._redraws_by_plan:
        redraw_secrets(state, rules, seat)
    else:
        hooks.redraw(state, rules, seat)


@inlined
def log_game(state: State, rules: Rules, row: Record) -> None:
    """A game that was stopped has the last ending. A seat's counter is summed over the seats."""
    row.ending = max(1, helpers.ending_count()) if state._capped else max(0, state._ending - 1)
    words = words_of(state)
    for number in range(len(row._counters)):
        counter, row._counters[number] = rules._counters[number], 0
        for seat in range(rules.players if counter.is_per_seat else 1):
            row._counters[number] += words[counter.word + seat]


@inlined
def log_seat(state: State, rules: Rules, seat: int, row: Record) -> None:
    words, firsts = words_of(state), helpers.point_words()
    for source in range(len(firsts)):
        row._sources[source] = words[firsts[source] + seat]
    row._sources[len(firsts)] = state._head_start[seat]
    for number in range(len(row._counters)):  # the seats' counters come first
        row._counters[number] = words[rules._counters[number].word + seat]


@inlined
def scripted_move(state: State, rules: Rules, bot: Bot, moves: Moves) -> int:
    move = hooks.script(state, rules, bot, moves.list[: moves.count]) + 0
    is_legal = False
    for index in range(moves.count):
        is_legal |= moves.list[index] == move
    if not is_legal:
        raise RuntimeError("script returned a move that is not legal")
    return int(move)


@inlined
def observe(state: State, rules: Rules, seat: int, seen: Features) -> None:
    view = _cleared(new_view())
    hooks.observe(state, rules, seat, view)
    view._seat, view._players = seat, rules.players
    list_numbers(view, rules._view_words[seat], rules._view_numbers, rules._view_number_count, seen)
    list_numbers(
        state, rules._state_words[seat], rules._state_numbers, rules._state_number_count, seen
    )
    if len(rules._view_features):
        list_features(view, rules._view_features, rules._view_count, seat, rules.players, seen)
    list_features(state, rules._state_features, rules._state_count, seat, rules.players, seen)
    if len(rules._view_cards):
        list_card_features(view, rules, rules._view_cards, rules._view_card_count, seat, seen)
    if len(rules._state_cards):
        list_card_features(state, rules, rules._state_cards, rules._state_card_count, seat, seen)


@inlined
def _used_luck(before: Record, after: Record) -> bool:
    used = False
    for seat in range(len(before._luck)):
        used |= before._luck[seat].position != after._luck[seat].position
    return used


@compiled
def _try_move(state: State, rules: Rules, move: int, view: Record) -> None:
    """Play a move on a copy, and note its gain and upshot in `view` unless it used chance."""
    trial, seat = new_state(), state.seat
    copied, words = words_of(trial), words_of(state)
    for word in range(len(words)):
        copied[word] = words[word]
    apply_move(trial, rules, move)
    if _used_luck(state, trial):
        return
    view._gain = score(trial, rules, seat) - score(state, rules, seat)
    if trial.over:
        view._upshot = Upshot.WINS.value if win_share(trial, rules, seat) else Upshot.LOSES.value
    else:
        view._upshot = Upshot.MOVES_AGAIN.value if trial.seat == seat else Upshot.PASSES.value


@inlined
def observe_move(state: State, rules: Rules, move: int, seen: Features) -> None:
    view, axes, seat = _cleared(new_move_view()), move_axes(), state.seat
    hooks.observe_move(state, rules, move, view)
    if is_open():
        _try_move(state, rules, move, view)
    # The record starts with the verb, and then its place along each axis.
    words = words_of(view)
    words[0] = rest = helpers.verb_of(move) if moves_have_cards() else move
    for axis in range(len(axes)):
        words[1 + axis] = rest % axes[axis]
        rest //= axes[axis]
    list_numbers(view, rules._move_words[seat], rules._move_numbers, rules._move_number_count, seen)
    if len(rules._move_features):
        list_features(view, rules._move_features, rules._move_count, seat, rules.players, seen)
    if len(rules._move_cards):
        list_card_features(view, rules, rules._move_cards, rules._move_card_count, seat, seen)
    if moves_have_cards() and helpers.card_of(move) >= 0:
        list_card_numbers(rules, helpers.card_of(move), words[len(axes)], seen)


@inlined
def on_offer(state: State, rules: Rules) -> int:
    if has_takes():  # any decision may pick a card, and no set holds them all
        return 0
    offer: int = hooks.on_offer(state, rules)
    if offer >> rules._picked_items > 0:
        raise IndexError("on_offer returned a set with an item that the rules do not have")
    return offer


@inlined
def picked_by(state: State, rules: Rules, move: int) -> int:
    if has_takes():
        return helpers.card_of(move) if taking_verbs()[helpers.verb_of(move)] else NOT_PICKING
    is_pick = move < rules._picked_items and has(in_supply(state, rules), move)
    return move if is_pick else NOT_PICKING


@inlined
def log_pick(state: State, rules: Rules, move: int, row: Record) -> bool:
    if has_takes():
        row.item, row.blind = max(0, picked_by(state, rules, move)), False
        return picked_by(state, rules, move) != NOT_PICKING
    row.item, row.blind = move, False
    return move < rules._picked_items and has(row.offer, move)


@inlined
def in_supply(state: State, rules: Rules) -> int:
    """The items on offer: no hook says how to bring up the rest of the supply."""
    return max(0, on_offer(state, rules))


@inlined
def withdraw(state: State, rules: Rules, item: int) -> int:
    hooks.withdraw(state, rules, item)
    return item


@inlined
def grant(state: State, rules: Rules, seat: int, piece: int) -> None:
    hooks.grant(state, rules, seat, piece)


@inlined
def arrange_pick(state: State, rules: Rules, item: int, luck: int) -> int:
    return item
