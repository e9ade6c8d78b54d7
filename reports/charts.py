"""The kinds of chart that reports use. Shape and position carry the meaning; colour repeats it."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evenhand.reports.document import Chart

INK, QUIET, RULE, BAND = "#1f2630", "#5c6672", "#dfe3e8", "#e9f0e6"
STRONG, WEAK = "#c85200", "#0072b2"
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#5c6672", "#d55e00", "#56b4e9", "#b8a600")
MARKERS = "osD^vPX*"

NARROW, WIDE = 4.1, 7.0
_ROW = 0.27
_LONGEST_LABEL = 24

_LOOKS = {
    "strong": {"marker": ">", "color": STRONG},
    "weak": {"marker": "<", "color": WEAK},
    "undecided": {"marker": "o", "color": QUIET, "markerfacecolor": "white"},
    "fair": {"marker": "o", "color": INK},
}

_STYLE: Any = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # names are text, dollar signs and all
    "text.usetex": False,
    "axes.edgecolor": RULE,
    "axes.labelcolor": QUIET,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": QUIET,
    "ytick.color": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": RULE,
    "legend.frameon": False,
    "svg.hashsalt": "evenhand",
}


class Dots(NamedTuple):
    """One panel of a dot plot. The table has `estimate`, `low` and `high`, and a row a label.

    With `verdict` it sets the markers, and with `panel_low` and `panel_high` it adds a range.
    """

    table: pd.DataFrame
    axis: str
    reference: float | None = None
    band: tuple[float, float] | None = None
    scale: float = 100


def rendered(chart: Chart, kind: str) -> bytes:
    image = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        chart.draw().savefig(image, format=kind, dpi=150, metadata={"Date": None})
    return image.getvalue()


def _short(labels: Sequence[str]) -> list[str]:
    return [t if len(t) <= _LONGEST_LABEL else t[: _LONGEST_LABEL - 1] + "…" for t in labels]


def _rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), _short(labels))
    axes.set_ylim(max(1, len(labels)) - 0.5, -0.5)
    axes.spines["left"].set_visible(False)


def _draw_dots(axes: Axes, panel: Dots) -> None:
    scale = panel.scale
    if panel.band:
        axes.axvspan(
            scale * panel.band[0], scale * panel.band[1], color=BAND, linewidth=0, zorder=0
        )
    if panel.reference is not None:
        axes.axvline(scale * panel.reference, color=QUIET, linewidth=0.8)
    for place, row in enumerate(panel.table.to_dict("records")):
        look: Any = _LOOKS[row.get("verdict", "fair")]
        if "panel_low" in row:
            reach = [scale * row["panel_low"], scale * row["panel_high"]]
            axes.plot(
                reach, [place] * 2, color="#aab2bc", linewidth=7, solid_capstyle="butt", alpha=0.6
            )
        axes.plot([scale * row["low"], scale * row["high"]], [place] * 2, color=look["color"])
        axes.plot(scale * row["estimate"], place, markersize=6, **look)
    axes.set_xlabel(panel.axis)
    axes.margins(x=0.08)
    axes.xaxis.set_major_locator(MaxNLocator("auto", min_n_ticks=3, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", linewidth=0.5)


def dots(labels: Sequence[str], *panels: Dots, width: float = NARROW, share_x: int = 1) -> Figure:
    """Estimates and intervals, in panels that share their rows; the first `share_x` their scale."""
    figure = Figure(figsize=(width, 0.7 + _ROW * len(labels)), layout="constrained")
    row_of_axes = figure.subplots(
        1, len(panels), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.1}
    )[0]
    for axes in row_of_axes[1:share_x]:
        axes.sharex(row_of_axes[0])
    for axes, panel in zip(row_of_axes, panels, strict=True):
        _draw_dots(axes, panel)
        _rows(axes, labels)
    return figure


def heat_map(excess: pd.DataFrame, text: pd.DataFrame, axis: str, full: float) -> Figure:
    """Shade cells by `excess`, most deeply at plus or minus `full`, and print `text` in them."""
    figure = Figure(figsize=(WIDE, 0.6 + 0.33 * len(excess)), layout="constrained")
    axes = figure.subplots()
    shades = LinearSegmentedColormap.from_list("excess", ["#6fb1dc", "#f7f7f5", "#f0a066"])
    edges = [np.arange(size + 1) - 0.5 for size in excess.shape[::-1]]
    axes.pcolormesh(
        *edges, excess, cmap=shades, vmin=-full, vmax=full, edgecolors="white", linewidth=2
    )
    for (row, column), words in np.ndenumerate(text.fillna("").to_numpy()):
        axes.text(column, row, words, ha="center", va="center")
    _rows(axes, list(excess.index))
    axes.set_xticks(range(excess.shape[1]), [f"{column} {axis}" for column in excess.columns])
    axes.xaxis.tick_top()
    axes.spines["bottom"].set_visible(False)
    return figure


def stacked_bars(parts: pd.DataFrame, axis: str) -> Figure:
    """A bar for each row, made of its columns. Negative parts extend to the left."""
    figure = Figure(figsize=(WIDE, 1.3 + 0.36 * len(parts)), layout="constrained")
    axes, places = figure.subplots(), range(len(parts))
    right, left = np.zeros(len(parts)), np.zeros(len(parts))
    labelled_from = 0.045 * parts.abs().sum(axis=1).max()
    for index, (name, column) in enumerate(parts.items()):
        values, colour = column.to_numpy(), SERIES[index % len(SERIES)]
        starts = np.where(values < 0, left, right)
        bars = axes.barh(
            places, values, left=starts, color=colour, alpha=0.6, edgecolor="white", label=name
        )
        numbers = [f"{value:.1f}" if abs(value) > labelled_from else "" for value in values]
        axes.bar_label(bars, numbers, label_type="center", fontsize=9)
        right, left = right + np.maximum(values, 0), left + np.minimum(values, 0)
    _rows(axes, list(parts.index))
    axes.set_xlabel(axis)
    if len(parts.columns):
        figure.legend(loc="outside upper center", ncols=5, columnspacing=1, handlelength=1)
    return figure


def curves(
    series: Mapping[str, pd.DataFrame],
    x_axis: str,
    y_axis: str,
    reference: float | None = None,
    band: tuple[float, float] | None = None,
    log: bool = False,
    markers: bool = True,
) -> Figure:
    """Shares against `x`, one line for each name, with bands where there is `low` and `high`."""
    figure = Figure(figsize=(WIDE, 3.4), layout="constrained")
    axes, lines = figure.subplots(), []
    if reference is not None:
        axes.axhline(100 * reference, color=QUIET, linewidth=0.8)
    if band:
        axes.axhspan(100 * band[0], 100 * band[1], color=BAND, linewidth=0, zorder=0)
    for index, table in enumerate(series.values()):
        colour = SERIES[index % len(SERIES)]
        look: Any = {"marker": MARKERS[index % len(MARKERS)], "markersize": 5}
        if not markers:
            look["markevery"] = [int(np.argmax(table["estimate"]))]
        lines += axes.plot(table["x"], 100 * table["estimate"], color=colour, **look)
        if "low" in table:
            low, high = 100 * table["low"], 100 * table["high"]
            axes.fill_between(table["x"], low, high, color=colour, alpha=0.15, linewidth=0)
    if not log:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    else:
        axes.set_xscale("log")
        axes.minorticks_off()
        ticks = sorted({x for table in series.values() for x in table["x"]})
        axes.set_xticks(ticks, [f"{x:g}" for x in ticks])
    axes.set(xlabel=x_axis, ylabel=y_axis)
    axes.grid(axis="y", linewidth=0.5)
    figure.legend(lines, _short(list(series)), loc="outside right upper")
    return figure
