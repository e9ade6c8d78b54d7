"""One game, shown in full, and its score sheet."""

from collections.abc import Mapping

import pandas as pd

from evenhand.analysis.tables import records
from evenhand.reports.render.document import Cell, Document, TextTable
from evenhand.reports.setting import conditions, stale_notices
from evenhand.sim.base.names import label, listed
from evenhand.sim.runs.logs import POINTS
from evenhand.sim.scenario import Scenario

_MOST_SOURCES_ACROSS = 6


def _score_sheet(scenario: Scenario, seats: pd.DataFrame) -> TextTable:
    game = scenario.game
    sources = [source for source in game.sources if seats[POINTS + source].any()]
    mixed = len(scenario.bot_names) > 1
    lines = [["Seat", *map(label, sources), "Total"]] + [
        [
            f"{row['seat']} {label(row[game.dealt])}" + f" ({row['bot']})" * mixed,
            *(str(row[POINTS + source]) for source in sources),
            str(row["score"]),
        ]
        for _, row in seats.iterrows()
    ]
    if len(sources) > _MOST_SOURCES_ACROSS:
        lines = [list(column) for column in zip(*lines, strict=True)]
    return TextTable("Score sheet", lines[0], [[*line] for line in lines[1:]])


def _outcome(scenario: Scenario, seats: pd.DataFrame) -> str:
    winners, best = seats[seats["win_share"] > 0], seats["score"].max()
    dealt = zip(winners["seat"], winners[scenario.game.dealt], strict=True)
    names = listed([f"Seat {seat} ({label(name)})" for seat, name in dealt])
    if len(winners) > 1:
        return f"{names} share the win with {best} VP."
    return f"{names} wins with {best} VP" + (
        ", on the tie-break." if (seats["score"] == best).sum() > 1 else "."
    )


def _found_table(found: pd.DataFrame) -> TextTable:
    rows: list[list[str | Cell]] = [
        [
            str(r.game),
            f"{r.seat} {label(r.dealt)}",
            *map(str, (r.score, r.margin, r.turns)),
        ]
        for r in records(found)
    ]
    header = ["Game", "Winner", "Score", "Margin", "Turns"]
    note = "The first is shown above. For another, give its number in place of --find."
    return TextTable("Games found", header, rows, note, labels=2)


def document(scenario: Scenario, number: int, tables: Mapping[str, pd.DataFrame]) -> Document:
    transcript = []
    for _, turn in tables["moves"].groupby("turn"):
        transcript += ["", *turn["text"]]
    return Document(
        f"{scenario.game.title}, game {number}",
        f"{scenario.players} players; {conditions([scenario])}",
        notices=scenario.rules.notices + stale_notices(scenario.bots, [scenario]),
        transcript=transcript,
        summary=[_outcome(scenario, tables["seats"])],
        headline=[_score_sheet(scenario, tables["seats"])]
        + ([_found_table(tables["found"])] if "found" in tables else []),
    )
