"""An edge in VP: the head start that a subject must give up to win a fair share.

Final scores say exactly who would win if VP were taken at the end. Taken at the start, they can
also change how the game goes, as in a race. That difference is measured by playing it.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import Estimate, critical_z, means
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums, dense_moments
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables import AnyTables, Tables
from evenhand.sim.core.outcome import TIE_BREAKS
from evenhand.sim.driver.head_starts import standings, win_shares
from evenhand.sim.driver.playing import Rows
from evenhand.sim.scenarios.scenario import Scenario

UNKNOWN = Estimate(math.nan, math.nan, math.nan)
VP_COLUMNS = ["vp", "vp_low", "vp_high"]
# _ABSENT is below any standing, so an item that every seat has leads by more than _MOST_LEAD.
_ABSENT, _MOST_LEAD = -(1 << 60), 1 << 40
# Leads are rounded to this many digits, or with large scores the sums would grow without limit.
_DIGITS = 4
# The estimate is the middle of the head starts that are within this many standard errors of fair.
# Otherwise, where a long stretch of them changes no winner, luck would choose one of its ends.
_WIDE_Z = 3.5
# A head start need not be played if one within this part of the estimate's margin has been.
_NEAR = 0.25


class Holder(NamedTuple):
    """Whoever has a seat, a dealt item or a bot, numbered from 0 as in the engine's rows."""

    kind: Kind
    number: int

    def seats(self, rows: Rows, players: int) -> Numbers:
        """A mask of the holder's seats, with a row for each seat and a column for each game."""
        if self.kind is Kind.SEAT:
            numbers = np.arange(players)[:, None].repeat(len(rows.games), axis=1)
        else:
            numbers = rows.seats[self.kind.value].reshape(-1, players).T.copy()
        return np.asarray(numbers == self.number)

    def name(self, scenario: Scenario) -> str | int:
        if self.kind is Kind.SEAT:
            return self.number + 1
        names = scenario.dealt_items if self.kind is Kind.DEALT else scenario.bot_names
        return names[self.number]


def seated_holders(scenario: Scenario) -> list[Holder]:
    counts = {Kind.DEALT: len(scenario.dealt_items), Kind.SEAT: scenario.players}
    return [Holder(kind, n) for kind in seated_in(scenario.game) for n in range(counts[kind])]


def _rounded(leads: Numbers) -> Numbers:
    spare = np.log10(np.maximum(np.abs(leads), 1)).astype(int) + 1 - _DIGITS
    unit = 10 ** np.maximum(spare, 0)
    return np.asarray(np.rint(leads / unit).astype(np.int64) * unit)


def _leads(standing: Numbers, own: Numbers) -> dict[str, Numbers]:
    """Count games, seats and tie-break wins, by the holder's lead over its best rival."""
    present = own.any(axis=0)
    standing, own = standing.compress(present, axis=1), own.compress(present, axis=1)
    best, rival = (np.where(side, standing, _ABSENT).max(axis=0) for side in (own, ~own))
    lead = best // TIE_BREAKS - rival // TIE_BREAKS
    level = np.where(own, standing - lead * TIE_BREAKS, standing)
    terms = {
        "games": np.ones(len(lead)),
        "seats": own.sum(axis=0),
        "level": np.rint((win_shares(level) * own).sum(axis=0) * WIN_PARTS),
    }
    leads, places = np.unique(lead, return_inverse=True)
    sums = {name: np.bincount(places, each).astype(float) for name, each in terms.items()}
    return {"lead": _rounded(leads)} | sums


def lead_sums(rows: Rows, players: int, holders: Iterable[Holder]) -> Sums:
    standing = standings(rows, players)
    frames = [
        pl.DataFrame(_leads(standing, holder.seats(rows, players))).with_columns(
            kind=pl.lit(holder.kind.value), number=holder.number
        )
        for holder in holders
    ]
    return {"leads": pl.concat(frames).group_by("kind", "number", "lead").sum()}


def shift_sums(plain: Rows, played: Rows, players: int, holder: Holder, vp: int) -> Sums:
    """Sum the holder's extra wins when it gives up `vp` at the start (`played`), not the end."""
    own, standing = holder.seats(plain, players), standings(played, players)
    at_end = standings(plain, players) - own * vp * TIE_BREAKS
    gain = np.rint(((win_shares(standing) - win_shares(at_end)) * own).sum(axis=0) * WIN_PARTS)
    sums = dense_moments(pl.Series("vp", [vp]), gain[None], own.sum(axis=0)[None])
    return {"shift": sums.with_columns(differing=float((standing != at_end).any(axis=0).sum()))}


def _first_crossing(vp: Numbers, excess: Numbers) -> float:
    """Where `excess` first falls to 0. NaN if it starts there, or never gets there."""
    after = int(np.argmax(excess <= 0))
    if after == 0:
        return math.nan
    return float(np.interp(0, excess[[after, after - 1]], vp[[after, after - 1]]))


