"""The chart of logged figures over the range that chance gives."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from evenhand.analysis.plays.comparison import HIGHER, LOWER
from evenhand.reports.render import charts

_MARKERS = {HIGHER: "strong", LOWER: "weak"}


def beside(names: Sequence[str], table: pd.DataFrame, axis: str, scale: float) -> Figure:
    logged = table.assign(
        low=table["estimate"],
        high=table["estimate"],
        panel_low=table["chance_low"],
        panel_high=table["chance_high"],
        verdict=table["agreement"].map(lambda agreement: _MARKERS.get(agreement, "fair")),
    )
    figure = charts.dots(names, charts.Dots(logged, axis, scale=scale))
    figure.axes[0].plot(
        scale * table["simulated"], range(len(table)), "|", color=charts.QUIET, markersize=13
    )
    return figure
