"""The report of a search for patches."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.findings.tune import left_unfair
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


def _outside(setting: Setting, tables: AnyTables, patch: Any) -> str:
    """What a row of `patches` leaves clearly outside the band."""
    several = len(setting.players) > 1
    names = [
        f"{subject_name(*each.subject)} ({percent(each.size.value)}"
        + f" at {each.players} players" * several
        + ")"
        for each in left_unfair(tables, patch.patch, patch.bots, patch.used_in_search)
    ]
    return some_of(names, _MOST_NAMED)


def _sentences(setting: Setting, tables: AnyTables, most_edits: int) -> list[str]:
    patches = tables["patches"]
    best = records(patches[patches["patch"] == 1])[0]
    unchanged = records(patches[(patches["edits"] == 0) & patches["used_in_search"]])[0]
    everything = f"every {plain(setting.game.dealt)} and seat"
    gap = (
        f"the worst gap to a fair share goes from {100 * unchanged.worst:.1f} to "
        f"{percentage_points(best.worst)}"
    )
    if not best.edits:
        reason = (
            f"{everything} is already {setting.band}"
            if best.within_tolerance
            else "no patch did clearly better"
        )
        said = [f"Change nothing: {reason}."]
    elif best.within_tolerance:
        said = [f"With {counted(best.edits, 'edit')}, {everything} is {setting.band}: {gap}."]
    else:
        said = [
            f"The recommended patch, of {counted(best.edits, 'edit')}, leaves something outside "
            f"the band: {gap}."
        ]
    edits = [
        f"{r.key} from {r.before} to {r.after}" for r in records(tables["edits"]) if r.patch == 1
    ]
    said += [f"It changes {listed(edits)}."] * bool(edits)
    if left := _outside(setting, tables, best):
        said.append(
            f"No patch that fixes everything was found with at most {counted(most_edits, 'edit')} "
            f"of these knobs. This one leaves {left}. One VP can be too coarse a step; "
            "allow more with --max-edits or --knob, tune fewer table sizes, or widen --tolerance."
        )
    elif not best.all_fair:
        said.append("Some intervals still cross the line; more --games would settle them.")
    return said


def _doubts(setting: Setting, tables: AnyTables) -> list[str]:
    said = []
    for other in records(tables["patches"].query("patch == 1"))[1:]:
        outside = _outside(setting, tables, other)
        verdict = "it holds too" if other.all_fair else "nothing is clearly outside the band"
        verdict = f"these are outside the band: {outside}" if outside else verdict
        said.append(f"With {other.bots} bots, which the search did not use, {verdict}.")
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
        summary=_sentences(setting, tables, most_edits),
        doubts=_doubts(setting, tables),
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
