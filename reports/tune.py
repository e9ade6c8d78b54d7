"""The report of a search for patches."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.findings.tune import (
    RECOMMENDED,
    Fairness,
    Recommendation,
    Trial,
    recommendation,
)
from evenhand.analysis.nouns import SEATED
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Cell, Chart, Command, Document, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import DOTS_KEY, LEGEND, MARKS, table_notices
from evenhand.reports.words import at_players, percent, percentage_points, some_of, subject_name
from evenhand.sim.base.names import counted, listed, plain

_MOST_NAMED = 5


def _shares(setting: Setting, tables: AnyTables) -> pd.DataFrame:
    """Every share of every patch, with a `name` for its subject."""
    parts = [(subject, tables[subject.table]) for subject in SEATED]
    return pd.concat([t.assign(name=[subject_name(s, value) for value in t[s]]) for s, t in parts])


def _edits(tables: AnyTables, patch: int) -> list[str]:
    own = tables["edits"][tables["edits"]["patch"] == patch]
    return [f"{row.key}: {row.before} to {row.after}" for row in records(own)]


def _left(setting: Setting, trial: Trial) -> str:
    several = len(setting.players) > 1
    names = [
        f"{subject_name(*each.subject)} ({percent(each.size.value)}"
        + f" at {each.players} players" * several
        + ")"
        for each in trial.left
    ]
    return some_of(names, _MOST_NAMED)


def _answer(setting: Setting, found: Recommendation) -> str:
    after, everything = found.after, f"every {plain(setting.game.dealt)} and seat"
    gap = (
        f"the worst gap to a fair share goes from {100 * found.before.worst:.1f} to "
        f"{percentage_points(after.worst)}"
    )
    if after.fairness in (Fairness.FAIR, Fairness.SEEMS_FAIR):
        verb = "is" if after.fairness is Fairness.FAIR else "seems to be"
        if not after.edits:
            return f"Change nothing: {everything} {verb} already {setting.band}."
        return f"With {counted(after.edits, 'edit')}, {everything} {verb} {setting.band}: {gap}."
    if not after.edits:
        return "Change nothing: no patch did clearly better."
    return (
        f"The recommended patch, of {counted(after.edits, 'edit')}, "
        f"{'leaves' if after.left else 'may leave'} something outside the band: {gap}."
    )


def _sentences(
    setting: Setting, tables: AnyTables, found: Recommendation, most_edits: int
) -> list[str]:
    edits = [
        f"{row.key} from {row.before} to {row.after}"
        for row in records(tables["edits"])
        if row.patch == RECOMMENDED
    ]
    said = [_answer(setting, found), *[f"It changes {listed(edits)}."] * bool(edits)]
    if found.after.fairness is Fairness.UNFAIR:
        said.append(
            f"No patch that fixes everything was found with at most {counted(most_edits, 'edit')} "
            f"of these knobs. This one leaves {_left(setting, found.after)}. One VP can be too "
            "coarse a step; allow more with --max-edits or --knob, tune fewer table sizes, or "
            "widen --tolerance."
        )
    elif found.after.fairness is not Fairness.FAIR:
        said.append("Some results are too close to call; more --games would settle them.")
    return said


def _doubts(setting: Setting, found: Recommendation) -> list[str]:
    said = []
    for trial in found.rechecks:
        verdict = {
            Fairness.FAIR: "everything is fair",
            Fairness.UNFAIR: f"these are outside the band: {_left(setting, trial)}",
        }.get(trial.fairness, "nothing is clearly outside the band")
        said.append(f"With {trial.bots} bots, which the search did not use, {verdict}.")
    if len(setting.players) < len(setting.game.player_counts):
        said.append(f"Only tables of {at_players(setting.players)} were tuned, and tested.")
    return said


def _patch_table(tables: AnyTables) -> TextTable:
    rows: list[list[str | Cell]] = [
        [
            str(patch),
            "\n".join(_edits(tables, int(str(patch)))) or "change nothing",
            *(f"{100 * r.worst:.1f} {'in' if r.within_tolerance else 'out'}" for r in records(own)),
        ]
        for patch, own in tables["patches"].groupby("patch")
    ]
    bots = list(tables["patches"].query("patch == 1")["bots"])
    note = "By bot: the worst gap to a fair share, in pp, and whether that is in the band."
    return TextTable(
        "Patches, the recommended one first", ["", "Edits", *bots], rows, note, labels=2
    )


def _columns(setting: Setting, tables: AnyTables, players: int) -> dict[str, pd.DataFrame]:
    """Shares before, after the best patch, and after it with each other bot."""
    shares, patches = _shares(setting, tables), tables["patches"]
    shares = shares[shares["players"] == players]
    unchanged = patches.loc[patches["edits"] == 0, "patch"].iloc[0]
    best = shares[shares["patch"] == 1]
    return {
        "Before": shares[(shares["patch"] == unchanged) & shares["used_in_search"]],
        "After": best[best["used_in_search"]],
    } | {f"After, {bots}": own for bots, own in best[~best["used_in_search"]].groupby("bots")}


def _share_table(players: int, columns: Mapping[str, pd.DataFrame]) -> TextTable:
    cells = [
        {r.name: Cell(f"{100 * r.estimate:.1f}{MARKS[r.verdict]}", r.verdict) for r in records(own)}
        for own in columns.values()
    ]
    rows: list[list[str | Cell]] = [[name, *(c.get(name, "") for c in cells)] for name in cells[0]]
    return TextTable(
        f"Win share under patch 1 at {players} players, in %", ["", *columns], rows, LEGEND
    )


def _share_chart(setting: Setting, players: Any, columns: Mapping[str, pd.DataFrame]) -> Chart:
    names = list(columns["Before"]["name"])
    panels = [
        Dots(
            own.set_index("name").reindex(names).fillna({"verdict": "undecided"}),
            title,
            1 / players,
            setting.fair_band(players),
        )
        for title, own in columns.items()
    ]
    return Chart(
        f"Games won at {players} players, in %",
        lambda: charts.dots(names, *panels, width=WIDE, share_x=len(panels)),
        wide=True,
        note=DOTS_KEY,
    )


def document(
    setting: Setting,
    tables: AnyTables,
    most_edits: int,
    allowance: float,
    next_steps: list[Command],
) -> Document:
    found = recommendation(tables)
    columns = {players: _columns(setting, tables, players) for players in setting.players}
    text_tables = [_share_table(players, own) for players, own in columns.items()]
    drawn = [_share_chart(setting, players, own) for players, own in columns.items()]
    method = (
        "Each knob was probed, a model of the probes proposed patches, and those were screened and "
        "then played again. Every figure here comes from later games, which chose nothing but the "
        "order of the finalists. Patches rank by their worst excess over the band, then by fewest "
        "edits, then by least total change. The excess is measured against a band "
        f"{100 * allowance:g}% narrower, so that another run will agree, and differences within "
        "sampling error count as ties."
    )
    return Document(
        f"The smallest fix for {setting.game.title}",
        setting.subtitle(),
        notices=table_notices(setting, tables["endings"].query("patch == 1 and used_in_search")),
        summary=_sentences(setting, tables, found, most_edits),
        doubts=_doubts(setting, found),
        commands=next_steps,
        rulings=setting.rulings(),
        picture=drawn.pop(setting.players.index(setting.main_players)),
        headline=[_patch_table(tables), text_tables[setting.players.index(setting.main_players)]],
        sections=[
            Section("Patches", text_tables=[_patch_table(tables)]),
            Section(
                "Before and after patch 1",
                [f"Fair is {setting.band}."],
                drawn,
                text_tables,
            ),
            setting.method(method),
        ],
    )
