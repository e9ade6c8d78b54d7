"""What `bots learn` says."""

from collections.abc import Iterable, Sequence

import pandas as pd

from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records
from evenhand.reports.common.numbers import percent, share_interval, with_margin
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import at_players
from evenhand.reports.render import charts
from evenhand.reports.render.document import Chart, Document, TextTable
from evenhand.sim.scenarios.bots import Bot

_ANSWERS = {1: "better", 0: "not clearly better or worse", -1: "worse"}
_BAR = 30


def chart(curve: pd.DataFrame) -> Chart:
    unit, units = (1e6, "millions") if curve["learned_games"].max() >= 5e6 else (1e3, "thousands")
    series = charts.by_players(curve.assign(x=curve["learned_games"] / unit))
    fair = curve["fair_share"].iloc[0] if len(series) == 1 else None
    axes = f"Games learned from, in {units}", f"Wins among {curve['against'].iloc[0]}, %"
    return Chart("Learning curve", lambda: charts.curves(series, *axes, fair))


def _curve_table(curve: pd.DataFrame) -> TextTable:
    points = records(curve)
    top = max(points[0].fair_share, curve["estimate"].max())
    rows = [
        [f"{row.learned_games:,}", with_margin(row), "#" * round(_BAR * row.estimate / top)]
        for row in points
    ]
    return TextTable(
        f"Learning curve at {points[0].players} players, alone among {points[0].against}",
        ["Games learned from", "Wins, %", ""],
        rows,
        f"A fair share is {percent(points[0].fair_share)}. ± is the 95% interval.",
        labels=3,
    )


def _trial_sentences(trial: pd.DataFrame) -> Iterable[str]:
    for bot, row in zip(findings_in(trial, Kind.BOT), records(trial), strict=True):
        yield (
            f"At {bot.players} players the learned bot, alone among {row.against}, wins "
            f"{percent(bot.size.value)} ({share_interval(bot.size)}) of {row.games:,} fresh games, "
            f"against a fair {percent(bot.fair)}: {_ANSWERS[bot.direction]}."
        )


def document(
    study: StudyInfo,
    curve: pd.DataFrame,
    trial: pd.DataFrame,
    start: Bot | None,
    rivals: Sequence[Bot],
    unimproved: Sequence[int],
) -> Document:
    origin = f"It went on from {start.name}" if start else "It started from random weights"
    how = f"learned to beat {rivals[0].name}" if rivals else "played only itself"
    caveat = " It may do worse against any other bot." if rivals else ""
    said = [*_trial_sentences(trial), f"{origin}, and {how}.{caveat}"]
    if start and unimproved:
        said.insert(
            0,
            f"At {at_players(unimproved)} it ended up worse than {start.name}, so the file keeps "
            "the old network. More --minutes may help.",
        )
    return Document(
        f"A bot that taught itself {study.game.title}",
        study.subtitle(with_bots=False),
        study.all_notices(),
        said,
        terminal_tables=[_curve_table(own) for _, own in curve.groupby("players")],
    )
