"""Hold a bot to its restrictions and its bans."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from evenhand.sim.core import engine
from evenhand.sim.core.records import Bot, Moves, Rules, State
from evenhand.sim.jit import compiled, inlined
from evenhand.sim.jit.bits import has


def restriction_enum(names: Iterable[str]) -> Any:
    """A game's restrictions for compiled code, each with its bit in `bot.restrictions`."""
    return IntEnum("Restriction", [name.upper() for name in names], start=0)


@inlined
def is_held_to(bot: Bot, restriction: IntEnum) -> bool:
    return has(bot.restrictions, restriction.value)


@inlined
def _is_banned(state: State, rules: Rules, bot: Bot, move: int) -> bool:
    if not bot.banned:
        return False
    item = engine.picked_by(state, rules, move)
    return item != engine.NOT_PICKING and bool(bot.bans[item])


@compiled
def restrict(state: State, rules: Rules, bot: Bot, moves: Moves) -> None:
    """Drop the moves that the bot shuns or is banned from, but never all of them."""
    engine.blindfold(state, rules, bot)
    kept = 0
    for index in range(moves.count):
        move = moves.list[index]
        if not (engine.shuns(state, rules, bot, move) or _is_banned(state, rules, bot, move)):
            moves.list[kept] = move
            kept += 1
    if kept:
        moves.count = kept
