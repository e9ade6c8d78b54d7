"""Whether a style of play dominates, and which bots play too badly to count."""

from dataclasses import dataclass

import pandas as pd

from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.finding import Finding, Pattern, findings_in, patterns
from evenhand.analysis.stats.intervals import STRONG, fair_band
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT, SEARCH, STANDARD

# A competent bot, alone among the main bots, wins at least this part of a fair share.
_COMPETENT = 0.7


@dataclass(frozen=True)
class Styles:
    """How each style of play fares alone among the main bots."""

    too_strong: list[Pattern]
    # Whether any style's interval reaches above the fair band.
    in_doubt: bool
    # At the table size asked for: every style, strongest first, and those that can be called best.
    findings: list[Finding]
    best: list[Finding]


def styles(table: pd.DataFrame, players: int, tolerance: float) -> Styles:
    every = findings_in(table, Kind.BOT)
    own = sorted((each for each in every if each.players == players), key=lambda each: -each.gap)
    return Styles(
        patterns(each for each in every if each.verdict == STRONG),
        any(each.simultaneous.high > fair_band(each.fair, tolerance)[1] for each in every),
        own,
        ends(own).best,
    )


def poor_bots(tables: AnyTables, bots: list[str]) -> list[str]:
    """The `bots` that clearly play these rules badly."""
    if "styles" not in tables:
        return []
    table = tables["styles"]
    poor = set(table.loc[table["high"] < _COMPETENT * table["fair_share"], "bot"])
    return [bot for bot in bots if bot in poor]


def untested_bots(game: GameSpec, tables: AnyTables, bots: list[str]) -> list[str]:
    tested = tables["styles"]["bot"] if "styles" in tables else ()
    known = {*game.bots.panel, *tested, STANDARD, EXPERT, SEARCH}
    return [bot for bot in bots if bot.partition(":")[0] not in known]
