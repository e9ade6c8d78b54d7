"""The rules and code that stored games were played by, and whether they can be played again."""

from dataclasses import replace
from typing import Any, NamedTuple

from evenhand.sim import migrations
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import game_names
from evenhand.sim.rules.ruleset import Rules, load_complete
from evenhand.sim.scenarios.bots import Bot


class Provenance(NamedTuple):
    rules: Rules
    behaviour: int
    # Why the games would go differently today, as words that follow "was played". Or empty.
    mismatch: str


def provenance_of(game: GameSpec, contents: dict[str, Any]) -> Provenance:
    """Read the `rules` and `behaviour` in the JSON of a run, a saved game or a study."""
    fitted = game.rules.fit(migrations.upgrade_stored_rules(game, contents))
    rules = load_complete(game, fitted.tree, fitted.notices)
    behaviour = migrations.upgrade_digest(game, int(contents["behaviour"]))
    if behaviour == game.rules.behaviour:
        mismatch = (
            f"with {fitted.misfit}, which {game.title} now rules out" if fitted.misfit else ""
        )
    elif game.name in game_names():
        mismatch = f"by behaviour version {behaviour}, and this release has {game.rules.behaviour}"
    else:
        mismatch = f"before the code of {game.title} was changed"
    return Provenance(rules, behaviour, mismatch)


def stored_bots(game: GameSpec, bots: list[Bot]) -> list[Bot]:
    """The bots of a run or a saved game, set to play as they did then."""
    scale = migrations.search_scale_in_0_2(game)
    return [replace(bot, scale=bot.scale or scale) if bot.budget else bot for bot in bots]


def refusal(game: GameSpec, mismatch: str, release: str) -> str:
    """Why stored games cannot be played again, as words that follow the name of their folder."""
    remedy = f"use evenhand {release}" if game.name in game_names() else "undo that edit"
    return f"was played {mismatch}; to play it again, {remedy}"
