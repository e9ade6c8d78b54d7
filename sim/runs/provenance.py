"""The rules and code that stored games were played by, and whether they can be played again."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from evenhand.sim.game import GameSpec
from evenhand.sim.registry import game_names
from evenhand.sim.rules.ruleset import Rules, load_complete


class Provenance(NamedTuple):
    rules: Rules
    behaviour: int
    # Why the game would not play them alike today, to follow "was played". Empty if it would.
    mismatch: str


def is_as_written(contents: Mapping[str, Any]) -> bool:
    """Whether a file's keys have their first order, which a JSON formatter may have changed."""
    return next(iter(contents)) == "format"


def provenance_of(
    game: GameSpec, tree: dict[str, Any], behaviour: int, is_in_order: bool
) -> Provenance:
    """From a file's `rules` and `behaviour`. Before 0.3, only its keys' order gave the entries'."""
    fitted = game.rules.fit(game.rules.with_order(tree) if is_in_order else tree)
    rules, behaviour = (
        load_complete(game, fitted.tree, fitted.notices),
        game.rules.upgraded(behaviour),
    )
    if behaviour == game.rules.behaviour:
        mismatch = fitted.misfit and f"with {fitted.misfit}, which {game.title} now rules out"
    elif game.name in game_names():
        mismatch = f"by behaviour version {behaviour}, and this release has {game.rules.behaviour}"
    else:
        mismatch = f"before the code of {game.title} was changed"
    return Provenance(rules, behaviour, mismatch)


def refusal(game: GameSpec, mismatch: str, release: str) -> str:
    """It follows the name of what was stored."""
    remedy = f"use evenhand {release}" if game.name in game_names() else "undo that edit"
    return f"was played {mismatch}; to play it again, {remedy}"
