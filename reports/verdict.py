"""The verdict of a balance report, in plain sentences and in tables for the terminal."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.nouns import SEATED, Kind
from evenhand.reports.render.document import Cell, Document, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.words import (
    LAST,
    at_players,
    in_vp,
    percent,
    phrase,
    records,
    share_interval,
    subject_name,
    vp_amount,
    vp_margin,
)
from evenhand.sim.base.names import label, listed

Tables = Mapping[str, pd.DataFrame]

OFF = ("strong", "weak")
MARKS = {"strong": "+", "weak": "-", "undecided": "?", "fair": "="}
LEGEND = "= fair, + too strong, - too weak, ? undecided."
# No-break spaces keep each mark with its words.
OFF_KEY = "▲\xa0too\xa0strong, ▼\xa0too\xa0weak"
DOTS_KEY = f"The shaded band is fair. {OFF_KEY}, ●\xa0fair, ○\xa0undecided."
# Below this share of games, an irregular ending is told in the details only.
LOUD_ENDINGS = 0.01
_MOST_NAMED = 4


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


def _known_as_last(seats: pd.DataFrame) -> "pd.Series[bool]":
    """A last seat keeps its number where that joins it to more of the same finding."""
    last = seats["item"] == seats["players"]
    if "verdict" not in seats:
        return last
    alike = [name for name in ("verdict", "reading") if name in seats]
    # A panel's table has several bots at one size.
    alike += ["bots"] * bool(seats.duplicated(["players", "item"]).any())
    by_number = seats.groupby([*alike, "item"])["players"].transform("size")
    by_place = seats.assign(last=last).groupby(alike)["last"].transform("sum")
    return last & ~(seats["verdict"].isin(OFF) & (by_number > 1) & (by_number >= by_place))


def every_subject(setting: Setting, tables: Tables, prefix: str = "") -> pd.DataFrame:
    """Dealt items and seats in one table, as `subject`, `item` and a `name` to show.

    Across table sizes the last seat has one name, unless its number tells more.
    """
    parts = []
    for subject in SEATED:
        table = tables[prefix + subject.table].rename(columns={subject: "item"})
        shown = table["item"].astype(str)
        if subject == "seat" and len(setting.players) > 1:
            shown = shown.mask(_known_as_last(table), LAST)
        parts.append(table.assign(subject=subject, name=[subject_name(subject, v) for v in shown]))
    return pd.concat(parts, ignore_index=True)


def by_gravity(rows: pd.DataFrame, keys: list[str], gaps: "pd.Series[float]") -> list[pd.DataFrame]:
    """Groups of rows. Those with the largest gaps, at the most table sizes, come first."""
    groups = rows.assign(gravity=gaps.abs()).groupby(["subject", *keys])
    return sorted((own for _, own in groups), key=lambda own: -own["gravity"].sum())


def findings(setting: Setting, tables: Tables) -> list[pd.DataFrame]:
    """The rows of each thing that is too strong, or too weak. Seats come last."""
    rows = every_subject(setting, tables)
    off = rows[rows["verdict"].isin(OFF)]
    groups = by_gravity(off, ["name", "verdict"], off["estimate"] - off["fair_share"])
    return sorted(groups, key=lambda own: own["subject"].iloc[0] == "seat")


def head_start(row: Any) -> str:
    """An edge in VP, to end a sentence with, if it was priced."""
    if not hasattr(row, "vp") or math.isnan(vp_margin(row)):
        return ""
    way, words = (1, "ahead") if row.vp > 0 else (-1, "behind")
    return f", like starting {vp_amount(row, way)} {words}"


def in_sentence(setting: Setting, row: Any, opens: bool = False) -> str:
    """A row of `every_subject` in a sentence, or where it `opens` one."""
    if row.subject != "seat":
        return phrase(setting.game, row.item, opens)
    return str(row.name if opens else row.name.lower())


def _finding(setting: Setting, rows: pd.DataFrame) -> str:
    row = setting.quoted_row(rows)
    return (
        f"{in_sentence(setting, row, True)} is too {row.verdict} at {at_players(rows['players'])}. "
        + (f"At {row.players} players it" if len(rows) > 1 else "It")
        + f" wins {percent(row.estimate)} of its games, "
        f"{100 * abs(row.estimate - row.fair_share):.1f} points "
        f"{'above' if row.verdict == 'strong' else 'below'} a fair {percent(row.fair_share)}"
        f"{head_start(row)}."
    )


def _mentions(setting: Setting, groups: list[pd.DataFrame]) -> str:
    """As "seat 1 (2 and 3 players) and seat 2 (4 players)"."""
    names = [
        f"{in_sentence(setting, records(own)[0])} ({at_players(own['players'])})" for own in groups
    ]
    rest = len(names) - _MOST_NAMED
    return listed(names if rest < 2 else [*names[:_MOST_NAMED], f"{rest} more"])


def _never_dealt(setting: Setting, rows: pd.DataFrame) -> str:
    """As "Dinghy and Lugger were never dealt", if --deal fills the table."""
    by_sizes: dict[tuple[int, ...], list[str]] = {}
    for item in setting.scenarios[0].dealt_items:
        played = set(rows.loc[rows["item"] == item, "players"])
        if sizes := tuple(size for size in setting.players if size not in played):
            by_sizes.setdefault(sizes, []).append(label(item))
    return "; ".join(
        f"{listed(names)} {'was' if len(names) == 1 else 'were'} never dealt"
        + f" at {at_players(sizes)}" * (len(sizes) < len(setting.players))
        for sizes, names in by_sizes.items()
    )


def _the_rest(setting: Setting, subject: Kind, rows: pd.DataFrame) -> str:
    undecided, what = rows[rows["verdict"] == "undecided"], subject.noun(setting.game)
    if (rows["verdict"] == "fair").all():
        if subject != "seat" and (left_out := _never_dealt(setting, rows)):
            return f"Every {what} dealt is fair: {setting.band}. {left_out}."
        return f"Every {what} is fair: {setting.band}."
    if len(undecided) == len(rows):
        return f"No {what} can be judged yet: play more games."
    if rows["verdict"].isin(OFF).any():
        count = f"{len(undecided)} of {len(rows)} {what} results"
        return f"{count} are too close to call on this many games." * (
            len(undecided) > len(rows) / 2
        )
    # One that could still be exactly fair is not named, as that would read as blame.
    fair = undecided["fair_share"]
    near = undecided[
        (undecided["simultaneous_low"] > fair) | (undecided["simultaneous_high"] < fair)
    ]
    groups = by_gravity(near, ["name"], near["estimate"] - near["fair_share"])
    return (
        f"No {what} is clearly too strong or too weak, but {len(undecided)} of {len(rows)} results "
        f"{'is' if len(undecided) == 1 else 'are'} too close to call on this many games"
        + (f"; watch {_mentions(setting, groups[:2])}." if groups else ".")
    )


def sentences(setting: Setting, tables: Tables) -> list[str]:
    found, rows = findings(setting, tables), every_subject(setting, tables)
    # The gravest of each kind is told in full, so that no kind can crowd out another.
    kinds = [(own["subject"].iloc[0], own["verdict"].iloc[0]) for own in found]
    said = [_finding(setting, found[kinds.index(kind)]) for kind in dict.fromkeys(kinds)]
    rest = [own for index, own in enumerate(found) if kinds[index] in kinds[:index]]
    others = {
        verdict: [own for own in rest if own["verdict"].iloc[0] == verdict] for verdict in OFF
    }
    said.append(
        " ".join(f"Also too {v}: {_mentions(setting, own)}." for v, own in others.items() if own)
    )
    said += [_the_rest(setting, s, rows[rows["subject"] == s]) for s in SEATED]
    return [sentence for sentence in said if sentence]


def has_range(table: pd.DataFrame) -> bool:
    """Whether any other bot played enough games to widen the range across bots."""
    return "panel_bots" in table and bool((table["panel_bots"] > 1).any())


def detail_table(setting: Setting, subject: Kind, table: pd.DataFrame) -> TextTable:
    """Every figure behind the verdicts."""
    several, priced = len(setting.players) > 1, "vp" in table
    panel = has_range(table)
    rows: list[list[str | Cell]] = []
    for row in records(table):
        doubts = [what for what in ("play", "reading") if getattr(row, f"depends_on_{what}", False)]
        verdict = row.verdict + f", depends on {listed(doubts)}" * bool(doubts)
        ranged = panel and row.panel_bots > 1
        rows.append(
            [str(row.players)] * several
            + [subject_name(subject, getattr(row, subject)), percent(row.estimate)]
            + [share_interval(row)]
            + ([in_vp(row)] if priced else [])
            + [f"{100 * row.panel_low:.1f} to {100 * row.panel_high:.1f}" if ranged else ""] * panel
            + [Cell(verdict, row.verdict)]
        )
    header = ["Players"] * several + [label(subject.key(setting.game)), "Wins", "95% interval"]
    header += ["In VP"] * priced + ["Across bots"] * panel + ["Verdict"]
    note = f"Fair is {setting.band}" + (
        "." if several else f" ({percent(1 / setting.players[0])})."
    )
    return TextTable(f"Win share by {subject.noun(setting.game)}", header, rows, note, 1 + several)


def headline_table(setting: Setting, subject: Kind, table: pd.DataFrame) -> TextTable:
    """One column for each table size, if there are several."""
    if len(setting.players) == 1:
        return detail_table(setting, subject, table)
    rows: list[list[str | Cell]] = []
    for name, own in table.groupby(subject, sort=False):
        cells = {
            players: Cell(f"{100 * share:.1f}{MARKS[verdict]}", verdict)
            for players, share, verdict in own[["players", "estimate", "verdict"]].to_numpy()
        }
        rows.append([subject_name(subject, name), *(cells.get(n, "") for n in setting.players)])
    rows.append(["Fair share", *(f"{100 / count:.1f}=" for count in setting.players)])
    margin = 100 * (table["high"] - table["low"]).max() / 2
    return TextTable(
        f"Win share by {subject.noun(setting.game)}, in %, to ±{margin:.1f} or better",
        ["Players", *map(str, setting.players)],
        rows,
        LEGEND,
    )


def mixed_table(bots: pd.DataFrame) -> list[TextTable]:
    if bots["bot"].nunique() == 1:
        return []
    rows: list[list[str | Cell]] = [
        [str(r.players), r.bot, percent(r.estimate), share_interval(r)] for r in records(bots)
    ]
    return [
        TextTable("Win share by bot", ["Players", "Bot", "Wins", "95% interval"], rows, labels=2)
    ]


def document(setting: Setting, tables: Tables) -> Document:
    shares = [headline_table(setting, subject, tables[subject.table]) for subject in SEATED]
    return Document(
        f"Is {setting.game.title} balanced?",
        setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=sentences(setting, tables),
        rulings=setting.rulings(),
        headline=shares + mixed_table(tables["bots"]),
    )
