"""The verdict of a balance report, in plain sentences and in tables for the terminal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.reports.document import Cell, Document, Grid
from evenhand.reports.setting import Setting
from evenhand.reports.words import LAST, at_players, percent, records, share_interval, subject_name
from evenhand.sim.bots import STANDARD
from evenhand.sim.names import counted, label, listed

MARKS = {"strong": "+", "weak": "-", "undecided": "?", "fair": "="}
LEGEND = "= fair, + too strong, - too weak, ? undecided."
# Below this share of games, an irregular ending is told in the details only.
LOUD_ENDINGS = 0.01
_MOST_FINDINGS = 4


def ending_notices(setting: Setting, endings: pd.DataFrame) -> list[str]:
    notices = []
    for ending, what in list(setting.game.endings.items())[1:]:
        often = endings[(endings["ending"] == ending) & (endings["estimate"] >= LOUD_ENDINGS)]
        if len(often):
            worst = max(records(often), key=lambda row: row.estimate)
            others = often["players"][often["players"] != worst.players]
            notices.append(
                f"In {percent(worst.estimate)} of games at {worst.players} players, {what}"
                + (f" (also often at {at_players(others)})" if len(others) else "")
                + ". These games are scored and counted like the rest."
            )
    return notices


def table_notices(setting: Setting, endings: pd.DataFrame) -> list[str]:
    return setting.all_notices() + ending_notices(setting, endings)


def _finding(setting: Setting, subject: str, rows: pd.DataFrame) -> str:
    """One subject with one verdict, at however many table sizes."""
    row = min(records(rows), key=lambda row: abs(row.players - setting.main_players))
    where = f"at {row.players} players " if len(rows) > 1 else ""
    gap = 100 * abs(row.estimate - row.fair_share)
    return (
        f"{subject_name(subject, getattr(row, subject))} is too {row.verdict} at "
        f"{at_players(rows['players'])}: {where}it wins {percent(row.estimate)} of its games, "
        f"{gap:.1f} points {'above' if row.verdict == 'strong' else 'below'} "
        f"a fair {percent(row.fair_share)}."
    )


def _mentions(subject: str, rows: pd.DataFrame) -> str:
    """As "Giza (2 and 3 players) and Rhodes (4 players)"."""
    groups = rows.groupby(subject, sort=False)["players"]
    return listed([f"{subject_name(subject, name)} ({at_players(at)})" for name, at in groups])


def _findings(setting: Setting, subject: str, table: pd.DataFrame) -> list[str]:
    off = table[table["verdict"].isin(["strong", "weak"])]
    excess = (off["estimate"] / off["fair_share"] - 1).abs()
    groups = [rows for _, rows in off.assign(excess=excess).groupby([subject, "verdict"])]
    groups.sort(key=lambda rows: -rows["excess"].sum())
    most = _MOST_FINDINGS if subject != "seat" else _MOST_FINDINGS // 2
    sentences = [_finding(setting, subject, rows) for rows in groups[:most]]
    for verdict in ("strong", "weak"):
        rest = [rows for rows in groups[most:] if rows["verdict"].iloc[0] == verdict]
        if rest:
            sentences.append(f"Also too {verdict}: {_mentions(subject, pd.concat(rest))}.")
    return sentences


def _the_rest(setting: Setting, subject: str, table: pd.DataFrame) -> str | None:
    counts, noun = table["verdict"].value_counts(), subject.replace("_", " ")
    undecided = table[table["verdict"] == "undecided"]
    if counts.get("fair", 0) == len(table):
        return f"Every {noun} is fair: {setting.band}."
    if len(undecided) == len(table):
        return f"No {noun} can be judged yet: play more games."
    if len(undecided):
        which = _mentions(subject, undecided) if undecided[subject].nunique() <= 3 else ""
        cases = which or counted(len(undecided), f"{noun} result")
        return f"Too close to the line to call, on this many games: {cases}."
    return None


def _on_play(setting: Setting, tables: Mapping[str, pd.DataFrame]) -> str | None:
    judged = {subject: tables[f"{subject}s"] for subject in setting.subjects}
    every_row = pd.concat(judged.values())
    if "depends_on_play" not in every_row or (every_row["verdict"] == "undecided").all():
        return None
    depends = [_mentions(subject, t[t["depends_on_play"]]) for subject, t in judged.items()]
    if not any(depends):
        return "No other bot of the panel clearly contradicts any of these verdicts."
    vouched = {*setting.game.panel, STANDARD, "search"}
    untested = [
        b for b in tables["panel_seats"]["bots"].unique() if b.partition(":")[0] not in vouched
    ]
    caveat = f" Check with `bots ladder` that {listed(untested)} can play." if untested else ""
    where = "; ".join(filter(None, depends))
    return f"Depends on play (other bots reach another verdict): {where}.{caveat}"


def _with_last_seat(table: pd.DataFrame) -> pd.DataFrame:
    """Across table sizes, the last seat is one subject whatever its number."""
    if table["players"].nunique() == 1:
        return table
    return table.assign(
        seat=table["seat"].astype(str).mask(table["seat"] == table["players"], LAST)
    )


def sentences(setting: Setting, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    said: list[str | None] = []
    for subject in setting.subjects:
        table = tables[f"{subject}s"]
        said += _findings(setting, subject, _with_last_seat(table) if subject == "seat" else table)
        said.append(_the_rest(setting, subject, table))
    return [
        sentence for sentence in [*said, _on_play(setting, tables)] if sentence
    ] + setting.rulings()


def detail_grid(setting: Setting, subject: str, table: pd.DataFrame) -> Grid:
    """Every figure behind the verdicts."""
    several, panel = len(setting.players) > 1, "panel_low" in table
    rows: list[list[str | Cell]] = []
    row: Any
    for _, row in table.iterrows():
        verdict = row.verdict + (", depends on play" if panel and row.depends_on_play else "")
        rows.append(
            [str(row.players)] * several
            + [subject_name(subject, row[subject]), percent(row.estimate), share_interval(row)]
            + ([f"{100 * row.panel_low:.1f} to {100 * row.panel_high:.1f}"] if panel else [])
            + [Cell(verdict, row.verdict)]
        )
    header = ["Players"] * several + [label(subject), "Wins", "95% interval"]
    title = f"Win share by {subject.replace('_', ' ')}"
    note = f"Fair is {setting.band}" + (
        "." if several else f" ({percent(1 / setting.players[0])})."
    )
    return Grid(title, header + ["Across bots"] * panel + ["Verdict"], rows, note, 1 + several)


def headline_grid(setting: Setting, subject: str, table: pd.DataFrame) -> Grid:
    """One column for each table size, if there are several."""
    if len(setting.players) == 1:
        return detail_grid(setting, subject, table)
    rows: list[list[str | Cell]] = []
    for name, own in table.groupby(subject, sort=False):
        cells = {
            players: Cell(f"{100 * share:.1f}{MARKS[verdict]}", verdict)
            for players, share, verdict in own[["players", "estimate", "verdict"]].to_numpy()
        }
        rows.append([subject_name(subject, name), *(cells.get(n, "") for n in setting.players)])
    rows.append(["Fair share", *(f"{100 / count:.1f}=" for count in setting.players)])
    margin = 100 * (table["high"] - table["low"]).max() / 2
    return Grid(
        f"Win share by {subject.replace('_', ' ')}, in %, to ±{margin:.1f} or better",
        ["Players", *map(str, setting.players)],
        rows,
        LEGEND,
    )


def mixed_table(bots: pd.DataFrame) -> list[Grid]:
    if bots["bot"].nunique() == 1:
        return []
    rows: list[list[str | Cell]] = [
        [str(r.players), r.bot, percent(r.estimate), share_interval(r)] for r in records(bots)
    ]
    return [Grid("Win share by bot", ["Players", "Bot", "Wins", "95% interval"], rows, labels=2)]


def document(setting: Setting, tables: Mapping[str, pd.DataFrame]) -> Document:
    shares = [
        headline_grid(setting, subject, tables[f"{subject}s"]) for subject in setting.subjects
    ]
    return Document(
        f"Is {setting.game.title} balanced?",
        setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=sentences(setting, tables),
        headline=shares + mixed_table(tables["bots"]),
    )
