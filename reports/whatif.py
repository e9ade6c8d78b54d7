"""The report of a what-if."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.nouns import SEATED, Kind
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Cell, Chart, Command, Document, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import DOTS_KEY, LEGEND, LOUD_ENDINGS, MARKS
from evenhand.reports.whatif_words import fairest, rows_of, summary, title_of, told
from evenhand.reports.words import (
    change_interval,
    changes_text,
    heading,
    percent,
    points,
    records,
    signed,
    subject_name,
)
from evenhand.sim.base.names import label

Tables = Mapping[str, pd.DataFrame]

# With more comparisons than this, the terminal gets one line for each.
_TOLD_IN_FULL = 3
_SWEEP_COLUMNS = 8
_MOST_LINES, _MOVERS_SHOWN = 8, 4


def _share(share: float, verdict: Any) -> Cell:
    return Cell("") if math.isnan(share) else Cell(f"{100 * share:.1f}{MARKS[verdict]}", verdict)


def _table(setting: Setting, tables: Tables, row: Any) -> TextTable:
    own = rows_of(tables, row)
    rows: list[list[str | Cell]] = [
        [
            subject_name(subject, getattr(r, subject)),
            _share(r.before, r.verdict_before),
            _share(r.after, r.verdict_after),
            points(r.estimate, 2),
            change_interval(r, 2),
        ]
        for subject in SEATED
        for r in records(own[subject.table])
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
    return TextTable(
        title_of(setting, row), ["", "Before", "After", "Change", "95% interval"], rows, note
    )


def _overview(setting: Setting, tables: Tables) -> TextTable:
    rows: list[list[str | Cell]] = []
    for row in records(tables["variants"]):
        own = rows_of(tables, row)
        moves = [
            (r.estimate, subject_name(s, getattr(r, s)))
            for s in SEATED
            for r in records(own[s.table].dropna(subset="estimate"))
        ]
        change, name = max(moves, key=lambda move: abs(move[0]))
        largest = f"{name} {points(change)}" if row.games_differing else "none"
        gain = "" if math.isnan(row.pairing_gain) else f"{row.pairing_gain:.1f}x"
        rows.append([title_of(setting, row), largest, f"{100 * row.typical_gap_after:.1f}", gain])
    note = "In points. Gap: the typical (root mean square) distance from a fair share, afterwards."
    return TextTable("All variants", ["Variant", "Largest change", "Gap", "Pairing"], rows, note)


def _change_chart(setting: Setting, subject: Kind, table: pd.DataFrame) -> Chart:
    table = table.dropna(subset="estimate")
    names = [subject_name(subject, name) for name in table[subject]]
    return Chart(
        heading(setting.game, subject), lambda: charts.dots(names, Dots(table, "Change, points", 0))
    )


def _before_and_after(setting: Setting, tables: Tables, row: Any) -> Chart:
    own = rows_of(tables, row)
    rows = pd.concat([own[subject.table] for subject in SEATED])
    names = [subject_name(s, value) for s in SEATED for value in own[s.table][s]]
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
        title_of(setting, row),
        lambda: charts.dots(names, *panels, width=WIDE, share_x=2),
        True,
        DOTS_KEY,
    )


def _sweep_chart(setting: Setting, tables: Tables, subject: Kind, steps: pd.DataFrame) -> Chart:
    first = records(steps)[0]
    rows = tables[subject.table].merge(steps[["players", "variant", "value"]]).sort_values("value")
    spans = rows.groupby(subject)["after"].agg(lambda shares: shares.max() - shares.min())
    crowded = len(spans) > _MOST_LINES
    if crowded:
        rows = rows[rows[subject].isin(spans.nlargest(_MOVERS_SHOWN).index)]
    series = {
        subject_name(subject, name): pd.DataFrame({"x": own["value"], "estimate": own["after"]})
        for name, own in rows.groupby(subject)
    }
    fair = 1 / first.players
    return Chart(
        f"{heading(setting.game, subject)} at {first.players} players, as {first.sweep} changes",
        lambda: charts.curves(
            series, first.sweep, "Wins, %", fair, setting.fair_band(first.players)
        ),
        wide=True,
        note=f"Only the {_MOVERS_SHOWN} that move most." * crowded,
    )


def _sweep_table(setting: Setting, tables: Tables, steps: pd.DataFrame) -> TextTable:
    first, steps = records(steps)[0], steps.iloc[:: 1 + (len(steps) - 1) // _SWEEP_COLUMNS]
    rows: list[list[str | Cell]] = [
        [subject_name(subject, name), *(_share(r.after, r.verdict_after) for r in records(own))]
        for subject in SEATED
        for name, own in tables[subject.table].merge(steps[["players", "variant"]]).groupby(subject)
    ]
    title = f"Win share in % at {first.players} players, by {first.sweep}"
    return TextTable(title, ["", *(f"{value:g}" for value in steps["value"])], rows, LEGEND)


def _notices(setting: Setting, variants: pd.DataFrame) -> list[str]:
    what = " or ".join(list(setting.game.endings.values())[1:])
    return setting.all_notices() + [
        f"{title_of(setting, row)}: in {percent(row.irregular_after)} of games "
        f"({percent(row.irregular_before)} in the baseline), {what}. They are scored like the rest."
        for row in records(variants)
        if max(row.irregular_after, row.irregular_before) >= LOUD_ENDINGS
    ]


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
    curves = [_sweep_chart(setting, tables, s, steps) for steps in sweeps for s in SEATED]
    overview += [_sweep_table(setting, tables, steps) for steps in sweeps]
    method = (
        "Every variant plays the same numbered games as the baseline, and intervals come from the "
        "differences game by game. The gain from pairing is how many unpaired games one paired "
        "game is worth (the median over the rows). Who gains or loses is named only if that holds "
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
        summary=summary(setting, tables),
        doubts=[setting.one_way_of_playing(), players],
        commands=next_steps,
        rulings=setting.rulings(),
        picture=_before_and_after(setting, tables, fairest(setting, variants)),
        headline=overview
        + [_table(setting, tables, row) for row in rows if len(rows) <= _TOLD_IN_FULL],
        sections=[Section("All variants", charts=curves, text_tables=overview)] * bool(overview)
        + [
            Section(
                title_of(setting, row),
                [
                    f"Changes: {changes_text(changes[row.variant], 40) or 'none'}.",
                    " ".join(told(setting, tables, row)),
                ],
                [_change_chart(setting, s, rows_of(tables, row)[s.table]) for s in SEATED],
                [_table(setting, tables, row)],
            )
            for row in rows
        ]
        + [setting.method(method)],
    )
