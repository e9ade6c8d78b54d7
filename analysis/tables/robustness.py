"""Sensitivity analysis: the verdicts with other bots, and under other readings of the rules."""

import pandas as pd

from evenhand.analysis.stats.intervals import UNDECIDED
from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import Tables


def _firm_verdicts(verdicts: "pd.Series[str]") -> "pd.Series[str]":
    return verdicts.where(verdicts != UNDECIDED)


def _across(everyone: pd.DataFrame, keys: list[str], tolerance: float) -> pd.DataFrame:
    # A bot with too few games would widen the range by luck alone. The first is the main bot.
    steady = everyone["high"] - everyone["low"] <= tolerance * everyone["fair_share"]
    everyone = everyone.assign(
        estimate=everyone["estimate"].where(steady | ~everyone.duplicated(keys))
    )
    groups = everyone.assign(decided=_firm_verdicts(everyone["verdict"])).groupby(keys)
    spans = groups.agg(
        panel_low=("estimate", "min"),
        panel_high=("estimate", "max"),
        panel_bots=("estimate", "count"),
    )
    return spans.assign(depends_on_play=groups["decided"].nunique() > 1)


def with_panel(tables: Tables, by_others: Tables, tolerance: float) -> Tables:
    """Add the range over all bots to the main bots' verdicts, and a table of each bot's own."""
    tables = dict(tables)
    for subject in seated(by_others):
        name, keys = subject.table, ["players", subject]
        everyone = pd.concat([tables[name], by_others[name]], ignore_index=True)
        tables[name] = tables[name].join(_across(everyone, keys, tolerance), on=keys)
        tables[f"panel_{name}"] = everyone
    return tables


def with_readings(tables: Tables, by_reading: Tables) -> Tables:
    """Add the other readings' tables, and mark the verdicts that one of them contradicts."""
    tables = dict(tables)
    for subject in seated(by_reading):
        name, keys = subject.table, ["players", subject]
        others = by_reading[name]
        ours = others[keys].join(tables[name].set_index(keys), on=keys)
        both = _firm_verdicts(ours["verdict"]).notna() & _firm_verdicts(others["verdict"]).notna()
        others = others.assign(
            change=others["estimate"] - ours["estimate"],
            overturns=both & (ours["verdict"] != others["verdict"]),
        )
        depends = others.groupby(keys)["overturns"].any().rename("depends_on_reading")
        tables[name] = tables[name].join(depends, on=keys)
        tables[name]["depends_on_reading"] = tables[name]["depends_on_reading"].eq(True)
        tables[f"reading_{name}"] = others
    return tables
