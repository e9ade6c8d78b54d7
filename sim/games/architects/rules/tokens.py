"""Progress tokens: the supply, and what a player gets from one."""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.rules.draw_piles import count_out, draw
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import members_of, size_of


@inlined
def kinds_of(rules: Rules, tokens: int) -> int:
    kinds = 0
    for token in members_of(tokens):
        kinds |= 1 << rules.tokens[token].kind
    return kinds


@inlined
def draw_token(state: State) -> int:
    token = draw(state.stack)
    count_out(state.stack, token)
    return token


@inlined
def refill_tokens(state: State, rules: Rules) -> None:
    while state.stack.size and size_of(state.face_up) < rules.face_up_tokens:
        state.face_up |= 1 << draw_token(state)


@inlined
def vp_on_taking(player: Record, token: Record) -> int:
    """What a token adds to the score at once: it counts all that the player already has."""
    return (
        token.vp
        + token.vp_of_copy[size_of(player.tokens & token.copies)]
        + token.vp_if_finished * (player.plan.open == 0)
        + token.vp_per_cat * player.cats
        + token.vp_per_military * player.military
        + token.vp_per_token * (size_of(player.tokens) + 1)
        + player.vp_per_token
    )


@inlined
def gain_token(player: Record, rules: Rules, number: int) -> None:
    token = rules.tokens[number]
    player.vp += vp_on_taking(player, token)
    player.tokens |= 1 << number
    player.triggers |= token.abilities.triggers
    player.shields += token.shields
    player.draw_cards |= token.draw_cards
    player.double_gold += token.double_gold
    player.any_resources += token.any_resources
    player.vp_if_finished += token.vp_if_finished
    player.vp_per_cat += token.vp_per_cat
    player.vp_per_military += token.vp_per_military
    player.vp_per_token += token.vp_per_token


@inlined
def earn_draws(state: State, player: Record, tokens: int) -> None:
    """Give a draw for each of these tokens that the player holds, at most once a turn each."""
    firing = player.tokens & tokens & ~state.drawn_tokens
    state.draws += size_of(firing)
    state.drawn_tokens |= firing
