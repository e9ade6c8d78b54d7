"""The balance report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.reports import charts, verdict
from evenhand.reports.charts import Dots
from evenhand.reports.document import Cell, Chart, Document, Grid, Section
from evenhand.reports.setting import Setting
from evenhand.reports.words import percent, points, records, share_interval, subject_name
from evenhand.sim.names import label, listed

Tables = Mapping[str, pd.DataFrame]

# The heat maps' deepest shade, in tolerances.
_FULL_SHADE = 3


def document(setting: Setting, tables: Tables) -> Document:
    return replace(
        verdict.document(setting, tables),
        sections=[
            *(_win_shares(setting, subject, tables) for subject in setting.subjects),
            _picks(setting, tables[f"{setting.game.picked}_holders"]),
            _points(setting, tables),
            _length(setting, tables),
            *(Section("Bots", grids=[grid]) for grid in verdict.mixed_table(tables["bots"])),
            setting.method(
                f"Each {setting.game.dealt} and each bot is dealt to a seat at random in every "
                f"game. Fair means {setting.band}, with an interval wholly inside that band; "
                "strong or weak means wholly outside it. Verdicts use wider intervals than those "
                "shown, which hold for a whole table at once."
            ),
        ],
    )


def _shares_chart(setting: Setting, subject: str, players: Any, table: pd.DataFrame) -> Chart:
    fair, band = 1 / players, setting.fair_band(players)
    names = [subject_name(subject, name) for name in table[subject]]
    return Chart(
        f"{players} players", lambda: charts.dots(names, Dots(table, "Wins, %", fair, band))
    )


def _heat_map(setting: Setting, subject: str, table: pd.DataFrame) -> Chart:
    cells = table.assign(
        name=[subject_name(subject, name) for name in table[subject]],
        excess=table["estimate"] / table["fair_share"] - 1,
        text=[
            points(row.estimate - row.fair_share)
            + {"fair": "", "undecided": " ?"}.get(row.verdict, f" {row.verdict}")
            for row in records(table)
        ],
    )
    excess, text = (
        cells.pivot(index="name", columns="players", values=values).reindex(cells["name"].unique())
        for values in ("excess", "text")
    )
    return Chart(
        "Points above or below a fair share (? is undecided)",
        lambda: charts.heat_map(excess, text, "players", _FULL_SHADE * setting.tolerance),
        wide=True,
    )


def _panel_grid(subject: str, panel: pd.DataFrame) -> Grid:
    bots = list(panel["bots"].unique())
    rows: list[list[str | Cell]] = []
    for (players, name), own in panel.groupby(["players", subject], sort=False):
        cells = {
            r.bots: Cell(f"{percent(r.estimate)} {r.verdict}", r.verdict) for r in records(own)
        }
        rows.append([str(players), subject_name(subject, name), *(cells.get(b, "") for b in bots)])
    return Grid("The same, for each bot", ["Players", label(subject), *bots], rows, labels=2)


def _win_shares(setting: Setting, subject: str, tables: Tables) -> Section:
    table, panel = tables[f"{subject}s"], tables.get(f"panel_{subject}s")
    text = (
        f"The line is a fair share, and the green band is {setting.band}. An arrowhead marks what "
        "is too strong or too weak, and a hollow dot what is undecided. The thin line through each "
        "is its 95% interval, often narrower than the mark."
    )
    if panel is not None:
        text += f" The grey bar spans tables of these bots: {listed(list(panel['bots'].unique()))}."
    return Section(
        label(f"{subject}s"),
        [text],
        [_heat_map(setting, subject, table)] * (len(setting.players) > 1)
        + [_shares_chart(setting, subject, n, rows) for n, rows in table.groupby("players")],
        [verdict.detail_grid(setting, subject, table)]
        + ([] if panel is None else [_panel_grid(subject, panel)]),
    )


def _picks_chart(picked: str, players: Any, table: pd.DataFrame) -> Chart:
    table = table.sort_values("pick_rate", ascending=False)
    rates = table.assign(
        estimate=table["pick_rate"], low=table["pick_rate_low"], high=table["pick_rate_high"]
    )
    return Chart(
        f"{players} players",
        lambda: charts.dots(
            [label(name) for name in table[picked]],
            Dots(rates, "Picked, %"),
            Dots(table, "Holders win, %", 1 / players),
        ),
    )


def _picks(setting: Setting, table: pd.DataFrame) -> Section:
    picked = setting.game.picked
    rows: list[list[str | Cell]] = [
        [
            str(row.players),
            label(getattr(row, picked)),
            percent(row.pick_rate),
            percent(row.taken_in),
            percent(row.estimate),
            share_interval(row),
        ]
        for row in records(table)
    ]
    header = ["Players", label(picked), "Picked", "Games taken in", "Holders win", "95% interval"]
    return Section(
        label(f"{picked}s"),
        [
            f"How often each {picked} is picked when it is in view, and how often its holders win. "
            "Both only describe. Holders spent turns to get it, and chose it to suit their "
            f"position, so even a {picked} that did nothing would not sit on the fair line."
        ],
        [_picks_chart(picked, players, own) for players, own in table.groupby("players")],
        [Grid("Pick rates and holders' win shares", header, rows, labels=2)],
    )


def _points(setting: Setting, tables: Tables) -> Section:
    game, main = setting.game, setting.main_players
    by_players = tables["points"].pivot(index="players", columns="source", values="estimate")
    sources = {name: text for name, text in game.sources.items() if by_players[name].any()}
    by_players = by_players.rename(index="{} players".format, columns=sources)
    every_dealt = tables[f"{game.dealt}_points"].rename(
        columns={f"vp_{s}": t for s, t in sources.items()}
    )
    by_dealt = every_dealt[every_dealt["players"] == main].set_index(game.dealt).rename(index=label)
    parts = list(sources.values())
    rows: list[list[str | Cell]] = [
        [str(row["players"]), label(row[game.dealt]), *(f"{row[p]:.1f}" for p in [*parts, "score"])]
        for _, row in every_dealt.iterrows()
    ]
    return Section(
        "Where the points come from",
        charts=[
            Chart(
                "By table size", lambda: charts.stacked_bars(by_players[parts], "VP a player"), True
            ),
            Chart(
                f"By {game.dealt}, at {main} players",
                lambda: charts.stacked_bars(by_dealt[parts], "VP a player"),
                True,
            ),
        ],
        grids=[Grid("Average VP", ["Players", label(game.dealt), *parts, "Total"], rows, labels=2)],
    )


def _length(setting: Setting, tables: Tables) -> Section:
    turns_table = tables["turns"]
    in_rounds = turns_table.assign(x=-(-turns_table["turns"] // turns_table["players"]))
    spreads = {
        f"{players} players": table.groupby("x")[["estimate"]].sum().reset_index()
        for players, table in in_rounds.groupby("players")
    }
    measures = list(tables["length"]["measure"].unique())
    means = tables["length"].set_index(["players", "measure"])["estimate"]
    endings = tables["endings"].set_index(["players", "ending"])["estimate"]
    irregular = dict(list(setting.game.endings.items())[1:])
    rows: list[list[str | Cell]] = [
        [
            str(players),
            *(f"{means[players, measure]:.1f}" for measure in measures),
            *(percent(endings[players, ending], 2) for ending in irregular),
        ]
        for players in setting.players
    ]
    turns = means[setting.main_players, "turns"]
    return Section(
        "Game length",
        [
            f"At {setting.main_players} players a game lasts {turns:.0f} turns on average, or "
            f"{turns / setting.main_players:.1f} for each player."
        ],
        [
            Chart(
                "How long games last",
                lambda: charts.curves(spreads, "Rounds", "Games, %", markers=False),
                wide=True,
            )
        ],
        [
            Grid(
                "Averages for a game",
                ["Players", *map(label, measures), *map(label, irregular)],
                rows,
                " ".join(f"{label(ending)}: {what}." for ending, what in irregular.items()),
            )
        ],
    )