@dataclass
class Edge:
    """What is known of one holder's edge."""

    # The holder's rows of `lead_sums`, sorted by lead.
    leads: pl.DataFrame
    fair: float
    # For each number of VP given up in play: the mean of `shift_sums`, and its standard error.
    shifts: dict[int, tuple[float, float]] = field(default_factory=dict)

    def add_shift(self, vp: int, sums: Sums) -> None:
        own = sums["shift"].to_pandas()
        # If any game differed, add one change of winner, so that a small sample cannot look exact.
        own["yy"] += WIN_PARTS**2 * (own["differing"] > 0)
        shift = Estimate.of(means(own).iloc[0])
        self.shifts[vp] = shift.value / WIN_PARTS, shift.margin / critical_z() / WIN_PARTS

    def _shares(self, vp: Numbers) -> Numbers:
        """The holder's win share if each of `vp` were taken from its final score."""
        leads, games, level = (self.leads[name].to_numpy() for name in ("lead", "games", "level"))
        below, beyond = (np.searchsorted(leads, vp, side) for side in ("left", "right"))
        lost, tied = (np.append(0, each.cumsum()) for each in (games, level / WIN_PARTS))
        wins = lost[-1] - lost[beyond] + tied[beyond] - tied[below]
        return np.asarray(wins / self.leads["seats"].sum())

    def _fair_stretch(self, z: float) -> tuple[float, float]:
        """The head starts that leave a share within `z` standard errors of fair.

        Shares are read at whole VP, and joined by straight lines.
        """
        shifts = {0: (0.0, 0.0)} | self.shifts
        played, leads = sorted(shifts), self.leads["lead"].to_numpy()
        leads = leads[leads < _MOST_LEAD]
        vp = np.unique(np.concatenate([leads - 1, leads, leads + 1, played]))
        measured = np.array([shifts[each] for each in played])
        shift, error = (np.interp(vp, played, column) for column in measured.T)
        variance = self.fair * (1 - self.fair) / float(self.leads["seats"].sum())
        excess, margin = self._shares(vp) + shift - self.fair, z * np.sqrt(variance + error**2)
        low = _first_crossing(vp, excess - margin)
        return low, _first_crossing(vp[::-1], (-excess - margin)[::-1])

    def estimate(self) -> Estimate:
        middle, (low, high) = sum(self._fair_stretch(_WIDE_Z)) / 2, self._fair_stretch(critical_z())
        if math.isnan(middle):
            return UNKNOWN
        return Estimate(middle, min(low, middle), max(high, middle))

    def next_try(self) -> int | None:
        """The next head start to play, or None if one near enough has been played."""
        found = self.estimate()
        if math.isnan(found.value):
            return None
        wanted = round(found.value) or (1 if found.value > 0 else -1)
        is_played = any(abs(vp - wanted) <= _NEAR * found.margin for vp in self.shifts)
        return None if is_played else wanted


class EdgeSearch:
    """The edges at one table: which head starts to play next, and what is known so far."""

    def __init__(self, sums: Sums, players: int, vp_change_play: bool) -> None:
        """`sums` are `lead_sums`. No head start is played unless VP can change how a game goes."""
        self._vp_change_play = vp_change_play
        groups = sums["leads"].sort("kind", "number", "lead").partition_by("kind", "number")
        self.edges = {
            Holder(Kind(own["kind"][0]), own["number"][0]): Edge(own, 1 / players) for own in groups
        }
        # With two seats, what one gives up the other gains.
        self._is_mirrored = players == 2 and Holder(Kind.SEAT, 0) in self.edges
        if self._is_mirrored:
            del self.edges[Holder(Kind.SEAT, 0)]

    def tries(self) -> list[tuple[Holder, int]]:
        if not self._vp_change_play:
            return []
        return [(holder, vp) for holder, edge in self.edges.items() if (vp := edge.next_try())]

    def estimates(self) -> dict[Holder, Estimate]:
        """Each holder's edge. It is unknown if it still needs a head start to be played."""
        found = {holder: edge.estimate() for holder, edge in self.edges.items()}
        found |= {holder: UNKNOWN for holder, _ in self.tries()}
        if self._is_mirrored:
            found[Holder(Kind.SEAT, 0)] = found[Holder(Kind.SEAT, 1)].negated()
        return found


def with_edges(tables: AnyTables, scenario: Scenario, edges: Mapping[Holder, Estimate]) -> Tables:
    """Add `VP_COLUMNS` to each of these tables of seats, dealt items or bots."""
    by_name = {(holder.kind, holder.name(scenario)): edge for holder, edge in edges.items()}
    priced = {}
    for name, table in tables.items():
        (kind,) = (kind for kind in Kind if kind in table)
        found = [by_name.get((kind, subject), UNKNOWN) for subject in table[kind]]
        priced[name] = table.join(pd.DataFrame(found, table.index, VP_COLUMNS))
    return priced


def seat_edges(
    seats: pd.DataFrame, scenario: Scenario, edges: Mapping[Holder, Estimate]
) -> pd.DataFrame:
    """Each seat's win share above a fair one, and its edge in VP, from the `seats` table."""
    gaps = seats[["estimate", "low", "high"]] - 1 / scenario.players
    table = seats[["players", "bots", "seat", "games"]].join(gaps)
    return with_edges({"seats": table}, scenario, edges)["seats"]


def mean_clear_edges(
    scenarios: Iterable[Scenario], found: Iterable[Mapping[Holder, Estimate]]
) -> dict[tuple[Kind, object], float]:
    """By kind and name, each edge averaged over the table sizes at which it is clear."""
    clear: dict[tuple[Kind, object], list[float]] = {}
    for scenario, edges in zip(scenarios, found, strict=True):
        for holder, edge in edges.items():
            if edge.bonferroni(len(edges)).side_of(0):
                clear.setdefault((holder.kind, holder.name(scenario)), []).append(edge.value)
    return {subject: sum(values) / len(values) for subject, values in clear.items()}
