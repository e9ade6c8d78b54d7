"""Which bots beat a fair share, and what training changed."""

from typing import NamedTuple

import pandas as pd

from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records, where


def better_bots(ladder: pd.DataFrame) -> list[Finding]:
    """The bots that clearly win more than a fair share, strongest first."""
    ranked = findings_in(ladder.sort_values("estimate", ascending=False), Kind.BOT)
    return [bot for bot in ranked if bot.direction > 0]


def retrained_sizes(weights: pd.DataFrame) -> set[int]:
    """The table sizes at which training changed a weight."""
    return set(weights.loc[weights["before"] != weights["after"], "players"])


class TrainingLuck(NamedTuple):
    # How far training twice moves a typical win share, and the largest change that may be luck.
    typical: float
    reach: float


def luck_of_training(tables: AnyTables, players: int) -> TrainingLuck | None:
    if "training_luck" not in tables:
        return None
    (row,) = records(where(tables["training_luck"], players=players))
    return TrainingLuck(row.estimate, row.reach)
