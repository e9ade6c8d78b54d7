"""A stack of what a turn still has to do: actions, and offers to repeat them."""

from evenhand.sim.core.engine import add_if, add_move
from evenhand.sim.core.records import Moves, Rules, State
from evenhand.sim.games.trajan.rules.constants import WILD_EXTRA_ACTION, Phase
from evenhand.sim.games.trajan.rules.moves import PASS, Verb, move_of
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has


@inlined
def _push(state: State, action: int, is_offer: bool) -> None:
    task = state.agenda[state.tasks]
    task.action, task.is_offer = action, is_offer
    state.tasks += 1


@inlined
def plan_action(state: State, action: int) -> None:
    _push(state, action, False)


@inlined
def begin_action(state: State, player: Record) -> None:
    """Count the open action as taken, and plan an offer to repeat it afterwards."""
    player.actions[state.action] += 1
    _push(state, state.action, True)


@inlined
def can_repeat(player: Record, action: int) -> bool:
    return player.held[action] + player.held[WILD_EXTRA_ACTION] > 0


@inlined
def open_next_task(state: State, player: Record) -> bool:
    """Open the decision of the next task. Return False if the turn has nothing left to do."""
    while state.tasks:
        state.tasks -= 1
        task = state.agenda[state.tasks]
        state.action = task.action
        if not task.is_offer:
            state.phase = task.action
            return True
        if not state.spent_extra and can_repeat(player, task.action):
            state.phase = Phase.EXTRA_ACTION.value
            return True
    return False


@inlined
def list_extra_actions(state: State, player: Record, moves: Moves) -> None:
    add_move(moves, PASS)
    add_if(moves, move_of(Verb.SPEND, state.action + 0), player.held[state.action] > 0)
    add_if(moves, move_of(Verb.SPEND, WILD_EXTRA_ACTION), player.held[WILD_EXTRA_ACTION] > 0)


@inlined
def repeats_of(player: Record, rules: Rules, action: int) -> int:
    return rules.repeats_with_marker if has(player.plus_two, action) else rules.repeats


@inlined
def spend(state: State, rules: Rules, player: Record, tile: int) -> None:
    player.held[tile] -= 1
    player.extra_actions += 1
    state.spent_extra = True
    for _ in range(repeats_of(player, rules, state.action + 0)):
        plan_action(state, state.action)
