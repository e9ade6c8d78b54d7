"""When to stop playing: on a count, or on the intervals' width, and never on significance."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.stats.intervals import half_widths

# An interval of ±1 percentage point takes about this many games.
_GAMES_FOR_ONE_PP = 10_000


class Stopping(NamedTuple):
    most: int
    # The widest half-width allowed, as a share; None to play all the games.
    precision: float | None = None

    @property
    def likely_games(self) -> int:
        """A guess at the number of games needed, before any are played."""
        if self.precision is None:
            return self.most
        return min(self.most, round(_GAMES_FOR_ONE_PP * (0.01 / self.precision) ** 2))


def side_games(games: int, share: float, enough: int) -> int:
    """A side experiment's games: a `share` of the study's, but at least `enough` or all of them."""
    return max(round(games * share), min(enough, games))


def widest_margin(tables: Iterable[pd.DataFrame]) -> float:
    """The largest half-width. An estimate without an interval is infinitely wide."""
    widths = (half_widths(table).fillna(math.inf).max() for table in tables if len(table))
    return float(max(widths, default=math.inf))


def games_needed(stopping: Stopping, played: int, width: float) -> float:
    """How many games it will probably take in all, given the width so far."""
    if stopping.precision is None:
        return stopping.most
    return min(stopping.most, played * (width / stopping.precision) ** 2)


def next_look(stopping: Stopping, played: int, width: float) -> float | None:
    """The games after which to measure the intervals again. None if they are narrow enough."""
    # By the rule of three, n games without a change only bound its chance by about 3 / n.
    if stopping.precision is not None and max(width, 3 / played) <= stopping.precision:
        return None
    # Intervals are slow to compute, so play half of the estimated remainder before looking again.
    return min((played + games_needed(stopping, played, width)) / 2, 2 * played)
