"""Trawl's state, rules and script. The numbers are in components.toml."""

from evenhand.authoring import (
    NONE,
    Game,
    Record,
    Step,
    Weight,
    add_move,
    add_moves,
    cards,
    end_turn,
    flag,
    number,
    per_seat,
    points,
    roll,
    score,
)

DIE, MAX_LURES = 6, 16
# A move below these takes the lure of that number.
CAST, SAIL_HOME = MAX_LURES, MAX_LURES + 1


class Trawl(Game):
    title = "Trawl (an example game)"
    players = range(2, 5)
    usual_players = 3
    dealt = "boat"
    picked = "lure"
    moves = SAIL_HOME + 1
    state = {
        "fish": points(60),
        "boat": points(20, "The boat"),
        "lures": points(20),
        "fish_a_cast": per_seat(number(2)),
        "market": cards(MAX_LURES),
        "casts": number(5),
        "catch": number(30),
        "rolled": number(DIE),
        "torn": flag(),
    }
    move_features = {"lure_fish": number(DIE), "lure_vp": number(12)}
    limits = {
        "rounds": range(1, 51),
        "boats": range(17),
        "boats.*.casts": range(1, 51),
        "boats.*.tears": range(DIE + 1),
        "lures": range(MAX_LURES + 1),
        "lures.*.fish": range(DIE + 1),
        "*.vp": range(-1000, 1001),
    }
    script_name = "odds"
    weights = {
        "daring": Weight(0, 2, "fish that it risks beyond what pays on average"),
        "chase": Weight(0.2, 0.1, "and more, for each VP that it is behind the leader"),
        "casts_a_trip": Weight(2, 0.5, "casts that it expects to land, in valuing a lure"),
    }
    knobs = ("boats.*.vp", "seats.*.vp")

    def move_name(self, rules: Record, move: int) -> str:
        if move < MAX_LURES:
            return f"take the {list(rules.lures)[move]}"
        return "cast the net" if move == CAST else "sail home"

    def tell(self, rules: Record, step: Step) -> str:
        if step.move == CAST:
            rolled, catch = step.after.rolled, step.after.catch
            return f"Rolls {rolled}: " + (
                f"{catch} fish in the net." if catch else "the net tears."
            )
        if step.move == SAIL_HOME:
            return f"Sails home with {step.before.catch} fish."
        return f"Takes the {list(rules.lures)[step.move]}."


def set_up(state: Record, rules: Record) -> None:
    state.market = (1 << len(rules.lures)) - 1
    for seat in range(rules.players):
        state.boat[seat] = rules.boats[state.dealt[seat]].vp


def list_moves(state: Record, rules: Record, moves: Record) -> None:
    if state.torn:
        add_moves(moves, state.market)
        return
    if state.casts < rules.boats[state.dealt[state.seat]].casts:
        add_move(moves, CAST)
    if state.casts > 0:
        add_move(moves, SAIL_HOME)


def apply_move(state: Record, rules: Record, move: int) -> None:
    seat = state.seat
    if move == CAST:
        state.casts += 1
        state.rolled = roll(state, DIE)
        state.torn = state.rolled <= rules.boats[state.dealt[seat]].tears
        state.catch = 0 if state.torn else state.catch + state.rolled + state.fish_a_cast[seat]
        if not state.torn or state.market:
            return
    elif move == SAIL_HOME:
        state.fish[seat] += state.catch
    else:
        withdraw(state, rules, move)
        grant(state, rules, seat, move)
    state.casts, state.catch, state.torn = 0, 0, False
    state.over = state.turn == rules.rounds * rules.players
    end_turn(state, rules)


def on_offer(state: Record, rules: Record) -> int:
    return int(state.market) if state.torn else NONE


def withdraw(state: Record, rules: Record, lure: int) -> None:
    state.market &= ~(1 << lure)


def grant(state: Record, rules: Record, seat: int, lure: int) -> None:
    state.fish_a_cast[seat] += rules.lures[lure].fish
    state.lures[seat] += rules.lures[lure].vp


def observe_move(state: Record, rules: Record, move: int, seen: Record) -> None:
    if move < MAX_LURES:
        seen.lure_fish, seen.lure_vp = rules.lures[move].fish, rules.lures[move].vp


def script(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    if state.torn:
        return _best_lure(state, rules, bot, moves)
    seat, deficit = state.seat, 0
    for rival in range(rules.players):
        deficit = max(deficit, score(state, rules, rival) - score(state, rules, seat))
    tears, to_gain = rules.boats[state.dealt[seat]].tears, 0
    for rolled in range(tears + 1, DIE + 1):
        to_gain += rolled + state.fish_a_cast[seat]
    at_stake = state.catch - bot.daring - bot.chase * deficit
    return CAST if to_gain > tears * at_stake else SAIL_HOME


def _best_lure(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    casts_left = bot.casts_a_trip * (rules.rounds - 1 - (state.turn - 1) // rules.players)
    best: int = moves[0]
    for move in moves:
        lure, rival = rules.lures[move], rules.lures[best]
        if lure.vp + lure.fish * casts_left > rival.vp + rival.fish * casts_left:
            best = move
    return best
