"""What could overturn a verdict: other bots, and other readings of the rules."""

import pandas as pd

from evenhand.analysis.nouns import SEATED
from evenhand.analysis.panel import COMPETENT
from evenhand.reports import verdict
from evenhand.reports.balance import shares
from evenhand.reports.render.document import Cell, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import OFF, Tables, by_gravity, every_subject, in_sentence
from evenhand.reports.words import at_players, changes_text, percent, records, share_interval
from evenhand.sim.base.names import counted, listed
from evenhand.sim.bots.loading import STANDARD

_EXAMPLES = 2


def _beside_ours(setting: Setting, tables: Tables, prefix: str) -> pd.DataFrame:
    """Other results, with the main one's columns ending in `_ours`."""
    theirs, ours = every_subject(setting, tables, prefix), every_subject(setting, tables)
    return theirs.merge(ours, on=["players", "subject", "item"], suffixes=("", "_ours"))


def _as_words(verdict_name: str) -> str:
    return f"too {verdict_name}" if verdict_name in OFF else verdict_name


def _gravest(rows: pd.DataFrame, *keys: str) -> list[pd.DataFrame]:
    """Contradictions of a finding come before those of a fair verdict."""
    keyed = ["name", "verdict", "verdict_ours", *keys]
    groups = by_gravity(rows, keyed, rows["estimate"] - rows["estimate_ours"])
    return sorted(groups, key=lambda own: own["verdict_ours"].iloc[0] not in OFF)


def _turned(setting: Setting, rows: pd.DataFrame) -> str:
    row = records(rows)[0]
    where = at_players(rows["players"])
    return f"{in_sentence(setting, row)} is {_as_words(row.verdict)} at {where}"


def _no_change(setting: Setting, rows: pd.DataFrame) -> str:
    settled = rows[(rows["verdict_ours"] == "undecided") & rows["verdict"].isin(OFF)]
    if len(settled):
        own = _gravest(settled, "bots")[0]
        row = records(own)[0]
        among = f" among {row.bots} bots" * (row.bots != row.bots_ours)
        return f"{_turned(setting, own)}{among}, which the main games leave undecided"
    undecided = int((rows["verdict"] == "undecided").sum())
    if undecided == len(rows):
        return "the verdicts may or may not hold: too few such games were played"
    though = f", though {undecided} of {len(rows)} results are undecided"
    return "no verdict clearly changes" + though * bool(undecided)


def _unproven(setting: Setting, tables: Tables, bots: list[str]) -> str:
    """A bot that plays badly overturns nothing."""
    styles = tables.get("styles", pd.DataFrame(columns=["bot", "high", "fair_share"]))
    poor = set(styles.loc[styles["high"] < COMPETENT * styles["fair_share"], "bot"])
    known = {*setting.game.panel, *styles["bot"], STANDARD, "search"}
    if weak := [bot for bot in bots if bot in poor]:
        return f" But {listed(weak)} played these rules poorly."
    untested = [bot for bot in bots if bot.partition(":")[0] not in known]
    return f" Check with the bots ladder that {listed(untested)} can play." if untested else ""


def _on_play(setting: Setting, tables: Tables) -> str:
    if "panel_seats" not in tables:
        return "No other bots were compared, and another way of playing may give other verdicts."
    rows = _beside_ours(setting, tables, "panel_")
    rows = rows[rows["bots"] != rows["bots_ours"]]
    differing = rows[
        rows["depends_on_play"]
        & (rows["verdict"] != "undecided")
        & (rows["verdict"] != rows["verdict_ours"])
    ]
    if differing.empty:
        others = counted(rows["bots"].nunique(), "other bot")
        return f"With {others} playing instead, {_no_change(setting, rows)}."
    shown = _gravest(differing, "bots")[:_EXAMPLES]
    cases = "; ".join(f"among {own['bots'].iloc[0]} bots, {_turned(setting, own)}" for own in shown)
    ours = every_subject(setting, tables)
    depends, off = ours["depends_on_play"], ours["verdict"].isin(OFF)
    spared = (
        ", but on none of the findings above" if off.any() and not (off & depends).any() else ""
    )
    return (
        f"Depends on play: bots disagree on {depends.sum()} of {len(ours)} verdicts{spared}. "
        f"{cases[0].upper()}{cases[1:]}."
    ) + _unproven(setting, tables, list(dict.fromkeys(own["bots"].iloc[0] for own in shown)))


