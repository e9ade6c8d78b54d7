"""Where a verdict depends on how people play: the same question, put to a panel of bots."""

import pandas as pd

from evenhand.analysis.intervals import UNDECIDED
from evenhand.analysis.tables import Tables
from evenhand.sim.game import Game


def _across(everyone: pd.DataFrame, keys: list[str], tolerance: float) -> pd.DataFrame:
    # A bot with too few games would widen the range by luck alone. The first is the main bot.
    steady = everyone["high"] - everyone["low"] <= tolerance * everyone["fair_share"]
    everyone = everyone.assign(
        estimate=everyone["estimate"].where(steady | ~everyone.duplicated(keys))
    )
    decided = everyone["verdict"].where(everyone["verdict"] != UNDECIDED)
    groups = everyone.assign(decided=decided).groupby(keys)
    return pd.DataFrame(
        {
            "panel_low": groups["estimate"].min(),
            "panel_high": groups["estimate"].max(),
            "depends_on_play": groups["decided"].nunique() > 1,
        }
    )


def with_panel(game: Game, tables: Tables, by_others: Tables, tolerance: float) -> Tables:
    """Add the range over all bots to the main bots' verdicts, and a table of each bot's own."""
    tables = dict(tables)
    for subject in (game.dealt, "seat") if by_others else ():
        name, keys = f"{subject}s", ["players", subject]
        everyone = pd.concat([tables[name], by_others[name]], ignore_index=True)
        tables[name] = tables[name].join(_across(everyone, keys, tolerance), on=keys)
        tables[f"panel_{name}"] = everyone
    return tables
