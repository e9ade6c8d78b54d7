"""The whole starting VP that make the seats fair: what to try, and which try was best."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.stats.sums import Numbers
from evenhand.sim.core.outcome import TIE_BREAKS
from evenhand.sim.driver.head_starts import standings, win_shares
from evenhand.sim.driver.playing import Rows

# The extra VP for each seat. The seat that needs least gets 0.
StartingVp = tuple[int, ...]


class Try(NamedTuple):
    """What came of some starting VP: each seat's win share, and the further VP that each needs."""

    shares: Numbers
    step: Numbers


def _worst_gap(shares: Numbers) -> float:
    return float(np.abs(shares - 1 / len(shares)).max())


def _typical_gap(shares: Numbers) -> float:
    return float(shares.std())


def _moves(standing: Numbers) -> Iterator[Numbers]:
    """Yield changes to try: one more VP for the weakest seats, or enough to make one seat fair."""
    players = len(standing)
    ranks = win_shares(standing).mean(axis=1).argsort(kind="stable").argsort()
    for count in range(1, players):
        yield (ranks < count).astype(int)
    for seat, alone in enumerate(np.eye(players, dtype=int)):
        behind = np.delete(standing, seat, 0).max(axis=0) // TIE_BREAKS
        behind -= standing[seat] // TIE_BREAKS
        needed = np.quantile(behind, 1 / players, method="lower")
        yield from (alone * (needed + more) for more in (-1, 0, 1))


def _descend(standing: Numbers, vp: Numbers, gap_of: Callable[[Numbers], float]) -> Numbers:
    """Hill climbing: take the best of `_moves` until none narrows the gap."""

    def given(own: Numbers) -> Numbers:
        return np.asarray(standing + own[:, None] * TIE_BREAKS)

    while True:
        nearby = [vp, *(vp + move for move in _moves(given(vp)))]
        best = min(nearby, key=lambda own: gap_of(win_shares(given(own)).mean(axis=1)))
        if best is vp:
            return vp
        vp = best


def _fairest_vp(standing: Numbers) -> Numbers:
    """The VP that, added to these final `standings`, bring the seats nearest to fair."""
    scores = standing // TIE_BREAKS
    vp = np.quantile(scores[0] - scores, 0.5, axis=1, method="lower")
    # Minimise the typical gap first, as it has fewer local minima. Verdicts go by the worst gap.
    for gap_of in (_typical_gap, _worst_gap):
        vp = _descend(standing, vp, gap_of)
    return np.asarray(vp - vp.min())


def judge_try(played: Iterable[Rows], players: int) -> Try:
    standing = np.hstack([standings(rows, players) for rows in played])
    return Try(win_shares(standing).mean(axis=1), _fairest_vp(standing))


def best_try(tried: Mapping[StartingVp, Try]) -> StartingVp:
    """The try with the smallest worst gap. A tie goes to the one that needs the fewest more VP."""
    return min(tried, key=lambda given: (_worst_gap(tried[given].shares), tried[given].step.max()))


def next_try(tried: Mapping[StartingVp, Try], room: Numbers) -> StartingVp | None:
    """The next starting VP to try, a step from the best so far, or None if nothing is left.

    `room` caps each seat's VP. VP that change how a game goes, as in a race, can overshoot. So a
    step that fails is halved, and then the seat that is furthest from fair is moved by one.
    """
    best = best_try(tried)
    shares, step = tried[best]
    gaps = 1 / len(shares) - shares
    nudge = np.where(np.arange(len(gaps)) == np.abs(gaps).argmax(), np.sign(gaps), 0)
    halved = (np.rint(step / 2**times) for times in range(int(step.max()).bit_length()))
    for change in [*halved, nudge]:
        vp = best + change.astype(int)
        if (given := tuple(np.minimum(vp - vp.min(), room).tolist())) not in tried:
            return given
    return None


def compensation_table(given: StartingVp, seats: pd.DataFrame) -> pd.DataFrame:
    """The starting VP `given`, with the win shares from the `seats` table played under them.

    `low` and `high` span the whole number, and the fraction that would be exactly fair.
    """
    return seats[["players", "bots", "seat", "games"]].assign(
        estimate=given,
        low=np.array(given) - seats["vp_high"].clip(lower=0),
        high=np.array(given) - seats["vp_low"].clip(upper=0),
        win_share=seats["estimate"],
        win_share_low=seats["low"],
        win_share_high=seats["high"],
        verdict=seats["verdict"],
    )
