"""Tables for setting versions of a game side by side."""

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import band_round
from evenhand.analysis.stats.intervals import OFF, decide, fair_band
from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import AnyTables, Tables


def band_of(table: pd.DataFrame, tolerance: float) -> tuple[float, float]:
    """The fair band of one table size's win shares, or of its picks' worth."""
    if "fair_share" in table:
        return fair_band(table["fair_share"].iloc[0], tolerance)
    return band_round(table["median_vp"].iloc[0])


def judged_again(tables: AnyTables, tolerance: float) -> Tables:
    """One table size's stored tables, judged again at this tolerance."""

    def judged(table: pd.DataFrame) -> pd.DataFrame:
        ends = table["simultaneous_low"].to_numpy(), table["simultaneous_high"].to_numpy()
        return table.assign(verdict=decide(*ends, band_of(table, tolerance)))

    return {name: judged(table) for name, table in tables.items()}


def version_row(tables: AnyTables) -> pd.DataFrame:
    """How far one version is from fair, at one table size."""
    rows = pd.concat([tables[kind.table] for kind in seated(tables)])
    gaps = rows["estimate"] - rows["fair_share"]
    summary = {
        "unfair": int(rows["verdict"].isin(OFF).sum()),
        "worst_gap": gaps.abs().max(),
        "typical_gap": (gaps**2).mean() ** 0.5,
    }
    return tables["seats"][["players", "bots", "games"]].head(1).assign(**summary)
