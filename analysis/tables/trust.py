"""The checks on a study's bots, and what a failed one does to its verdicts.

A win share is exact about the bots that played, and may still be wrong about the game. Each
function here takes the tables of one lineup at one table size, and gives them back with wider
intervals and fewer verdicts where the bots cannot be trusted.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.stats.intervals import (
    BASIC,
    UNDECIDED,
    critical_z,
    decide,
    fair_band,
    wilson,
)
from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, Tables
from evenhand.sim.scenarios.history import Challenge

TRUST = "trust"
# Fewer different games than this are too few for a verdict, however often they are played. A
# script's lines were chosen by a person, and a learned bot's may be luck, so it needs more.
FEW_FOR_A_SCRIPT, FEW_FOR_A_LEARNER = 30, 100
# A table has a verdict and a simultaneous interval with each of these endings, or with some.
_SIDES = ("", "_before", "_after")
_KEYS = ("variant", Kind.DEALT, Kind.SEAT, Kind.PICKED)


class Check(StrEnum):
    CHALLENGER = "challenger"
    MORE_LEARNING = "more learning"
    SECOND_BOT = "second bot"
    DISTINCT_GAMES = "distinct games"
    UNUSED = "unused"
    # This has a row only if it fails, which takes a bot that is told not to adapt.
    RULES_MET = "rules met"


class Checked(NamedTuple):
    tables: Tables
    estimate: float
    passed: bool


class Variety(NamedTuple):
    """What a sample of a table's games shows."""

    # How often each different game came up.
    counts: Numbers
    # The decisions in a game, and whether the bots draw their moves at random.
    decisions: float
    is_drawn: bool
    unused_picks: Sequence[str]
    unused_moves: int

    def distinct(self, games: int) -> int:
        """The different games among so many. Beyond the sample, by the Chao1 estimator."""
        seen, once, twice = len(self.counts), sum(self.counts == 1), sum(self.counts == 2)
        if seen == once:
            return games
        if games == self.counts.sum():
            return seen
        return min(games, round(seen + once * (once - 1) / (2 * (twice + 1))))

    def repeats(self, games: int, few: int = FEW_FOR_A_LEARNER) -> bool:
        """Whether a few fixed lines of play decide all the games."""
        is_fixed = self.decisions > 0 and not self.is_drawn
        return is_fixed and self.distinct(games) < min(few, games / 2)


def withstands(challenge: Challenge, tolerance: float) -> bool:
    """Whether the challenger's gain may be within the tolerance."""
    return challenge.low <= tolerance / challenge.players


def has_verdicts(table: pd.DataFrame) -> bool:
    return any(f"verdict{side}" in table for side in _SIDES)


def _is_shares(table: pd.DataFrame) -> bool:
    return Kind.PICKED not in table


def _without_verdicts(table: pd.DataFrame, rows: object = slice(None)) -> pd.DataFrame:
    """The simultaneous intervals go too, so that nothing can decide the verdicts again."""
    table = table.copy()
    for side in _SIDES:
        if (verdict := f"verdict{side}") in table:
            is_unjudged = table[verdict].isna() | (table[verdict] == BASIC)
            table.loc[rows, verdict] = table[verdict].where(is_unjudged, UNDECIDED.value)
        if f"simultaneous_low{side}" in table:
            table.loc[rows, [f"simultaneous_low{side}", f"simultaneous_high{side}"]] = np.nan
    return table


def check_rules_met(tables: AnyTables) -> Checked:
    return Checked({name: _without_verdicts(table) for name, table in tables.items()}, 0, False)


def check_challenger(tables: AnyTables, challenge: Challenge, tolerance: float) -> Checked:
    """A bot that can be beaten by so much may be that far from the true shares."""
    if withstands(challenge, tolerance):
        return Checked(dict(tables), challenge.estimate, True)
    doubted = {name: _without_verdicts(table) for name, table in tables.items()}
    for table in filter(_is_shares, doubted.values()):
        least = -1 if "before" in table else 0
        table["low"] = (table["low"] - challenge.estimate).clip(lower=least)
        table["high"] = (table["high"] + challenge.estimate).clip(upper=1)
    return Checked(doubted, challenge.estimate, False)


