"""The kinds of chart that reports use. Shape and position carry the meaning; colour repeats it.

Even a wide chart is small enough that its text can be read on a phone.
"""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evenhand.reports.render.document import Chart

INK, QUIET, RULE, BAND, RANGE = "#1f2630", "#5c6672", "#dfe3e8", "#e3ecdf", "#a9b2bd"
STRONG, WEAK = "#c85200", "#0072b2"
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#5c6672", "#d55e00", "#56b4e9")
MARKERS = "osD^vPX*"
DASHES = ("-", "--", ":")

NARROW, WIDE = 4.0, 5.2
_ROW, _LINE = 0.25, 0.17
_LONGEST_LINE = 24
# A few results that lie beyond so many half-bands are drawn at the edge, with their figures.
_FAR, _FEW = 6, 0.25
# An estimate, for the usual font size.
_CHARACTERS_AN_INCH = 12.5

_LOOKS = {
    "strong": {"marker": "^", "color": STRONG, "markersize": 7},
    "weak": {"marker": "v", "color": WEAK, "markersize": 7},
    "undecided": {"marker": "o", "color": QUIET, "markerfacecolor": "white", "markersize": 5.5},
    "fair": {"marker": "o", "color": INK, "markersize": 5},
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
    """One panel of a dot plot. The table has a row per label, with `estimate`, `low` and `high`.

    A `verdict` column sets the markers, and `chance_low` and `chance_high` add a range. In a
    panel with a band, the simultaneous intervals are drawn, since they decide the verdicts.
    """

    table: pd.DataFrame
    axis: str
    reference: float | None = None
    band: tuple[float, float] | None = None
    scale: float = 100

    def rows(self) -> pd.DataFrame:
        table = self.table.reset_index(drop=True)
        if self.band and "simultaneous_low" in table:
            table = table.assign(low=table["simultaneous_low"], high=table["simultaneous_high"])
        return table


def as_svg(draw: Callable[[], Figure]) -> bytes:
    image = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        # `savefig` would draw it twice, the first time only to lay it out.
        FigureCanvasSVG(draw()).print_svg(image, metadata={"Date": None})  # type: ignore[no-untyped-call]
    return image.getvalue()


def _wrapped(labels: Sequence[str]) -> list[str]:
    return [textwrap.fill(label, _LONGEST_LINE, break_on_hyphens=False) for label in labels]


def _widest(labels: Sequence[str]) -> int:
    return max((len(line) for label in _wrapped(labels) for line in label.split("\n")), default=0)


def _row_height(labels: Sequence[str], least: float = _ROW) -> float:
    return max([least, *(_LINE * (label.count("\n") + 1) for label in _wrapped(labels))])


def _room(width: float, labels: Sequence[str], columns: int) -> int:
    """The characters that fit in each column, beside the labels of the rows."""
    return max(1, int((width * _CHARACTERS_AN_INCH - _widest(labels) - 2) / columns))


def _rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), _wrapped(labels))
    axes.set_ylim(max(1, len(labels)) - 0.5, -0.5)
    axes.spines["left"].set_visible(False)


