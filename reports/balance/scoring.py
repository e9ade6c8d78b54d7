"""Where the VP come from."""

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.descriptions import scoring
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.render import charts
from evenhand.reports.render.document import Chart, Section


def _chart(players: int, sources: pd.DataFrame) -> Chart:
    bars = sources.set_axis(["Average player", "Winner"], axis=1)
    in_words = " ".join(
        f"{source}: {usual:.1f}, and for a winner {winners:.1f}."
        for source, usual, winners in bars.itertuples()
    )
    caption = f"VP by source, at {players} players"
    return Chart(caption, lambda: charts.bars(bars, "VP"), True, in_words=in_words)


def at_size(study: StudyInfo, findings: BalanceFindings) -> Section:
    players = study.main_players
    found = scoring(findings.tables, players)
    sources = found.sources.rename(index=dict(study.game.logs.sources))
    said = (
        f"At {players} players the average score is {found.total:.1f} VP, and a winner's "
        f"{found.winners_total:.1f}."
    )
    return Section("", [said], [_chart(players, sources)] if len(sources) > 1 else [])