def _on_fewer_games(table: pd.DataFrame, part: float, tolerance: float) -> pd.DataFrame:
    """A table of win shares, with intervals at least as wide as this part of its games gives."""
    share, games = table["estimate"].to_numpy(), np.maximum(1, table["games"].to_numpy() * part)
    table = table.copy()
    for prefix, z in (("", critical_z()), ("simultaneous_", critical_z(len(table)))):
        low, high = wilson(share, games, z)
        table[f"{prefix}low"] = np.minimum(low, table[f"{prefix}low"])
        table[f"{prefix}high"] = np.maximum(high, table[f"{prefix}high"])
    ends = table["simultaneous_low"].to_numpy(), table["simultaneous_high"].to_numpy()
    return table.assign(verdict=decide(*ends, fair_band(table["fair_share"].iloc[0], tolerance)))


def check_distinct(
    tables: AnyTables, variety: Variety, games: int, few: int, tolerance: float
) -> Checked:
    """Where games repeat, intervals count each of them once."""
    distinct = variety.distinct(games)
    if not variety.repeats(games, few):
        return Checked(dict(tables), distinct, True)
    doubted = {}
    for name, table in tables.items():
        if "fair_share" in table:
            doubted[name] = _on_fewer_games(table, distinct / games, tolerance)
        else:
            doubted[name] = _without_verdicts(table)
    return Checked(doubted, distinct, False)


def check_unused(tables: AnyTables, variety: Variety, practised: Collection[str]) -> Checked:
    """A pick that a bot never takes may be one that it never learned, unless it was given it."""
    unknown = [item for item in variety.unused_picks if item not in practised]
    doubted = {
        name: table
        if _is_shares(table)
        else _without_verdicts(table, table[Kind.PICKED].isin(unknown))
        for name, table in tables.items()
    }
    return Checked(doubted, len(variety.unused_picks) or variety.unused_moves, not unknown)


def _spanned(table: pd.DataFrame, other: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The table with intervals that span both where they are apart; and if no verdict is lost."""
    table, is_kept = table.copy(), True
    for side in _SIDES:
        low, high, verdict = (
            f"{name}{side}" for name in ("simultaneous_low", "simultaneous_high", "verdict")
        )
        apart = pd.Series(False, table.index)
        if low in table:
            apart = (table[low] > other[high]) | (table[high] < other[low])
            for lower, upper in [(low, high)] if side else [(low, high), ("low", "high")]:
                table.loc[apart, lower] = np.fmin(table[lower], other[lower])
                table.loc[apart, upper] = np.fmax(table[upper], other[upper])
        if verdict in table:
            is_decided, other_is_decided = (
                each[verdict].notna() & (each[verdict] != UNDECIDED) for each in (table, other)
            )
            lost = is_decided & (table[verdict] != other[verdict]) & (apart | other_is_decided)
            table.loc[lost, verdict] = UNDECIDED.value
            is_kept &= not lost.any()
    return table, is_kept


def gives_any(table: pd.DataFrame, verdicts: Collection[str]) -> bool:
    sides = [f"verdict{side}" for side in _SIDES if f"verdict{side}" in table]
    return bool(table[sides].isin(verdicts).any(axis=None))


def only_against(
    table: pd.DataFrame, other: pd.DataFrame, verdicts: Collection[str]
) -> pd.DataFrame:
    """The other bot's rows, emptied wherever the table's verdict is not among these."""
    keys = ["players", *(str(key) for key in _KEYS if key in table)]
    other = table[keys].join(other.set_index(keys), on=keys)
    for side in _SIDES:
        if f"verdict{side}" in table:
            names = [f"{n}{side}" for n in ("verdict", "simultaneous_low", "simultaneous_high")]
            is_spared = ~table[f"verdict{side}"].isin(verdicts)
            other.loc[is_spared, other.columns.intersection(names)] = np.nan
    return other


def check_against(tables: AnyTables, others: AnyTables) -> Checked:
    """Compare with another bot's tables. The estimate is the largest difference in a win share."""
    spanned, passed, largest = dict(tables), True, 0.0
    for name in tables.keys() & others.keys():
        table = tables[name]
        keys = [str(key) for key in _KEYS if key in table]
        other = table[keys].join(others[name].set_index(keys), on=keys)
        spanned[name], is_kept = _spanned(table, other)
        passed &= is_kept
        for column in ("estimate", "before", "after"):
            if _is_shares(table) and column in table:
                largest = np.fmax(largest, (table[column] - other[column]).abs().max())
    return Checked(spanned, float(largest), passed)


def joined_trust(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Several bots' checks as one table. Beside a learner's, a script's show if they fail."""
    learned = [table["check"].nunique() > 1 for table in tables]
    kept = [
        table if is_learned or not any(learned) else table[~table["passed"]]
        for table, is_learned in zip(tables, learned, strict=True)
    ]
    return pd.concat(kept, ignore_index=True)
