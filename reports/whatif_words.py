"""What a what-if found, in sentences."""

import math
from typing import Any

import pandas as pd

from evenhand.analysis.nouns import SEATED, Kind
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import Tables, every_subject, in_sentence
from evenhand.reports.words import percent, points, records, subject_name
from evenhand.sim.base.names import counted, listed

_MOST_NAMED, _MOST_VERDICTS = 3, 2


def rows_of(tables: Tables, row: Any) -> dict[str, pd.DataFrame]:
    """The rows of one variant at one table size."""
    return {
        name: table[(table["variant"] == row.variant) & (table["players"] == row.players)]
        for name, table in tables.items()
    }


def title_of(setting: Setting, row: Any) -> str:
    return str(row.variant) + (f", at {row.players} players" if len(setting.players) > 1 else "")


def _named(subject: Kind, rows: pd.DataFrame) -> str:
    rows = rows.sort_values("estimate", key=abs, ascending=False)
    names = [
        f"{subject_name(subject, getattr(r, subject))} ({points(r.estimate)}{' points' * (i == 0)})"
        for i, r in enumerate(records(rows))
    ]
    rest = len(names) - _MOST_NAMED
    return listed(names if rest < 2 else [*names[:_MOST_NAMED], f"{rest} others"])


def _movers(setting: Setting, subject: Kind, table: pd.DataFrame) -> str:
    gains, losses = table[table["simultaneous_low"] > 0], table[table["simultaneous_high"] < 0]
    parts = [
        f"{_named(subject, rows)} {verb}{'s' * (len(rows) == 1)}"
        for rows, verb in ((gains, "gain"), (losses, "lose"))
        if len(rows)
    ]
    return "; ".join(parts) + "." if parts else f"No {subject.noun(setting.game)} clearly moves."


def _verdict_changes(setting: Setting, own: Tables) -> str:
    """What comes and goes, the largest clear move, and the verdicts whose shares moved most."""
    said: list[str] = []
    rows = every_subject(setting, own).sort_values("estimate", key=abs, ascending=False)
    changes = records(
        rows[rows["verdict_before"] != rows["verdict_after"]].dropna(subset="estimate")
    )
    for row in records(rows[rows["estimate"].isna()]):
        new = f"new, wins {percent(row.after)} and is {row.verdict_after}"
        name = in_sentence(setting, row, not said)
        said.append(f"{name} is {'out' if math.isnan(row.after) else new}")
    top = records(rows)[0]
    stays = (
        top.verdict_before == top.verdict_after and top.simultaneous_low * top.simultaneous_high > 0
    )
    for row in ([top] * stays + changes)[:_MOST_VERDICTS]:
        before, after = row.verdict_before, row.verdict_after
        how = f"stays {after}" if before == after else f"goes from {before} to {after}"
        name = in_sentence(setting, row, not said)
        said.append(f"{name} {how} ({percent(row.before)} to {percent(row.after)})")
    if rest := len(changes[_MOST_VERDICTS - stays :]):
        said.append(f"{counted(rest, 'more verdict')} change{'s' * (rest == 1)}")
    return "; ".join(said) + "." if said else "No verdict changes."


def _length(table: pd.DataFrame) -> str:
    (turns,) = records(table[table["measure"] == "turns"])
    if not (turns.low > 0 or turns.high < 0):
        return "Games last about as long."
    way = "longer" if turns.estimate > 0 else "shorter"
    return f"Games are {abs(turns.estimate):.2f} turns {way} ({turns.before:.1f} before)."


def told(setting: Setting, tables: Tables, row: Any) -> list[str]:
    if not row.games_differing:
        return [f"None of the {row.games:,} games differs from the baseline's."]
    own = rows_of(tables, row)
    pairing = (
        f"Playing both sides on the same deals made each game count {row.pairing_gain:.1f} times"
    )
    return [
        _verdict_changes(setting, own),
        " ".join(_movers(setting, subject, own[subject.table]) for subject in SEATED),
        f"The typical gap to a fair share goes from {100 * row.typical_gap_before:.1f} to "
        f"{100 * row.typical_gap_after:.1f} points. {_length(own['length'])}",
        *[f"{pairing}."] * (not math.isnan(row.pairing_gain)),
    ]


def fairest(setting: Setting, variants: pd.DataFrame) -> Any:
    """The row of the variant nearest to fair, at the table size that sentences quote."""
    return setting.quoted_row(variants.sort_values("typical_gap_after", kind="stable"))


def _rivals(variants: pd.DataFrame, best: Any) -> list[Any]:
    """The other variants at its table size that may be as near to fair."""
    return [
        row
        for row in records(variants.sort_values("typical_gap_after", kind="stable"))
        if row.players == best.players
        and row.variant != best.variant
        and row.typical_gap_after_low <= best.typical_gap_after_high
    ]


def _too_close(rows: list[Any]) -> str:
    names = [
        f"{row.variant} ({100 * row.typical_gap_after_low:.1f} to "
        f"{100 * row.typical_gap_after_high:.1f})"
        for row in rows
    ]
    rest = len(names) - _MOST_NAMED
    shown = listed(names if rest < 2 else [*names[:_MOST_NAMED], f"{rest} others"])
    return (
        "Which is nearest to fair is too close to call on this many games. The typical gaps, in "
        f"points, overlap for {shown}."
    )


def summary(setting: Setting, tables: Tables) -> list[str]:
    """The fairest variant in full, and then a few others by their first sentence."""
    variants = tables["variants"]
    best = fairest(setting, variants)
    first, *rest = told(setting, tables, best)
    rivals = _rivals(variants, best)
    start = "Nearest to fair is" if variants["variant"].nunique() > 1 and not rivals else "With"
    others = [
        row
        for row in records(variants)
        if (row.variant, row.players) != (best.variant, best.players)
    ]
    if len(others) > _MOST_NAMED:
        sizes = variants[variants["players"] != best.players].groupby("players")
        others = [fairest(setting, own) for _, own in sizes]
    return [
        f"{start} {title_of(setting, best)}: {first}",
        *rest,
        *([_too_close([best, *rivals])] if rivals else []),
        *(f"With {title_of(setting, row)}: {told(setting, tables, row)[0]}" for row in others),
    ]
