"""The game loop: ask the bots, apply their moves, and write the logs."""

from typing import Any

from evenhand.sim.core import engine
from evenhand.sim.core.dealing import begin, is_wanted
from evenhand.sim.core.outcome import winners
from evenhand.sim.core.records import MAX_SEATS, Batch, Bot, Bots, Logs, Match, Rules
from evenhand.sim.core.restricting import restrict
from evenhand.sim.core.rng import below, happens
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record
from evenhand.sim.jit.bits import has, size_of
from evenhand.sim.jit.intrinsics import call_at, halted

# Turns are counted locally, since counting in the log's rows would miss the cache in every game.
_new_counts = local(record(turns=(INT, MAX_SEATS)))


@inlined
def choose(match: Match, rules: Rules, bot: Bot) -> int:
    """A bot's choice among `match.moves`."""
    state, moves, stream = match.state, match.moves, match.streams[match.state.seat]
    if bot.is_restricted:
        restrict(state, rules, bot, moves)
    if bot.random or (bot.slip > 0 and happens(stream, bot.slip)):
        return int(moves.list[below(stream, moves.count)])
    if bot.network:
        return int(call_at(match.learned_move, match, rules, bot))
    if bot.budget:
        return int(call_at(match.searched_move, match, rules, bot))
    return engine.scripted_move(state, rules, bot, moves)


@inlined
def decide(match: Match, rules: Rules, bots: Bots) -> int:
    """The next move. If only one is legal, it is played automatically and is no decision."""
    state, moves = match.state, match.moves
    engine.list_moves(state, rules, moves)
    if moves.count == 1:
        return int(moves.list[0])
    match.decisions += 1
    return choose(match, rules, bots[match.bot_at[state.seat]])


@inlined
def log_result(match: Match, rules: Rules, logs: Logs, index: int) -> None:
    state, game_row, seat_rows = match.state, logs[0][index], logs[1]
    game_row.turns = state.turn
    game_row.decisions = match.decisions
    engine.log_game(state, rules, game_row)
    leaders = winners(state, rules)
    for seat in range(rules.players):
        row = seat_rows[index * rules.players + seat]
        row.bot = match.bot_at[seat]
        row.dealt = match.dealt[seat]
        row.score = engine.score(state, rules, seat)
        row.tie_break = engine.tie_break(state, rules, seat)
        row.win_share = has(leaders, seat) / size_of(leaders)
        engine.log_seat(state, rules, seat, row)


@inlined
def _log_gifts(match: Match, batch: Batch, pick_rows: Any, first: int) -> None:
    """Log the items that seats start with, as picks before the first turn with nothing on offer."""
    for gift in range(batch.gifts):
        row = pick_rows[first + gift]
        row.game, row.offer, row.turn, row.blind = match.number, 0, 0, True
        row.seat, row.item = match.gift_at[gift], batch.gift_item[gift]


@inlined
def _check_room(pick_rows: Any, needed: int) -> None:
    if needed > len(pick_rows):
        raise OverflowError("there are more picks than the game's most_picks leaves room for")


@compiled
def _play_pick(match: Match, rules: Rules, bots: Bots, row: Record) -> bool:
    """Play a pick, and return whether it took an item. Not inlined, to spare registers."""
    state = match.state
    row.game, row.offer = match.number, engine.on_offer(state, rules)
    row.turn, row.seat = state.turn, state.seat
    move = decide(match, rules, bots)
    engine.apply_move(state, rules, move)
    return engine.log_pick(state, rules, move, row)


@compiled
def play_until(match: Match, rules: Rules, bots: Bots, turn: int, at_pick: int) -> None:
    """Play until `turn` has begun or, with `at_pick`, until the first pick from then on."""
    state = match.state
    while not state.over:
        if state.turn >= turn and not (
            at_pick and engine.on_offer(state, rules) == engine.NOT_PICKING
        ):
            return
        engine.apply_move(state, rules, decide(match, rules, bots))


@compiled
def play_batch(match: Match, rules: Rules, bots: Bots, batch: Batch, logs: Logs) -> int:
    """Play a batch into zeroed rows, and return the number of picks logged."""
    _, seat_rows, pick_rows = logs
    state, picks, counted = match.state, 0, _new_counts()
    for index in range(batch.count):
        if halted(match):
            break
        begin(match, rules, batch, batch.first + index)
        if not is_wanted(match, rules, batch):
            continue
        _check_room(pick_rows, picks + batch.gifts)
        _log_gifts(match, batch, pick_rows, picks)
        picks += batch.gifts
        for seat in range(MAX_SEATS):
            counted.turns[seat] = 0
        turn = 0
        while not state.over:
            if not engine.counts_turns():  # a turn belongs to the seat that has its first move
                counted.turns[state.seat] += state.turn != turn
            turn = state.turn
            if engine.on_offer(state, rules) == engine.NOT_PICKING:
                engine.apply_move(state, rules, decide(match, rules, bots))
            else:
                _check_room(pick_rows, picks + 1)
                picks += _play_pick(match, rules, bots, pick_rows[picks])
        log_result(match, rules, logs, index)
        if not engine.counts_turns():
            for seat in range(rules.players):
                seat_rows[index * rules.players + seat].turns = counted.turns[seat]
    return picks
