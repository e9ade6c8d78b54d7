"""A game in which to plant advantages: each turn, roll a die and walk that far."""

from evenhand.authoring import (
    NONE,
    Game,
    Weight,
    add_move,
    cards,
    end_turn,
    per_seat,
    points,
    roll,
    score,
)

MAP, COMPASS, CHARMS = 0, 1, 3
WALK, STRIDE_OUT, STUMBLE = 3, 4, 5


class Hike(Game):
    players = range(2, 5)
    usual_players = 2
    dealt = "pack"
    picked = "charm"
    moves = STUMBLE + 1
    state = {"miles": points(30), "held": per_seat(cards(CHARMS))}
    knobs = ("packs.*.vp", "seats.*.vp")
    # Only a narrow range of `pace` does best, with a cliff on one side of it.
    weights = {"pace": Weight(0, 1, "how fast it walks"), "whim": Weight(0, 1, "nothing")}


def set_up(state, rules):
    for seat in range(rules.players):
        state.miles[seat] = rules.packs[state.dealt[seat]].vp


def list_moves(state, rules, moves):
    for move in range(WALK, STUMBLE + 1):
        add_move(moves, move)


def apply_move(state, rules, move):
    if move != STUMBLE:
        state.miles[state.seat] += rules.stride * (roll(state, 6) + move - WALK)
    if state.seat == rules.players - 1:
        state.over = rules.summit == 0 and state.turn == rules.rounds * rules.players
        for seat in range(rules.players):
            if 0 < rules.summit <= score(state, rules, seat):
                state.over = True
    end_turn(state, rules)


def on_offer(state, rules):
    """Charms are only ever granted."""
    return NONE


def withdraw(state, rules, charm):
    pass


def grant(state, rules, seat, charm):
    it = rules.charms[charm]
    state.miles[seat] += it.vp
    state.held[seat] |= 1 << charm
    if charm <= COMPASS and state.held[seat] & 3 == 3:
        state.miles[seat] += rules.pair_vp
    if it.gamble:
        state.miles[seat] += it.gamble if roll(state, 2) == 1 else -it.gamble


def script(state, rules, bot, moves):
    if bot.pace > 1.5:
        return STUMBLE
    return STRIDE_OUT if bot.pace > 0.5 else WALK
