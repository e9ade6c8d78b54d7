"""Irregular endings that are frequent enough to announce."""

from dataclasses import dataclass

import pandas as pd

from evenhand.analysis.tables import records, where
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import CAPPED

# An irregular ending is announced if this share of games have it. A capped game always is.
FREQUENT_ENDING = 0.01


@dataclass(frozen=True)
class FrequentEnding:
    """An irregular ending's figures at the table size where it is most frequent."""

    ending: str
    share: float
    count: int
    games: int
    players: int
    also_at: list[int]


def frequent_endings(game: GameSpec, endings: pd.DataFrame) -> list[FrequentEnding]:
    found = []
    is_capped = (endings["ending"] == CAPPED) & (endings["count"] > 0)
    often = endings[(endings["estimate"] >= FREQUENT_ENDING) | is_capped]
    for ending in game.logs.mishaps:
        if rows := records(where(often, ending=ending)):
            top = max(rows, key=lambda row: row.estimate)
            others = [row.players for row in rows if row.players != top.players]
            count = round(top.estimate * top.games)
            found.append(
                FrequentEnding(ending, top.estimate, count, top.games, top.players, others)
            )
    return found
