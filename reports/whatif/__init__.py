"""The report of a what-if."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.findings.whatif import Outcome, nearest_to_fair, outcomes, rows_of
from evenhand.analysis.pricing.pick_verdicts import RATES, VERDICTS
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.rule_changes import changes_tables
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import DOTS_KEY, LEGEND, MARKS
from evenhand.reports.common.wording import (
    change_interval,
    heading,
    percent,
    percentage_points,
    pp,
    signed,
    subject_name,
)
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Cell, Chart, Command, Document, Section, TextTable
from evenhand.reports.whatif.sentences import sentences, summary, title_of
from evenhand.sim.base.names import label
from evenhand.sim.rules.ruleset import Rules

# With more comparisons than this, the terminal gets one line for each.
_SHOWN_IN_FULL = 3
_SWEEP_COLUMNS = 8
_MOST_LINES, _MOVERS_SHOWN = 8, 4


def _share(share: float, verdict: Any) -> Cell:
    return Cell("") if math.isnan(share) else Cell(f"{100 * share:.1f}{MARKS[verdict]}", verdict)


def _change_table(setting: StudyInfo, tables: AnyTables, row: Outcome) -> TextTable:
    own = rows_of(tables, row.variant, row.players)
    rows: list[list[str | Cell]] = [
        [
            subject_name(subject, getattr(r, subject)),
            _share(r.before, r.verdict_before),
            _share(r.after, r.verdict_after),
            pp(r.estimate, 2),
            change_interval(r, 2),
        ]
        for subject in seated(tables)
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
    note = "Win shares in %, and their changes in pp. = fair, + strong, - weak, ? undecided."
    if not math.isnan(gain := row.pairing_gain):
        note += f" Both sides had the same luck, which is as precise as {gain:.1f} times the games."
    return TextTable(
        title_of(setting, row), ["", "Before", "After", "Change", "95% interval"], rows, note
    )


def _pick_tables(setting: StudyInfo, tables: AnyTables, row: Outcome) -> list[TextTable]:
    own = rows_of(tables, row.variant, row.players)
    if RATES not in own or own[RATES].empty:
        return []
    rates, is_priced = own[RATES].set_index("picked"), len(own.get(VERDICTS, ())) > 0
    worth = {r.picked: r for r in records(own[VERDICTS])} if is_priced else {}

    def priced(item: str, side: str) -> Cell:
        vp = getattr(worth.get(item), side, math.nan)
        verdict = getattr(worth.get(item), f"verdict_{side}", "")
        return Cell("") if math.isnan(vp) else Cell(f"{vp:z.1f}{MARKS[verdict]}", verdict)

    sides = ("before", "after")
    rows: list[list[str | Cell]] = [
        [
            label(item),
            *(percent(rates[side].get(item, math.nan)) for side in sides),
            *(priced(item, side) for side in sides * is_priced),
        ]
        for item in dict.fromkeys([*rates.index, *worth])
    ]
    header = [label(setting.game.rules.picked), "Picked before", "After"]
    header += ["VP before", "After"] * is_priced
    note = "Picked is how often it is taken when in view." + f" {LEGEND}" * is_priced
    title = f"{heading(setting.game, Kind.PICKED)}: {title_of(setting, row)}"
    return [TextTable(title, header, rows, note)]


def _overview(setting: StudyInfo, found: list[Outcome]) -> TextTable:
    rows: list[list[str | Cell]] = []
    for outcome in found:
        shifts = (f"{subject_name(*c.subject)} {pp(c.shift.value)}" for c in outcome.shifts)
        gain = "" if math.isnan(outcome.pairing_gain) else f"{outcome.pairing_gain:.1f}x"
        gap = f"{100 * outcome.gap.value:.1f}"
        rows.append([title_of(setting, outcome), next(shifts, "none"), gap, gain])
    note = "In pp. Gap: the typical (root mean square) distance from a fair share, afterwards."
    return TextTable(
        "All variants", ["Variant", "Largest clear change", "Gap", "Pairing"], rows, note
    )


def _change_chart(setting: StudyInfo, subject: Kind, table: pd.DataFrame) -> Chart:
    table = table.dropna(subset="estimate")
    names = [subject_name(subject, name) for name in table[subject]]
    return Chart(
        heading(setting.game, subject), lambda: charts.dots(names, Dots(table, "Change, pp", 0))
    )


def _before_and_after(setting: StudyInfo, tables: AnyTables, row: Outcome) -> Chart:
    own = rows_of(tables, row.variant, row.players)
    rows = pd.concat([own[subject.table] for subject in seated(tables)])
    names = [subject_name(s, value) for s in seated(tables) for value in own[s.table][s]]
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


def _sweep_chart(
    setting: StudyInfo, tables: AnyTables, subject: Kind, steps: pd.DataFrame
) -> Chart:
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


def _sweep_table(setting: StudyInfo, tables: AnyTables, steps: pd.DataFrame) -> TextTable:
    first, steps = records(steps)[0], steps.iloc[:: 1 + (len(steps) - 1) // _SWEEP_COLUMNS]
    rows: list[list[str | Cell]] = [
        [subject_name(subject, name), *(_share(r.after, r.verdict_after) for r in records(own))]
        for subject in seated(tables)
        for name, own in tables[subject.table].merge(steps[["players", "variant"]]).groupby(subject)
    ]
    title = f"Win share in % at {first.players} players, by {first.sweep}"
    return TextTable(title, ["", *(f"{value:g}" for value in steps["value"])], rows, LEGEND)


def _notices(setting: StudyInfo, found: list[Outcome]) -> list[str]:
    what = " or ".join(list(setting.game.logs.endings.values())[1:])
    return setting.all_notices() + [
        f"{title_of(setting, outcome)}: in {percent(outcome.irregular[1])} of games "
        f"({percent(outcome.irregular[0])} in the baseline), {what}. They are scored like the rest."
        for outcome in found
        if outcome.irregular
    ]


def _on_training(setting: StudyInfo, tables: AnyTables, lessons: int) -> list[str]:
    if "training_luck" not in tables:
        scripted = any(bot.script for bot in setting.scenarios[0].bots)
        said = "The bots read the changed values, but were not retrained; --retrain does that."
        return [said] * scripted
    luck = tables["training_luck"]
    (row,) = records(luck[luck["players"] == setting.main_players])
    how = f"was trained for {lessons:,} games on" if lessons else "adapted to"
    return [
        f"The bot {how} each side first, and the intervals leave out the luck of that training. "
        f"Training twice on the baseline moved a typical win share at {row.players} players by "
        f"{percentage_points(row.estimate)}, beyond sampling error. A change of under "
        f"{percentage_points(row.reach)} may be luck alone."
    ]


def document(
    setting: StudyInfo,
    tables: AnyTables,
    rules_of: Mapping[str, Rules],
    lessons: int,
    next_steps: list[Command],
) -> Document:
    rows = outcomes(tables)
    lead = nearest_to_fair(rows, setting.main_players).contenders[0]
    overview = [_overview(setting, rows)] * (len(rows) > 1)
    sweeps = [steps for _, steps in tables["variants"].groupby(["sweep", "players"], sort=False)]
    curves = [_sweep_chart(setting, tables, s, steps) for steps in sweeps for s in seated(tables)]
    overview += [_sweep_table(setting, tables, steps) for steps in sweeps]
    method = (
        "Every variant plays the same numbered games as the baseline, and intervals come from the "
        "differences game by game. The gain from pairing is how many unpaired games one paired "
        "game is worth (the median over the rows). Who gains or loses is named only if that holds "
        "for the whole table at once."
    )
    return Document(
        f"What if, in {setting.game.title}?",
        "Each side: " + setting.subtitle(),
        notices=_notices(setting, rows),
        summary=summary(setting, rows),
        caveats=[setting.one_way_of_playing(), *_on_training(setting, tables, lessons)],
        commands=next_steps,
        assumptions=setting.rulings(),
        picture=_before_and_after(setting, tables, lead),
        terminal_tables=overview
        + [
            table
            for row in rows * (len(rows) <= _SHOWN_IN_FULL)
            for table in (_change_table(setting, tables, row), *_pick_tables(setting, tables, row))
        ],
        sections=[Section("All variants", charts=curves, text_tables=overview)] * bool(overview)
        + [
            Section(
                title_of(setting, row),
                [" ".join(sentences(setting.game, row))],
                [
                    _change_chart(setting, s, rows_of(tables, row.variant, row.players)[s.table])
                    for s in seated(tables)
                ],
                [
                    *changes_tables("Changes", rules_of[row.variant], setting.scenarios[0].rules),
                    _change_table(setting, tables, row),
                    *_pick_tables(setting, tables, row),
                ],
            )
            for row in rows
        ]
        + [setting.method(method)],
    )
