"""Commodity cards: the hand, the two discard piles, and the display. Ships are in ships.py."""

from evenhand.sim.core.engine import add_if, add_move
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.constants import PILES, Phase
from evenhand.sim.games.trajan.rules.draw_piles import draw
from evenhand.sim.games.trajan.rules.moves import Verb, add_each, move_of, with_detail
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of


@inlined
def gain_card(player: Record, kind: int) -> None:
    player.hand[kind] += 1
    player.hand_size += 1
    player.hand_kinds |= 1 << kind


@inlined
def lose_card(player: Record, kind: int) -> None:
    player.hand[kind] -= 1
    player.hand_size -= 1
    player.hand_kinds ^= int(player.hand[kind] == 0) << kind
    player.shown[kind] = max(0, player.shown[kind] - 1)


@inlined
def display_card(player: Record, kind: int) -> None:
    lose_card(player, kind)
    player.display[kind] += 1


@compiled
def draw_cards(state: State, player: Record, count: int) -> int:
    """Draw up to `count` cards, and return how many were drawn."""
    drawn = min(count, state.deck.size)
    for _ in range(drawn):
        gain_card(player, draw(state.deck))
    return drawn


@inlined
def _cover(pile: Record, kind: int) -> None:
    pile.cards[pile.size] = kind
    pile.size += 1


@inlined
def restart_pile(state: State, pile: Record) -> None:
    if not pile.size and state.deck.size:
        _cover(pile, draw(state.deck))


@inlined
def top_card(pile: Record) -> int:
    return pile.cards[pile.size - 1] + 0


@inlined
def can_take(state: State) -> bool:
    return state.piles[0].size + state.piles[1].size > 0


@inlined
def list_piles(state: State, moves: Moves) -> None:
    for pile in range(PILES):
        add_if(moves, move_of(Verb.TAKE_FROM, pile), state.piles[pile].size > 0)


@inlined
def take_from(state: State, player: Record, pile: Record) -> None:
    gain_card(player, top_card(pile))
    player.shown[top_card(pile)] += 1
    pile.size -= 1
    restart_pile(state, pile)


@inlined
def draw_to_discard(state: State, rules: Rules, player: Record) -> None:
    if draw_cards(state, player, rules.cards_drawn) > 1:
        state.phase = Phase.DISCARD.value


@inlined
def list_discards(player: Record, moves: Moves) -> None:
    for kind in members_of(player.hand_kinds):
        for pile in range(PILES):
            add_move(moves, with_detail(move_of(Verb.DISCARD, kind), pile))


@inlined
def discard(player: Record, kind: int, pile: Record) -> None:
    lose_card(player, kind)
    _cover(pile, kind)


@inlined
def begin_display(state: State) -> None:
    state.loads = 0
    state.phase = Phase.DISPLAY.value


@inlined
def list_displays(state: State, player: Record, moves: Moves) -> None:
    add_if(moves, Verb.STOP_LAYING.value, state.loads > 0)
    add_each(moves, Verb.LAY_DOWN, player.hand_kinds)


@inlined
def stop_laying(state: State, player: Record) -> None:
    draw_cards(state, player, state.loads)


@inlined
def lay_down(state: State, rules: Rules, player: Record, kind: int) -> None:
    display_card(player, kind)
    state.loads += 1
    if state.loads < rules.cards_displayed:
        state.phase = Phase.DISPLAY.value
    else:
        stop_laying(state, player)