def _on_reading(setting: Setting, name: str, rows: pd.DataFrame) -> str:
    start, changed = f"If {setting.readings[name].about}", rows[rows["overturns"]]
    if changed.empty:
        return f"{start}, {_no_change(setting, rows)}."
    cases = [_turned(setting, own) for own in _gravest(changed)]
    return (
        f"{start}, {len(changed)} of {len(rows)} verdicts clearly change{'s' * (len(changed) == 1)}"
        f"{'. For example,' if len(cases) > _EXAMPLES else ':'} {'; '.join(cases[:_EXAMPLES])}."
    )


def _by_reading(setting: Setting, tables: Tables) -> dict[str, pd.DataFrame]:
    if "reading_seats" not in tables:
        return {}
    rows = _beside_ours(setting, tables, "reading_")
    return {str(name): own for name, own in rows.groupby("reading", sort=False)}


def sentences(setting: Setting, tables: Tables) -> list[str]:
    readings = _by_reading(setting, tables).items()
    return [_on_play(setting, tables), *(_on_reading(setting, *each) for each in readings)]


def _side_by_side(title: str, sides: list[str], rows: pd.DataFrame) -> TextTable:
    cells: list[list[str | Cell]] = [
        [
            str(row.players),
            row.name,
            Cell(f"{percent(row.estimate_ours)} {row.verdict_ours}", row.verdict_ours),
            Cell(f"{percent(row.estimate)} {row.verdict}", row.verdict),
            share_interval(row),
        ]
        for row in records(rows.sort_values("players", kind="stable"))
    ]
    return TextTable(title, ["Players", "", *sides, "95% interval"], cells, labels=2)


def _reading_section(setting: Setting, tables: Tables, name: str, rows: pd.DataFrame) -> Section:
    reading = setting.readings[name]
    own = {
        s.table: table[table["reading"] == name]
        for s in SEATED
        for table in [tables[f"reading_{s.table}"]]
    }
    drawn = shares.at_one_size(setting, own, setting.main_players)
    return Section(
        f"If {reading.about}",
        [
            _on_reading(setting, name, rows),
            f"This reading is {changes_text(reading.changes)}. It was played for "
            f"{counted(own['seats']['games'].max(), 'game')} at each table size. A verdict changes "
            "only if both readings give a decided one.",
        ],
        [shares.dots_chart(setting, f"{setting.main_players} players", drawn, verdict.DOTS_KEY)],
        [_side_by_side("Win shares under both readings", ["As played", "That reading"], rows)],
    )


def _search_section(setting: Setting, tables: Tables) -> list[Section]:
    if "panel_seats" not in tables:
        return []
    rows = _beside_ours(setting, tables, "panel_")
    rows = rows[rows["bots"].str.fullmatch(r"search(:\d+)?") & (rows["bots"] != rows["bots_ours"])]
    text_tables = [
        _side_by_side(
            f"{counted(own['games'].max(), 'game')} of {bots} bots only",
            [own["bots_ours"].iloc[0], str(bots)],
            own,
        )
        for bots, own in rows.groupby("bots", sort=False)
    ]
    text = (
        "A searching bot tries each option by playing the game out many times, so it leans less "
        "on what the scripted bots were taught. It is slow, so its intervals are wider."
    )
    return (
        [Section("Tables of searching bots", [text], text_tables=text_tables)]
        if text_tables
        else []
    )


def sections(setting: Setting, tables: Tables) -> list[Section]:
    readings = _by_reading(setting, tables).items()
    found = [_reading_section(setting, tables, *each) for each in readings]
    return found + _search_section(setting, tables)
