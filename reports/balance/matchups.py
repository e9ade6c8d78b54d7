"""Match-ups and neighbours."""

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.matchups import Matchup, clear_matchups
from evenhand.analysis.tables import where
from evenhand.analysis.tables.matchups import ANYWHERE, LEFT, RIGHT
from evenhand.reports.common.numbers import percent, percentage_points, pp
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import phrase
from evenhand.reports.render.charts import heat_chart
from evenhand.reports.render.document import Chart, Section, TextTable
from evenhand.sim.base.names import label, plain
from evenhand.sim.game import GameSpec

_PLACES = {ANYWHERE: "at the table", LEFT: "on its left", RIGHT: "on its right"}
# The deepest shade, in tolerances.
_FULL_SHADE = 2
_MOST_WITH_DECIMALS = 8


def _square(rows: pd.DataFrame, values: str) -> pd.DataFrame:
    order = list(dict.fromkeys([*rows["dealt"], *rows["rival"]]))
    square = rows.pivot(index="dealt", columns="rival", values=values)
    return square.reindex(index=order, columns=order).rename(index=label, columns=label)


def _chart(study: StudyInfo, place: str, rows: pd.DataFrame) -> Chart:
    full = _FULL_SHADE * study.tolerance / study.main_players
    digits = 1 if rows["dealt"].nunique() <= _MOST_WITH_DECIMALS else 0
    text = [pp(left, digits) for left in rows["residual"]]
    rows = rows.assign(depth=(rows["residual"] / full).where(rows["residual_clear"]), text=text)
    caption = f"With each rival {_PLACES[place]}"
    return heat_chart(
        caption, _square(rows, "depth"), _square(rows, "text"), "In percentage points."
    )


def _share_table(place: str, rows: pd.DataFrame) -> TextTable:
    square = _square(rows, "estimate")
    cells = [
        [str(name), *("" if pd.isna(share) else percent(share) for share in own)]
        for name, own in square.iterrows()
    ]
    return TextTable(f"Win share with each rival {_PLACES[place]}", ["", *square.columns], cells)


def _case(game: GameSpec, place: str, matchup: Matchup) -> str:
    size = matchup.size.value
    return (
        f"{phrase(game, matchup.item)} {'gains' if size > 0 else 'loses'} "
        f"{percentage_points(size)} with {phrase(game, matchup.rival)} {_PLACES[place]}"
    )


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    if (table := findings.tables.get("matchups")) is None:
        return []
    players, dealt = study.main_players, plain(study.game.rules.dealt)
    clear = clear_matchups(table, players)
    cases = [_case(study.game, place, found[0]) for place, found in clear.items()]
    text = [
        f"At {players} players, some pairs matter beyond the strength of each. For example, "
        f"{'; '.join(cases)}.",
        f"Each row is a {dealt} and each column a rival. A cell is the row's win rate with that "
        "rival, less what the strength of the two would lead you to expect. Only differences too "
        "large to be luck are shaded. The left neighbour plays next, and the right one before.",
    ]
    if not cases:
        text = [
            f"At {players} players, no {dealt} does clearly better or worse with a certain rival "
            "at the table, or beside it, than the strength of the two explains."
        ]
    rows = {place: where(table, players=players, place=place) for place in clear}
    drawn = [_chart(study, *each) for each in rows.items()]
    shown = [_share_table(*each) for each in rows.items()]
    return [Section("Match-ups and neighbours", text, drawn, shown)]
