"""The report of a what-if."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.reports import charts
from evenhand.reports.charts import WIDE, Dots
from evenhand.reports.document import Cell, Chart, Command, Document, Grid, Section
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import DOTS_KEY, LEGEND, LOUD_ENDINGS, MARKS
from evenhand.reports.words import (
    change_interval,
    changes_text,
    noun,
    percent,
    points,
    records,
    signed,
    subject_name,
)
from evenhand.sim.names import label, listed

Tables = Mapping[str, pd.DataFrame]

_MOST_NAMED = 3
# With more comparisons than this, the terminal gets one line for each.
_TOLD_IN_FULL = 3
_SWEEP_COLUMNS = 8


def _own(tables: Tables, row: Any) -> dict[str, pd.DataFrame]:
    """The rows of one variant at one table size."""
    return {
        name: table[(table["variant"] == row.variant) & (table["players"] == row.players)]
        for name, table in tables.items()
    }


def _title(setting: Setting, row: Any) -> str:
    return str(row.variant) + (f", at {row.players} players" if len(setting.players) > 1 else "")


def _named(subject: str, rows: pd.DataFrame) -> str:
    rows = rows.sort_values("estimate", key=abs, ascending=False)
    names = [
        f"{subject_name(subject, getattr(r, subject))} ({points(r.estimate)}{' points' * (i == 0)})"
        for i, r in enumerate(records(rows))
    ]
    rest = len(names) - _MOST_NAMED
    return listed(names if rest < 2 else [*names[:_MOST_NAMED], f"{rest} others"])


def _movers(subject: str, table: pd.DataFrame) -> str:
    gains, losses = table[table["simultaneous_low"] > 0], table[table["simultaneous_high"] < 0]
    parts = [
        f"{_named(subject, rows)} {verb}{'s' * (len(rows) == 1)}"
        for rows, verb in ((gains, "gain"), (losses, "lose"))
        if len(rows)
    ]
    return "; ".join(parts) + "." if parts else f"No {noun(subject)} clearly moves."


def _verdict_changes(setting: Setting, own: Tables) -> str:
    changed = []
    for subject in setting.subjects:
        for row in records(own[f"{subject}s"]):
            name = subject_name(subject, getattr(row, subject))
            if math.isnan(row.after):
                changed.append(f"{name} is out")
            elif math.isnan(row.before):
                changed.append(
                    f"{name} is new, wins {percent(row.after)} and is {row.verdict_after}"
                )
            elif row.verdict_before != row.verdict_after:
                changed.append(f"{name} goes from {row.verdict_before} to {row.verdict_after}")
    return "; ".join(changed) + "." if changed else "No verdict changes."


def _length(table: pd.DataFrame) -> str:
    (turns,) = records(table[table["measure"] == "turns"])
    if not (turns.low > 0 or turns.high < 0):
        return "Games last about as long."
    way = "longer" if turns.estimate > 0 else "shorter"
    return f"Games are {abs(turns.estimate):.2f} turns {way} ({turns.before:.1f} before)."


def _told(setting: Setting, tables: Tables, row: Any) -> list[str]:
    if not row.games_differing:
        return [f"None of the {row.games:,} games differs from the baseline's."]
    own = _own(tables, row)
    pairing = (
        f"Playing both sides on the same deals made each game count {row.pairing_gain:.1f} times"
    )
    return [
        _verdict_changes(setting, own),
        *(_movers(subject, own[f"{subject}s"]) for subject in setting.subjects),
        _length(own["length"]),
        f"The typical gap to a fair share goes from {100 * row.typical_gap_before:.1f} to "
        f"{100 * row.typical_gap_after:.1f} points.",
        *[f"{pairing}."] * (not math.isnan(row.pairing_gain)),
    ]


def _share(share: float, verdict: Any) -> Cell:
    return Cell("") if math.isnan(share) else Cell(f"{100 * share:.1f}{MARKS[verdict]}", verdict)


def _grid(setting: Setting, tables: Tables, row: Any) -> Grid:
    own = _own(tables, row)
    rows: list[list[str | Cell]] = [
        [
            subject_name(subject, getattr(r, subject)),
            _share(r.before, r.verdict_before),
            _share(r.after, r.verdict_after),
            points(r.estimate, 2),
            change_interval(r, 2),
        ]
        for subject in setting.subjects
        for r in records(own[f"{subject}s"])
    ]
    rows += [
        [
            label(r.measure),
            f"{r.before:.2f}",
            f"{r.after:.2f}",
            signed(r.estimate, 2),
            f"{signed(r.low, 2)} to {signed(r.high, 2)}",
        ]
        for r in records(own["length"])
    ]
    note = "Win shares in %, and their changes in points. = fair, + strong, - weak, ? undecided."
    return Grid(_title(setting, row), ["", "Before", "After", "Change", "95% interval"], rows, note)


def _overview(setting: Setting, tables: Tables) -> Grid:
    rows: list[list[str | Cell]] = []
    for row in records(tables["variants"]):
        own = _own(tables, row)
        moves = [
            (r.estimate, subject_name(s, getattr(r, s)))
            for s in setting.subjects
            for r in records(own[f"{s}s"].dropna(subset="estimate"))
        ]
        change, name = max(moves, key=lambda move: abs(move[0]))
        largest = f"{name} {points(change)}" if row.games_differing else "none"
        gain = "" if math.isnan(row.pairing_gain) else f"{row.pairing_gain:.1f}x"
        rows.append([_title(setting, row), largest, f"{100 * row.typical_gap_after:.1f}", gain])
    note = "In points. Gap: the typical (root mean square) distance from a fair share, afterwards."
    return Grid("All variants", ["Variant", "Largest change", "Gap", "Pairing"], rows, note)


def _change_chart(subject: str, table: pd.DataFrame) -> Chart:
    table = table.dropna(subset="estimate")
    names = [subject_name(subject, name) for name in table[subject]]
    return Chart(label(f"{subject}s"), lambda: charts.dots(names, Dots(table, "Change, points", 0)))


def _before_and_after(setting: Setting, tables: Tables, row: Any) -> Chart:
    own = _own(tables, row)
    rows = pd.concat([own[f"{subject}s"] for subject in setting.subjects])
    names = [subject_name(s, value) for s in setting.subjects for value in own[f"{s}s"][s]]
    panels = [
        Dots(
            rows.assign(
                estimate=rows[side],
                low=rows[f"simultaneous_low_{side}"],
                high=rows[f"simultaneous_high_{side}"],
                verdict=rows[f"verdict_{side}"],
            ),
            f"{side.capitalize()}: games won, %",
            1 / row.players,
            setting.fair_band(row.players),
        )
        for side in ("before", "after")
    ]
    return Chart(
        _title(setting, row),
        lambda: charts.dots(names, *panels, width=WIDE, share_x=2),
        True,
        DOTS_KEY,
    )


def fairest(setting: Setting, variants: pd.DataFrame) -> Any:
    """The row of the variant nearest to fair, at the table size that sentences quote."""
    return setting.quoted_row(variants.sort_values("typical_gap_after", kind="stable"))


def _sweep_chart(setting: Setting, tables: Tables, subject: str, steps: pd.DataFrame) -> Chart:
    first = records(steps)[0]
    rows = tables[f"{subject}s"].merge(steps[["players", "variant", "value"]]).sort_values("value")
    series = {
        subject_name(subject, name): pd.DataFrame({"x": own["value"], "estimate": own["after"]})
        for name, own in rows.groupby(subject)
    }
    fair = 1 / first.players
    return Chart(
        f"{label(subject)}s at {first.players} players, as {first.sweep} changes",
        lambda: charts.curves(
            series, first.sweep, "Wins, %", fair, setting.fair_band(first.players)
        ),
        wide=True,
    )


def _sweep_grid(setting: Setting, tables: Tables, steps: pd.DataFrame) -> Grid:
    first, steps = records(steps)[0], steps.iloc[:: 1 + (len(steps) - 1) // _SWEEP_COLUMNS]
    rows: list[list[str | Cell]] = [
        [subject_name(subject, name), *(_share(r.after, r.verdict_after) for r in records(own))]
        for subject in setting.subjects
        for name, own in tables[f"{subject}s"].merge(steps[["players", "variant"]]).groupby(subject)
    ]
    title = f"Win share in % at {first.players} players, by {first.sweep}"
    return Grid(title, ["", *(f"{value:g}" for value in steps["value"])], rows, LEGEND)


def _notices(setting: Setting, variants: pd.DataFrame) -> list[str]:
    what = " or ".join(list(setting.game.endings.values())[1:])
    return setting.all_notices() + [
        f"{_title(setting, row)}: in {percent(row.irregular_after)} of games "
        f"({percent(row.irregular_before)} in the baseline), {what}. They are scored like the rest."
        for row in records(variants)
        if max(row.irregular_after, row.irregular_before) >= LOUD_ENDINGS
    ]


def _summary(setting: Setting, tables: Tables) -> list[str]:
    variants = tables["variants"]
    if len(variants) == 1:
        first, *rest = _told(setting, tables, records(variants)[0])
        return [f"With {variants['variant'].iloc[0]}: {first}", *rest]
    said = []
    for _, own in variants.groupby("players"):
        row = fairest(setting, own)
        start = "Nearest to fair is " * (len(own) > 1)
        said.append(f"{start}{_title(setting, row)}: {' '.join(_told(setting, tables, row))}")
        others = [r for r in records(own) if r.variant != row.variant]
        if len(variants) <= _TOLD_IN_FULL:
            said += [f"{_title(setting, r)}: {' '.join(_told(setting, tables, r))}" for r in others]
    return said


def document(
    setting: Setting,
    tables: Tables,
    changes: Mapping[str, Mapping[str, Any]],
    lessons: int,
    next_steps: list[Command],
) -> Document:
    rows, variants = records(tables["variants"]), tables["variants"]
    overview = [_overview(setting, tables)] * (len(rows) > 1)
    sweeps = [steps for _, steps in variants.groupby(["sweep", "players"], sort=False)]
    curves = [_sweep_chart(setting, tables, s, steps) for steps in sweeps for s in setting.subjects]
    overview += [_sweep_grid(setting, tables, steps) for steps in sweeps]
    method = (
        "Every variant plays the same numbered games as the baseline, and intervals come from the "
        "differences game by game. The gain from pairing is how many unpaired games one paired "
        "game is worth (the median over the rows). Who gains or pays is named only if that holds "
        "for the whole table at once."
    )
    players = (
        f"The bot was trained for {lessons:,} games on each side first. Intervals leave out the "
        "luck of that training."
        if lessons
        else "The bots read the changed values, but were not retrained; --retrain does that."
    )
    return Document(
        f"What if, in {setting.game.title}?",
        "Each side: " + setting.subtitle(),
        notices=_notices(setting, variants),
        summary=_summary(setting, tables),
        doubts=[setting.one_way_of_playing(), players],
        commands=next_steps,
        rulings=setting.rulings(),
        picture=_before_and_after(setting, tables, fairest(setting, variants)),
        headline=overview
        + [_grid(setting, tables, row) for row in rows if len(rows) <= _TOLD_IN_FULL],
        sections=[Section("All variants", charts=curves, grids=overview)] * bool(overview)
        + [
            Section(
                _title(setting, row),
                [
                    f"Changes: {changes_text(changes[row.variant], 40) or 'none'}.",
                    " ".join(_told(setting, tables, row)),
                ],
                [_change_chart(s, _own(tables, row)[f"{s}s"]) for s in setting.subjects],
                [_grid(setting, tables, row)],
            )
            for row in rows
        ]
        + [setting.method(method)],
    )
