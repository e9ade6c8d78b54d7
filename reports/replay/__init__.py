"""One game, shown in full, and its score sheet."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.findings.one_game import victory
from evenhand.analysis.tables import records
from evenhand.reports.common.numbers import percentage_points
from evenhand.reports.common.study_info import conditions, stale_notices
from evenhand.reports.common.wording import sentence
from evenhand.reports.render.document import Document, TextTable
from evenhand.sim.base.names import label, listed
from evenhand.sim.game.logs import POINTS
from evenhand.sim.runs.saved_games import PERSON
from evenhand.sim.scenarios.scenario import Scenario

_MOST_SOURCES_ACROSS = 6
_INDENT = " " * 6


def score_sheet(scenario: Scenario, seats: pd.DataFrame, may_turn: bool = True) -> TextTable:
    """A row for each seat. If `may_turn` and that would be too wide, a column for each."""
    game = scenario.game
    scored = seats.columns[seats.astype(bool).any()]  # an older run lacks the newer sources
    sources = [source for source in game.logs.sources if POINTS + source in scored]
    lines = [["Seat", *(game.text.short_sources.get(s) or label(s) for s in sources), "Total"]]
    for _, row in seats.iterrows():
        name = f"{row['seat']} {label(row.get(game.rules.dealt, ''))}".strip()
        if len(scenario.bot_names) > 1:
            name += f" ({row['bot']})"
        lines.append([name, *(str(row[POINTS + source]) for source in sources), str(row["score"])])
    if may_turn and len(sources) > _MOST_SOURCES_ACROSS:
        lines = [list(column) for column in zip(*lines, strict=True)]
    return TextTable("Score sheet", lines[0], lines[1:])


def outcome(scenario: Scenario, seats: pd.DataFrame) -> str:
    winners, best, on_tie_break = victory(seats)
    names = listed(seat_names(scenario, winners))
    if len(winners) > 1:
        return f"{names} share the win with {best} VP."
    tie_break = ", on the tie-break" if on_tie_break else ""
    return f"{names} wins with {best} VP{tie_break}."


def _found_table(found: pd.DataFrame) -> TextTable:
    rows = [
        [
            str(r.game),
            f"{r.seat} {label(getattr(r, 'dealt', ''))}".strip(),
            *map(str, (r.score, r.margin, r.turns)),
        ]
        for r in records(found)
    ]
    header = ["Game", "Winner", "Score", "Margin", "Turns"]
    note = "The first is shown above. For another, give its number in place of --find."
    return TextTable("Games found", header, rows, note, labels=2)


def seat_names(scenario: Scenario, seats: pd.DataFrame) -> list[str]:
    if not scenario.game.rules.dealt:
        return [f"Seat {seat}" for seat in seats["seat"]]
    dealt = zip(seats["seat"], seats[scenario.game.rules.dealt], strict=True)
    return [f"Seat {seat} ({label(name)})" for seat, name in dealt]


def _ranked(row: Any) -> list[str]:
    # Before the first turn, no heading says whose move it is.
    who = row.bot if row.turn else f"Seat {row.seat} ({row.bot})"
    if not row.ranking:
        return [] if row.bot == PERSON.name else [f"{who} picked at random: {row.move}."]
    ranking = [f"  {place}. {move}" for place, move in enumerate(row.ranking, 1)]
    slip = [f"But it slipped, and chose to {row.move}."] if row.ranking[0] != row.move else []
    return [f"{who} ranked:", *ranking, *slip]


def reasons(decisions: pd.DataFrame, adviser: str) -> dict[int, list[str]]:
    """The lines that `--why` adds, keyed by step."""
    lines = {}
    for row in records(decisions):
        said = _ranked(row)
        if isinstance(row.better, str):
            said.append(
                f"{adviser} would {row.better}. It thinks that this cost seat {row.seat} about "
                f"{percentage_points(row.estimate)} of its chance to win."
            )
        lines[row.step] = [_INDENT + line for line in said]
    return lines


def _result(scenario: Scenario, seats: pd.DataFrame, ending: str | None) -> list[str]:
    if ending is None:
        return ["The game is not finished."]
    logs = scenario.game.logs
    if logs.regular_endings == 1:
        return [outcome(scenario, seats)]
    return [outcome(scenario, seats), sentence(logs.endings[ending])]


def document(
    scenario: Scenario, name: str, tables: Mapping[str, pd.DataFrame], ending: str | None
) -> Document:
    transcript = []
    for _, turn in tables["moves"].groupby("turn"):
        transcript += ["", *turn["text"]]
    return Document(
        f"{scenario.game.title}, {name}",
        f"{scenario.players} players; {conditions([scenario])}",
        notices=scenario.rules.notices + stale_notices(scenario.bots, [scenario]),
        transcript=transcript,
        summary=_result(scenario, tables["seats"], ending),
        terminal_tables=[score_sheet(scenario, tables["seats"])]
        + ([_found_table(tables["found"])] if "found" in tables else []),
    )
