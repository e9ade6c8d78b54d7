"""The report of a what-if."""

import math
from collections.abc import Mapping
from functools import partial

import pandas as pd

from evenhand.analysis.findings.bots import luck_of_training
from evenhand.analysis.findings.whatif import (
    Outcome,
    largest_movers,
    nearest_to_fair,
    outcomes,
    with_strong_play,
)
from evenhand.analysis.pricing.pick_verdicts import RATES, VERDICTS
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.card_verdicts import NOISE
from evenhand.reports.common.endings import named_endings
from evenhand.reports.common.numbers import (
    change_interval,
    percent,
    percentage_points,
    pp,
    signed,
    signed_interval,
)
from evenhand.reports.common.rule_changes import changes_tables
from evenhand.reports.common.study_info import StudyInfo, one_level_notices
from evenhand.reports.common.verdicts import DOTS_KEY, LEGEND, marked, named_rows, with_names
from evenhand.reports.common.wording import heading, subject_name
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import (
    Chart,
    Column,
    Command,
    Document,
    Row,
    Section,
    TextTable,
)
from evenhand.reports.whatif.sentences import outcome_sentences, summary, title_of
from evenhand.sim.base.names import label
from evenhand.sim.rules.ruleset import Rules

# With more comparisons than this, the terminal gets one line for each.
_SHOWN_IN_FULL = 3
_SWEEP_COLUMNS = 8
# With more cards than this, a table has only those that were judged or that clearly move.
_MOST_CARDS = 20
_MOST_LINES, _MOVERS_SHOWN = 8, 4


def _change_table(study: StudyInfo, outcome: Outcome) -> TextTable:
    rows = [
        [
            r.name,
            marked(100 * r.before, r.verdict_before),
            marked(100 * r.after, r.verdict_after),
            pp(r.estimate, 2),
            change_interval(r, 2),
        ]
        for r in records(named_rows(outcome.tables))
    ]
    rows += [
        [
            label(r.measure),
            f"{r.before:.2f}",
            f"{r.after:.2f}",
            signed(r.estimate, 2),
            signed_interval(r, 2),
        ]
        for r in records(outcome.tables["length"])
    ]
    rows += [
        [
            f"Ends by {r.ending}, %",
            f"{100 * r.before:.1f}",
            f"{100 * r.after:.1f}",
            pp(r.estimate, 2),
            change_interval(r, 2),
        ]
        for r in records(outcome.tables["endings"])
        if r.ending in named_endings(study.game)
    ]
    note = f"Win shares in %, and their changes in pp. {LEGEND}"
    if not math.isnan(gain := outcome.pairing_gain):
        note += f" Both sides had the same luck, which is as precise as {gain:.1f} times the games."
    header = ["", "Before", "After", "Change", "95% interval"]
    return TextTable(title_of(study, outcome), header, rows, note)


def _pick_table(study: StudyInfo, outcome: Outcome) -> TextTable:
    rates = outcome.tables[RATES].set_index("picked")
    worth = outcome.tables.get(VERDICTS, outcome.tables[RATES][:0]).set_index("picked")
    items = list(dict.fromkeys([*rates.index, *worth.index]))
    if study.game.rules.picks_are_cards and len(items) > _MOST_CARDS:
        items = list(dict.fromkeys([*worth.index, *(card.item for card in outcome.cards)]))
    columns: list[Column] = [
        (label(study.game.rules.picked), map(label, items)),
        ("Picked before", map(percent, rates["before"].reindex(items))),
        ("After", map(percent, rates["after"].reindex(items))),
    ]
    note = "Picked is how often it is taken when in view."
    figure, scale = "VP", 1
    if study.game.rules.picks_are_cards:
        figure, scale = "Need", 100
        note = (
            f"Picked is the share of the seats that could take it which did. Need is in pp. {NOISE}"
        )
    if len(worth):
        worth = worth.reindex(items)
        for side, title in (("before", f"{figure} before"), ("after", "After")):
            columns.append((title, map(marked, scale * worth[side], worth[f"verdict_{side}"])))
        note += f" {LEGEND}"
    title = f"{heading(study.game, Kind.PICKED)}: {title_of(study, outcome)}"
    return TextTable.of(title, columns, note)


def _figures(study: StudyInfo, outcome: Outcome) -> list[TextTable]:
    picks = [_pick_table(study, outcome)] if len(outcome.tables.get(RATES, ())) else []
    return [_change_table(study, outcome), *picks]


def _overview(study: StudyInfo, found: list[Outcome]) -> TextTable:
    rows = []
    for outcome in found:
        shifts = (f"{subject_name(*c.subject)} {pp(c.shift.value)}" for c in outcome.shifts)
        gain = "" if math.isnan(outcome.pairing_gain) else f"{outcome.pairing_gain:.1f}x"
        gap = f"{100 * outcome.gap.value:.1f}"
        rows.append([title_of(study, outcome), next(shifts, "none"), gap, gain])
    note = "In pp. Gap: the typical (root mean square) distance from a fair share, afterwards."
    return TextTable(
        "All variants", ["Variant", "Largest clear change", "Gap", "Pairing"], rows, note
    )


def _change_chart(study: StudyInfo, kind: Kind, outcome: Outcome) -> Chart:
    table = with_names(outcome.tables[kind.table], kind).dropna(subset="estimate")
    return dot_chart(heading(study.game, kind), table["name"], Dots(table, "Change, pp", 0))


