"""How long games last, and how close they are."""

import pandas as pd

from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots
from evenhand.reports.render.document import Cell, Chart, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import Tables
from evenhand.reports.words import percent, records, roughly
from evenhand.sim.base.names import label, listed, plain

# Every game logs these. Any other measure is the game's own.
_COMMON = {"turns": "Turns", "decisions": "Decisions", "margin": "Winning margin"}
# A long, thin tail would squeeze the rest of a histogram.
_RAREST_SHOWN = 0.0005


def _histogram(caption: str, shares: "pd.Series[float]", axis: str) -> Chart:
    shown = shares[shares >= min(_RAREST_SHOWN, shares.max())]
    return Chart(caption, lambda: charts.histogram(shown, axis, "Games, %"))


def _halfway_chart(table: pd.DataFrame) -> Chart:
    names = [f"{players} players" for players in table["players"]]
    edges = table[["estimate", "low", "high"]].sub(table["fair_share"], axis=0)
    return Chart(
        "What a halfway lead is worth",
        lambda: charts.dots(names, Dots(edges, "Points above a fair share", 0)),
        note="By the score if the game ended after half of its turns.",
    )


def _table(setting: Setting, tables: Tables, measures: dict[str, str]) -> TextTable:
    means = tables["length"].set_index(["players", "measure"])["estimate"]
    endings = tables["endings"].set_index(["players", "ending"])["estimate"]
    irregular = dict(list(setting.game.endings.items())[1:])
    leads = [tables["halfway"].set_index("players")["estimate"]] if "halfway" in tables else []
    rows: list[list[str | Cell]] = [
        [
            str(players),
            *(f"{means[players, m]:.1f}" if (players, m) in means else "" for m in measures),
            *(percent(lead[players]) for lead in leads),
            *(percent(endings[players, ending], 2) for ending in irregular),
        ]
        for players in setting.players
    ]
    return TextTable(
        "Averages for a game",
        ["Players", *measures.values(), *["Halfway leader wins"] * len(leads)]
        + [label(ending) for ending in irregular],
        rows,
        " ".join(f"{label(ending)}: {what}." for ending, what in irregular.items()),
    )


def section(setting: Setting, tables: Tables) -> Section:
    players = setting.main_players
    own = {name: table[table["players"] == players] for name, table in tables.items()}
    means = own["length"].set_index("measure")["estimate"]
    margins = own["margins"].set_index("margin")["estimate"]
    rounds = own["turns"].groupby(-(-own["turns"]["turns"] // players))["estimate"].sum()
    others = [measure for measure in means.index if measure not in _COMMON]
    text = [
        f"At {players} players a game lasts {means['turns']:.0f} turns on average, or "
        f"{means['turns'] / players:.1f} for each player. The winner is {means['margin']:.1f} VP "
        f"ahead on average, and in {percent(margins.get(0, 0))} of games the top score is tied."
    ]
    drawn = [
        _histogram(f"Length, at {players} players", rounds, "Turns for each player"),
        _histogram(f"Winning margin, at {players} players", margins, "VP ahead of the second"),
    ]
    for leader in records(own["halfway"]) if "halfway" in own else []:
        text[0] += (
            f" Whoever leads at halfway wins {roughly(leader)} of games; "
            f"{percent(leader.fair_share)} would mean that the lead tells nothing."
        )
        drawn += [_halfway_chart(tables["halfway"])] * (len(setting.players) > 1)
    if others:
        counts = listed([f"{means[measure]:.1f} {plain(measure)}" for measure in others])
        text.append(f"By its end the average game has seen {counts}.")
    measures = _COMMON | {measure: label(measure) for measure in others}
    return Section("Pacing", text, drawn, [_table(setting, tables, measures)])
