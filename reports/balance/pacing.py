"""How long games last, and how close they are."""

import math

import numpy as np
import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.descriptions import Pacing, Suspense, pacing
from evenhand.analysis.tables import AnyTables
from evenhand.analysis.tables.win_chances import SETTLED
from evenhand.reports.common.endings import (
    COMMON_MEASURES,
    counter_sentences,
    ending_sentences,
    named_endings,
)
from evenhand.reports.common.numbers import percent, roughly
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.render import charts
from evenhand.reports.render.document import Chart, Column, Section, TextTable
from evenhand.sim.base.names import label

# A long, thin tail would squeeze the rest of a histogram.
_MOST_BARS = 150
_RAREST_SHOWN = 0.0005


def _histogram(caption: str, shares: "pd.Series[float]", axis: str) -> Chart:
    """A histogram in which neighbouring values share a bar if there would be too many bars."""
    step = max(1, int(np.gcd.reduce(shares.index)))
    width = step * math.ceil(max(1, np.ptp(shares.index) / step / _MOST_BARS))
    shares = shares.groupby(shares.index // width * width).sum()
    shown = shares[shares >= min(_RAREST_SHOWN, shares.max())]
    in_words = f"From {shown.index.min()} to {shown.index.max()}, and most often {shown.idxmax()}."
    return Chart(caption, lambda: charts.histogram(shown, axis, "Games, %"), in_words=in_words)


def _averages(study: StudyInfo, tables: AnyTables, pace: Pacing) -> TextTable:
    means = tables["length"].set_index(["measure", "players"])["estimate"]
    endings = tables["endings"].set_index(["ending", "players"])["estimate"]
    irregular, sizes = study.game.logs.mishaps, study.players
    columns: list[Column] = [("Players", map(str, sizes))]
    for measure in dict.fromkeys([*COMMON_MEASURES, *pace.means.index]):
        cells = [f"{means[measure, n]:.1f}" if (measure, n) in means else "" for n in sizes]
        columns.append((COMMON_MEASURES.get(measure) or label(measure), cells))
    if pace.halfway is not None:
        columns.append(("Halfway leader wins", [percent(pace.halfway.shares[n]) for n in sizes]))
    for ending in named_endings(study.game):
        columns.append((f"Ends by {ending}", [percent(endings[ending, n]) for n in sizes]))
    for ending in irregular:
        columns.append((label(ending), [percent(endings[ending, n], 2) for n in sizes]))
    note = " ".join(f"{label(ending)}: {what}." for ending, what in irregular.items())
    return TextTable.of("Averages for a game", columns, note)


def _suspense_text(found: Suspense) -> str:
    return (
        f"Among {found.bots} bots the winner is settled after {percent(found.settled_after, 0)} of "
        f"the game on average: from then on its chance to win stays at {percent(SETTLED, 0)} or "
        f"more. In {percent(found.open_to_the_end, 0)} of games the last round begins with the "
        f"winner still below that. The favourite changes {found.lead_changes:.1f} times a game, "
        "counted round by round."
    )


def _suspense_table(by_size: dict[int, Suspense]) -> TextTable:
    rows = [
        [
            str(players),
            percent(found.settled_after, 0),
            percent(found.open_to_the_end, 0),
            f"{found.lead_changes:.1f}",
        ]
        for players, found in by_size.items()
    ]
    header = ["Players", "Settled after", "Open to the last round", "Changes of favourite"]
    return TextTable(f"Suspense, among {by_size[min(by_size)].bots} bots", header, rows)


def tables(study: StudyInfo, findings: BalanceFindings) -> list[TextTable]:
    pace = pacing(findings.tables, study.main_players)
    suspense = [_suspense_table(pace.suspense)] if pace.suspense else []
    return [_averages(study, findings.tables, pace), *suspense]


def at_size(study: StudyInfo, findings: BalanceFindings) -> Section:
    players, tables = study.main_players, findings.tables
    pace = pacing(tables, players)
    means = pace.means
    text = [
        f"At {players} players a game lasts {means['turns']:.0f} turns on average, or "
        f"{pace.turns_each:.1f} for each player. The winner is {means['margin']:.1f} VP "
        f"ahead on average, and in {percent(pace.tied)} of games the top score is tied."
    ]
    drawn = [
        _histogram(f"Length, at {players} players", pace.rounds, "Turns for each player"),
        _histogram(f"Winning margin, at {players} players", pace.margins, "VP ahead of the second"),
    ]
    if pace.halfway is not None:
        text[0] += (
            f" Whoever leads at halfway wins {roughly(pace.halfway.wins)} of games; "
            f"{percent(pace.halfway.fair)} would mean that the lead counts for nothing."
        )
    elif pace.is_level_at_halfway:
        text[0] += " At halfway the scores are mostly still level, so they do not show who leads."
    if own := ending_sentences(study.game, tables, players) + counter_sentences(tables, players):
        text.append(" ".join(own))
    if pace.suspense:
        text.insert(1, _suspense_text(pace.suspense[players]))
    return Section("", text, drawn)