def _before_and_after(study: StudyInfo, outcome: Outcome) -> Chart:
    rows = named_rows(outcome.tables)
    panels = [
        Dots(
            rows.assign(
                estimate=rows[side],
                simultaneous_low=rows[f"simultaneous_low_{side}"],
                simultaneous_high=rows[f"simultaneous_high_{side}"],
                verdict=rows[f"verdict_{side}"],
            ),
            f"{side.capitalize()}: games won, %",
            1 / outcome.players,
            study.fair_band(outcome.players),
        )
        for side in ("before", "after")
    ]
    caption = title_of(study, outcome)
    return dot_chart(caption, rows["name"], *panels, wide=True, share_x=2, note=DOTS_KEY)


def _sweep_chart(study: StudyInfo, tables: AnyTables, kind: Kind, steps: pd.DataFrame) -> Chart:
    players, key, note = steps["players"].iloc[0], steps["sweep"].iloc[0], ""
    rows = tables[kind.table].merge(steps[["players", "variant", "value"]]).sort_values("value")
    if rows[kind].nunique() > _MOST_LINES:
        rows = largest_movers(rows, kind, _MOVERS_SHOWN)
        note = f"Only the {_MOVERS_SHOWN} that move most."
    series = {
        subject_name(kind, name): pd.DataFrame({"x": own["value"], "estimate": own["after"]})
        for name, own in rows.groupby(kind)
    }
    draw = partial(charts.curves, series, key, "Wins, %", 1 / players, study.fair_band(players))
    caption = f"{heading(study.game, kind)} at {players} players, as {key} changes"
    return Chart(caption, draw, True, note)


def _sweep_table(tables: AnyTables, steps: pd.DataFrame) -> TextTable:
    first, steps = records(steps)[0], steps.iloc[:: 1 + (len(steps) - 1) // _SWEEP_COLUMNS]
    rows: list[Row] = [
        [subject_name(kind, name), *map(marked, 100 * own["after"], own["verdict_after"])]
        for kind in seated(tables)
        for name, own in tables[kind.table].merge(steps[["players", "variant"]]).groupby(kind)
    ]
    title = f"Win share in % at {first.players} players, by {first.sweep}"
    return TextTable(title, ["", *(f"{value:g}" for value in steps["value"])], rows, LEGEND)


def _notices(study: StudyInfo, found: list[Outcome]) -> list[str]:
    what = " or ".join(study.game.logs.mishaps.values())
    return study.all_notices() + [
        f"{title_of(study, outcome)}: in {percent(outcome.irregular[1])} of games "
        f"({percent(outcome.irregular[0])} in the baseline), {what}. They are scored like the rest."
        for outcome in found
        if outcome.irregular
    ]


def _on_training(study: StudyInfo, tables: AnyTables, training_games: int) -> list[str]:
    players = study.main_players
    if (luck := luck_of_training(tables, players)) is None:
        scripted = any(bot.script for bot in study.scenarios[0].bots)
        said = "The bots read the changed values, but were not retrained; --retrain does that."
        return [said] if scripted else []
    how = f"was trained for {training_games:,} games on" if training_games else "adapted to"
    return [
        f"The bot {how} each side first, and the intervals leave out the luck of that training. "
        f"Training twice on the baseline moved a typical win share at {players} players by "
        f"{percentage_points(luck.typical)}, beyond sampling error. A change of under "
        f"{percentage_points(luck.reach)} may be luck alone."
    ]


def _section(study: StudyInfo, outcome: Outcome, rules: Rules) -> Section:
    return Section(
        title_of(study, outcome),
        [" ".join(outcome_sentences(study.game, outcome))],
        [_change_chart(study, kind, outcome) for kind in seated(outcome.tables)],
        changes_tables("Changes", rules, study.scenarios[0].rules) + _figures(study, outcome),
    )


def document(
    study: StudyInfo,
    tables: AnyTables,
    rules_of: Mapping[str, Rules],
    training_games: int,
    next_steps: list[Command],
) -> Document:
    found, strong = outcomes(study.game, tables), with_strong_play(study.game, tables)
    overview = [_overview(study, found)] if len(found) > 1 else []
    sweeps = [steps for _, steps in tables["variants"].groupby(["sweep", "players"], sort=False)]
    curves = [_sweep_chart(study, tables, s, steps) for steps in sweeps for s in seated(tables)]
    overview += [_sweep_table(tables, steps) for steps in sweeps]
    sections = [Section("All variants", charts=curves, text_tables=overview)] if overview else []
    sections += [_section(study, each, rules_of[each.variant]) for each in found]
    if strong:
        shown = [_change_table(study, strong)]
        sections.append(Section(f"{strong.variant}, with strong play", text_tables=shown))
    caveats = [study.one_way_of_playing(), *_on_training(study, tables, training_games)]
    if VERDICTS in tables:
        caveats += one_level_notices(study.scenarios[0])
    in_full = found if len(found) <= _SHOWN_IN_FULL else []
    method = (
        "Every variant plays the same numbered games as the baseline, and intervals come from the "
        "differences game by game. The gain from pairing is how many unpaired games one paired "
        "game is worth (the median over the rows). Who gains or loses is named only if that holds "
        "for the whole table at once."
    )
    return Document(
        f"What if, in {study.game.title}?",
        "Each side: " + study.subtitle(),
        notices=_notices(study, found),
        summary=summary(study, found, strong),
        caveats=caveats,
        commands=next_steps,
        assumptions=study.rulings(),
        picture=_before_and_after(study, nearest_to_fair(found, study.main_players).contenders[0]),
        terminal_tables=overview + [table for each in in_full for table in _figures(study, each)],
        sections=[*sections, study.method(method)],
    )