def _legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    columns = int(WIDE * _CHARACTERS_AN_INCH) // (_widest(names) + 6)
    figure.legend(
        handles, _wrapped(names), loc="outside upper center", ncols=columns, columnspacing=1
    )
    figure.set_figheight(figure.get_figheight() + _row_height(names) * -(-len(names) // columns))


def _without_outliers(axes: Axes, panel: Dots) -> pd.DataFrame:
    """The panel's rows, with a few far ones moved to the edge, lest they squeeze the rest."""
    table = panel.rows()
    if not panel.band or panel.reference is None or panel.band[0] == panel.band[1]:
        return table
    reach = _FAR * (panel.band[1] - panel.band[0]) / 2
    is_far = (table["estimate"] - panel.reference).abs() > reach
    if is_far.mean() > _FEW:
        return table
    for row in np.flatnonzero(is_far):
        value = table["estimate"][row]
        way = 1 if value > panel.reference else -1
        edge, figure = panel.reference + way * reach, f"{panel.scale * value:.1f}"
        table.loc[[int(row)], ["estimate", "low", "high"]] = edge
        words, side = (f"{figure} →  ", "right") if way > 0 else (f"  ← {figure}", "left")
        look: Any = {"y": row, "ha": side, "va": "center_baseline", "size": 8, "in_layout": False}
        axes.text(panel.scale * edge, s=words, **look)
    return table


def _draw_dots(axes: Axes, panel: Dots) -> None:
    scale, table = panel.scale, _without_outliers(axes, panel)
    if panel.band:
        axes.axvspan(
            scale * panel.band[0], scale * panel.band[1], color=BAND, linewidth=0, zorder=0
        )
    if panel.reference is not None:
        axes.axvline(scale * panel.reference, color=QUIET, linewidth=0.8)
    if "chance_low" in table:
        reach = scale * table["chance_low"], scale * table["chance_high"]
        axes.hlines(table.index, *reach, color=RANGE, linewidth=9, alpha=0.7)
    verdicts = table["verdict"] if "verdict" in table else pd.Series("fair", table.index)
    for verdict, rows in table.groupby(verdicts):
        look: Any = _LOOKS[str(verdict)]
        axes.hlines(rows.index, scale * rows["low"], scale * rows["high"], color=look["color"])
        axes.plot(scale * rows["estimate"], rows.index, linestyle="", **look)
    axes.use_sticky_edges = False
    axes.margins(x=0.08)
    axes.grid(axis="y", linewidth=0.5)


def dots(labels: Sequence[str], panels: Sequence[Dots], width: float, share_x: int = 1) -> Figure:
    """Draw dot panels that share their rows. The first `share_x` panels share a scale too."""
    room = _room(width, labels, len(panels))
    titles = [textwrap.wrap(p.axis, room, break_long_words=False) for p in panels]
    height = 0.45 + _LINE * max(map(len, titles)) + _row_height(labels) * len(labels)
    figure = Figure(figsize=(width, height), layout="constrained")
    row_of_axes = figure.subplots(
        1, len(panels), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.1}
    )[0]
    for axes in row_of_axes[1:share_x]:
        axes.sharex(row_of_axes[0])
    for axes, panel, title in zip(row_of_axes, panels, titles, strict=True):
        _draw_dots(axes, panel)
        _rows(axes, labels)
        axes.set_xlabel("\n".join(title))
        axes.xaxis.set_major_locator(MaxNLocator(max(3, room // 5), steps=[1, 2, 5, 10]))
    return figure


def dots_in_words(labels: Sequence[str], panels: Sequence[Dots]) -> str:
    said = []
    for panel in panels:
        rows = zip(labels, panel.scale * panel.table["estimate"], strict=True)
        figures = (f"{name} {value:z.1f}" for name, value in rows if pd.notna(value))
        said.append(f"{panel.axis}: {', '.join(figures)}.")
    return " ".join(said)


def dot_chart(
    caption: str,
    labels: Iterable[str],
    *panels: Dots,
    wide: bool = False,
    share_x: int = 1,
    note: str = "",
) -> Chart:
    names, width = list(labels), WIDE if wide else NARROW
    draw = partial(dots, names, panels, width, share_x)
    return Chart(caption, draw, wide, note, dots_in_words(names, panels))


def heat_chart(caption: str, depth: pd.DataFrame, text: pd.DataFrame, note: str) -> Chart:
    rows = (f"{name}: {', '.join(own.dropna())}." for name, own in text.iterrows())
    in_words = " ".join([f"By {', '.join(map(str, text.columns))}.", *rows])
    return Chart(caption, lambda: _heat_map(depth, text), True, note, in_words)


def _heat_map(depth: pd.DataFrame, text: pd.DataFrame) -> Figure:
    """Shade cells by `depth`, from -1 to 1, and print `text` in them, with its sign.

    A cell without a depth stays pale, and so does its text.
    """
    rows, columns = list(depth.index), _wrapped([str(column) for column in depth.columns])
    room, longest = _room(WIDE, rows, len(columns)), _widest(columns)
    slanted = longest > room
    height = 0.35 + (0.055 * longest if slanted else 0) + _row_height(rows, 0.3) * len(rows)
    figure = Figure(figsize=(WIDE, height), layout="constrained")
    axes = figure.subplots()
    shades = LinearSegmentedColormap.from_list("depth", ["#6fb1dc", "#f4f4f2", "#f0a066"])
    edges = [np.arange(size + 1) - 0.5 for size in depth.shape[::-1]]
    shown = depth.fillna(0).where(text.notna())
    axes.pcolormesh(*edges, shown, cmap=shades, vmin=-1, vmax=1, edgecolors="white", linewidth=1.5)
    cells = text.fillna("").to_numpy()
    # Figures and signs are wider than letters.
    size = min(10, 8 * room / max(1, *(len(cell) for cell in cells.flat)))
    for (row, column), words in np.ndenumerate(cells):
        colour = QUIET if pd.isna(depth.iat[row, column]) else INK
        look: Any = {"ha": "center", "va": "center_baseline", "size": size, "color": colour}
        axes.text(column, row, words, in_layout=False, **look)
    _rows(axes, rows)
    slant: Any = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"} if slanted else {}
    axes.xaxis.tick_top()
    axes.set_xticks(range(len(columns)), columns, color=INK, **slant)
    axes.spines["bottom"].set_visible(False)
    return figure


def bars(values: pd.DataFrame, axis: str) -> Figure:
    """For each row, a pale bar for the first column and a dark one for the second."""
    figure = Figure(
        figsize=(WIDE, 0.7 + _row_height(list(values.index), 0.4) * len(values)),
        layout="constrained",
    )
    axes, places, drawn = figure.subplots(), np.arange(len(values)), []
    for (_, column), shift, colour in zip(values.items(), (-0.2, 0.2), (RANGE, INK), strict=True):
        drawn.append(axes.barh(places + shift, column, 0.38, color=colour))
        axes.bar_label(drawn[-1], fmt="%.1f", padding=3, fontsize=9)
    axes.axvline(0, color=QUIET, linewidth=0.8)
    axes.margins(x=0.16)
    _rows(axes, list(values.index))
    axes.set_xlabel(axis)
    _legend(figure, drawn, list(values.columns))
    return figure


def histogram(shares: "pd.Series[float]", x_axis: str, y_axis: str) -> Figure:
    """A bar chart of shares, indexed by whole numbers."""
    figure = Figure(figsize=(NARROW, 2.2), layout="constrained")
    axes = figure.subplots()
    step = max(1, np.gcd.reduce(shares.index))
    axes.bar(shares.index, 100 * shares, 0.85 * step, color=WEAK)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=x_axis, ylabel=y_axis)
    axes.tick_params(colors=QUIET)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", linewidth=0.5)
    return figure


def by_players(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A series for `curves` at each table size."""
    return {f"{players} players": own for players, own in table.groupby("players")}


def curves(
    series: Mapping[str, pd.DataFrame],
    x_axis: str,
    y_axis: str,
    reference: float | None = None,
    band: tuple[float, float] | None = None,
    log: bool = False,
) -> Figure:
    """Shares against `x`, one line for each name, with bands where there is `low` and `high`."""
    figure = Figure(figsize=(WIDE, 3.0), layout="constrained")
    axes, lines = figure.subplots(), []
    if reference is not None:
        axes.axhline(100 * reference, color=QUIET, linewidth=0.8)
    if band:
        axes.axhspan(100 * band[0], 100 * band[1], color=BAND, linewidth=0, zorder=0)
    for index, table in enumerate(series.values()):
        colour, marker, dashes = (kinds[index % len(kinds)] for kinds in (SERIES, MARKERS, DASHES))
        look: Any = {"color": colour, "marker": marker, "linestyle": dashes, "markersize": 5}
        lines += axes.plot(table["x"], 100 * table["estimate"], **look)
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
    _legend(figure, lines, list(series))
    return figure
